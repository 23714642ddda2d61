"""Makes the modules that scripts/parity_sweep.py compiles.

They come from the real programs, llvm-stress, Csmith and test/Inputs/features. A comment in a
feature file can hold these directives:

    Machines: REGEX   the file is only for machines ("triple cpu features") that match
    Clang: FLAGS      for C and C++: one of these lines is drawn, and given to clang
"""

import functools
import random
import re
import shutil
import tempfile
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

import programs
from sweep.targets import RESTRICTED, Machine
from toolchain import ROOT, Toolchain, execute

# Bounds in bytes of machine code, which keep a case to a fraction of a second.
LARGEST_FUNCTION = 2500
LARGEST_MODULE = 20000

# Clang's optimiser can take very long over random code, or for a rare target.
CLANG_SECONDS = 20

# Without its checksum and safe arithmetic a Csmith program needs no C library.
CSMITH_FLAGS = ("--nomain", "--no-checksum", "--no-safe-math", "--concise", "--max-funcs", "2",
                "--max-block-depth", "3", "--max-expr-complexity", "6", "--max-array-dim", "2")

X86_ATTRIBUTES = re.compile(r' "(?:target-cpu|tune-cpu|target-features)"="[^"]*"')


@dataclass(frozen=True)
class Feature:
    path: Path
    machines: str
    clang_flags: list[str]


@dataclass(frozen=True)
class Module:
    path: Path
    origin: str


def read_feature(path: Path) -> Feature:
    def directives(name: str) -> list[str]:
        return re.findall(rf"^(?:;|//) {name}: (.*)$", path.read_text(), re.M)

    return Feature(path, "|".join(directives("Machines")), directives("Clang") or [""])


FEATURES = [read_feature(path) for path in sorted((ROOT / "test/Inputs/features").iterdir())
            if path.suffix in (".ll", ".c", ".cpp")]


@functools.cache
def function_sizes(tools: Toolchain, bitcode: Path) -> dict[str, int]:
    def measure(out: Path) -> None:
        object_file = out.with_suffix(".o")
        tools.run("llc", "-O0", "-filetype=obj", bitcode, "-o", object_file)
        out.write_text(tools.run("llvm-nm", "--defined-only", "--portability", object_file))
        object_file.unlink()

    symbols = map(str.split, tools.cached("symbols.txt", bitcode, measure).read_text().splitlines())
    return {name: int(size, 16) for name, kind, _, size in symbols if kind in "tTW"}


class Inputs:
    """Draws modules. Costly ones come from pools that grow with the number of cases."""

    def __init__(self, tools: Toolchain, seed: int, cases: int) -> None:
        self.tools = tools
        rng = random.Random(seed)
        real = [(name, suffix) for name in programs.SOURCES for suffix in (".g.bc", ".O0.bc")]
        self.real = rng.sample(real, min(len(real), 2 + cases // 100))
        self.csmith_seeds = [rng.randrange(2**31) for _ in range(2 + cases // 25)]

    def prepare(self, pool: Executor) -> None:
        """Builds the real programs first: within a case, a failure would pass for a rejection."""
        list(pool.map(lambda each: function_sizes(self.tools, self.bitcode(*each)), self.real))

    def bitcode(self, name: str, suffix: str) -> Path:
        return programs.bitcode(self.tools, name, flags=programs.VARIANTS[suffix])

    def draw(self, rng: random.Random, machine: Machine, folder: Path) -> Module:
        makers = [self.from_feature, self.from_program, self.from_stress, self.from_csmith]
        weights = [85, 5, 5, 5] if RESTRICTED.search(machine.triple) else [50, 25, 15, 10]
        out = folder / "input.ll"
        return Module(out, rng.choices(makers, weights)[0](rng, machine, out))

    def from_feature(self, rng: random.Random, machine: Machine, out: Path) -> str:
        fitting = [feature for feature in FEATURES if re.search(feature.machines, str(machine))]
        # A file for a few machines has few chances, so it gets more weight in each.
        feature = rng.choices(fitting, [2 if each.machines else 1 for each in fitting])[0]
        if feature.path.suffix != ".ll":
            self.clang(rng, machine, feature.path, out, rng.choice(feature.clang_flags).split())
        elif rng.random() < 0.25:
            self.add_debug_info(feature.path, out)
        else:
            shutil.copyfile(feature.path, out)
        return feature.path.name

    def from_program(self, rng: random.Random, machine: Machine, out: Path) -> str:
        name, suffix = rng.choice(self.real)
        bitcode = self.bitcode(name, suffix)
        sizes = function_sizes(self.tools, bitcode)
        small = [function for function, size in sizes.items() if size <= LARGEST_FUNCTION]
        if not small or (sum(sizes.values()) <= LARGEST_MODULE and rng.random() < 0.1):
            self.tools.run("llvm-dis", bitcode, "-o", out)
        else:
            # By size, or one-line C++ accessors would be nearly all that is drawn.
            chosen = rng.choices(small, [1 + sizes[each] for each in small], k=rng.randint(1, 3))
            self.tools.run("llvm-extract", "-S", *(f"-func={each}" for each in sorted(set(chosen))),
                           bitcode, "-o", out)
        if rng.random() < 0.65:
            self.tools.run("opt", "-S", "-strip-debug", out, "-o", out)
        # The programs are compiled once, for x86-64. llc's -mtriple replaces the data layout.
        out.write_text(X86_ATTRIBUTES.sub(" ", out.read_text()))
        return name + suffix

    def from_stress(self, rng: random.Random, machine: Machine, out: Path) -> str:
        flags = [f"-seed={rng.randrange(2**31)}", f"-size={rng.choice([20, 50, 100])}"]
        self.tools.run("llvm-stress", *flags, "-o", out)
        if rng.random() < 0.25:
            self.add_debug_info(out, out)
        return " ".join(["llvm-stress", *flags])

    def from_csmith(self, rng: random.Random, machine: Machine, out: Path) -> str:
        seed = rng.choice(self.csmith_seeds)
        command = ["csmith", "--seed", str(seed), *CSMITH_FLAGS]

        def generate(source: Path) -> None:
            # Csmith leaves a platform.info where it runs.
            with tempfile.TemporaryDirectory() as scratch:
                text = execute(command, cwd=Path(scratch)).stdout
            source.write_text(text.replace('"csmith.h"', "<stdint.h>"))

        # With no main, static functions would be optimised away.
        source = self.tools.cached("csmith.c", command, generate)
        self.clang(rng, machine, source, out, ["-Dstatic=", "-Wno-everything"])
        return f"csmith --seed {seed}"

    def add_debug_info(self, source: Path, out: Path) -> None:
        self.tools.run("opt", "-S", "-passes=debugify", source, "-o", out)

    def clang(
        self, rng: random.Random, machine: Machine, source: Path, out: Path, flags: list[str]
    ) -> None:
        level = rng.choice(["-O0", "-O1", "-O2", "-O2", "-O3", "-Oz"])
        debug = rng.choice(["-g0", "-g0", "-g"])
        execute(
            [self.tools.llvm_bin / "clang", *machine.clang_flags(), level, debug, *flags,
             "-nostdlibinc", "-nogpulib", "-Xclang=-ffreestanding", "-fno-crash-diagnostics",
             "-fdebug-compilation-dir=.", "-S", "-emit-llvm", source.name, "-o", out],
            cwd=source.parent, timeout=CLANG_SECONDS,
        )
