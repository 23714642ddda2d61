"""test_interrupts.py INTERRUPTER: a port that is disturbed at any write is whole, or absent."""

import itertools
import os
import random
import shutil
import signal
import sys
from pathlib import Path

from small_tree import make, port, read

ROOT = Path("llvm").resolve()
FULL_DISK = 0


def port_afresh(**variables):
    shutil.rmtree(ROOT, ignore_errors=True)
    return port(make(ROOT), "lib/Extra/Mark.cpp", "--in-place", env=os.environ | variables,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))


old = read(make(ROOT))
assert port_afresh().returncode == 0
new = read(ROOT)
assert len(new) > len(old)

source = random.Random(1)
torn = 0
for at in itertools.count(1):
    for way in source.choice([signal.SIGINT, signal.SIGTERM]), FULL_DISK, signal.SIGKILL:
        done = port_afresh(LD_PRELOAD=sys.argv[1], INTERRUPT_TREE=str(ROOT), INTERRUPT_AT=str(at),
                           INTERRUPT_BY=str(int(way)))
        if done.returncode == 0:
            print(f"{at - 1} writes; a kill tore the tree at {torn}, and the next port mended it")
            sys.exit(0 if torn and way != FULL_DISK else 1)
        assert done.returncode == (-way or 2), (at, way, done)
        if way == signal.SIGKILL:
            torn += read(ROOT) not in (old, new)
            assert port(ROOT, "lib/Extra/Mark.cpp", "--in-place").returncode == 0
        assert read(ROOT) == (old if way == FULL_DISK else new), (at, way)
