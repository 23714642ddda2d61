#!/usr/bin/python3
"""Checks that random models give Csmith programs that pass the verifier and print stock's checksum.

    scripts/check_csmith.py --cases 2000

The seed draws each case's model and pass manager. Failed cases stay in WORK/csmith.
"""

import random
import shutil
import sys
from functools import partial

import programs
import random_programs
import toolchain
from random_programs import Case, Program
from toolchain import Toolchain, ToolError, execute

MODELS_EACH = 5


def check_model(tools: Toolchain, program: Program, index: int, source: random.Random) -> Case:
    model, advised = program.folder / f"{index}.safetensors", program.folder / f"{index}.o"
    execute([sys.executable, toolchain.ROOT / "scripts/make_model.py", "-o", model,
             "--random", str(source.getrandbits(32)),
             "--kind", source.choice(["residual", "residual", "mlgo"])])
    try:
        tools.run_passport(source.choice(list(toolchain.MANAGER_FLAGS)),
                           "-regalloc-enable-advisor=release", f"-regalloc-model={model}",
                           "-verify-machineinstrs", *programs.OBJECT_FLAGS, program.bitcode,
                           "-o", advised)
    except ToolError as error:
        return Case(program.seed, True, str(error))
    return program.check(tools, advised)


def check_program(tools: Toolchain, seed: int) -> list[Case]:
    source = random.Random(seed)
    program = random_programs.make(tools, seed, source)
    if not program:
        return []
    cases = [check_model(tools, program, index, source) for index in range(MODELS_EACH)]
    if not any(case.failure for case in cases):
        shutil.rmtree(program.folder)
    return cases


def main() -> int:
    arguments = random_programs.make_parser(__doc__, "--cases").parse_args()
    tools = toolchain.from_arguments(arguments)
    return random_programs.run(partial(check_program, tools), MODELS_EACH, arguments)


if __name__ == "__main__":
    toolchain.run_main(main)
