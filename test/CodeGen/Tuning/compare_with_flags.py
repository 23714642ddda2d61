"""compare_with_flags.py TUNING no-cgp|others LLC-FLAGS

Pulls each lever in every entry of a file that leaves all to stock.
"""

import os
import subprocess
import sys
from pathlib import Path

# -disable-lsr also leaves out the loop simplification that comes before it.
FLAGS = {
    "no-lsr": None,
    "no-cgp": "-disable-cgp",
    "no-taildup": "-disable-early-taildup",
    "no-licm": "-disable-machine-licm",
    "no-cse": "-disable-machine-cse",
    "no-sink": "-disable-machine-sink",
    "split-edges": "-phi-elim-split-all-critical-edges",
    "no-fold": "-disable-branch-fold",
    "no-consthoist": "-disable-constant-hoisting",
    "no-sched": "-enable-misched=false",
    "compact": None,
    "flat": None,
    "basic": "-regalloc=basic",
    "ilpmin": None,
    "no-sched+ilpmin": "-misched=ilpmin",
    "no-jump-tables": "-min-jump-table-entries=100000",
    "no-placement": "-disable-block-placement",
    "no-late-taildup": "-disable-tail-duplicate",
    "runtime-unroll": None,
    "unroll": None,
    "sink": None,
    "sink-offsets": None,
    "copy-tails": None,
    "no-lea-fixup": None,
}
PLUGIN = [f"-load-pass-plugin={os.environ['PASSPORT_TEST_PLUGIN']}", "-passport-tuning=pulled",
          "-passport-summary"]


def compile_with(*flags, proof=b""):
    done = subprocess.run(["llc", *flags, *sys.argv[3:], "-filetype=obj", "-o", "-"],
                          capture_output=True, check=True)
    assert proof in done.stderr
    return done.stdout


stock = compile_with()
text = Path(sys.argv[1]).read_text()
for lever, flag in FLAGS.items():
    if (lever == "no-cgp") != (sys.argv[2] == "no-cgp"):
        continue
    Path("pulled").write_text(text.replace(" stock ", f" stock+{lever} "))
    code = compile_with(*PLUGIN, proof=b"the legacy pass manager ran")
    assert code != stock, lever
    assert code == compile_with(*PLUGIN, "-enable-new-pm", proof=b"the new pass manager ran"), lever
    assert not flag or code == compile_with(flag), lever
