"""recompute.py REPORT.json

Compiles the report's modules again, and fails unless its figures follow from llc's.
"""

import json
import math
import os
import statistics
import subprocess
import sys
from pathlib import Path

report = json.loads(Path(sys.argv[1]).read_text())
assert (report["format"], report["version"]) == ("passport-bench", 1)


def compile_module(name, flags):
    subprocess.run(["llc", f"-load-pass-plugin={os.environ['PASSPORT_TEST_PLUGIN']}",
                    *report["llc_flags"], *flags, "-passport-score=scores", "-filetype=obj",
                    "-o", "code.o", name], check=True)
    sizes = subprocess.check_output(["llvm-size", "-A", "code.o"], text=True).splitlines()
    return ([json.loads(line) for line in Path("scores").read_text().splitlines()],
            sum(int(line.split()[1]) for line in sizes if line.startswith(".text")))


stock = None
# The tuning file has gone with the temporary folder.
for own in (each for each in report["configurations"] if each["name"] != "tuned"):
    built = [compile_module(module["name"], own["flags"]) for module in own["modules"]]
    assert [(module["functions"], module["code_bytes"]) for module in own["modules"]] == built
    functions = [each for module, _ in built for each in module]
    stock = stock or functions
    pairs = list(zip(stock, functions))
    assert math.isclose(own["score"], statistics.geometric_mean(
        new["score"] / old["score"] for old, new in pairs if old["spills"]))
    ratios = [new["score"] / old["score"] for old, new in pairs if old["score"]]
    assert math.isclose(own["score_of_all"], statistics.geometric_mean(ratios))
    assert math.isclose(own["harmed_of_all"], statistics.mean(each > 1.05 for each in ratios))
    assert own["spilling"] == sum(group["spilling"] for group in own["groups"])
    assert own["worse"] == sum(new["score"] > old["score"] * 1.000001 for old, new in pairs)
    assert own["code_bytes"] == sum(size for _, size in built)
    for count in ("spills", "reloads"):
        assert own[count] == sum(each[count] for each in functions)
    if own["name"] == "flag":
        assert own["score"] == min(tried["score"] for tried in report["costs"])
