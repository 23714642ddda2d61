"""terminate.py NAME COUNT COMMAND...

Runs COMMAND, and sends it alone SIGTERM once it has COUNT descendants called NAME. It fails
unless the signal ends the command, and nothing that it started is left.
"""

import os
import signal
import subprocess
import sys
import time

from sessions import names_in

child = subprocess.Popen(sys.argv[3:], start_new_session=True)
while list(names_in(child.pid)).count(sys.argv[1]) < int(sys.argv[2]):
    if child.poll() is not None:
        sys.exit(f"it ended with {child.returncode} before the signal")
    time.sleep(0.01)
child.terminate()
assert child.wait() == -signal.SIGTERM, child.returncode
if left := list(names_in(child.pid)):
    os.killpg(child.pid, signal.SIGKILL)
    sys.exit(f"still running: {left}")
