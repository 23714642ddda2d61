"""check_sequence.py [--drop PASS] LLC-FLAGS

Fails unless the new manager runs the passes that stock llc runs, on the same functions, in the
same order and once each. --drop takes a pass out of stock's list, to show that this can fail.
"""

import json
import os
import re
import subprocess
import sys
import tempfile

flags = sys.argv[1:]
dropped = None
if flags[0] == "--drop":
    _, dropped, *flags = flags


def stderr_of(*extra):
    return subprocess.run(["llc", *extra, *flags, "-filetype=null"], capture_output=True,
                          text=True, check=True).stderr


with tempfile.NamedTemporaryFile() as file:
    new = stderr_of(f"-load-pass-plugin={os.environ['PASSPORT_TEST_PLUGIN']}", "-enable-new-pm",
                    "-debug-pass-manager", f"-passport-plan={file.name}")
    with open(file.name) as written:
        steps = json.load(written)["steps"]

passes = [step for step in steps if step["kind"] in ("function", "machine")
          and not step["analysis"] and "Pass Manager" not in step["description"]]
# What the new manager calls a pass, in the legacy manager's words.
descriptions = {}
for step in passes:
    descriptions.setdefault(step["runs_as"], set()).add(step["description"])
known = {step["description"] for step in passes} - {dropped}

stock = [(name, function) for name, function in re.findall(
    r"Executing Pass '(.*)' on Function '(.*)'", stderr_of("-debug-pass=Executions"))
    if name in known]
ran = [(name, function) for name, function in re.findall(
    r"^\s*Running pass: (.*) on (\S*)", new, re.M) if name in descriptions]

assert len(stock) > 50, stock
for (expected, function), (name, unit) in zip(stock, ran):
    if expected not in descriptions[name] or function != unit:
        sys.exit(f"stock ran {expected} on {function}, but the new manager {name} on {unit}")
if len(stock) != len(ran):
    sys.exit(f"stock ran {len(stock)} passes, but the new manager {len(ran)}")
