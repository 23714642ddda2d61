"""agreement.py LOG LOG

Compares two policies' evictions in each function, for as long as they face the same tensors. Fails
unless they agree over three times as often as a random legal choice would.
"""

import sys
from collections import defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "examples"))
import host  # noqa: E402


def by_function(path):
    functions = defaultdict(list)
    for function, tensors in host.read_log(path):
        functions[function].append((tensors.pop("index_to_evict"), tensors))
    return functions


ours, theirs = map(by_function, sys.argv[1:])
compared = agreed = chance = 0
for function in ours:
    for (choice, tensors), (other_choice, other_tensors) in zip(ours[function], theirs[function]):
        if tensors != other_tensors:
            break
        compared += 1
        agreed += choice == other_choice
        chance += 1 / sum(tensors["mask"])
print(f"{agreed} of {compared} agree; by chance {chance:.0f}")
sys.exit(0 if agreed > 3 * chance else 1)
