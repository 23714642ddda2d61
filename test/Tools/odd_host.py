"""odd_host.py BEHAVIOUR COMMAND...

The example host, with another way of answering.
"""

import os
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples"))
import host  # noqa: E402


def answering(decide):
    return lambda requests, replies: host.serve(requests, replies, decide)


def mute(requests, replies):
    replies.close()
    requests.read()


def deaf(requests, replies):
    requests.close()
    os.write(replies.fileno(), (32).to_bytes(8, "little") * 4)
    time.sleep(60)


talk, kind = {
    "masked": (answering(lambda tensors: tensors["mask"].index(0)), "evict"),
    "beyond": (answering(lambda tensors: 99), "evict"),
    "mute": (mute, "evict"),
    "deaf": (deaf, "evict"),
    "size": (answering(lambda tensors: tensors["li_size"][0]), "priority"),
    "nan": (answering(lambda tensors: float("nan")), "priority"),
}[sys.argv[1]]
sys.exit(host.run(sys.argv[2:], talk, kind))
