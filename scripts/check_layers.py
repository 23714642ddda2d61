#!/usr/bin/env python3
"""Checks that includes run one way between the layers of docs/architecture.md.

    scripts/check_layers.py [ROOT]
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

# Each layer may use those named here, and what they may use. All may use the public headers.
FLOOR: dict[str, list[str]] = {
    "include": [],
    "Support": [],
    "Compat": ["Support"],
    "Process": ["Support"],
    "Toolchain": ["Process", "Compat"],
}
PORTING = {
    "Port": ["Compat"],
    "NewPM": ["Port"],
    "Check": ["NewPM"],
    "Diff": ["Toolchain", "NewPM"],
    "Audit": ["Diff"],
    "Porter": ["Diff"],
}
ADVICE = {
    "Model": ["Support"],
    "RegAlloc": ["Compat", "Model"],
    "Tuning": ["RegAlloc"],
    "Plot": ["Support"],
    "Corpus": ["Toolchain"],
    "Build": ["Corpus", "Tuning"],
    "Run": ["Build"],
    "Judge": ["Run"],
    "Train": ["Judge", "Plot"],
    "Tune": ["Judge"],
    "Bench": ["Run", "Plot"],
}
# Only these know both halves.
MEETING = {
    "Driver": ["Check", "Tuning"],
    "Plugin": ["Driver"],
    "tools": ["Toolchain", "Compat", "Model"],
}
# The porter's folders, likewise. The files beside them may use them all.
ROOMS: dict[str, list[str]] = {
    "Read": [], "Plan": ["Read"], "Write": ["Plan"], "Tree": ["Write"], "Prove": ["Write"],
}
USES: dict[str, list[str]] = FLOOR | PORTING | ADVICE | MEETING | ROOMS
PRIVATE = re.compile(r"\bthread_local\b|#define +(private|protected)\b|"
                     r"Compat/(PrivateMember|ManagerMembers)\.h")


def layer_of(path: Path) -> str:
    """Takes a path from the root."""
    match path.parts:
        case ("lib", "CodeGen", layer, _, *_) | ("lib", layer, _, *_):
            return layer
        case ("tools", _, layer, _, *_):
            return layer
    return path.parts[0]


def below(layer: str) -> set[str]:
    return {layer}.union(*map(below, USES[layer]))


def half_of(layer: str) -> str:
    return "porting" if layer in PORTING else "advice" if layer in ADVICE else ""


def faults(path: Path, layer: str, is_tool: bool) -> Iterator[str]:
    if layer not in USES:
        yield f"{path}: the layer {layer} is unknown"
        return
    # A host has only LLVM, so Abseil is for the command.
    allowed = below(layer) | {"llvm", "passport"} | ({"absl"} if is_tool else set())
    if layer in ("Porter", "Corpus"):
        allowed.add("clang")
    for number, line in enumerate(path.read_text().splitlines(), 1):
        included = re.match(r'#include "(\w+|\.\.)/', line)
        used = included[1] if included else layer
        if layer not in MEETING and half_of(used) not in ("", half_of(layer)):
            yield f"{path}:{number}: {layer} may not know {used}, of the {half_of(used)} half"
        elif used not in allowed:
            yield f"{path}:{number}: {layer} may not use {used}"
        room = re.match(r'#include "Porter/(\w+)[/.]', line)
        if room and path.parent.name in ROOMS and room[1] not in below(path.parent.name):
            yield f"{path}:{number}: {path.parent.name} may not use {room[1]}"
        if layer in ("Support", "Model") and "llvm/CodeGen/" in line:
            yield f"{path}:{number}: {layer} knows no machine code"
        if layer != "Compat" and PRIVATE.search(line):
            yield f"{path}:{number}: this belongs in Compat, or nowhere"


def main() -> int:
    root = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent
    found = [
        fault
        for top in ("include", "lib", "tools")
        for path in sorted((root / top).rglob("*")) if path.suffix in (".h", ".cpp", ".def")
        for fault in faults(path, layer_of(path.relative_to(root)), top == "tools")
    ]
    print("\n".join(found) or "Dependencies run one way.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
