"""count_saved.py OLD NEW

Prints how many fewer bytes the second file loads, in Passport's words, and fails if it is none.
"""

import subprocess
import sys

rows = subprocess.check_output(["llvm-size", *sys.argv[1:]], text=True).splitlines()[1:]
old, new = (sum(map(int, row.split()[:2])) for row in rows)
if new >= old:
    sys.exit(f"{sys.argv[2]} is no smaller")
print(f"saved {old - new} of")
