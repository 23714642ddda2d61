#!/usr/bin/env python3
"""Compiles the projects in models/corpus.json to OUT/<role>/<project>/<arch>/<file>.bc.

Files that exist are kept, so delete a project's folders after changing its entry or drivers.

Each project's packages are unpacked into OUT/src/<project>, not installed, as some depend on
much that their sources do not need. "prepare" holds shell commands to run there once. "files"
holds globs, and it and "flags" are relative to "folder", where drivers/ is models/drivers.
"""

import argparse
import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from programs import TRIPLES, architecture
from toolchain import ROOT, ToolError, execute, positive, run_main

MANIFEST = ROOT / "models/corpus.json"
TARGETS = {architecture(triple): triple for triple in TRIPLES}
PACKAGES = (
    "clang-22", "g++", "make", "xz-utils", "zlib1g-dev",
    "libc6-dev-arm64-cross", "libstdc++-12-dev-arm64-cross",
    "libc6-dev-riscv64-cross", "libstdc++-12-dev-riscv64-cross",
)
FLAGS = ("-O2", "-fPIC", "-DNDEBUG", "-w", "-c", "-emit-llvm")
LANGUAGES = {"c": ("clang-22", "-xc", "-std=gnu11"), "c++": ("clang++-22", "-xc++", "-std=gnu++17")}


@dataclass(frozen=True)
class Project:
    name: str
    role: str
    licence: str
    language: str
    packages: list[str]
    folder: str
    files: list[str]
    prepare: list[str] = field(default_factory=list)
    flags: list[str] = field(default_factory=list)


def read_manifest() -> list[Project]:
    manifest = json.loads(MANIFEST.read_text())
    if manifest["version"] != 1:
        raise ToolError(f"{MANIFEST} has version {manifest['version']}, not 1")
    return [Project(**entry) for entry in manifest["projects"]]


def install_tools() -> None:
    command = 'source "$0" && install_missing "$@"'
    if subprocess.run(["bash", "-c", command, ROOT / "scripts/prepare.sh", *PACKAGES]).returncode:
        raise ToolError("could not install the compilers")


def unpack(project: Project, out: Path) -> Path:
    """Returns the folder that the project's files and flags are relative to."""
    source = out / "src" / project.name
    if not source.exists():
        print(f"Downloading with apt-get: {' '.join(project.packages)}", flush=True)
        partial = source.with_name(f"{project.name}.partial")
        shutil.rmtree(partial, ignore_errors=True)
        partial.mkdir(parents=True)
        execute(["apt-get", "download", *project.packages], cwd=partial)
        for package in partial.glob("*.deb"):
            execute(["dpkg-deb", "--extract", package, partial])
        for command in project.prepare:
            execute(["sh", "-ec", command], cwd=partial)
        partial.replace(source)
    # The checkout may have moved since the last run.
    drivers = source / project.folder / "drivers"
    drivers.unlink(missing_ok=True)
    drivers.symlink_to(ROOT / "models/drivers")
    return drivers.parent


def find_files(project: Project, folder: Path) -> list[Path]:
    files: set[Path] = set()
    for pattern in project.files:
        if not (matches := list(folder.glob(pattern))):
            raise ToolError(f"{project.name} has no file {pattern} in {folder}")
        files.update(match.relative_to(folder) for match in matches)
    return sorted(files)


def compile_file(out: Path, target: str, project: Project, folder: Path, file: Path) -> None:
    name = "-".join(file.with_suffix(".bc").parts)
    bitcode = out / project.role / project.name / target / name
    if bitcode.exists():
        return
    bitcode.parent.mkdir(parents=True, exist_ok=True)
    partial = bitcode.with_suffix(".partial")
    # With relative names the bitcode does not depend on where OUT is.
    execute([*LANGUAGES[project.language], f"--target={TARGETS[target]}", *FLAGS, *project.flags,
             file, "-o", partial], cwd=folder)
    partial.replace(bitcode)


def main() -> int:
    projects = read_manifest()
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path, metavar="OUT", help="for the sources and the bitcode")
    parser.add_argument("--targets", nargs="+", choices=TARGETS, default=list(TARGETS),
                        help="the architectures to compile for (default: all)")
    parser.add_argument("--jobs", type=positive, default=len(os.sched_getaffinity(0)),
                        metavar="N", help="commands to run at once (default: %(default)s)")
    parser.add_argument("--only", action="append", choices=[each.name for each in projects],
                        metavar="PROJECT", help="build this project alone; may be repeated")
    arguments = parser.parse_args()
    out = arguments.out.resolve()

    install_tools()
    # Some sources use __DATE__ and __TIME__.
    os.environ["SOURCE_DATE_EPOCH"] = "0"
    work = []
    for project in projects:
        if not arguments.only or project.name in arguments.only:
            folder = unpack(project, out)
            work += [(project, folder, file) for file in find_files(project, folder)]
    for target in arguments.targets:
        with ThreadPoolExecutor(arguments.jobs) as pool:
            list(pool.map(lambda job: compile_file(out, target, *job), work))
        print(f"{target}: {len(work)} files", flush=True)
    return 0


if __name__ == "__main__":
    run_main(main)
