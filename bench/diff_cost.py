#!/usr/bin/env python3
"""Prints the CPU time of `passport diff`, in compiles by stock llc, and its speed-up on two cores.

    bench/diff_cost.py

The example pass is loaded and watched. The programs are stack-protected and compiled for macOS,
where the legacy stack protector and the native selector disagree. Each figure is the least of three
runs, taken in turn.
"""

import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import programs  # noqa: E402
import toolchain  # noqa: E402
from toolchain import Command  # noqa: E402

FLAGS = ["-O2", "-mtriple=x86_64-apple-macosx14"]
MIXED = ["-passport-legacy=stack-protector", "-passport-native=x86-isel"]


class Seconds(NamedTuple):
    cpu: float
    elapsed: float


def run(command: Command, status: int) -> Seconds:
    def now() -> Seconds:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return Seconds(usage.ru_utime + usage.ru_stime, time.monotonic())

    before = now()
    if subprocess.run(command, stdout=subprocess.DEVNULL).returncode != status:
        raise toolchain.ToolError(f"expected exit {status}: {toolchain.quote(command)}")
    return Seconds(*(end - start for start, end in zip(before, now())))


def run_in_turn(*commands: tuple[Command, int]) -> list[Seconds]:
    rounds = [[run(*each) for each in commands] for _ in range(3)]
    return [Seconds(min(each.cpu for each in own), min(each.elapsed for each in own))
            for own in zip(*rounds)]


def main() -> int:
    tools = toolchain.from_arguments(toolchain.make_parser(__doc__).parse_args())
    example = tools.plugin.with_name("libAlignHotLoops.so")
    diff: Command = [tools.plugin.parent.parent / "bin/passport", "diff",
                     f"--llvm-bin={tools.llvm_bin}", f"--plugin={example}"]
    modules = {name: programs.bitcode(tools, name, flags=("-O2", "-fstack-protector-strong"))
               for name in ("stb_image", "stb_truetype")}

    print("| Program | One compile | No difference | With a reference | A difference |")
    print("| --- | ---: | ---: | ---: | ---: |")
    for name, module in modules.items():
        stock, *others = run_in_turn(
            ([tools.llvm_bin / "llc", *FLAGS, module, "-o", "-"], 0),
            ([*diff, module, "--", *FLAGS], 0),
            ([*diff, f"--reference={example}", module, "--", *FLAGS], 0),
            ([*diff, module, "--", *FLAGS, *MIXED], 1),
        )
        ratios = " | ".join(f"{each.cpu / stock.cpu:.1f}" for each in others)
        print(f"| {name} | {stock.cpu:.2f} s | {ratios} |", flush=True)

    inputs = [modules["stb_truetype"]] * 8
    one, two = run_in_turn(*(([*diff, f"--jobs={jobs}", *inputs], 0) for jobs in (1, 2)))
    print(f"\nOn {len(inputs)} inputs, --jobs 2 is {one.elapsed / two.elapsed:.2f} times as fast.")
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
