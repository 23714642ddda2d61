#!/usr/bin/python3 -S
"""A toy compiler that prints what llc prints, with a new pipeline that goes wrong on request.

Each line of an input is a function: its name, and words. A pass P rewrites the word "p" as "P".
The variable FAULTS has words KIND:PASS; see build(), spell() and run() for the kinds.
"""

import os
import sys
from pathlib import Path

# Argument, description, and whether -opt-disable may skip it. One pass is not registered.
PASSES = [("select", "Toy Selection", False), ("fold", "Fold Things", True),
          ("number", "Number Blocks", False), ("sink", "Sink Things", True),
          ("", "Toy Pad Calls", False), ("assign", "Assign Registers", False),
          ("funclet-layout", "Lay Out Funclets", False), ("toy-unwind", "Toy Unwind", False),
          ("toy-asm-printer", "Toy Assembly Printer", False)]
TWINS = [name or "toy-pad-calls" for name, _, _ in PASSES]

flags = [word.lstrip("-").partition("=")[::2] for word in sys.argv[1:] if word.startswith("-")]
given = dict(flags)
faults = {tuple(fault.split(":")) for fault in os.environ.get("FAULTS", "").split()}


def say(text):
    print(text, file=sys.stderr)


def build():
    steps = list(TWINS)
    for kind, name in sorted(faults):
        at = steps.index(name)
        if kind == "drop" or (kind == "drop-at-O1" and "O1" in given):
            del steps[at]
        elif kind == "double":
            steps.insert(at, name)
        elif kind == "move":
            steps.insert(at + 2, steps.pop(at))
    return steps


def spell(name):
    if ("misname", name) in faults:
        return TWINS[TWINS.index(name) - 1]
    return ("FuncletLayoutPass" if ("placeholder", name) in faults
            else "mystery" if ("rename", name) in faults else name)


def run(name, words, is_new, is_fresh):
    wrong = {kind for kind, at in faults if at == name and is_new}
    if name in words and ("crash" in wrong or ("needs-numbers" in wrong and "number" in words)):
        sys.exit('PLEASE submit a bug report\nRunning pass "all" on function "f"\n')
    stale = is_new and not is_fresh and ("silent", "number") in faults and "NUMBER" in words
    if "placeholder" in wrong:
        return words
    made = name.upper() + ("?" if "differ" in wrong or (stale and name == "assign") else "")
    return [made if word == name else made + "!" if word == made else word for word in words]


def dump(banner, function, words):
    if function in given.get("filter-print-funcs", "").split(","):
        say(f"# *** IR Dump {banner} ***\n# Machine code for function {function}:\nbb.0:")
        say("\n".join(words) + f"\n# End machine code for function {function}.")


def compile_new(function, words):
    steps = build()
    start = given.get("start-before", "select").partition(",")[0]
    if "start-after" in given:
        start = steps[steps.index(given["start-after"].partition(",")[0]) + 1]
    for name in steps[steps.index(start):]:
        if spell(name) == given.get("stop-before", "").partition(",")[0]:
            break
        if "debug-pass-manager" in given:
            say(f"Running pass: {name.title()}Pass on {function}")
            say(f"Running analysis: ToyAnalysis on {function}" if name == "fold" else "")
        if name not in given.get("opt-disable", "").split(","):
            words = run(name, words, True, "start-before" in given)
        dump(f"After {name.title()}Pass on {function}", function, words)
    return words


def compile_legacy(function, words):
    for (name, text, is_optional), twin in zip(PASSES, TWINS):
        if "start-after" in given and twin != TWINS[-1]:
            continue
        if name:
            dump(f"Before {text} ({name})", function, words)
        if is_optional and "opt-bisect-limit" in given:
            say(f"BISECT: running pass (1) {name} on function ({function})")
        if not is_optional or name not in given.get("opt-disable", "").split(","):
            if twin in words and name != "number" and given.get("debug-pass") == "Executions":
                say(f"Made Modification '{text}' on Function '{function}'...")
            words = run(twin, words, False, True)
        if name:
            dump(f"After {text} ({name})", function, words)
        if name and name == given.get("stop-after", "").partition(",")[0]:
            break
    return words


def list_legacy():
    printer = "-machineinstr-printer"
    say("Pass Arguments:  -tti -domtree " +
        " ".join(f"{printer} -{name} {printer}" for name, _, _ in PASSES if name))
    say("Target Transform Information\n  ModulePass Manager\n    FunctionPass Manager")
    say("      Dominator Tree Construction")
    for name, text, _ in PASSES:
        printer = ["MachineFunction Printer"] * bool(name)
        say("\n".join(f"      {line}" for line in printer + [text] + printer))


def main():
    if "version" in given:
        return print("LLVM version 99.0\n  Registered Targets:\n    toy - Toy\n    bare - Bare")
    if "help-hidden" in given:
        return print("" if "OLD" in os.environ else "--enable-new-pm")
    is_new = "enable-new-pm" in given
    if "passes" in given:
        name = given["passes"]
        if name not in TWINS or {("placeholder", name), ("rename", name)} & faults:
            sys.exit("unknown pass name")
        return print(f"function({spell(name)})")
    if given.get("stop-after", "select").partition(",")[0] not in TWINS or \
            "exception-model" in given:
        sys.exit("error: it is not known")
    if is_new and given.get("march") == "bare":
        sys.exit("buildCodeGenPipeline is not overridden")
    if "print-pipeline-passes" in given:
        steps = ",".join(map(spell, build()))
        return print("a list" if "garbles" in given else f"function(machine-function({steps}))")
    if given.get("debug-pass") in ("Structure", "Details"):
        list_legacy()
    for line in filter(str.strip, Path(sys.argv[-1]).read_text().splitlines()):
        function, *words = line.split()
        if function == ";":
            continue
        words = (compile_new if is_new else compile_legacy)(function, words)
        if "stop-before" in given or "stop-after" in given:
            print(function, *words)
        else:
            odd = ["# odd"] * (is_new and ("prints", TWINS[-1]) in faults)
            print(f"# -- Begin function {function}", *words, *odd, "# -- End function", sep="\n")
    return None


main()
