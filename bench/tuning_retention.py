#!/usr/bin/env python3
"""Prints how much of a tuning file's gain survives a change, as a Markdown table.

    bench/tuning_retention.py
    bench/tuning_retention.py --manifest my.json --changes profile

Each workload is tuned, changed, and compiled by clang with the old file. A cell is the score that
this gains over stock, as a share of what tuning the changed program afresh gains.
"""

import json
import re
import shutil
import statistics
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import toolchain  # noqa: E402
from compile_cost import table_row  # noqa: E402
from toolchain import Toolchain, execute  # noqa: E402


@dataclass
class Build:
    """Sources, and what clang compiles them with."""

    sources: list[Path]
    flags: list[str]


@dataclass
class Trial:
    tools: Toolchain
    workload: dict[str, Any]
    home: Path
    folder: Path

    def flatten(self, name: str, more_lines: int = 0) -> Build:
        """Moves each source and its headers, with assertions on so that their places show."""
        flags = ["-O2", "-w", *self.workload.get("compile_flags", []), "-UNDEBUG"]
        (self.folder / name).mkdir()
        sources = []
        for source in self.workload["sources"]:
            text = execute([self.tools.llvm_bin / "clang", *flags, "-E", "-frewrite-includes",
                            source], cwd=self.home).stdout
            sources.append(self.folder / name / Path(source).name)
            sources[-1].write_text(re.sub(
                r'^# (\d+) "', lambda mark: f'# {int(mark[1]) + more_lines} "/{name}/', text,
                flags=re.M))
        return Build(sources, flags)

    def profile(self, name: str) -> Build:
        """The workload, with a profile from its arguments of this name."""
        sources = [self.home / source for source in self.workload["sources"]]
        flags = ["-O2", "-w", *self.workload.get("compile_flags", [])]
        program, raw, merged = (self.folder / f"{name}.{end}" for end in ("exe", "raw", "profdata"))
        driver = "clang" if sources[0].suffix == ".c" else "clang++"
        self.tools.run(driver, *flags, "-fprofile-generate", *sources, "-o", program,
                       *self.workload.get("link_flags", []))
        execute(["env", f"LLVM_PROFILE_FILE={raw}", program, *self.workload[name]], cwd=self.home)
        self.tools.run("llvm-profdata", "merge", raw, "-o", merged)
        return Build(sources, [*flags, f"-fprofile-use={merged}"])

    def tune(self, build: Build, name: str, as_clang: bool = True) -> Path:
        modules = [self.folder / f"{name}.{source.name}.bc" for source in build.sources]
        for source, module in zip(build.sources, modules):
            self.tools.run("clang", *build.flags, "-c", "-emit-llvm", "-Xclang",
                           "-emit-llvm-uselists", source, "-o", module)
        tuning = self.folder / f"{name}.tuning"
        execute([self.tools.plugin.parent.parent / "bin/passport", "tune", "--jobs=1", *modules,
                 f"--llvm-bin={self.tools.llvm_bin}", "-o", tuning, "--", "-O2",
                 *(["-relocation-model=pic"] if as_clang else [])])
        return tuning

    def score(self, build: Build, tuning: Path | None) -> list[tuple[str, float]]:
        report = self.folder / "scores"
        scores = []
        for source in build.sources:
            self.tools.run("clang", *build.flags, f"-fpass-plugin={self.tools.plugin}",
                           "-mllvm", f"-passport-score={report}",
                           *(["-mllvm", f"-passport-tuning={tuning}"] if tuning else []),
                           "-c", source, "-o", "/dev/null")
            scores += [(each["function"], each["score"])
                       for each in map(json.loads, report.read_text().splitlines())]
        return scores

    def measure(self, old: Path, build: Build) -> tuple[float, float]:
        """The gains of the old file and of a fresh one, as shares of stock's total score."""
        fresh = self.tune(build, "fresh")
        # With a profile, this has each function's score times its calls.
        weights = {words[1].strip('"'): float(words[5])
                   for words in map(str.split, fresh.read_text().splitlines())
                   if words[0] == "function"}
        stock = self.score(build, None)

        def gain(tuning: Path) -> float:
            return sum(weights.get(name, 0) * (1 - after / before)
                       for (name, before), (_, after) in zip(stock, self.score(build, tuning))
                       if before) / sum(weights.values())

        return gain(old), gain(fresh)


def move(trial: Trial) -> tuple[Path, Build]:
    return trial.tune(trial.flatten("here"), "old"), trial.flatten("somewhere else")


def shift(trial: Trial) -> tuple[Path, Build]:
    old = trial.tune(trial.flatten("here"), "old")
    shutil.rmtree(trial.folder / "here")
    return old, trial.flatten("here", more_lines=1000)


def change_host(trial: Trial) -> tuple[Path, Build]:
    build = trial.flatten("here")
    return trial.tune(build, "old", as_clang=False), build


def refresh(trial: Trial) -> tuple[Path, Build]:
    return trial.tune(trial.profile("profile_arguments"), "old"), trial.profile("arguments")


CHANGES = {"folder": move, "lines": shift, "flags": change_host, "profile": refresh}


def main() -> int:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("--manifest", type=Path,
                        default=toolchain.ROOT / "bench/workloads/workloads.json")
    parser.add_argument("--changes", nargs="+", choices=CHANGES, default=list(CHANGES))
    arguments = parser.parse_args()
    tools = toolchain.from_arguments(arguments)
    workloads = json.loads(arguments.manifest.read_text())["workloads"]

    def measure_row(workload: dict[str, Any]) -> list[tuple[float, float]]:
        row = []
        for change in arguments.changes:
            name = f"retention/{workload['name']}/{change}"
            shutil.rmtree(tools.folder(name))
            trial = Trial(tools, workload, arguments.manifest.resolve().parent, tools.folder(name))
            row.append(trial.measure(*CHANGES[change](trial)))
        return row

    def show(kept: float, possible: float) -> str:
        return f"{kept / possible:.1%} of {possible:.2%}" if possible else "no gain"

    print(table_row(["Workload", *arguments.changes]))
    print(table_row(["---"] + ["---:"] * len(arguments.changes)))
    rows = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for workload, row in zip(workloads, pool.map(measure_row, workloads)):
            rows.append(row)
            print(table_row([workload["name"], *(show(*cell) for cell in row)]), flush=True)
    means = [show(statistics.mean(kept for kept, _ in column),
                  statistics.mean(possible for _, possible in column)) for column in zip(*rows)]
    print(table_row(["all", *means]))
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
