#!/usr/bin/env python3
"""Writes each test program as x86-64 bitcode, for the lit tests.

    scripts/build_programs.py OUT

OUT gets NAME.bc (-O2), NAME.g.bc (-O2 -g) and NAME.O0.bc (-O0 -g). A second run compiles and
rewrites only what has changed.
"""

import filecmp
import itertools
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import programs
import toolchain


def main() -> int:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("out", type=Path, metavar="OUT", help="the folder to write")
    arguments = parser.parse_args()
    tools = toolchain.from_arguments(arguments, needs_plugin=False)
    arguments.out.mkdir(parents=True, exist_ok=True)

    def build(job: tuple[str, str]) -> None:
        name, suffix = job
        built = programs.bitcode(tools, name, flags=programs.VARIANTS[suffix])
        copy = arguments.out / (name + suffix)
        if not copy.exists() or not filecmp.cmp(built, copy, shallow=False):
            shutil.copyfile(built, copy)

    with ThreadPoolExecutor(arguments.jobs) as pool:
        list(pool.map(build, itertools.product(programs.SOURCES, programs.VARIANTS)))
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
