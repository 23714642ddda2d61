"""exits.py CODE COMMAND...

Runs the command, and fails unless it exits with that code.
"""

import subprocess
import sys

code = subprocess.run(sys.argv[2:]).returncode
if code != int(sys.argv[1]):
    sys.exit(f"exit {code}, and not {sys.argv[1]}")
