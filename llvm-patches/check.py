#!/usr/bin/env python3
"""Checks that each patch's test fails without the patch and passes with it.

    llvm-patches/check.py --work /tmp/patches

The installed headers are never changed: patches go to copies under WORK, which come first on the
include path. The last line is for all the patches together.
"""

import argparse
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

HERE = Path(__file__).resolve().parent

# All that each test may print without its patch, so that a crash does not pass for the fault.
FAULTS = {
    "require-advisor-analyses": [
        "default greedy: no eviction advisor cached",
        "default greedy: no priority advisor cached",
        "explicit greedy: no eviction advisor cached",
        "explicit greedy: no priority advisor cached",
    ],
    "colour-stack-slots-once": ["stack slots are coloured 2 times"],
    "honour-false-isel-flags": [
        "-fast-isel=false selects FastISel",
        "-O0 -fast-isel=false selects FastISel",
        "-global-isel=false selects GlobalISel",
        "false on a GlobalISel target selects GlobalISel",
    ],
    "accept-advisor-providers": [
        "the eviction analysis takes no provider",
        "the priority analysis takes no provider",
    ],
}

# Never precompiled: a patch changes these, or a header that they include.
VARYING = {
    "llvm/CodeGen/RegAllocEvictionAdvisor.h",
    "llvm/Target/CGPassBuilderOption.h",
    "llvm/Target/TargetMachine.h",
}


class Failure(Exception):
    """A step did not go as it should; the message says how."""


def run(*command: str | Path, status: int = 0) -> str:
    """Returns the standard output of a command that must exit with `status`."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    except OSError as error:
        raise Failure(f"cannot run {words[0]}: {error.strerror}") from error
    if done.returncode != status:
        summary = f"{shlex.join(words)} exited with {done.returncode}, not {status}"
        raise Failure(f"{summary}\n{done.stdout}{done.stderr}".rstrip())
    return done.stdout


def test_name(patch: Path) -> str:
    """The test for VERSION-NUMBER-NAME.patch is NAME."""
    name = patch.stem.split("-", 2)[-1]
    if name not in FAULTS:
        raise Failure(f"{patch.name} has no test")
    return name


class Checker:
    def __init__(self, llvm_bin: Path, work: Path) -> None:
        config = partial(run, llvm_bin / "llvm-config")
        self.work = work
        self.compiler = llvm_bin / "clang++"
        self.headers = Path(config("--includedir").strip())
        # As system headers, LLVM's are exempt from -Werror.
        self.flags = [
            *(flag for flag in shlex.split(config("--cxxflags")) if not flag.startswith("-I")),
            *("-isystem", str(self.headers), "-O0", "-Wall", "-Wextra", "-Werror"),
        ]
        self.link_flags = [
            *shlex.split(config("--link-shared", "--ldflags", "--libs")),
            "-Wl,-rpath," + config("--libdir").strip(),
        ]
        if (llvm_bin / "ld.lld").exists():
            self.link_flags.append("-fuse-ld=lld")
        self.precompiled = self.precompile()
        self.unpatched = self.build("unpatched", [])

    def precompile(self) -> Path:
        """Parses once the headers that all builds share, which is most of the cost of each."""
        builder = (self.headers / "llvm/Passes/CodeGenPassBuilder.h").read_text()
        names = re.findall(r'^#include "(\S+\.h)"', builder, re.M)
        names += ["llvm/IR/IRBuilder.h", "llvm/MC/TargetRegistry.h", "llvm/Passes/PassBuilder.h"]
        self.work.mkdir(parents=True, exist_ok=True)
        source, output = self.work / "shared.h", self.work / "shared.pch"
        source.write_text("".join(f'#include "{name}"\n' for name in names if name not in VARYING))
        mode = ["-xc++-header", "-fpch-instantiate-templates"]
        run(self.compiler, *mode, source, "-o", output, *self.flags)
        return output

    def build(self, name: str, patches: list[Path]) -> Path:
        """Builds the tests against the headers as `patches` leave them."""
        include = self.work / name / "include"
        include.mkdir(parents=True, exist_ok=True)
        # Copies from an earlier run are already patched.
        if (include / "llvm").exists():
            shutil.rmtree(include / "llvm")
        for patch in patches:
            for header in re.findall(r"^--- a/llvm/include/(\S+)", patch.read_text(), re.M):
                copy = include / header
                if not copy.exists():
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copyfile(self.headers / header, copy)
            run("patch", "--force", "--fuzz=0", "-p3", "-d", include, "-i", patch)
        tests = self.work / name / "tests"
        source = HERE / "tests" / "HeaderPatches.cpp"
        headers: list[str | Path] = ["-include-pch", self.precompiled, "-isystem", include]
        run(self.compiler, source, "-o", tests, *headers, *self.flags, *self.link_flags)
        return tests

    def check_alone(self, patch: Path) -> str:
        test = test_name(patch)
        faults = run(self.unpatched, test, status=1).splitlines()
        if faults != FAULTS[test]:
            raise Failure(f"fails before with {faults}, not {FAULTS[test]}")
        run(self.build(patch.stem, [patch]), test)
        return f"fails before ({faults[0]}), passes after"

    def check_together(self, patches: list[Path]) -> str:
        tests = self.build("together", patches)
        for test in FAULTS:
            run(tests, test)
        return f"{len(patches)} patches apply, and every test passes"


def report(name: str, check: Callable[[], str]) -> bool:
    try:
        print(f"PASS {name}: {check()}", flush=True)
    except (Failure, OSError) as error:
        summary, _, details = str(error).partition("\n")
        print(f"FAIL {name}: {summary}", flush=True)
        if details:
            print(details, file=sys.stderr)
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--llvm-bin",
        type=Path,
        default=Path("/usr/lib/llvm-22/bin"),
        metavar="DIR",
        help="the folder with llvm-config and clang++ (default: %(default)s)",
    )
    parser.add_argument("--work", type=Path, required=True, metavar="DIR", help="a scratch folder")
    arguments = parser.parse_args()

    try:
        checker = Checker(arguments.llvm_bin.resolve(), arguments.work.resolve())
    except (Failure, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    patches = sorted(HERE.glob("22*.patch"))
    passed = [report(patch.name, partial(checker.check_alone, patch)) for patch in patches]
    passed.append(report("together", partial(checker.check_together, patches)))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
