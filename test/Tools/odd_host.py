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


def densest(tensors):
    legal = [column for column, allowed in enumerate(tensors["mask"]) if allowed]
    return max(legal, key=tensors["use_def_density"].__getitem__)


def mute(requests, replies):
    replies.close()
    requests.read()


def deaf(requests, replies):
    requests.close()
    os.write(replies.fileno(), (32).to_bytes(8, "little") * 4)
    time.sleep(60)


talk, kind = {
    "first": (answering(lambda tensors: tensors["mask"].index(1)), "evict"),
    "densest": (answering(densest), "evict"),
    "masked": (answering(lambda tensors: tensors["mask"].index(0)), "evict"),
    "beyond": (answering(lambda tensors: 99), "evict"),
    "mute": (mute, "evict"),
    "deaf": (deaf, "evict"),
    "size": (answering(lambda tensors: tensors["li_size"][0]), "priority"),
    "shortest": (answering(lambda tensors: 1e6 - tensors["li_size"][0]), "priority"),
    "nan": (answering(lambda tensors: float("nan")), "priority"),
}[sys.argv[1]]
status = host.run(sys.argv[2:], talk, kind)
if status not in (0, 1):
    # lit's `not` would take any other status for a clean error.
    os.abort()
sys.exit(status)
