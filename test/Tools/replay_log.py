"""replay_log.py LOG COMMAND...

Gives a log's advice over a channel, and fails unless the compiler asks what the log holds.
"""

import sys

import passport

functions = list(passport.read_log(sys.argv[1]))
with passport.Channel(sys.argv[2:], "eviction" if "mask" in functions[0].features else "priority"
                      ) as channel:
    for function in functions:
        for row, advice in enumerate(function.advice):
            for name, values in channel.receive().items():
                assert (values == function.features[name][row]).all(), (function.name, row, name)
            channel.advise(max(advice, 0))
    assert channel.receive() is None
sys.exit(channel.wait())
