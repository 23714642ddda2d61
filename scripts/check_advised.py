#!/usr/bin/python3
"""Checks that programs built with the release advisor print what stock llc's programs print.

    scripts/check_advised.py                             # embedded model, both pass managers
    scripts/check_advised.py --triple riscv64-linux-gnu  # under qemu-user
    scripts/check_advised.py --random-models 50          # seeded models in its place

It also fails if every object is stock's, since then no advice was tested. The files of a failed
build stay in WORK/advised.
"""

import argparse
import filecmp
import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import programs
import toolchain
from toolchain import Toolchain, ToolError

MANAGERS = list(toolchain.MANAGER_FLAGS)


@dataclass(frozen=True)
class Job:
    program: str
    manager: str
    model_seed: int | None = None

    def __str__(self) -> str:
        model = "embedded model" if self.model_seed is None else f"model {self.model_seed}"
        return f"{self.program}, {self.manager} pass manager, {model}"


@dataclass(frozen=True)
class Outcome:
    changed: bool = False
    failure: str = ""


def random_jobs(names: list[str], count: int, seed: int) -> list[Job]:
    jobs = []
    for index in range(count):
        lap, place = divmod(index, len(names))
        # Shifted each lap, so that every program meets both pass managers.
        jobs.append(Job(names[place], MANAGERS[(lap + place) % 2], seed + index))
    return jobs


def check(tools: Toolchain, triple: str, job: Job) -> Outcome:
    stock = programs.stock_build(tools, job.program, triple)
    folder = Path(tempfile.mkdtemp(prefix=f"{job.program}-", dir=tools.folder("advised")))
    object_file = folder / "advised.o"
    flags = ["-regalloc-enable-advisor=release", "-verify-machineinstrs", *programs.OBJECT_FLAGS]
    if job.model_seed is not None:
        model = folder / "model.safetensors"
        toolchain.execute([sys.executable, toolchain.ROOT / "scripts/make_model.py",
                           "--random", str(job.model_seed), "-o", model])
        flags.append(f"-regalloc-model={model}")
    try:
        tools.run_passport(job.manager, *flags, programs.bitcode(tools, job.program, triple),
                           "-o", object_file)
        output = programs.link_and_run(tools, job.program, triple, object_file)
    except ToolError as error:
        return Outcome(failure=str(error))
    changed = not filecmp.cmp(object_file, stock.object_file, shallow=False)
    if output != stock.output:
        return Outcome(changed, f"see {folder}\nexpected:\n{stock.output}got:\n{output}")
    shutil.rmtree(folder)
    return Outcome(changed)


def parse_arguments() -> argparse.Namespace:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("--triple", choices=programs.TRIPLES, default=programs.X86_64,
                        help="default: %(default)s")
    parser.add_argument("--programs", metavar="A,B",
                        help="default: all for the host's triple, the C ones for another")
    parser.add_argument("--random-models", type=toolchain.positive, metavar="N",
                        help="try N random models, each on one program")
    parser.add_argument("--seed", type=int, default=1,
                        help="of the first random model (default: %(default)s)")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    tools = toolchain.from_arguments(arguments)
    known = programs.runnable(arguments.triple)
    names = arguments.programs.split(",") if arguments.programs else known
    if unknown := [name for name in names if name not in known]:
        raise ToolError(f"no program {', '.join(unknown)} for {arguments.triple}; "
                        f"there are {', '.join(known)}")
    if arguments.random_models:
        jobs = random_jobs(names, arguments.random_models, arguments.seed)
    else:
        jobs = [Job(name, manager) for name in names for manager in MANAGERS]

    changed = failed = 0
    with ThreadPoolExecutor(arguments.jobs) as pool:
        outcomes = pool.map(lambda job: check(tools, arguments.triple, job), jobs)
        for job, outcome in zip(jobs, outcomes):
            changed += outcome.changed
            failed += bool(outcome.failure)
            success = "right, " + ("other code" if outcome.changed else "stock's code")
            verdict = f"WRONG: {outcome.failure}" if outcome.failure else success
            print(f"{job}: {verdict}", flush=True)
    print(f"{len(jobs)} builds, {changed} differ from stock's, {failed} wrong")
    if not changed and not failed:
        raise ToolError("no object differs from stock's, so no advice was tested")
    return 1 if failed else 0


if __name__ == "__main__":
    toolchain.run_main(main)
