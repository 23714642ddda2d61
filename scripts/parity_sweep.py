#!/usr/bin/env python3
"""Compares the bytes of stock legacy llc with those of the plugin under -enable-new-pm.

    scripts/parity_sweep.py                          # the full sweep
    scripts/parity_sweep.py --cases 300 --seed 7     # a slice
    scripts/parity_sweep.py --cases 200 --targets x86-64,amdgcn --extra-flag=-passport-legacy=greedy

A case is a machine, a module and llc flags, all drawn from the seed. Only cases that stock llc
compiles are counted. A failure prints both commands, and its files stay in WORK/sweep.
"""

import argparse
import itertools
import os
import resource
import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import toolchain
from sweep import targets
from sweep.inputs import Inputs
from sweep.runner import ATTEMPTS, Result, Runner, Verdict

FAILURES = (Verdict.DIFFERENCE, Verdict.CRASH, Verdict.REFUSAL)


def parse_arguments() -> argparse.Namespace:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--cases", type=toolchain.positive, default=5000, metavar="N",
                        help="cases that stock compiles (default: %(default)s)")
    parser.add_argument("--targets", metavar="A,B",
                        help="names from llc --version (default: all of them)")
    parser.add_argument("--extra-flag", action="append", default=[], metavar="FLAG",
                        help="for the plugin's side only; write --extra-flag=-FLAG; may repeat")
    return parser.parse_args()


def select_targets(tools: toolchain.Toolchain, wanted: str | None) -> list[str]:
    known = targets.registered(tools)
    names = list(dict.fromkeys(wanted.split(","))) if wanted else known
    if unknown := [name for name in names if name not in known]:
        raise toolchain.ToolError(f"no target {', '.join(unknown)}; llc has {', '.join(known)}")
    return names


def counted(results: list[Result]) -> Counter[Verdict]:
    return Counter(each.verdict for each in results if each.verdict in (Verdict.SAME, *FAILURES))


def print_totals(names: list[str], results: list[Result]) -> None:
    print(f"{'target':<12} {'cases':>6} {'failed':>6} {'set aside':>9}")
    for name in names:
        own = [each for each in results if each.target == name]
        failed = sum(each.verdict in FAILURES for each in own)
        aside = sum(len(each.set_aside) for each in own)
        print(f"{name:<12} {counted(own).total():>6} {failed:>6} {aside:>9}")
    reasons = Counter(verdict for each in results for verdict in each.set_aside)
    print(f"set aside: {reasons[Verdict.REJECTED]} that stock cannot compile, "
          f"{reasons[Verdict.UNSTABLE]} where stock differs from itself or misuses memory")
    totals = counted(results)
    print(f"{totals.total()} cases, {totals[Verdict.DIFFERENCE]} differences, "
          f"{totals[Verdict.CRASH]} crashes, {totals[Verdict.REFUSAL]} refusals")


def main() -> int:
    arguments = parse_arguments()
    tools = toolchain.from_arguments(arguments)
    names = select_targets(tools, arguments.targets)
    for program in ("csmith", "valgrind"):
        if not shutil.which(program):
            raise toolchain.ToolError(f"{program} is not installed")
    # Stock llc crashes on many draws, and stack traces and core files would take most of the time.
    os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

    inputs = Inputs(tools, arguments.seed, arguments.cases)
    runner = Runner(tools, inputs, arguments.seed, arguments.extra_flag)
    results = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        inputs.prepare(pool)
        turns = itertools.cycle(targets.rotation(names))
        for result in pool.map(runner.run, range(arguments.cases), turns):
            results.append(result)
            if result.verdict in FAILURES:
                print(result.report, flush=True)
            elif result.verdict is not Verdict.SAME:
                print(f"no case for {result.target} in {ATTEMPTS} draws; the last: {result.report}")
    print_totals(names, results)
    return 0 if all(result.verdict is Verdict.SAME for result in results) else 1


if __name__ == "__main__":
    toolchain.run_main(main)
