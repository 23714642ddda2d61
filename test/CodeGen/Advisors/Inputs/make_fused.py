"""make_fused.py FOLDER ACTIVATION: a policy whose priority is 1 / 0, with that fused to it."""

import json
import struct
import subprocess
import sys
from pathlib import Path

SCHEMA = Path(__file__).resolve().parents[4] / "lib/Model/TFLite/Schema.fbs"
folder = Path(sys.argv[1])
folder.mkdir()
tensors = [{"shape": [1], "element": "FLOAT32", "name": name, "buffer": buffer}
           for name, buffer in (("action_weight:0", 0), ("one", 1), ("zero", 2), ("out:0", 0))]
(folder / "model.json").write_text(json.dumps({
    "version": 3, "kinds": [{"code": "DIV"}],
    "buffers": [{}, *({"data": list(struct.pack("f", value))} for value in (1, 0))],
    "subgraphs": [{"tensors": tensors, "inputs": [0], "outputs": [3], "operators": [
        {"inputs": [1, 2], "outputs": [3], "options_type": "Div",
         "options": {"activation": sys.argv[2]}}]}]}))
subprocess.run(["flatc", "--binary", "-o", folder, SCHEMA, folder / "model.json"], check=True)
spec = {"name": "out", "port": 0, "type": "float", "shape": [1]}
(folder / "output_spec.json").write_text(json.dumps([
    {"logging_name": name, "tensor_spec": spec} for name in ("priority", "raw")]))
