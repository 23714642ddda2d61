#!/usr/bin/env python3
"""Compiles a real library with each provider under each pass manager, then links and runs it.

    scripts/demo.py [--program NAME]

Exits with 1 if a program prints anything but what stock llc's prints, or if the two pass managers
give different objects. The objects, scores and training logs stay in WORK/demo.
"""

import itertools
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import programs
import toolchain
from toolchain import Toolchain, ToolError

PROVIDERS = ("default", "release", "development")
LAYOUT = "{:<14}{:<13}{:>11}{:>8}  {:<18}{}"


@dataclass(frozen=True)
class Row:
    manager: str
    provider: str
    score: float
    spills: int
    object_hash: str
    right: bool


def prints(tools: Toolchain, name: str, object_file: Path, expected: str) -> bool:
    try:
        return programs.link_and_run(tools, name, programs.X86_64, object_file) == expected
    except ToolError as error:
        print(error, file=sys.stderr)
        return False


def build(tools: Toolchain, name: str, manager: str, provider: str, expected: str) -> Row:
    object_file = tools.folder("demo") / f"{name}-{manager}-{provider}.o"
    score_file = object_file.with_suffix(".jsonl")
    log = object_file.with_suffix(".log")
    for stale in (object_file, score_file, log):
        stale.unlink(missing_ok=True)

    flags = [f"-regalloc-enable-advisor={provider}", f"-passport-score={score_file}"]
    if provider == "development":
        flags.append(f"-regalloc-training-log={log}")
    tools.run_passport(manager, *flags, *programs.OBJECT_FLAGS, programs.bitcode(tools, name),
                       "-o", object_file)

    functions = [json.loads(line) for line in score_file.read_text().splitlines()]
    return Row(
        manager, provider,
        score=sum(function["score"] for function in functions),
        spills=sum(function["spills"] for function in functions),
        object_hash=toolchain.digest(object_file),
        right=prints(tools, name, object_file, expected),
    )


def main() -> int:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("--program", choices=programs.SOURCES, default="stb_image",
                        help="default: %(default)s")
    arguments = parser.parse_args()
    tools = toolchain.from_arguments(arguments)
    name = arguments.program

    print(f"{programs.SOURCES[name].relative_to(toolchain.ROOT)} at -O2\n", flush=True)
    stock = programs.stock_build(tools, name)
    print(LAYOUT.format("pass manager", "provider", "final score", "spills", "object", "output"))
    print(LAYOUT.format("stock llc", "-", "-", "-", toolchain.digest(stock.object_file),
                        "reference"))
    rows = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for row in pool.map(lambda pair: build(tools, name, pair[0], pair[1], stock.output),
                            itertools.product(toolchain.MANAGER_FLAGS, PROVIDERS)):
            rows.append(row)
            print(LAYOUT.format(row.manager, row.provider, f"{row.score:.1f}", row.spills,
                                row.object_hash, "right" if row.right else "WRONG"), flush=True)

    faults = [f"wrong output from {row.provider} under the {row.manager} pass manager"
              for row in rows if not row.right]
    faults += [f"the pass managers give different objects with {provider}" for provider in PROVIDERS
               if len({row.object_hash for row in rows if row.provider == provider}) > 1]
    for fault in faults:
        print(f"error: {fault}", file=sys.stderr)
    if not faults:
        print("\nEvery output is right, and both pass managers give the same objects.")
    return 1 if faults else 0


if __name__ == "__main__":
    toolchain.run_main(main)
