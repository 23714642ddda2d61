"""pad_tuning.py TUNING COUNT

Prints the file with as many more functions, in no order, and one of them with a very long name.
"""

import random
import sys
from pathlib import Path

header, *lines = Path(sys.argv[1]).read_text().splitlines()
fields = lines[0].split()[2:]
names = [f"padding{number}" for number in range(int(sys.argv[2]))] + ["x" * 200000]
lines += [" ".join(["function", f'"{name}"', *fields]) for name in names]
random.Random(1).shuffle(lines)
print(header, *lines, sep="\n")
