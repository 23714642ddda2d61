#!/usr/bin/env python3
"""Prints how llc's cost grows with ten times the input, as a Markdown table.

    bench/scaling.py

The input is ten copies of a real program's functions, or one function with ten times the blocks.
A cell is the growth of cachegrind's instructions, and of peak memory.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import make_crowded  # noqa: E402
import programs  # noqa: E402
import toolchain  # noqa: E402
from compile_cost import Cost, enlarged, measure, table_row  # noqa: E402
from toolchain import Command, Toolchain  # noqa: E402

MODES = ("stock", "new manager", "release", "tuned", "development")
FLAGS = ["-O2", "-relocation-model=pic"]
BLOCKS = 300


def measure_mode(tools: Toolchain, mode: str, module: Path) -> Cost:
    command: Command = [tools.llvm_bin / "llc", *FLAGS, "-filetype=obj", module, "-o", os.devnull]
    if mode == "stock":
        return measure(command)
    scratch = tools.folder("scaling") / f"{module.name}.{mode}"
    scratch.unlink(missing_ok=True)
    if mode == "tuned":
        toolchain.execute([tools.plugin.parent.parent / "bin/passport", "tune", module,
                           f"--llvm-bin={tools.llvm_bin}", "-o", scratch, "--", *FLAGS])
    return measure([*command, tools.load_plugin, *{
        "new manager": ["-enable-new-pm"],
        "release": ["-regalloc-enable-advisor=release"],
        "tuned": [f"-passport-tuning={scratch}"],
        "development": ["-regalloc-enable-advisor=development",
                        f"-regalloc-training-log={scratch}"],
    }[mode]])


def main() -> int:
    arguments = toolchain.make_parser(__doc__).parse_args()
    tools = toolchain.from_arguments(arguments)

    def crowded(blocks: int) -> Path:
        path = tools.folder("scaling") / f"crowded{blocks}.ll"
        path.write_text(make_crowded.make(values=60, blocks=blocks))
        return path

    program = programs.bitcode(tools, "stb_sprintf")
    pairs = [[enlarged(tools, program, copies) for copies in (2, 20)],
             [crowded(blocks) for blocks in (BLOCKS, 10 * BLOCKS)]]

    def row(mode: str) -> str:
        cells = [mode]
        for pair in pairs:
            small, large = (measure_mode(tools, mode, module) for module in pair)
            cells += [f"{large.instructions / small.instructions:.2f}",
                      f"{large.peak_kib / small.peak_kib:.2f}"]
        return table_row(cells)

    print(table_row(["llc", "Functions: instructions", "Functions: memory",
                     "One function: instructions", "One function: memory"]))
    print(table_row(["---"] + ["---:"] * 4), flush=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        print(*pool.map(row, MODES), sep="\n")
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
