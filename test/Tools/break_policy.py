"""break_policy.py POLICY FOLDER

Writes a TFLite policy into FOLDER once for each way in which one can be wrong. Some are POLICY,
damaged; flatc makes the others from the project's schema.
"""

import json
import subprocess
import sys
from pathlib import Path

SCHEMA = Path(__file__).resolve().parents[2] / "lib/Model/TFLite/Schema.fbs"
source, folder = map(Path, sys.argv[1:])
good, good_spec = (source / "model.tflite").read_bytes(), (source / "output_spec.json").read_bytes()


def write(name, model=good, spec=good_spec):
    (folder / name).mkdir(parents=True)
    (folder / name / "model.tflite").write_bytes(model)
    if spec is not None:
        (folder / name / "output_spec.json").write_bytes(spec)


def edit(name, entry, key, value):
    spec = json.loads(good_spec)
    (spec[entry] if key == "logging_name" else spec[entry]["tensor_spec"])[key] = value
    write(name, spec=json.dumps(spec).encode())


def tensor(shape, element="INT64", name="t", buffer=0):
    return {"shape": shape, "element": element, "name": name, "buffer": buffer}


def build(name, code="ARG_MAX", inputs=(0, 1), constant=(1,), version=3, **tensors):
    """Unchanged, it evicts the first legal column."""
    tensors = {"mask": tensor([1, 33], name="action_mask:0"),
               "second": tensor([len(constant)], "INT32", buffer=1), "out": tensor([1])} | tensors
    data = b"".join(value.to_bytes(4, "little", signed=True) for value in constant)
    (folder / "graph.json").write_text(json.dumps({
        "version": version, "kinds": [{"code": code}], "buffers": [{}, {"data": list(data)}],
        "subgraphs": [{"tensors": list(tensors.values()), "inputs": [0], "outputs": [2],
                       "operators": [{"inputs": inputs, "outputs": [2]}]}]}))
    subprocess.run(["flatc", "--binary", "-o", folder, SCHEMA, folder / "graph.json"], check=True)
    spec = json.loads(good_spec)[:1]
    spec[0]["tensor_spec"]["shape"] = tensors["out"]["shape"]
    write(name, (folder / "graph.tflite").read_bytes(), json.dumps(spec).encode())


write("empty", b"")
write("short", good[:len(good) // 2])
write("lfs", b"version https://git-lfs.github.com/spec/v1\n")
write("other", bytes(64))
write("no-spec", spec=None)
write("not-json", spec=good_spec[:-9])
write("no-outputs", spec=b"[]")
write("no-port", spec=good_spec.replace(b'"port"', b'"prot"'))
write("as-saved-on-windows", spec=b"\xef\xbb\xbf" + good_spec.replace(b"\n", b"\r\n\r\n"))
edit("lost-output", 1, "port", 9)
edit("output-shape", 2, "shape", [2**40, 2**40])
edit("output-type", 2, "type", "double")
edit("log-name", 1, "logging_name", "mask")
build("first")
build("version", version=4)
build("new-operator", code=999)
build("input-name", mask=tensor([1, 33], name="action_msak:0"))
build("signature", mask=tensor([1, 33], name="serving_default_mask:0"))
build("input-shape", mask=tensor([1, 32], name="action_mask:0"))
build("quantised", mask=tensor([1, 33], "INT8"))
build("huge-input", mask=tensor([2**30, 2**30, 2**30]))
build("huge-tile", "TILE", constant=(2**20, 2**20))
build("negative", mask=tensor([-1, 33]))
build("axis", constant=(2,))
build("result", out=tensor([2]))
build("decision", constant=(0,), out=tensor([33]))
build("arity", inputs=(0,))
build("stray", inputs=(0, 7))
build("cycle", inputs=(2, 1))
build("short-constant", second=tensor([2**30], "INT32", buffer=1))
