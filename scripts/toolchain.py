"""Runs LLVM's tools and caches what they make. The other scripts import it:

    parser = toolchain.make_parser(__doc__)
    tools = toolchain.from_arguments(parser.parse_args())
    tools.run("llc", "--version")
"""

import argparse
import fcntl
import hashlib
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent.parent

# What -passport-summary prints: the proof of which pass manager ran.
SUMMARIES = {
    "legacy": re.compile(r"passport: the legacy pass manager ran$", re.M),
    "new": re.compile(
        r"passport: the new pass manager ran \d+ native and \d+ adapted passes$", re.M
    ),
}
MANAGER_FLAGS: dict[str, list[str]] = {"legacy": [], "new": ["-enable-new-pm"]}

Command = Sequence[str | Path]


class ToolError(Exception):
    """A command failed. The message holds the command and what it said."""


def quote(command: Command) -> str:
    return shlex.join(map(str, command))


def execute(
    command: Command, cwd: Path | None = None, timeout: float | None = None
) -> subprocess.CompletedProcess[str]:
    """Runs a command that has to succeed."""
    try:
        result = subprocess.run(
            command, cwd=cwd, timeout=timeout, stdin=subprocess.DEVNULL,
            capture_output=True, text=True, errors="replace",
        )
    except subprocess.TimeoutExpired:
        raise ToolError(f"timed out after {timeout} s: {quote(command)}") from None
    if result.returncode != 0:
        raise ToolError(f"exit {result.returncode}: {quote(command)}\n{result.stderr}".rstrip())
    return result


def digest(*files: Path) -> str:
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16]


@dataclass(frozen=True)
class Toolchain:
    llvm_bin: Path
    plugin: Path
    work: Path

    @property
    def load_plugin(self) -> str:
        return f"-load-pass-plugin={self.plugin}"

    def run(self, tool: str, *arguments: str | Path) -> str:
        """Runs one of LLVM's tools and returns its standard output."""
        return execute([self.llvm_bin / tool, *arguments]).stdout

    def run_passport(self, manager: str, *arguments: str | Path) -> None:
        """Runs llc with the plugin, and insists that the given pass manager did the work."""
        command: Command = [
            self.llvm_bin / "llc", self.load_plugin, "-passport-summary",
            *MANAGER_FLAGS[manager], *arguments,
        ]
        if not SUMMARIES[manager].search(execute(command).stderr):
            raise ToolError(f"the {manager} pass manager did not run: {quote(command)}")

    def folder(self, name: str) -> Path:
        path = self.work / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def cached(self, name: str, key: object, make: Callable[[Path], object]) -> Path:
        """Returns the file that `make` writes, made once per key across threads and processes."""
        llvm = (self.llvm_bin, (self.llvm_bin / "llc").stat().st_mtime_ns)
        stamp = hashlib.sha256(repr((llvm, key)).encode()).hexdigest()[:16]
        path = self.folder("cache") / f"{stamp}-{name}"
        if not path.exists():
            with open(f"{path}.lock", "w") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                if not path.exists():
                    partial = path.with_name(f"partial-{path.name}")
                    make(partial)
                    partial.replace(path)
        return path


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def make_parser(description: str | None) -> argparse.ArgumentParser:
    """Returns a parser with the options that every command takes."""
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--plugin", type=Path, default=ROOT / "build/lib/libPassport.so",
                        help="the plugin (default: %(default)s)")
    parser.add_argument("--llvm-bin", type=Path, default=Path("/usr/lib/llvm-22/bin"),
                        metavar="DIR", help="LLVM's tools (default: %(default)s)")
    parser.add_argument("--work", type=Path, default=ROOT / "build/work", metavar="DIR",
                        help="for cached and kept files (default: %(default)s)")
    parser.add_argument("--jobs", type=positive, default=len(os.sched_getaffinity(0)),
                        metavar="N", help="commands to run at once (default: %(default)s)")
    return parser


def from_arguments(arguments: argparse.Namespace, needs_plugin: bool = True) -> Toolchain:
    tools = Toolchain(
        arguments.llvm_bin.resolve(), arguments.plugin.resolve(), arguments.work.resolve()
    )
    if not (tools.llvm_bin / "llc").is_file():
        raise ToolError(f"no llc in {tools.llvm_bin}: pass --llvm-bin")
    if needs_plugin and not tools.plugin.is_file():
        raise ToolError(f"no plugin at {tools.plugin}: build it, or pass --plugin")
    return tools


def run_main(main: Callable[[], int]) -> NoReturn:
    """Exits with main's status. A failed or missing tool is a message, not a traceback."""
    try:
        sys.exit(main())
    except (ToolError, OSError) as error:
        sys.exit(f"error: {error}")
