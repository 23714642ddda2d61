"""disk_of.py BYTES COMMAND...

Runs COMMAND so that no file can grow past BYTES, as `ulimit -f` does.
"""

import os
import resource
import signal
import sys

size = int(sys.argv[1])
resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
# Python ignores it, and the command would inherit that.
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
os.execvp(sys.argv[2], sys.argv[2:])
