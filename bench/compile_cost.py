#!/usr/bin/env python3
"""Prints what the plugin costs in llc, as a Markdown table of ratios over stock legacy llc.

    bench/compile_cost.py
    bench/compile_cost.py --programs stb_image --levels O2 --sizes 1 --modes new-pm

Instructions are counted by cachegrind, so they hardly vary between runs. Peak memory is the
median resident size of three runs under GNU time. Stock's figures are cached in WORK.
"""

import argparse
import itertools
import json
import os
import re
import statistics
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import programs  # noqa: E402
import toolchain  # noqa: E402
from toolchain import Command, Toolchain, ToolError  # noqa: E402

# Each level's label and the form of the program that it compiles.
LEVELS = {"O2": ("-O2", ".bc"), "O0": ("-O0 -g", ".O0.bc")}
MODES: dict[str, list[str]] = {"idle": [], "new-pm": ["-enable-new-pm"]}
MEMORY_RUNS = 3


class Cost(NamedTuple):
    instructions: int
    peak_kib: int


def enlarged(tools: Toolchain, bitcode: Path, copies: int) -> Path:
    """Links copies of a module into one."""

    def link(out: Path) -> None:
        with tempfile.TemporaryDirectory() as scratch:
            # The linker renames internal symbols that clash, but drops unreachable ones. So each
            # copy keeps one public root, under a name of its own.
            text = tools.run("opt", "-S", "-passes=internalize",
                             "-internalize-public-api-list=main", bitcode)
            parts = [Path(scratch, f"{copy}.ll") for copy in range(copies)]
            for copy, part in enumerate(parts):
                # Comdats of one name would be merged.
                own = re.sub(r"^\$.* = comdat .*$|,? comdat\b(\([^)]*\))?", "", text, flags=re.M)
                part.write_text(own.replace("@main(", f"@main{copy}("))
            tools.run("llvm-link", *parts, "-o", out)

    return bitcode if copies == 1 else tools.cached("enlarged.bc", (bitcode, copies), link)


def count_instructions(command: Command) -> int:
    report = toolchain.execute(["valgrind", "--tool=cachegrind", "--cache-sim=no",
                                f"--cachegrind-out-file={os.devnull}", *command]).stderr
    total = re.search(r"I\s+refs:\s+([\d,]+)", report)
    if not total:
        raise ToolError(f"cachegrind gave no count: {toolchain.quote(command)}")
    return int(total[1].replace(",", ""))


def peak_kib(command: Command) -> int:
    # Not wait4 from here: a child's peak would start at the size of this Python process.
    return int(toolchain.execute(["time", "--format=%M", *command]).stderr.split()[-1])


def measure(command: Command) -> Cost:
    peak = statistics.median_low(peak_kib(command) for _ in range(MEMORY_RUNS))
    return Cost(count_instructions(command), peak)


def measure_row(tools: Toolchain, name: str, level: str, copies: int, modes: list[str]) -> str:
    label, variant = LEVELS[level]
    bitcode = programs.bitcode(tools, name, flags=programs.VARIANTS[variant])
    arguments: Command = [f"-{level}", "-relocation-model=pic", "-filetype=obj",
                          enlarged(tools, bitcode, copies), "-o", os.devnull]
    llc = tools.llvm_bin / "llc"
    command: Command = [llc, *arguments]
    record = tools.cached("cost.json", command,
                          lambda out: out.write_text(json.dumps(measure(command))))
    stock = Cost(*json.loads(record.read_text()))

    cells = [name, label, f"{copies}x", f"{stock.instructions / 1e6:,.0f} M",
             f"{stock.peak_kib / 1024:.0f} MiB"]
    for mode in modes:
        if mode == "new-pm":
            # Proved in a run of its own, so that the summary is not measured.
            tools.run_passport("new", *arguments)
        cost = measure([llc, tools.load_plugin, *MODES[mode], *arguments])
        cells += [f"{cost.instructions / stock.instructions:.4f}",
                  f"{cost.peak_kib / stock.peak_kib:.3f}"]
    return table_row(cells)


def table_row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def parse_arguments() -> argparse.Namespace:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("--programs", nargs="+", choices=programs.SOURCES, metavar="NAME",
                        default=["stb_image", "json"], help="default: %(default)s")
    parser.add_argument("--levels", nargs="+", choices=LEVELS, default=list(LEVELS))
    parser.add_argument("--sizes", nargs="+", type=toolchain.positive, default=[1, 10], metavar="N",
                        help="copies of the program in one module (default: %(default)s)")
    parser.add_argument("--modes", nargs="+", choices=MODES, default=list(MODES))
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    tools = toolchain.from_arguments(arguments)
    header = ["Program", "Level", "Size", "Stock instructions", "Stock memory"]
    header += [f"{mode}: {what}" for mode in arguments.modes for what in ("instructions", "memory")]
    print(table_row(header))
    print(table_row(["---"] * 2 + ["---:"] * (len(header) - 2)), flush=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        rows = [
            pool.submit(measure_row, tools, name, level, copies, arguments.modes)
            for copies, name, level
            in itertools.product(arguments.sizes, arguments.programs, arguments.levels)
        ]
        for row in rows:
            print(row.result(), flush=True)
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
