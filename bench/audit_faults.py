#!/usr/bin/env python3
"""Plants faults in a backend's builder, and counts those that `passport audit` names rightly.

    bench/audit_faults.py llvm-project/llvm BUILD BPF --triple bpf

BUILD is a Ninja build of that source, with static libraries. It is only read: the faults go into
copies of the backend's builder and of the common one, each behind a number, and one llc is linked
with them. A fault that changes no list and no test is passed over.
"""

import argparse
import json
import os
import random
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMMON = "llvm/Passes/CodeGenPassBuilder.h"
KINDS = ("drop", "double", "move", "argument", "condition")
# The findings that are right for each kind.
RIGHT = {"drop": {"missing"}, "double": {"doubled"}, "move": {"moved"}, "argument": {"differs"},
         "condition": {"missing", "added", "doubled"}}
SITE = re.compile(r"^( +)(?:if \(([^;{}]*)\)\n +)?"
                  r"(add(?:Machine)?FunctionPass\(\s*(\w+Pass)\(([^;]*)\),\s*PMW\);)", re.M)
SWITCH = """#include <cstdlib>
static bool fault(int N) { const char *S = getenv("FAULT"); return S && atoi(S) == N; }
"""


@dataclass
class Fault:
    number: int
    kind: str
    # A condition may choose between two passes.
    made: list[str]


def plant(text: str, faults: list[Fault]) -> str:
    def switch(kind: str, site: re.Match[str]) -> str:
        other = re.match(r"\s*else\s+add\w+\((\w+)", text[site.end():])
        faults.append(Fault(len(faults) + 1, kind,
                            [site[4], other[1]] if other and kind == "condition" else [site[4]]))
        return f"fault({len(faults)})"

    # In a row, a pass moves past the next two.
    sites = [site for site in SITE.finditer(text) if "std::move" not in site[3]]
    arrivals: dict[int, str] = {}
    parts, end = [], 0
    for at, site in enumerate(sites):
        call, absent = site[3], switch("drop", site)
        row = sites[at:at + 3]
        if len(row) == 3 and not site[2] and not row[2][2] and \
                not re.search(r"[{}]", text[site.end():row[2].start()]):
            moves = switch("move", site)
            absent += f" || {moves}"
            arrivals[at + 2] = f"if ({moves}) {call}"
        if re.fullmatch(r"Opt\.Enable\w+|.*\*/(true|false)", site[5]):
            call = call.replace(site[5], f"({site[5]}) != {switch('argument', site)}")
        guard = f"if (bool({site[2]}) != {switch('condition', site)}) " if site[2] else ""
        parts += [text[end:site.start()], f"{guard}{{ if (!({absent})) {call} "
                  f"if ({switch('double', site)}) {site[3]} {arrivals.get(at, '')} }}"]
        end = site.end()
    return "".join(parts) + text[end:]


def link_llc(llvm: Path, build: Path, backend: str, work: Path) -> list[Fault]:
    source, = [path for path in (llvm / "lib/Target" / backend).glob("*.cpp")
               if COMMON in path.read_text()]
    faults: list[Fault] = []
    (work / COMMON).parent.mkdir(parents=True)
    (work / COMMON).write_text(SWITCH + plant((llvm / "include" / COMMON).read_text(), faults))
    (work / source.name).write_text(plant(source.read_text(), faults))
    command, = [shlex.split(entry["command"])
                for entry in json.loads((build / "compile_commands.json").read_text())
                if Path(entry["file"]) == source]
    made = f"{work}/builder.o"
    subprocess.run([command[0], f"-I{work}", *command[1:command.index("-o")], "-w", "-o", made,
                    "-c", work / source.name], cwd=build, check=True)
    steps = subprocess.check_output(["ninja", "-t", "commands", "-s", "bin/llc"], cwd=build,
                                    text=True)
    link, = [shlex.split(step) for step in steps.split(" && ") if " -o bin/llc " in step]
    at = link.index("-o")
    link[at:at + 2] = ["-o", f"{work}/llc", made]
    subprocess.run([word for word in link if "--dependency-file" not in word], cwd=build,
                   check=True)
    return faults


def read_legacy_names(llvm: Path) -> dict[str, str]:
    """By the class of the twin."""
    table = max(ROOT.glob("lib/CodeGen/Compat/LLVM*/Twins.def")).read_text()
    renamed = {new: old for old, new in re.findall(r'\{"([^"]+)",[^,"}]+,\s*"([^"<]+)', table)}
    entry = re.compile(r'PASS\w*\(\s*"([^"]+)",\s*"?(\w+)')
    return {made: name if made == "VerifierPass" else renamed.get(name, name)
            for path in llvm.rglob("*PassRegistry.def")
            for name, made in entry.findall(path.read_text())}


class Trial:
    def __init__(self, passport: Path, llc: Path, triple: str, tests: list[Path]) -> None:
        self.passport, self.llc, self.triple, self.tests = passport, llc, triple, tests

    def run(self, number: int, *command: str | Path) -> str:
        return subprocess.run(command, env=os.environ | {"FAULT": str(number)}, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True).stdout

    def list_passes(self, number: int) -> list[str]:
        texts = [self.run(number, self.llc, f"-mtriple={self.triple}", f"-O{level}",
                          "-enable-new-pm", "-print-pipeline-passes") for level in range(4)]
        return [re.sub(r"<[^<>]*>", "", text) for text in texts]

    def audit(self, number: int, with_tests: bool) -> set[tuple[str, str, str]]:
        words = (["--lit", *map(str, self.tests)] if with_tests
                 else ["--", f"-mtriple={self.triple}"])
        report = json.loads(self.run(number, self.passport, "audit", f"--llc={self.llc}", "--json",
                                     *words))
        return ({(each["kind"], each["pass"], each["message"] + each["where"])
                 for each in report["findings"]}
                | {(each["kind"], each["pass"], "") for each in report["causes"]})


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("llvm", type=Path, help="the folder llvm of llvm-project")
    parser.add_argument("build", type=Path)
    parser.add_argument("backend", help="its folder's name")
    parser.add_argument("--triple", required=True)
    parser.add_argument("--passport", type=Path, default=ROOT / "build/bin/passport")
    parser.add_argument("--faults", type=int, default=20)
    parser.add_argument("--tests", type=int, default=100, help="how many of its test files to use")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    llvm, draw = args.llvm.resolve(), random.Random(args.seed)
    tests = sorted((llvm / "test/CodeGen" / args.backend).glob("*.ll"))
    names = read_legacy_names(llvm)
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as work:
        faults = link_llc(llvm, args.build.resolve(), args.backend, Path(work))
        draw.shuffle(faults)
        trial = Trial(args.passport, Path(work, "llc"), args.triple,
                      draw.sample(tests, min(args.tests, len(tests))))
        lists, listed = trial.list_passes(0), trial.audit(0, False)
        known = listed | trial.audit(0, True)
        by_kind = [[fault for fault in faults if fault.kind == kind] for kind in KINDS]
        for fault in (each for turn in zip_longest(*by_kind) for each in turn if each):
            if counts["right"] + counts["WRONG"] == args.faults:
                break
            is_listed = trial.list_passes(fault.number) != lists
            found = set()
            if is_listed or fault.kind == "argument":
                # A fault may also undo one that the builder had.
                now = trial.audit(fault.number, not is_listed)
                found = {(kind, name) for kind, name, _ in
                         now - known or (listed - now if is_listed else set())}
            own = [names.get(made, made) for made in fault.made]
            # A surplus run has no right place to be moved from.
            right = RIGHT[fault.kind] | {kind for kind, name, _ in listed
                                         if kind == "doubled" and name in own}
            is_right = bool(found) and all(kind in right and name in own for kind, name in found)
            verdict = "right" if is_right else "WRONG" if found or is_listed else "harmless"
            counts[verdict] += 1
            print(f"{verdict:9}{fault.kind:10}{own[0]:36}", *sorted(map(" ".join, found)),
                  flush=True)
    print(f"{counts['right']} named rightly, {counts['WRONG']} not, {counts['harmless']} harmless")
    return 1 if counts["WRONG"] else 0


if __name__ == "__main__":
    sys.exit(main())
