"""Makes Csmith programs, and checks other builds of them against stock's. Scripts import it.

The seed draws each program's target and level. A program that stock's build does not finish in a
second is passed over.
"""

import argparse
import filecmp
import itertools
import random
import shutil
import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import programs
import toolchain
from toolchain import Toolchain, ToolError, execute


class Case(NamedTuple):
    seed: int
    changed: bool
    failure: str


class Program(NamedTuple):
    seed: int
    triple: str
    folder: Path
    bitcode: Path
    stock: Path
    wanted: str

    def check(self, tools: Toolchain, other: Path) -> Case:
        """Links and runs another object."""
        try:
            got = execute(programs.link(tools, "clang", self.triple, other),
                          timeout=programs.RUN_SECONDS).stdout
        except ToolError as error:
            return Case(self.seed, True, str(error))
        return Case(self.seed, not filecmp.cmp(self.stock, other, shallow=False),
                    "" if got == self.wanted else f"{other} prints {got!r}, not {self.wanted!r}")


def make(
    tools: Toolchain, seed: int, source: random.Random, flags: Sequence[str] = (),
    triples: Sequence[str] = (),
) -> Program | None:
    triple = source.choice(triples or [programs.X86_64, *programs.TRIPLES])
    folder = Path(tempfile.mkdtemp(prefix=f"{seed}-", dir=tools.folder("csmith")))
    bitcode, stock = folder / "in.bc", folder / "stock.o"
    # Csmith stores through pointers to packed fields, which may trap on 32-bit Arm.
    aligned = ["--no-packed-struct"] * triple.startswith("thumb")
    execute(["csmith", "--seed", str(seed), *aligned, "-o", "in.c"], cwd=folder)
    tools.run("clang", f"--target={triple}", source.choice(["-O1", "-O2", "-O3"]), "-fPIC", "-w",
              *flags, "-I/usr/include/csmith", "-c", "-emit-llvm", folder / "in.c", "-o", bitcode)
    tools.run("llc", *programs.OBJECT_FLAGS, bitcode, "-o", stock)
    start = programs.link(tools, "clang", triple, stock)
    try:
        return Program(seed, triple, folder, bitcode, stock, execute(start, timeout=1).stdout)
    except ToolError:
        shutil.rmtree(folder)
        return None


def make_parser(description: str | None, count: str) -> argparse.ArgumentParser:
    parser = toolchain.make_parser(description)
    parser.add_argument(count, dest="cases", type=toolchain.positive, default=100, metavar="N",
                        help="default: %(default)s")
    parser.add_argument("--seed", type=int, default=1,
                        help="of the first program (default: %(default)s)")
    return parser


def run(check: Callable[[int], list[Case]], cases_each: int, arguments: argparse.Namespace) -> int:
    """Calls `check` on one seed after another, until there are enough cases."""
    cases: list[Case] = []
    seeds = itertools.count(arguments.seed)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        while (missing := arguments.cases - len(cases)) > 0:
            for some in pool.map(check, itertools.islice(seeds, -(-missing // cases_each))):
                cases += some
                for case in some:
                    if case.failure:
                        print(f"seed {case.seed}: {case.failure}", flush=True)
    del cases[arguments.cases:]

    wrong = sum(bool(case.failure) for case in cases)
    changed = sum(case.changed for case in cases)
    print(f"{len(cases)} cases on {len({case.seed for case in cases})} programs, "
          f"{changed} differ from stock's code, {wrong} wrong")
    if not changed:
        raise ToolError("no object differs from stock's, so no advice was tested")
    return 1 if wrong else 0
