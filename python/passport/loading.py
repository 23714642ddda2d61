"""Reads model files, in the format of docs/formats.md."""

import json
import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import Error

Floats = NDArray[np.float32]
Layers = list[tuple[Floats, Floats]]
TYPES = {"F16": "<f2", "BF16": "<u2", "F32": "<f4", "F64": "<f8"}


@dataclass
class Model:
    """The fields are arguments of `save_model`, so `save_model(path, **vars(model))` writes it."""

    kind: str
    targets: str
    #: The inputs of each network, by its name.
    features: dict[str, list[str]]
    #: A (weight, bias) pair for each layer.
    eviction: Layers | None = None
    priority: Layers | None = None
    choice: Layers | None = None
    callee_saved_cost: Floats | None = None


def load_model(path: str | os.PathLike[str]) -> Model:
    with open(path, "rb") as file:
        contents = file.read()
    try:
        return parse(contents)
    except Error as error:
        raise Error(f"{os.fspath(path)!r}: {error}") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise Error(f"{os.fspath(path)!r} is not a model file, or is cut short") from None


def read_tensor(spec: dict[str, Any], data: bytes) -> Floats:
    start, end = spec["data_offsets"]
    values = np.frombuffer(data[start:end], TYPES[spec["dtype"]]).reshape(spec["shape"])
    if spec["dtype"] == "BF16":
        values = (values.astype("<u4") << 16).view("<f4")
    return values.astype(np.float32)


def parse(contents: bytes) -> Model:
    end = 8 + int.from_bytes(contents[:8], "little")
    header, data = json.loads(contents[8:end]), contents[end:]
    metadata = header.pop("__metadata__")
    if (metadata.get("format"), metadata.get("version")) != ("passport-model", "1"):
        raise Error("its metadata does not say that it is a passport-model of version 1")
    tensors = {name: read_tensor(spec, data) for name, spec in header.items()}
    model = Model(metadata["kind"], metadata["targets"], {},
                  callee_saved_cost=tensors.pop("callee_saved_cost", None))
    for head in "eviction", "priority", "choice":
        if (names := metadata.get(f"{head}.features")) is None:
            continue
        model.features[head] = [name.strip() for name in names.split(",")]
        numbers = {name.split(".")[1] for name in tensors if name.startswith(f"{head}.")}
        setattr(model, head, [(tensors.pop(f"{head}.{n}.weight"), tensors.pop(f"{head}.{n}.bias"))
                              for n in sorted(numbers, key=int)])
    if tensors:
        raise Error(f"the tensor {min(tensors)!r} belongs to no network")
    return model
