"""interrupt.py FOLDER COUNT COMMAND...

Runs COMMAND, and kills it and its children with SIGKILL once FOLDER's files hold COUNT JSON
records. It fails if the command ends first.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

folder, count = Path(sys.argv[1]), int(sys.argv[2])
child = subprocess.Popen(sys.argv[3:], start_new_session=True)
# The tuner's reports end in the hash of their candidates.
patterns = ("*.json", "*." + "[0-9a-f]" * 32)
while sum(len(each.read_bytes().splitlines())
          for pattern in patterns for each in folder.glob(pattern)) < count:
    if child.poll() is not None:
        sys.exit(f"it ended with {child.returncode} before it could be killed")
    time.sleep(0.01)
os.killpg(child.pid, signal.SIGKILL)
sys.exit(child.wait() != -signal.SIGKILL)
