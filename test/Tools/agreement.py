"""agreement.py LOG LOG

Compares two policies' evictions in each function, for as long as they face the same tensors. Fails
unless they agree over three times as often as a random legal choice would.
"""

import sys

import passport

ours, theirs = ({each.name: each for each in passport.read_log(path)} for path in sys.argv[1:])
compared = agreed = chance = 0
for name in ours.keys() & theirs.keys():
    one, other = ours[name], theirs[name]
    for rows, choice, other_rows, other_choice in zip(
        passport.columns(one.features), one.advice, passport.columns(other.features), other.advice
    ):
        if (rows != other_rows).any():
            break
        compared += 1
        agreed += choice == other_choice
        chance += 1 / rows[:, 0].sum()
print(f"{agreed} of {compared} agree; by chance {chance:.0f}")
sys.exit(0 if agreed > 3 * chance else 1)
