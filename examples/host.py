#!/usr/bin/python3
"""Makes the eviction decisions of an llc or clang command, over MLGO's interactive channel.

    examples/host.py llc-22 -load-pass-plugin=libPassport.so in.bc
    examples/host.py clang-22 -fpass-plugin=libPassport.so -O2 -c in.c
"""

import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "python"))
import passport  # noqa: E402


def least_read(features: passport.Features) -> int:
    """Picks the legal column whose ranges are read least. The last one means "evict nothing"."""
    return int(np.where(features["mask"], features["weighed_reads_by_max"], np.inf).argmin())


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with passport.Channel(sys.argv[1:]) as channel:
        for observation in channel:
            channel.advise(least_read(observation))
    sys.exit(channel.wait())
