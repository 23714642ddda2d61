#!/usr/bin/env python3
"""Checks that random models give Csmith programs that pass the verifier and print stock's checksum.

    scripts/check_csmith.py --cases 2000

The seed draws each program's target and level, and each case's model and pass manager. A program
that stock's build does not finish in a second is passed over. Failed cases stay in WORK/csmith.
"""

import filecmp
import itertools
import random
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import programs
import toolchain
from toolchain import Toolchain, ToolError, execute

MODELS_EACH = 5


class Case(NamedTuple):
    seed: int
    changed: bool
    failure: str


def check_program(tools: Toolchain, seed: int) -> list[Case]:
    source = random.Random(seed)
    triple = source.choice([programs.X86_64, *programs.TRIPLES])
    folder = Path(tempfile.mkdtemp(prefix=f"{seed}-", dir=tools.folder("csmith")))
    bitcode, stock = folder / "in.bc", folder / "stock.o"
    execute(["csmith", "--seed", str(seed), "-o", "in.c"], cwd=folder)
    tools.run("clang", f"--target={triple}", source.choice(["-O1", "-O2", "-O3"]), "-fPIC", "-w",
              "-I/usr/include/csmith", "-c", "-emit-llvm", folder / "in.c", "-o", bitcode)
    tools.run("llc", *programs.OBJECT_FLAGS, bitcode, "-o", stock)
    start = programs.link(tools, "clang", triple, stock)
    try:
        wanted = execute(start, timeout=1).stdout
    except ToolError:
        shutil.rmtree(folder)
        return []

    def check_model(index: int) -> Case:
        model, advised = folder / f"{index}.safetensors", folder / f"{index}.o"
        execute([sys.executable, toolchain.ROOT / "scripts/make_model.py", "-o", model,
                 "--random", str(source.getrandbits(32)),
                 "--kind", source.choice(["residual", "residual", "mlgo"])])
        try:
            tools.run_passport(source.choice(list(toolchain.MANAGER_FLAGS)),
                               "-regalloc-enable-advisor=release", f"-regalloc-model={model}",
                               "-verify-machineinstrs", *programs.OBJECT_FLAGS, bitcode,
                               "-o", advised)
            got = execute(programs.link(tools, "clang", triple, advised),
                          timeout=programs.RUN_SECONDS).stdout
        except ToolError as error:
            return Case(seed, True, str(error))
        return Case(seed, not filecmp.cmp(stock, advised, shallow=False),
                    "" if got == wanted else f"{advised} prints {got!r}, not {wanted!r}")

    cases = [check_model(index) for index in range(MODELS_EACH)]
    if not any(case.failure for case in cases):
        shutil.rmtree(folder)
    return cases


def main() -> int:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("--cases", type=toolchain.positive, default=100, metavar="N",
                        help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1,
                        help="of the first program (default: %(default)s)")
    arguments = parser.parse_args()
    tools = toolchain.from_arguments(arguments)

    cases: list[Case] = []
    seeds = itertools.count(arguments.seed)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        while (missing := arguments.cases - len(cases)) > 0:
            batch = itertools.islice(seeds, -(-missing // MODELS_EACH))
            for some in pool.map(lambda seed: check_program(tools, seed), batch):
                cases += some
    del cases[arguments.cases:]

    wrong = [case for case in cases if case.failure]
    for case in wrong:
        print(f"seed {case.seed}: {case.failure}")
    changed = sum(case.changed for case in cases)
    print(f"{len(cases)} cases on {len({case.seed for case in cases})} programs, "
          f"{changed} differ from stock's code, {len(wrong)} wrong")
    if not changed:
        raise ToolError("no object differs from stock's, so no advice was tested")
    return 1 if wrong else 0


if __name__ == "__main__":
    toolchain.run_main(main)
