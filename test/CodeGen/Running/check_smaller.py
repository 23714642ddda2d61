"""check_smaller.py OLD.o NEW.o

Fails unless some function is smaller in the second object, and none is larger.
"""

import subprocess
import sys


def sizes(path):
    rows = subprocess.check_output(["llvm-nm", "-P", "--defined-only", path], text=True)
    return {name: int(size, 16) for name, kind, _, size in map(str.split, rows.splitlines())
            if kind in "tT"}


old, new = map(sizes, sys.argv[1:])
if larger := [name for name in old if new[name] > old[name]]:
    sys.exit(f"these are larger: {larger}")
if new == old:
    sys.exit("none is smaller")
