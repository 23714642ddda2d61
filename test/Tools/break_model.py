"""break_model.py MODEL FOLDER

Writes MODEL into FOLDER once for each way in which a model file can be wrong.
"""

import json
import struct
import sys
from pathlib import Path

good = Path(sys.argv[1]).read_bytes()
size = struct.unpack("<Q", good[:8])[0]
data = good[8 + size:]


def framed(text, body=data):
    return struct.pack("<Q", len(text)) + text + body


def edited(entry, key, value):
    header = json.loads(good[8:8 + size])
    header[entry][key] = value
    return framed(json.dumps(header).encode())


BROKEN = {
    "empty": b"",
    "short": good[:-4],
    "short-header": good[:40],
    "lfs": b"version https://git-lfs.github.com/spec/v1\r\noid sha256:00\r\nsize 9\r\n",
    "text": b"weights = [1, 2, 3]\n",
    "huge": struct.pack("<Q", 2**62) + good[8:],
    "deep": framed(b"[" * 500_000),
    "json": framed(b"{'a': 1}"),
    "nan": framed(good[8:8 + size], struct.pack("<f", float("nan")) + data[4:]),
    "kind": edited("__metadata__", "kind", "forest\n"),
    "other-kind": edited("__metadata__", "kind", "mlgo"),
    "flatbuffer": b"\x1c\0\0\0TFL3" + bytes(32),
    "policy.tflite": b"",
    "lite/model.tflite": b"",
    "lite/output_spec.json": b"[]",
    "saved/saved_model.pb": b"",
    "version": edited("__metadata__", "version", "2"),
    "target": edited("__metadata__", "targets", "riscv64"),
    "feature": edited("__metadata__", "eviction.features", "log_wieght"),
    "width": edited("__metadata__", "eviction.features", "log_weight"),
    "type": edited("eviction.0.weight", "dtype", "F16"),
    "shape": edited("eviction.0.weight", "shape", [2**40, 2**40]),
}
folder = Path(sys.argv[2])
for name, contents in BROKEN.items():
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(contents)
