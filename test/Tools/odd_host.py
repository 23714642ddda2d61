"""odd_host.py BEHAVIOUR COMMAND...

The example host, with another way of answering.
"""

import os
import sys

import numpy as np

import passport


def answering(decide):
    def talk(channel):
        for features in channel:
            channel.advise(decide(features))
    return talk


def densest(features):
    return np.where(features["mask"], features["use_def_density"], -1).argmax()


def mute(channel):
    channel.replies.close()
    channel.requests.read()


def deaf(channel):
    channel.requests.close()
    channel.replies.write((32).to_bytes(8, "little") * 4)


talk, advice = {
    "first": (answering(lambda features: features["mask"].argmax()), "eviction"),
    "densest": (answering(densest), "eviction"),
    "masked": (answering(lambda features: features["mask"].argmin()), "eviction"),
    "beyond": (answering(lambda features: 99), "eviction"),
    "mute": (mute, "eviction"),
    "deaf": (deaf, "eviction"),
    "size": (answering(lambda features: features["li_size"][0]), "priority"),
    "shortest": (answering(lambda features: 1e6 - features["li_size"][0]), "priority"),
    "nan": (answering(lambda features: float("nan")), "priority"),
}[sys.argv[1]]
with passport.Channel(sys.argv[2:], advice) as channel:
    talk(channel)
    status = channel.wait()
if status not in (0, 1):
    # lit's `not` would take any other status for a clean error.
    os.abort()
sys.exit(status)
