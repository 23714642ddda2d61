"""corpus_compile.py CORPUS NAME OBJECT

Compiles a module of a corpus as MLGO does, with none of Passport's code.
"""

import subprocess
import sys
from pathlib import Path

corpus, name, output = sys.argv[1:]
stem = f"{corpus}/{name}"
words = Path(f"{stem}.cmd").read_text().split("\0")
assert words[0] == "-cc1"
for index, word in enumerate(words):
    if word.startswith("-fthinlto-index="):
        words[index] = f"-fthinlto-index={stem}.thinlto.bc"
        words += ["-mllvm", "-thinlto-assume-merged"]
subprocess.run(["clang", *words, "-x", "ir", f"{stem}.bc", "-o", output], check=True)
