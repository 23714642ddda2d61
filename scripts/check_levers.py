#!/usr/bin/env python3
"""Checks on LLVM's own tests that no lever fails a compilation or takes away a tail call.

    scripts/check_levers.py llvm-project/llvm/test/CodeGen --tests 500

Each test is compiled with the flags of its first plain llc line: by stock, and then with each lever
pulled in every function, and with all of them. Half of the tests are ones that have a tail call.
"""

import json
import random
import re
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import toolchain
from check_pipelines import AFTER_EDITS, HEADER, LEVERS, draw_branches, spell_entry
from toolchain import Toolchain, ToolError, execute

RUN = re.compile(r"RUN: *llc ([^|>\\\n]*)(?:[|>]|$)", re.M)
UNWANTED = re.compile(
    r"""[%'"]|-(O0|stop|start|run-pass|passes|debug|stats|regalloc|enable-new-pm)""")
# Machine code has no mark for a tail call, but each target's opcodes say so.
TAIL_CALL = re.compile(r"^ {4}.*(TCRETURN|TAIL|[Tt]ail_?[Cc]all|RET_CALL|Call(JG|BR))|"
                       r"^ {2}hasTailCall: +true")


@dataclass
class Outcome:
    is_compared: bool = False
    has_tail_call: bool = False
    faults: list[str] = field(default_factory=list)


def find_flags(test: Path) -> list[str] | None:
    for line in RUN.findall(test.read_text(errors="replace")):
        plain = re.sub(r"<? *%s|-o +\S+|\s2$", " ", line)
        if "%s" in line and not UNWANTED.search(plain):
            return plain.split()
    return None


def count_tail_calls(mir: str) -> Counter[str]:
    counts: Counter[str] = Counter()
    name = ""
    for line in mir.splitlines():
        if line.startswith("name:"):
            name = line.split(maxsplit=1)[-1]
        elif name and TAIL_CALL.match(line):
            counts[name] += 1
    return counts


def check_test(tools: Toolchain, lever_sets: list[str], instead: list[str], test: Path) -> Outcome:
    def compile_with(*more: str) -> str:
        return execute([tools.llvm_bin / "llc", *(find_flags(test) or []), *more, test, "-o", "-"],
                       timeout=120).stdout

    selected = "-stop-after=finalize-isel"
    with tempfile.TemporaryDirectory() as folder:
        tuning, records = Path(folder, "tuning"), Path(folder, "records")
        tuning.write_text(HEADER)
        replay = [tools.load_plugin, f"-passport-tuning={tuning}"]
        try:
            stock = count_tail_calls(compile_with(selected))
            # With no time left for trials, the plugin only describes each function.
            compile_with(*replay, f"-passport-trials={records}", "-passport-trials-until=1")
        except ToolError:
            return Outcome()
        described = records.read_text() if records.exists() else ""
        functions = [json.loads(line) for line in described.splitlines()]
        outcome = Outcome(bool(functions), bool(stock))
        branches: dict[str, str] = {}
        for levers in ["+markers", *lever_sets] if functions else []:
            tuning.write_text("\n".join([HEADER, *(
                spell_entry(each, f"stock{levers}", branches.get(each["key"], ""))
                for each in functions if each.get("shape"))]))
            try:
                if levers == "+markers":
                    branches = draw_branches(compile_with(*replay, AFTER_EDITS), random.Random(0))
                    continue
                compile_with(*(instead or replay))
                if stock and (lost := stock - count_tail_calls(
                        compile_with(*(instead or replay), selected))):
                    outcome.faults.append(f"{test}: {levers}: {min(lost)} loses a tail call")
            except ToolError as error:
                outcome.faults.append(f"{test}: {levers}: " + " ".join(str(error).split("\n")[1:3]))
        return outcome


def main() -> int:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tests", type=toolchain.positive, default=500)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--together", action="store_true", help="pull only all levers at once")
    parser.add_argument("--instead", action="append", default=[], metavar="FLAG",
                        help="judge this flag of llc's in the levers' place")
    arguments = parser.parse_args()
    tools = toolchain.from_arguments(arguments)
    tests = sorted(arguments.folder.rglob("*.ll"))
    random.Random(arguments.seed).shuffle(tests)
    tests = [test for test in tests if find_flags(test) is not None]
    with_calls = {test for test in tests if "tail call" in test.read_text(errors="replace")}
    first = set([test for test in tests if test in with_calls][:arguments.tests // 2])
    tests.sort(key=lambda test: test not in first)
    singles = [f"+{lever}" for lever in LEVERS]
    check = partial(check_test, tools, ["".join(singles), *([] if arguments.together else singles)],
                    arguments.instead)

    outcomes: list[Outcome] = []
    with ThreadPoolExecutor(arguments.jobs) as pool:
        while tests and (wanted := arguments.tests - len(outcomes)):
            for outcome in pool.map(check, tests[:wanted]):
                outcomes += [outcome] * outcome.is_compared
                for fault in outcome.faults:
                    print(fault, flush=True)
            del tests[:wanted]
    wrong = sum(bool(outcome.faults) for outcome in outcomes)
    print(f"{len(outcomes)} tests, {sum(outcome.has_tail_call for outcome in outcomes)} with tail "
          f"calls, {wrong} wrong")
    return 1 if wrong or not outcomes else 0


if __name__ == "__main__":
    toolchain.run_main(main)
