#!/usr/bin/env python3
"""Makes the eviction decisions of an llc command, over MLGO's interactive channel.

    examples/host.py llc-22 -load-pass-plugin=libPassport.so in.bc
"""

import json
import math
import os
import struct
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

Tensors = dict[str, tuple[float, ...]]
CODES = {"float": "f", "int64_t": "q"}


def least_read(tensors: Tensors) -> float:
    """Picks the legal column whose ranges are read least. The last one means "evict nothing"."""
    legal = [column for column, allowed in enumerate(tensors["mask"]) if allowed]
    return min(legal, key=lambda column: tensors["weighed_reads_by_max"][column])


def layout(spec: dict[str, Any]) -> struct.Struct:
    return struct.Struct(f"={math.prod(spec['shape'])}{CODES[spec['type']]}")


def observations(stream: BinaryIO, header: dict[str, Any]) -> Iterator[tuple[str, Tensors]]:
    """Each decision's function and tensors, from a channel or a log whose header has been read."""
    inputs = {spec["name"]: layout(spec) for spec in header["features"]}
    function = ""
    while line := stream.readline():
        event = json.loads(line)
        if "context" in event:
            function = event["context"]
        elif "outcome" in event:
            stream.read(layout(header["score"]).size + 1)
        else:
            tensors = {name: form.unpack(stream.read(form.size)) for name, form in inputs.items()}
            stream.readline()
            yield function, tensors


def read_log(path: str) -> Iterator[tuple[str, Tensors]]:
    with open(path, "rb") as log:
        yield from observations(log, json.loads(log.readline()))


def serve(requests: BinaryIO, replies: BinaryIO, decide: Callable[[Tensors], float]) -> None:
    header = json.loads(requests.readline())
    for _, tensors in observations(requests, header):
        replies.write(layout(header["advice"]).pack(decide(tensors)))


def run(command: list[str], talk: Callable[[BinaryIO, BinaryIO], None], kind: str = "evict") -> int:
    with tempfile.TemporaryDirectory() as folder:
        base = f"{folder}/channel"
        os.mkfifo(f"{base}.in")
        os.mkfifo(f"{base}.out")

        def connect() -> None:
            with open(f"{base}.in", "wb", 0) as replies, open(f"{base}.out", "rb") as requests:
                talk(requests, replies)

        # The compiler may end without ever opening its side.
        threading.Thread(target=connect, daemon=True).start()
        channel = f"-regalloc-{kind}-interactive-channel-base={base}"
        mode = f"-regalloc-enable{'' if kind == 'evict' else '-priority'}-advisor=release"
        return subprocess.run([command[0], mode, *command[1:], channel]).returncode


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    sys.exit(run(sys.argv[1:], lambda requests, replies: serve(requests, replies, least_read)))
