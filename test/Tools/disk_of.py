"""disk_of.py BYTES COMMAND...

Runs COMMAND so that no file can grow past BYTES. A write then fails, as on a full disk.
"""

import os
import resource
import signal
import sys

size = int(sys.argv[1])
resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGXFSZ])
os.execvp(sys.argv[2], sys.argv[2:])
