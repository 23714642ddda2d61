"""refuses.py LLC-FLAGS

Prints llc's error, and fails unless under both managers it is the same one line, with exit 1
and no object.
"""

import os
import resource
import subprocess
import sys
import tempfile


def limit():
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


messages = set()
for manager in ([], ["-enable-new-pm"]):
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(
            ["llc", f"-load-pass-plugin={os.environ['PASSPORT_TEST_PLUGIN']}", *manager,
             *sys.argv[1:], "-filetype=obj", "-o", f"{folder}/out.o"],
            capture_output=True, text=True, timeout=120, preexec_fn=limit)
        if done.returncode != 1 or done.stderr.count("\n") != 1 or os.listdir(folder):
            sys.exit(f"exit {done.returncode}, left {os.listdir(folder)}:\n{done.stderr}")
        messages.add(done.stderr)
if len(messages) != 1:
    sys.exit(f"the managers disagree: {messages}")
print(messages.pop(), end="")
