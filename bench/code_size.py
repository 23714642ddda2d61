#!/usr/bin/env python3
"""Prints what release, the search and tuning save at -Oz, and runs the smaller programs.

    bench/code_size.py bench/workloads/workloads.json bench/workloads/held-out.json

A figure is 1 less the bytes saved in all loaded sections of a program's objects, over stock's
.text. Cross targets build only the C programs. Bare metal needs Debian's picolibc and GCC for
arm-none-eabi and riscv64-unknown-elf, which links them, and qemu-system-arm and -misc.
"""

import json
import os
import shutil
import statistics
import sys
from pathlib import Path
from typing import Any, NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import toolchain  # noqa: E402
from toolchain import Command, Toolchain, ToolError, execute, quote  # noqa: E402


class Target(NamedTuple):
    flags: str
    link: str
    emulator: str = ""

    def is_bare(self) -> bool:
        return self.emulator.startswith("qemu-system")


def bare_link(driver: str, flash: int, ram: int) -> str:
    # The library lacks some of what Lua can call, and the script does not call it.
    return (f"{driver} --specs=picolibc.specs --oslib=semihost --crt0=semihost "
            f"-Wl,--defsym=__flash={flash},--defsym=__flash_size=0x400000,--defsym=__ram={ram},"
            "--defsym=__ram_size=0x1000000,--defsym=__stack_size=0x100000,"
            "--unresolved-symbols=ignore-all")


TARGETS = {
    "x86-64": Target("", "clang++-22"),
    "Thumb-2": Target(
        "--target=thumbv7em-none-eabi -mcpu=cortex-m4 -mfloat-abi=soft -fshort-enums "
        "-isystem /usr/lib/picolibc/arm-none-eabi/include",
        bare_link("arm-none-eabi-gcc -mcpu=cortex-m4", 0, 0x21000000),
        "qemu-system-arm -M mps2-an386"),
    "RV32IMC": Target(
        "--target=riscv32-unknown-elf -march=rv32imc "
        "-isystem /usr/lib/picolibc/riscv64-unknown-elf/include",
        bare_link("riscv64-unknown-elf-gcc -march=rv32imac -mabi=ilp32", 0x80000000, 0x80400000),
        "qemu-system-riscv32 -M virt -bios none"),
    "AArch64": Target("--target=aarch64-linux-gnu",
                      "clang-22 --target=aarch64-linux-gnu -fuse-ld=lld -static", "qemu-aarch64"),
}


class Result(NamedTuple):
    ratio: float
    compiles: float


def spend(command: Command) -> float:
    """Its CPU time."""
    start = os.times()
    execute(command)
    return sum(os.times()[2:4]) - sum(start[2:4])


class Program:
    def __init__(self, tools: Toolchain, target: str, home: Path, listed: dict[str, Any]) -> None:
        self.tools, self.target, self.home, self.listed = tools, TARGETS[target], home, listed
        self.folder = tools.work / "code-size" / target / listed["name"]
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        self.objects = [self.folder / f"{i}.o" for i in range(len(listed["sources"]))]
        clang: Command = [tools.llvm_bin / "clang", "-Oz", "-w", *self.target.flags.split(), "-c"]
        # A cross compiler would not look there for the libraries' own headers.
        last = ["-idirafter/usr/include", "-idirafter/usr/include/x86_64-linux-gnu"]
        last += ["-ULUA_USE_POSIX", "-DSTB_SPRINTF_NOUNALIGNED"] * self.target.is_bare()
        steps = []
        for source, made in zip(listed["sources"], self.objects):
            module = made.with_suffix(".bc")
            execute([*clang, *listed["compile_flags"], *last, "-emit-llvm", source,
                     "-o", module], home)
            steps.append(quote([*clang, "-Xclang", "-disable-llvm-passes", module, "-o", made]))
        self.build = ["sh", "-ec", "\n".join(steps)]

    def count_loaded(self) -> list[int]:
        rows = self.tools.run("llvm-size", *self.objects).splitlines()[1:]
        return [int(row.split()[3]) for row in rows]

    def count_text(self) -> int:
        rows = self.tools.run("llvm-size", "-A", *self.objects).splitlines()
        return sum(int(row.split()[1]) for row in rows if row.startswith(".text"))

    def run(self) -> str:
        image, arguments = self.folder / "program", self.listed["profile_arguments"]
        execute([*self.target.link.split(), *self.objects, "-lm", "-o", image])
        command: Command = [*self.target.emulator.split(), image, *arguments]
        if self.target.is_bare():
            command = [*self.target.emulator.split(), "-nic", "none", "-nographic", "-kernel",
                       image, "-semihosting-config", ",arg=".join(["enable=on", *arguments])]
        done = execute(command, self.home, timeout=300)
        if not done.stdout + done.stderr:
            raise ToolError(f"{image} printed nothing")
        return done.stdout + done.stderr

    def measure(self, tunes: bool) -> list[Result]:
        """Under release, the search and a tuning file."""
        passport = self.tools.plugin.parent.parent / "bin/passport"
        corpus, tuning = self.folder / "corpus", self.folder / "tuning"
        once = statistics.median(spend(self.build) for _ in range(3))
        stock, text, printed = self.count_loaded(), self.count_text(), self.run()

        def judge(seconds: float, is_checked: bool = True) -> Result:
            loaded = self.count_loaded()
            if is_checked and any(new > old for new, old in zip(loaded, stock)):
                raise ToolError(f"an object in {self.folder} is larger than stock's")
            if self.run() != printed:
                raise ToolError(f"the program in {self.folder} does not print what stock's does")
            return Result(1 - (sum(stock) - sum(loaded)) / text, seconds / once)

        results = [judge(spend([passport, "build", "--release", "--", *self.build]), False),
                   judge(spend([passport, "build", "--search", "--", *self.build]))]
        if not tunes:
            return results
        execute([passport, "build", "--save", corpus, "--", *self.build])
        seconds = spend([passport, "tune", corpus, "-o", tuning])
        execute([passport, "build", "--tuning", tuning, "--", *self.build])
        return [*results, judge(seconds)]


def print_row(title: str, results: list[Result]) -> None:
    print(f"| {title} | " + " | ".join(f"{ratio:.3f} | {compiles:.1f}"
                                       for ratio, compiles in results) + " |", flush=True)


def main() -> int:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("manifests", nargs="+", type=Path)
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--workloads", nargs="+", help="only these")
    parser.add_argument("--no-tuning", action="store_true", help="it takes most of the time")
    arguments = parser.parse_args()
    tools = toolchain.from_arguments(arguments)
    print("| Program | Release | Its compiles | The search | Its compiles | Tuned | Its compiles |")
    print("| --- |" + " ---: |" * 6)
    for target in arguments.targets:
        rows = []
        for manifest in arguments.manifests:
            for listed in json.loads(manifest.read_text())["workloads"]:
                is_c = all(source.endswith(".c") for source in listed["sources"])
                if (listed["name"] in (arguments.workloads or [listed["name"]])
                        and (is_c or not TARGETS[target].emulator)):
                    program = Program(tools, target, manifest.parent, listed)
                    rows.append(program.measure(not arguments.no_tuning))
                    print_row(f"{target}, {listed['name']}", rows[-1])
        columns = [list(zip(*results)) for results in zip(*rows)]
        print_row(f"{target}, geometric mean",
                  [Result(*map(statistics.geometric_mean, both)) for both in columns])
        print_row(f"{target}, worst",
                  [Result(max(ratios), max(costs)) for ratios, costs in columns])
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
