"""signal_build.py SIGNAL group|alone COMMAND...

Runs COMMAND in a session of its own, and signals it once the file "started" exists. It fails unless
the signal ends the command, and nothing is left running in that session.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

from sessions import names_in

number = signal.Signals["SIG" + sys.argv[1]]
started = Path("started")
started.unlink(missing_ok=True)
child = subprocess.Popen(sys.argv[3:], start_new_session=True,
                         preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
while not started.exists():
    assert child.poll() is None
    time.sleep(0.01)
time.sleep(0.2)
(os.killpg if sys.argv[2] == "group" else os.kill)(child.pid, number)
assert child.wait() == -number, child.returncode
# Nothing can wait for its children after SIGKILL.
for _ in range(500 if number == signal.SIGKILL else 0):
    time.sleep(0.01 * any(names_in(child.pid)))
if left := list(names_in(child.pid)):
    os.killpg(child.pid, signal.SIGKILL)
    sys.exit(f"still running: {left}")
