#!/usr/bin/env python3
"""Checks that Csmith programs print stock's checksum when each function has a random pipeline.

    scripts/check_pipelines.py --programs 1000

Each function also gets a random policy, and random counts of its branches. The code must pass the
machine verifier, and both pass managers must give the same bytes. Failed programs stay in
WORK/csmith.
"""

import filecmp
import json
import random
import re
import shutil
from functools import partial
from pathlib import Path

import programs
import random_programs
import toolchain
from random_programs import Case
from toolchain import Toolchain, ToolError, execute

LEVERS = ["no-lsr", "no-cse", "split-edges", "no-licm", "no-sink", "no-fold", "no-consthoist",
          "no-cgp", "no-taildup", "no-sched", "frame-pointer", "compact", "flat", "basic", "ilpmin",
          "no-jump-tables", "no-placement", "no-post-sched", "no-late-taildup", "weights",
          "runtime-unroll", "unroll", "sink", "sink-offsets", "copy-tails", "no-lea-fixup"]
HEADER = "format passport-tuning 5"
AFTER_EDITS = "-stop-after=pre-isel-intrinsic-lowering"
MARKED = re.compile(r"^ *define [^@\n]*@([^(\n]*)\(|@passport_way_\w+_(\w+)_(\d+)\b", re.M)


def spell_entry(function: dict[str, str], label: str, branches: str = "") -> str:
    return f"function {function['key']} 0/{function['shape']} {label} 2/0 0 0 counted {branches}"


def draw_branches(marked: str, source: random.Random) -> dict[str, str]:
    """Random counts for each function, by key, in IR that has the lever `markers`."""
    flows: dict[str, tuple[str, int]] = {}
    key = ""
    for name, flow, way in MARKED.findall(marked):
        if name:
            key = '"' + name.strip('"') + '"'
        else:
            flows[key] = flow, max(int(way) + 1, flows.get(key, ("", 0))[1])
    return {key: f"branches={flow}:" + ",".join(
        str(source.choice([0, 1, 50, 1000, 10**6, 2**63])) for _ in range(ways))
        for key, (flow, ways) in flows.items()}


def find_policies(tools: Toolchain) -> list[str]:
    """The lines of those of the tuner's candidates that win somewhere in a real program."""
    sources = [programs.bitcode(tools, "stb_truetype"),
               programs.bitcode(tools, "stb_dxt", flags=["-Oz"])]
    tuned = tools.cached("policies.tuning", sources, lambda out: execute([
        tools.plugin.parent.parent / "bin/passport", "tune", f"--llvm-bin={tools.llvm_bin}",
        "--candidates=32", *sources, "-o", out, "--", *programs.OBJECT_FLAGS[:2]]))
    return [line for line in tuned.read_text().splitlines() if line.startswith("policy ")]


def draw_tuning(tools: Toolchain, bitcode: Path, policies: list[str], source: random.Random) -> str:
    empty, records = bitcode.with_name("empty"), bitcode.with_name("records")
    empty.write_text(HEADER)
    # With no time left for trials, the plugin only describes each function.
    tools.run_passport("legacy", f"-passport-tuning={empty}", f"-passport-trials={records}",
                       "-passport-trials-until=1", *programs.OBJECT_FLAGS[:2], "-filetype=null",
                       bitcode)
    functions = [json.loads(line) for line in records.read_text().splitlines()]
    marked = bitcode.with_name("marked")
    empty.write_text("\n".join([HEADER, *(spell_entry(f, "stock+markers") for f in functions)]))
    tools.run_passport("legacy", f"-passport-tuning={empty}", AFTER_EDITS, bitcode, "-o", marked)
    branches = draw_branches(marked.read_text(), source)
    lines = [HEADER, *policies]
    for function in functions:
        label = source.choice(["stock", *(line.split()[1] for line in policies)])
        share = source.choice([0.2, 0.5, 0.9])
        label += "".join(f"+{lever}" for lever in LEVERS if source.random() < share)
        lines.append(spell_entry(function, label, branches.get(function["key"], "")))
    return "\n".join(lines) + "\n"


def compile_verified(tools: Toolchain, *flags: str | Path) -> None:
    try:
        tools.run_passport("legacy", *flags, "-verify-machineinstrs")
    except ToolError as error:
        # RISC-V marks its call of an outlined function as a barrier, though that returns.
        faults = re.findall(r"Bad machine code: (.*)", str(error))
        if not faults or "After Machine Outliner" not in str(error) or not all(
                "fall-through but ends with a barrier" in fault for fault in faults):
            raise
        # The verifier stopped there, and has not seen the later passes.
        tools.run_passport("legacy", *flags, "-verify-machineinstrs",
                           "-enable-machine-outliner=never")
        tools.run_passport("legacy", *flags)


def check_program(tools: Toolchain, policies: list[str], triples: list[str],
                  seed: int) -> list[Case]:
    source = random.Random(seed)
    flags = ["-fno-inline"] * (seed % 2) + source.choice([[], [], ["-Os"], ["-Oz"]])
    program = random_programs.make(tools, seed, source, flags, triples)
    if not program:
        return []
    tuning, legacy, new = (program.folder / name for name in ("tuning", "legacy.o", "new.o"))
    tuning.write_text(draw_tuning(tools, program.bitcode, policies, source))
    flags = [f"-passport-tuning={tuning}", *programs.OBJECT_FLAGS, str(program.bitcode)]
    try:
        compile_verified(tools, *flags, "-o", legacy)
        tools.run_passport("new", *flags, "-o", new)
    except ToolError as error:
        return [Case(seed, True, str(error))]
    if not filecmp.cmp(legacy, new, shallow=False):
        return [Case(seed, True, f"{new} differs from {legacy}")]
    case = program.check(tools, legacy)
    if not case.failure:
        shutil.rmtree(program.folder)
    return [case]


def main() -> int:
    parser = random_programs.make_parser(__doc__, "--programs")
    parser.add_argument("--triple", action="append", default=[],
                        help="draw from these, such as thumbv7-linux-gnueabihf")
    arguments = parser.parse_args()
    tools = toolchain.from_arguments(arguments)
    check = partial(check_program, tools, find_policies(tools), arguments.triple)
    return random_programs.run(check, 1, arguments)


if __name__ == "__main__":
    toolchain.run_main(main)
