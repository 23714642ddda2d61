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


def with_costs(*costs):
    header = json.loads(good[8:8 + size])
    header["callee_saved_cost"] = {"dtype": "F32", "shape": [len(costs)],
                                   "data_offsets": [len(data), len(data) + 4 * len(costs)]}
    return framed(json.dumps(header).encode(), data + struct.pack(f"<{len(costs)}f", *costs))


def moved(by):
    offsets = json.loads(good[8:8 + size])["eviction.0.bias"]["data_offsets"]
    return edited("eviction.0.bias", "data_offsets", [offset + by for offset in offsets])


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
    "saved/saved_model.pb": b"",
    "version": edited("__metadata__", "version", "2"),
    "target": edited("__metadata__", "targets", "riscv64"),
    "feature": edited("__metadata__", "eviction.features", "log_wieght"),
    "width": edited("__metadata__", "eviction.features", "log_weight"),
    "type": edited("eviction.0.weight", "dtype", "I32"),
    "outputs": with_costs(1, 2),
    "trailing": good + b"\0",
    "overlap": moved(-4),
    "gap": moved(4),
    "shape": edited("eviction.0.weight", "shape", [2**40, 2**40]),
}
folder = Path(sys.argv[2])
for name, contents in BROKEN.items():
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).write_bytes(contents)
