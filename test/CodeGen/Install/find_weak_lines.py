"""find_weak_lines.py FOLDER

Prints each command of the lit tests in the folder that could not fail as it should.
"""

import re
import sys
from pathlib import Path

WEAK = re.compile(r"%if\b|(^|&&|\|)\s*not (?!--crash)(?!.*\| *(grep|FileCheck)\b)")

found = []
for path in sorted(Path(sys.argv[1]).rglob("*")):
    if path.suffix in (".test", ".ll", ".mir") and "Inputs" not in path.parts:
        commands = "\n".join(re.findall(r"RUN:(.*)", path.read_text())).replace("\\\n", "")
        found += [f"{path}:{line}" for line in commands.splitlines() if WEAK.search(line)]
print(*found, sep="\n", end="\n" if found else "")
sys.exit(bool(found))
