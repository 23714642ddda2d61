#!/usr/bin/env python3
"""Checks the patches for LLVM 23 against its source.

    llvm-patches/check_tree.py llvm-project                  # they apply; nothing is changed
    llvm-patches/check_tree.py llvm-project --build BUILD    # each one's tests fail, and then pass

With --build, the patches go into that tree one by one, and stay there. Each goes in two steps, its
tests first. BUILD must have X86 and BPF.
"""

import argparse
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
UNIT_TESTS = "unittests/CodeGenPassBuilder/CodeGenPassBuilderTests"


def run(*command: str | Path, text: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, input=text, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)


def split(patch: Path) -> dict[str, str]:
    """The part of a patch for each file."""
    parts = re.findall(r"^(--- \S+\n\+\+\+ b/(\S+)\n.*?)(?=^--- \S+\n\+\+\+ |\Z)",
                       patch.read_text(), re.M | re.S)
    return {path: part for part, path in parts}


def is_test(path: str) -> bool:
    return path.startswith(("llvm/test/", "llvm/unittests/"))


def apply(patch: Path, text: str, tree: Path) -> None:
    done = run("patch", "--force", "--fuzz=0", "--no-backup-if-mismatch", "-p1", "-d", tree,
               text=text)
    if done.returncode:
        sys.exit(f"FAIL {patch.name}: it does not apply\n{done.stdout}")


def check_applies(patches: list[Path], tree: Path) -> None:
    with tempfile.TemporaryDirectory() as work:
        for path in {path for patch in patches for path in split(patch)}:
            if (tree / path).exists():
                Path(work, path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(tree / path, Path(work, path))
        for patch in patches:
            if not any(map(is_test, split(patch))):
                sys.exit(f"FAIL {patch.name}: it has no test")
            apply(patch, patch.read_text(), Path(work))


def run_tests(tests: list[str], tree: Path, build: Path) -> subprocess.CompletedProcess[str]:
    """A unit test that does not compile has failed."""
    is_unit = tests[-1].startswith("llvm/unittests/")
    targets = [Path(UNIT_TESTS).name] if is_unit else ["llc", "opt", "FileCheck", "not"]
    built = run("cmake", "--build", build, "--target", *targets)
    if built.returncode:
        return built
    return (run(build / UNIT_TESTS) if is_unit
            else run(build / "bin/llvm-lit", "-v", *(tree / test for test in tests)))


def check_tests(patch: Path, tree: Path, build: Path) -> None:
    parts = split(patch)
    tests = list(filter(is_test, parts))
    apply(patch, "".join(parts[path] for path in tests), tree)
    if not run_tests(tests, tree, build).returncode:
        sys.exit(f"FAIL {patch.name}: its tests pass without it")
    apply(patch, "".join(part for path, part in parts.items() if path not in tests), tree)
    after = run_tests(tests, tree, build)
    if after.returncode:
        sys.exit(f"FAIL {patch.name}: its tests fail with it\n{after.stdout}")
    print(f"PASS {patch.name}: fails before, passes after", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path, help="the folder llvm-project")
    parser.add_argument("--build", type=Path, help="a build of it")
    parser.add_argument("--patches", type=Path, default=HERE, help="in place of this folder")
    args = parser.parse_args()
    patches = sorted(args.patches.glob("23*.patch"))
    if not patches or not (args.tree / "llvm").is_dir():
        parser.error("it needs patches, and a folder that has llvm in it")
    check_applies(patches, args.tree)
    print(f"PASS {len(patches)} patches apply, in order", flush=True)
    for patch in patches if args.build else []:
        check_tests(patch, args.tree.resolve(), args.build.resolve())


if __name__ == "__main__":
    main()
