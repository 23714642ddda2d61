"""read_log.py LOG

Checks a training log against MLGO's format, sharing nothing with its writer, and prints its
tensors and a line for each function.
"""

import json
import math
import struct
import sys

CODES = {"float": "f", "int64_t": "q", "int32_t": "i"}


def read(log, spec):
    shape = struct.Struct(f"<{math.prod(spec['shape'])}{CODES[spec['type']]}")
    values = shape.unpack(log.read(shape.size))
    assert all(map(math.isfinite, values)), f"{spec['name']} is not finite"
    return values


with open(sys.argv[1], "rb") as log:
    header = json.loads(log.readline())
    names = [spec["name"] for spec in header["features"]]
    print(f"{len(names)} tensors: {' '.join(names)}; score: {header['score']['name']}")
    functions = []
    while line := log.readline():
        event = json.loads(line)
        if "context" in event:
            functions.append((event["context"], [], []))
            continue
        _, decisions, rewards = functions[-1]
        assert event == {"observation": len(rewards)}, event
        tensors = {spec["name"]: read(log, spec) for spec in header["features"]}
        assert log.read(1) == b"\n"
        assert json.loads(log.readline()) == {"outcome": len(rewards)}
        rewards.append(read(log, header["score"])[0])
        assert log.read(1) == b"\n"
        decisions.append(tensors[names[-1]][0])
        if "mask" in tensors:
            assert tensors["mask"][decisions[-1]] == 1, "a masked column was chosen"

for name, decisions, rewards in functions:
    assert not any(rewards[:-1]), f"{name} has a reward before its last decision"
    reward = f", reward {rewards[-1]:g}, first {decisions[0]:g}" if rewards else ""
    print(f"{json.dumps(name)}: {len(rewards)} decisions{reward}")
distinct = len({name for name, _, _ in functions}) == len(functions)
print(f"{len(functions)} functions, {'each with its own name' if distinct else 'names repeat'}")
