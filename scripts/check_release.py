#!/usr/bin/env python3
"""Says which of Passport's entries for a release of LLVM have gone stale.

    scripts/check_release.py llvm-project/llvm             # against that source's own release
    scripts/check_release.py llvm-project/llvm --record    # once each changed pass has been read

It compares the tables in lib/CodeGen/Compat/LLVMnn with the source, and exits with 1 if they
disagree. docs/releases.md says what to do about each line.
"""

import argparse
import hashlib
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

COMPAT = Path(__file__).resolve().parent.parent / "lib/CodeGen/Compat"
SKIPS = re.compile(r"\bskip(Function|Module|Loop|Region)\(")


@dataclass
class LegacyPass:
    file: Path
    code: str
    # The names in pipeline text of the new-PM passes that its file defines.
    twins: list[str]

    def digest(self) -> str:
        return hashlib.sha256(re.sub(r"\s+", "", self.code).encode()).hexdigest()[:16]


@dataclass
class Row:
    traits: set[str]
    text: str


def read_code(path: Path) -> str:
    return re.sub(r"//.*", "", path.read_text(errors="replace"))


def read_registries(llvm: Path) -> dict[str, str]:
    """The class of each name in pipeline text."""
    entry = re.compile(r'^ *(?!DUMMY)\w+_PASS\w*\(\s*"([^"]+)",\s*"?(?:\w+::)?(\w+)', re.M)
    return {name: made for top in ("include", "lib")
            for path in (llvm / top).rglob("*PassRegistry.def")
            for name, made in entry.findall(read_code(path))}


def spell(name: str, before: str) -> str:
    """The value of an expression of strings and names, as the code before it defines them."""
    def value(word: str) -> str:
        found = re.findall(rf'(?:#define {word}[ \\\n]+|\b{word}(?:\[\])?\s*=\s*)("[^"]*"|\w+)',
                           before)
        return spell(found[-1], before) if found and found[-1] != word else word
    return "".join(value(word) if word else text
                   for text, word in re.findall(r'"([^"]*)"|(\w+)', name))


def read_passes(llvm: Path, registered: dict[str, str]) -> dict[str, LegacyPass]:
    passes = {}
    for path in sorted((llvm / "lib").rglob("*.cpp")):
        code = read_code(path)
        # A pass that is not registered goes by its description.
        names = (list(re.finditer(r"INITIALIZE_PASS(?:_END)?\(\s*\w+,\s*([^,]+),", code))
                 or list(re.finditer(r"getPassName\(\) const[\w\s]*\{\s*return ([^;]+);", code)))
        if not names:
            continue
        classes = re.findall(r"PreservedAnalyses\s+(?:\w+::)*(\w+)(?:<\w+>)?::run\(", code)
        twins = [name for name, made in registered.items() if made in classes]
        for name in names:
            passes[spell(name[1], code[:name.start()])] = LegacyPass(
                path.relative_to(llvm), code, twins)
    return passes


def read_rows(path: Path) -> dict[str, Row]:
    row = re.compile(r'\{"([^"]+)"(?:,\s*([\w |:]+)(?:,\s*"([^"]*)")?)?')
    return {name: Row(set(re.findall(r"\w+", traits)) - {"0"}, text or name)
            for name, traits, text in row.findall(read_code(path))}


def check_twins(rows: dict[str, Row], passes: dict[str, LegacyPass],
                registered: dict[str, str]) -> Iterator[str]:
    for name, row in rows.items():
        if name not in passes or "CannotBeMade" in row.traits:
            continue
        if row.text not in registered and row.text.partition("<")[0] not in registered:
            yield (f"{name}: no twin is called '{row.text}'; {passes[name].file} has "
                   f"{', '.join(passes[name].twins) or 'none'}")
        if "Unconditional" in row.traits and SKIPS.search(passes[name].code):
            yield f"{name}: it is Unconditional, but {passes[name].file} may skip it"


def list_unused(rows: dict[str, Row], passes: dict[str, LegacyPass]) -> Iterator[str]:
    """A pass with no row is adapted, which is right but may be needless."""
    claimed = {row.text.partition("<")[0] for row in rows.values()}
    for name, found in passes.items():
        twins = [twin for twin in found.twins if twin not in claimed and "print" not in twin]
        if name not in rows and twins and found.file.parts[1] in ("CodeGen", "Target"):
            yield (f"note: {name} has no row, and {found.file} has {', '.join(twins)}"
                   + ("" if SKIPS.search(found.code) else "; it is never skipped"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("llvm", type=Path, help="the folder llvm of llvm-project")
    parser.add_argument("--tables", type=Path, help="in place of that release's folder")
    parser.add_argument("--record", action="store_true", help="take this source as checked")
    args = parser.parse_args()
    version = args.llvm.resolve().parent / "cmake/Modules/LLVMVersion.cmake"
    major = re.search(r"set\(LLVM_VERSION_MAJOR (\d+)", version.read_text()) \
        if version.exists() else None
    if not major:
        parser.error(f"{args.llvm} is not the folder llvm of llvm-project")
    tables = args.tables or COMPAT / f"LLVM{major[1]}"
    if not tables.is_dir():
        parser.error(f"there is no {tables}; start it as a copy of the last release's")

    registered = read_registries(args.llvm)
    passes = read_passes(args.llvm, registered)
    twins, idle = read_rows(tables / "Twins.def"), read_rows(tables / "IdleRules.def")
    stale = [f"{name}: no legacy pass has this name" for name in twins | idle if name not in passes]
    stale += check_twins(twins, passes, registered)

    # Only these rest on a reading of the pass, which no comparison with a registry can repeat.
    read = set(idle) | {name for name, row in twins.items()
                        if row.traits - {"Unconditional", "CannotBeMade"}}
    now = {name: passes[name].digest() for name in sorted(read) if name in passes}
    record = tables / "Checked.txt"
    if args.record:
        record.write_text("".join(f"{digest} {name}\n" for name, digest in now.items()))
    checked = record.read_text().splitlines() if record.exists() else []
    stale += [f"{name}: {passes[name].file} has changed since its entry was checked"
              for name, digest in now.items() if f"{digest} {name}" not in checked]
    for note in list_unused(twins, passes):
        print(note)
    print("\n".join(stale) or f"The {len(twins)} twins and {len(idle)} idle rules are current.")
    return 1 if stale else 0


if __name__ == "__main__":
    sys.exit(main())
