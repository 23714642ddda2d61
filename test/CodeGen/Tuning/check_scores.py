"""check_scores.py TUNING BEFORE AFTER

Fails unless two files of -passport-score have the scores that the tuning file promises.
"""

import json
import math
import sys
from pathlib import Path

lines = [line.split() for line in Path(sys.argv[1]).read_text().splitlines()]
promised = {words[1].strip('"'): words[5:] for words in lines if words[0] == "function"}
for column, name in enumerate(sys.argv[2:]):
    records = [json.loads(line) for line in Path(name).read_text().splitlines()]
    assert len(records) == len(promised), name
    for each in records:
        wanted = float(promised[each["function"]][column])
        assert math.isclose(each["score"], wanted, rel_tol=1e-5), (name, each, wanted)
