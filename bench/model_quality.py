#!/usr/bin/env python3
"""Prints how a model does on the held-out projects, as Markdown tables of ratios over stock llc.

    bench/model_quality.py DATA
    bench/model_quality.py DATA --model my.safetensors --no-instructions

DATA is what scripts/build_training_data.py writes, and `passport bench` does the measuring. A
function does not count if a training project has one of its name, as with the C++ library's.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import toolchain  # noqa: E402
from build_training_data import TARGETS  # noqa: E402
from compile_cost import table_row  # noqa: E402
from toolchain import Toolchain, ToolError  # noqa: E402

# LLVM's flag counts an execution of the entry block as 16384.
COSTS = [5000, 10000, 20000, 30000]
# Cachegrind is slow, so it gets each project's largest module of at most this size, if any.
SAMPLE_BYTES = 280_000

Summary = dict[str, Any]


def bench(tools: Toolchain, inputs: Iterable[Path], options: list[str]) -> list[Summary]:
    """Returns each configuration of the JSON of `passport bench`, stock first."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        toolchain.execute([
            tools.plugin.parent.parent / "bin/passport", "bench", f"--llvm-bin={tools.llvm_bin}",
            "--configs=stock", f"--json={report}", *options, *inputs,
            "--", "-O2", "-relocation-model=pic",
        ])
        return list(json.loads(report.read_text())["configurations"])


def score(tools: Toolchain, data: Path, target: str, options: list[str]) -> list[Summary]:
    projects = sorted(data.glob(f"held-out/*/{target}"))
    if not projects:
        raise ToolError(f"{data} has no held-out modules for {target}")
    with tempfile.TemporaryDirectory() as scratch:
        trained = Path(scratch, "names")
        trained.write_text(tools.run("llvm-nm", "--defined-only", "--format=just-symbols",
                                     *data.glob(f"train/*/{target}/*.bc")))
        return bench(tools, projects, ["--no-compile-counts", f"--exclude={trained}", *options])


def count_cost(tools: Toolchain, data: Path, target: str, options: list[str]) -> str:
    rising = sorted((each.stat().st_size, each) for each in data.glob(f"held-out/*/{target}/*.bc"))
    sample = {each.parts[-3]: each for size, each in rising if size <= SAMPLE_BYTES}
    stock, advised = bench(tools, sample.values(), options)
    return f"{advised['compiler_instructions'] / stock['compiler_instructions']:.4f}"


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
    flags = ["-regalloc-enable-advisor=release"]
    if arguments.model:
        flags.append(f"-regalloc-model={arguments.model}")
    model = [f"--jobs={arguments.jobs}", f"--also=model={toolchain.quote(flags)}"]
    costs = [f"--also=cost-{each}=-regalloc-csr-first-time-cost={each}" for each in arguments.costs]

    print(table_row(["Target", "Configuration", "Score, spilling", "Harmed, spilling",
                     "Score, all", "Harmed, all", "Code size", "llc's instructions"]))
    print(table_row(["---"] * 2 + ["---:"] * 6), flush=True)
    projects = {}
    for target in arguments.targets:
        stock, advised, *flagged = score(tools, arguments.data, target, model + costs)
        cost = "" if arguments.no_instructions else count_cost(tools, arguments.data, target, model)
        for own in (advised, *flagged):
            print(table_row([
                target, own["name"], f"{own['score']:.4f}", f"{own['harmed']:.2%}",
                f"{own['score_of_all']:.4f}", f"{own['harmed_of_all']:.2%}",
                f"{own['code_bytes'] / stock['code_bytes']:.4f}", cost if own is advised else "",
            ]), flush=True)
        projects[target] = {
            Path(group["name"]).parent.name: f"{group['score']:.3f} ({group['spilling']})"
            for group in advised["groups"] if group["spilling"]
        }
        projects[target]["(functions)"] = f"{stock['spilling']} of {stock['functions']}"

    print("\n" + table_row(["Project", *projects]))
    print(table_row(["---"] + ["---:"] * len(projects)))
    for project in sorted({each for column in projects.values() for each in column}):
        print(table_row([project, *(column.get(project, "") for column in projects.values())]))
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
