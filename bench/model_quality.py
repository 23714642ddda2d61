#!/usr/bin/env python3
"""Prints how a model does on the held-out projects, as Markdown tables of ratios over stock llc.

    bench/model_quality.py DATA
    bench/model_quality.py DATA --model my.safetensors --no-instructions

DATA is what scripts/build_training_data.py writes. A function counts once for each target, and
not at all if a training project has one of its name, as with the C++ library's templates.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import toolchain  # noqa: E402
from build_training_data import TARGETS  # noqa: E402
from compile_cost import count_instructions, table_row  # noqa: E402
from toolchain import Toolchain, ToolError  # noqa: E402

LLC_FLAGS = ["-O2", "-relocation-model=pic", "-filetype=obj"]
# LLVM's flag counts an execution of the entry block as 16384.
COSTS = [5000, 10000, 20000, 30000]
HARM = 1.05
# Cachegrind is slow, so it gets each project's largest module of at most this size, if any.
SAMPLE_BYTES = 280_000


class Function(NamedTuple):
    project: str
    name: str
    score: float
    spills: int


class Build(NamedTuple):
    functions: list[Function]
    code_bytes: int


def compile_module(tools: Toolchain, bitcode: Path, flags: list[str]) -> Build:
    with tempfile.TemporaryDirectory() as scratch:
        scores, code = Path(scratch, "scores"), Path(scratch, "code.o")
        tools.run_passport("legacy", *LLC_FLAGS, *flags, f"-passport-score={scores}", bitcode,
                           "-o", code)
        records = [json.loads(line) for line in scores.read_text().splitlines()]
        sections = [line.split() for line in tools.run("llvm-size", "-A", code).splitlines()]
    return Build(
        [Function(bitcode.parts[-3], each["function"], each["score"], each["spills"])
         for each in records],
        sum(int(words[1]) for words in sections if words and words[0].startswith(".text")),
    )


def summarise(ratios: Iterable[float]) -> list[str]:
    values = list(ratios)
    harmed = sum(ratio > HARM for ratio in values) / len(values)
    return [f"{statistics.geometric_mean(values):.4f}", f"{harmed:.2%}"]


class Target:
    """The held-out modules of one architecture."""

    def __init__(self, tools: Toolchain, pool: ThreadPoolExecutor, data: Path, name: str) -> None:
        self.tools, self.pool, self.name = tools, pool, name
        self.modules = sorted(data.glob(f"held-out/*/{name}/*.bc"))
        if not self.modules:
            raise ToolError(f"{data} has no held-out modules for {name}")
        self.stock = self.compile([])
        taken = set(tools.run("llvm-nm", "--defined-only", "--format=just-symbols",
                              *data.glob(f"train/*/{name}/*.bc")).split())
        # Positions of the functions that count.
        self.counted = list({
            (each.name, each.score): position
            for position, each in enumerate(self.stock.functions)
            if each.score > 0 and each.name not in taken
        }.values())
        self.spilling = [at for at in self.counted if self.stock.functions[at].spills]

    def compile(self, flags: list[str]) -> Build:
        builds = list(self.pool.map(lambda each: compile_module(self.tools, each, flags),
                                    self.modules))
        return Build([each for build in builds for each in build.functions],
                     sum(build.code_bytes for build in builds))

    def ratios(self, build: Build, positions: Iterable[int]) -> list[float]:
        return [max(build.functions[at].score / self.stock.functions[at].score, 1e-3)
                for at in positions]

    def row(self, label: str, build: Build, instructions: str = "") -> str:
        return table_row([
            self.name, label, *summarise(self.ratios(build, self.spilling)),
            *summarise(self.ratios(build, self.counted)),
            f"{build.code_bytes / self.stock.code_bytes:.4f}", instructions,
        ])

    def by_project(self, build: Build) -> dict[str, str]:
        positions: dict[str, list[int]] = {}
        for at in self.spilling:
            positions.setdefault(self.stock.functions[at].project, []).append(at)
        return {project: f"{statistics.geometric_mean(self.ratios(build, own)):.3f} ({len(own)})"
                for project, own in positions.items()}

    def count_cost(self, flags: list[str]) -> str:
        rising = sorted((each.stat().st_size, each) for each in self.modules)
        sample = {each.parts[-3]: each for size, each in rising if size <= SAMPLE_BYTES}.values()

        def total(more: list[str]) -> int:
            llc = [str(self.tools.llvm_bin / "llc"), *LLC_FLAGS, "-o", os.devnull, *more]
            return sum(self.pool.map(lambda each: count_instructions([*llc, each]), sample))

        return f"{total([self.tools.load_plugin, *flags]) / total([]):.4f}"


def parse_arguments() -> argparse.Namespace:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--model", type=Path, help="in place of the embedded one")
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=list(TARGETS))
    parser.add_argument("--costs", nargs="*", type=toolchain.positive, default=COSTS, metavar="N",
                        help="values of -regalloc-csr-first-time-cost (default: %(default)s)")
    parser.add_argument("--no-instructions", action="store_true", help="do not run cachegrind")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    tools = toolchain.from_arguments(arguments)
    release = ["-regalloc-enable-advisor=release"]
    if arguments.model:
        release.append(f"-regalloc-model={arguments.model}")

    print(table_row(["Target", "Configuration", "Score, spilling", "Harmed, spilling",
                     "Score, all", "Harmed, all", "Code size", "llc's instructions"]))
    print(table_row(["---"] * 2 + ["---:"] * 6), flush=True)
    projects = {}
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for name in arguments.targets:
            target = Target(tools, pool, arguments.data, name)
            advised = target.compile(release)
            cost = "" if arguments.no_instructions else target.count_cost(release)
            print(target.row("release", advised, cost), flush=True)
            for value in arguments.costs:
                flagged = target.compile([f"-regalloc-csr-first-time-cost={value}"])
                print(target.row(f"cost {value}", flagged), flush=True)
            projects[name] = target.by_project(advised)
            projects[name]["(functions)"] = f"{len(target.spilling)} of {len(target.counted)}"

    print("\n" + table_row(["Project", *projects]))
    print(table_row(["---"] + ["---:"] * len(projects)))
    for project in sorted({each for column in projects.values() for each in column}):
        print(table_row([project, *(column.get(project, "") for column in projects.values())]))
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
