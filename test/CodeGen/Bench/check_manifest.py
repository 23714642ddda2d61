"""check_manifest.py MANIFEST.json"""

import json
import subprocess
import sys
from pathlib import Path

manifest = Path(sys.argv[1])
workloads = json.loads(manifest.read_text())["workloads"]
assert len(workloads) >= 6
for each in workloads:
    subprocess.run(["clang", "-M", *each["compile_flags"], *each["sources"]], cwd=manifest.parent,
                   stdout=subprocess.DEVNULL, check=True)
    (seed, _, *files), (other_seed, _, *other_files) = each["arguments"], each["profile_arguments"]
    assert seed != other_seed, each["name"]
    assert all((manifest.parent / name).is_file() for name in files + other_files), each["name"]
