"""Finds a corpus's modules, and runs their compilers."""

import json
import os
import subprocess
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .errors import Error

Path = str | os.PathLike[str]


@dataclass(frozen=True)
class Module:
    """One compilation: an llc or clang command that loads the plugin."""

    name: str
    command: Sequence[str]


Corpus = Path | Module | Iterable[Path | Module]


def find_modules(corpus: Corpus, flags: Sequence[str] = ()) -> list[Module]:
    """The modules of corpora, bitcode files and folders of them, by `passport corpus --commands`.

    `flags` are LLVM's options, as llc takes them.
    """
    if isinstance(flags, str):
        raise TypeError("flags is a list of words, not one string")
    modules = []
    for item in [corpus] if isinstance(corpus, (str, os.PathLike, Module)) else corpus:
        if isinstance(item, Module):
            modules.append(Module(item.name, add_options(item.command, flags)))
            continue
        path = os.fspath(item)
        listing = run(["passport", "corpus", "--commands",
                       "./" + path if path.startswith(("-", "@")) else path, "--", *flags], path)
        modules += [Module(entry["name"], entry["command"])
                    for entry in json.loads(listing.stdout)["modules"]]
    if not modules:
        raise Error("the corpus has no modules")
    return modules


def is_llc(command: Sequence[str]) -> bool:
    return os.path.basename(command[0]).partition("-")[0] == "llc"


def add_flags(command: Sequence[str], flags: Iterable[str]) -> list[str]:
    if isinstance(command, str):
        raise TypeError("a command is a list of words, not one string")
    words = [os.fspath(word) for word in command]
    end = words.index("--") if "--" in words else len(words)
    return [*words[:end], *flags, *words[end:]]


def add_options(command: Sequence[str], options: Iterable[str]) -> list[str]:
    """Only llc takes LLVM's options bare."""
    prefix = [] if is_llc(command) else ["-mllvm"]
    return add_flags(command, [word for option in options for word in (*prefix, option)])


def get_environment() -> dict[str, str]:
    """Options that are set for the user's builds would change stock's score too."""
    return {name: value for name, value in os.environ.items() if name != "PASSPORT_OPTIONS"}


def describe_failure(subject: str, status: int, errors: bytes) -> Error:
    lines = errors.decode(errors="replace").splitlines()
    cause = next((line for line in lines if "error" in line.lower()), lines[0] if lines else "")
    return Error(f"{subject!r}: {cause or f'the compiler ended with status {status}'}")


def run(command: Sequence[str], subject: str) -> subprocess.CompletedProcess[bytes]:
    try:
        result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True,
                                env=get_environment())
    except FileNotFoundError:
        raise Error(f"cannot find the program {command[0]!r}; is it on the PATH?") from None
    if result.returncode:
        raise describe_failure(subject, result.returncode, result.stderr)
    return result
