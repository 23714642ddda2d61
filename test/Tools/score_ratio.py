"""score_ratio.py OLD NEW

Compares two files of -passport-score: prints the geometric mean of NEW over OLD for the functions
that spill in OLD, and how many functions of any kind are better and worse.
"""

import json
import statistics
import sys
from pathlib import Path

old, new = ([json.loads(line) for line in Path(name).read_text().splitlines()]
            for name in sys.argv[1:])
pairs = [(a, b["score"]) for a, b in zip(old, new, strict=True)]
mean = statistics.geometric_mean(score / a["score"] for a, score in pairs if a["spills"])
print(f"ratio {mean:.4f} better {sum(score < a['score'] for a, score in pairs)}",
      f"worse {sum(score > a['score'] for a, score in pairs)}")
