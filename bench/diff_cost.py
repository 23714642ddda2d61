#!/usr/bin/env python3
"""Prints the CPU time of `passport diff`, in compiles by stock llc.

    bench/diff_cost.py

The programs are stack-protected and compiled for macOS, where the legacy stack protector and the
native selector disagree. Each figure is the least of three runs, taken in turn.
"""

import resource
import subprocess
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import programs  # noqa: E402
import toolchain  # noqa: E402

FLAGS = ["-O2", "-mtriple=x86_64-apple-macosx14"]
MIXED = ["-passport-legacy=stack-protector", "-passport-native=x86-isel"]


def cpu_seconds(command: toolchain.Command, status: int) -> float:
    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = used()
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode != status:
        raise toolchain.ToolError(f"expected exit {status}: {toolchain.quote(command)}")
    return used() - before


def main() -> int:
    tools = toolchain.from_arguments(toolchain.make_parser(__doc__).parse_args())
    passport = tools.plugin.parent.parent / "bin/passport"
    print("| Program | One compile | No difference | A difference |")
    print("| --- | ---: | ---: | ---: |")
    for name in ("stb_image", "stb_truetype"):
        module = programs.bitcode(tools, name, flags=("-O2", "-fstack-protector-strong"))
        diff: toolchain.Command = [passport, "diff", f"--llvm-bin={tools.llvm_bin}", module, "--"]
        runs = [
            (
                cpu_seconds([tools.llvm_bin / "llc", *FLAGS, module, "-o", "-"], 0),
                cpu_seconds([*diff, *FLAGS], 0),
                cpu_seconds([*diff, *FLAGS, *MIXED], 1),
            )
            for _ in range(3)
        ]
        stock, equal, different = (min(run[column] for run in runs) for column in range(3))
        print(f"| {name} | {stock:.2f} s | {equal / stock:.1f} | {different / stock:.1f} |")
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
