"""same_bytes.py LLC-FLAGS [-- PLUGIN-FLAGS]

Fails unless stock llc, the plugin under the legacy manager and the plugin under the new one all
write the same bytes, and each manager says that it ran.
"""

import os
import re
import subprocess
import sys

words = sys.argv[1:] + ["--"]
cut = words.index("--")
common, extra = words[:cut], words[cut + 1:-1]
plugin = [f"-load-pass-plugin={os.environ['PASSPORT_TEST_PLUGIN']}", "-passport-summary"]


def compile_with(flags, proof):
    done = subprocess.run(["llc", *flags, *common, "-o", "-"], capture_output=True)
    if done.returncode or not done.stdout or not re.search(proof, done.stderr):
        sys.exit(f"llc {flags} failed:\n{done.stderr.decode()}")
    return done.stdout


stock = compile_with([], b"")
either = [flag for flag in extra if not re.match("-passport-(native|legacy)=", flag)]
if compile_with(plugin + either, b"the legacy pass manager ran") != stock:
    sys.exit("the legacy manager's bytes differ from stock's")
if compile_with([*plugin, "-enable-new-pm", *extra], b"the new pass manager ran") != stock:
    sys.exit("the new manager's bytes differ from stock's")
