#!/usr/bin/env python3
"""Prints what the new pass manager costs, as Markdown tables of ratios over stock LLVM.

    bench/compile_cost.py
    bench/compile_cost.py --rows O0 --extra-flag=-passport-idle=run

Instructions are counted by cachegrind, so they hardly vary between runs. Peak memory is the
median resident size of three runs under GNU time. Elapsed time is the median ratio of runs that
are neighbours in time, with nothing else running. It needs rustc, and the crates of Debian's
librust-glob-dev and librust-humantime-dev.
"""

import argparse
import os
import re
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import programs  # noqa: E402
import toolchain  # noqa: E402
from toolchain import Command, Toolchain, ToolError  # noqa: E402

CRATES = Path("/usr/share/cargo/registry")
# The savings were found on stb_truetype, json and rustc-demangle, so those are not here.
ROWS = {
    "x86-64": ("-O2", programs.TRIPLES[0],
               ["stb_image", "stb_resize", "xxhash", "eigen", "libstdcxx", "glob", "humantime"]),
    "AArch64": ("-O2", programs.TRIPLES[1], ["stb_resize", "stb_sprintf", "xxhash"]),
    "RISC-V": ("-O2", programs.TRIPLES[2], ["stb_resize", "stb_sprintf", "xxhash"]),
    "O0": ("-O0", programs.TRIPLES[0], ["stb_image", "libstdcxx", "glob"]),
}
LINKED = ["stb_dxt", "stb_resize", "stb_sprintf", "stb_components"]
MEMORY_RUNS = 3


class Cost(NamedTuple):
    instructions: int
    peak_kib: int


class Case(NamedTuple):
    row: str
    name: str
    stock: Command
    new: Command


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


def crate_bitcode(tools: Toolchain, name: str, level: str) -> Path:
    source = max(CRATES.glob(f"{name}-[0-9]*/src/lib.rs"), default=None)
    if not source:
        raise ToolError(f"no crate {name} in {CRATES}: install librust-{name}-dev")
    command: Command = ["rustc", "-g" if level == "-O0" else "-O", "-Ccodegen-units=1",
                        "--crate-type=lib", "--cap-lints=allow", "--emit=llvm-bc", source]
    if "2018" in (source.parents[1] / "Cargo.toml").read_text():
        command = [*command, "--edition=2018"]
    return tools.cached(f"{name}.bc", command, lambda out: toolchain.execute([*command, "-o", out]))


def module_case(tools: Toolchain, row: str, name: str, extra: list[str]) -> Case:
    level, triple, _ = ROWS[row]
    flags = programs.VARIANTS[".O0.bc" if level == "-O0" else ".bc"]
    bitcode = (programs.bitcode(tools, name, triple, flags) if name in programs.SOURCES
               else crate_bitcode(tools, name, level))
    arguments: Command = [level, "-relocation-model=pic", "-filetype=obj", bitcode, "-o",
                          os.devnull]
    # Proved in a run of its own, so that the summary is not measured.
    tools.run_passport("new", *extra, *arguments)
    stock: Command = [tools.llvm_bin / "llc", *arguments]
    return Case(row, name, stock, [*stock, tools.load_plugin, "-enable-new-pm", *extra])


def link_case(tools: Toolchain, extra: list[str]) -> Case:
    objects = [programs.bitcode(tools, name, flags=["-O2", "-flto=thin", f"-Dmain={name}_main"])
               for name in LINKED]
    stock: Command = [tools.llvm_bin / "ld.lld", "-shared", "--threads=1", *objects, "-o",
                      tools.folder("compile-cost") / "linked.so"]
    new: Command = [*stock, *(f"-mllvm={option}" for option in
                              (f"-load={tools.plugin}", "-passport-new-pm", *extra))]
    summary = toolchain.execute([*new, "-mllvm=-passport-summary"]).stderr
    if not toolchain.SUMMARIES["new"].search(summary):
        raise ToolError(f"the new pass manager did not run: {toolchain.quote(new)}")
    return Case("ThinLTO", f"{len(LINKED)} modules", stock, new)


def time_case(case: Case, repeats: int) -> tuple[float, float]:
    """Stock's seconds, and the ratio. The two take turns to go first."""
    def seconds(command: Command) -> float:
        start = time.perf_counter()
        toolchain.execute(command)
        return time.perf_counter() - start

    pairs = [(seconds(case.stock), seconds(case.new)) if turn % 2
             else (seconds(case.new), seconds(case.stock))[::-1] for turn in range(repeats)]
    return (statistics.median(stock for stock, _ in pairs),
            statistics.median(new / stock for stock, new in pairs))


def table_row(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def parse_arguments() -> argparse.Namespace:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("--rows", nargs="+", choices=[*ROWS, "ThinLTO"], default=[*ROWS, "ThinLTO"])
    parser.add_argument("--repeats", type=toolchain.positive, default=6, metavar="N",
                        help="pairs of timed runs (default: %(default)s)")
    parser.add_argument("--extra-flag", action="append", default=[], metavar="FLAG",
                        help="for the plugin's side only; write --extra-flag=-FLAG; may repeat")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    tools = toolchain.from_arguments(arguments)
    cases = [module_case(tools, row, name, arguments.extra_flag)
             for row in arguments.rows if row in ROWS for name in ROWS[row][2]]
    if "ThinLTO" in arguments.rows:
        cases.append(link_case(tools, arguments.extra_flag))
    with ThreadPoolExecutor(arguments.jobs) as pool:
        costs = list(pool.map(lambda case: (measure(case.stock), measure(case.new)), cases))

    print(table_row(["Row", "Module", "Stock", "Instructions", "Memory", "Elapsed"]))
    print(table_row(["---"] * 2 + ["---:"] * 4))
    ratios: dict[str, list[tuple[float, float, float]]] = {}
    for case, (stock, new) in zip(cases, costs):
        seconds, elapsed = time_case(case, arguments.repeats)
        own = new.instructions / stock.instructions, new.peak_kib / stock.peak_kib, elapsed
        ratios.setdefault(case.row, []).append(own)
        print(table_row([case.row, case.name, f"{seconds:.2f} s", *(f"{x:.3f}" for x in own)]),
              flush=True)

    print("", table_row(["Row", "Instructions", "Worst", "Memory", "Worst", "Elapsed", "Worst"]),
          table_row(["---"] + ["---:"] * 6), sep="\n")
    for row, values in ratios.items():
        print(table_row([row, *(f"{x:.3f}" for column in zip(*values)
                                for x in (statistics.geometric_mean(column), max(column)))]))
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
