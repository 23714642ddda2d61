"""watch_log.py LOG COMMAND...

Reads the log while the compiler waits for advice.
"""

import sys

import passport

log, *command = sys.argv[1:]
asked = []
with passport.Channel([*command, "-regalloc-enable-advisor=development",
                       f"-regalloc-training-log={log}"]) as channel:
    for features in channel:
        if channel.function not in asked:
            assert [each.name for each in passport.read_log(log)] == asked
            asked.append(channel.function)
        channel.advise(32 if features["mask"][32] else features["mask"].argmax())
assert len(asked) > 1 and channel.wait() == 0
