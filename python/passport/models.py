"""Writes model files, in the format of docs/formats.md."""

import json
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import Error
from .features import EVICTION_FEATURES, PRIORITY_FEATURES, RANGE_FEATURES

#: A (weight, bias) pair for each layer, or a torch.nn.Sequential.
Network = Iterable[Any]
Tensors = dict[str, NDArray[np.float32]]

FEATURES = {
    "mlgo": {"eviction": EVICTION_FEATURES, "priority": PRIORITY_FEATURES},
    "residual": {"eviction": RANGE_FEATURES, "priority": RANGE_FEATURES, "choice": ()},
}


def save_model(
    path: str | os.PathLike[str], eviction: Network | None = None, priority: Network | None = None,
    *, choice: Network | None = None, features: Sequence[str] | Mapping[str, Sequence[str]] = (),
    kind: Literal["mlgo", "residual"] = "mlgo", targets: str = "any",
    callee_saved_cost: ArrayLike | None = None,
) -> None:
    """Writes the networks that are given. A weight is [outputs, inputs], and ReLU comes between.

    `features` names the inputs in order: as a list, or as a list for each network by its name. A
    network with none takes all of its kind's features. The file is replaced whole, or not at all.
    """
    if kind not in FEATURES:
        raise Error(f"the kind is 'mlgo' or 'residual', not {kind!r}")
    if kind == "mlgo" and (choice is not None or callee_saved_cost is not None):
        raise Error("only a residual model has a choice, or costs of callee-saved registers")
    networks = {"eviction": eviction, "priority": priority, "choice": choice}
    lists = features if isinstance(features, Mapping) else dict.fromkeys(networks, features)
    if unknown := [head for head in lists if head not in networks]:
        raise Error(f"features has a list for {unknown[0]!r}, which is not a network's name")
    if any(isinstance(names, str) for names in lists.values()):
        raise Error("features is a list of names, not one string")
    metadata = {"format": "passport-model", "version": "1", "kind": kind, "targets": targets}
    tensors: Tensors = {}
    if callee_saved_cost is not None:
        tensors["callee_saved_cost"] = to_floats(callee_saved_cost, "callee_saved_cost").ravel()
    outputs = len(tensors.get("callee_saved_cost", [0]))
    for head, network in networks.items():
        if network is None:
            continue
        known = FEATURES[kind][head]
        names = list(lists.get(head, ()))
        if unknown := [name for name in names if known and name not in known]:
            raise Error(f"the feature {unknown[0]!r} is unknown for {head} in a model of this kind")
        metadata[f"{head}.features"] = ",".join(names or known)
        tensors |= name_layers(head, network, len(names or known), outputs)
    if not tensors:
        raise Error("there is no network to save")
    replace_file(path, serialise(tensors, metadata))


def to_floats(values: Any, name: str) -> NDArray[np.float32]:
    if hasattr(values, "detach"):
        values = values.detach().cpu().float()
    with np.errstate(over="ignore"):
        floats = np.ascontiguousarray(values, "<f4")
    if not np.isfinite(floats).all():
        raise Error(f"{name} holds NaN, or a value beyond a 32-bit float")
    return floats


def is_torch(module: object, *names: str) -> bool:
    """Exactly one of these classes: a subclass may compute anything."""
    return type(module).__module__.startswith("torch.nn.") and type(module).__name__ in names


def flatten(sequential: Network) -> Iterator[Any]:
    for module in sequential:
        if is_torch(module, "Sequential"):
            yield from flatten(module)
        elif not is_torch(module, "Dropout", "Identity"):
            yield module


def read_sequential(sequential: Network) -> Iterator[tuple[Any, Any]]:
    if not is_torch(sequential, "Sequential"):
        raise Error(f"a PyTorch network must be a Sequential, not {type(sequential).__name__}")
    modules = list(flatten(sequential))
    is_linear = [is_torch(module, "Linear") for module in modules]
    if not (len(modules) % 2 and all(is_linear[::2])
            and all(is_torch(module, "ReLU") for module in modules[1::2])):
        found = ", ".join(type(module).__name__ for module in modules)
        raise Error(f"a network is Linear layers with a ReLU between each two, not: {found}")
    for linear in modules[::2]:
        yield linear.weight, np.zeros(linear.out_features) if linear.bias is None else linear.bias


def name_layers(head: str, network: Network, width: int, outputs: int) -> Tensors:
    tensors = {}
    for index, pair in enumerate(
        read_sequential(network) if hasattr(network, "state_dict") else network
    ):
        layer = f"{head}.{index}"
        if not isinstance(pair, (tuple, list)) or len(pair) != 2:
            raise Error(f"layer {layer} is not a pair of a weight and a bias")
        weight, bias = to_floats(pair[0], f"{layer}.weight"), to_floats(pair[1], f"{layer}.bias")
        if not bias.size or bias.ndim != 1 or weight.shape != (bias.size, width):
            raise Error(f"layer {layer} has a weight of {list(weight.shape)} and a bias of "
                        f"{list(bias.shape)}; they must be [N, {width}] and [N]")
        tensors[f"{layer}.weight"], tensors[f"{layer}.bias"] = weight, bias
        width = bias.size
    if not tensors or width != outputs:
        raise Error(f"{head} must end in a layer with one output for each policy: {outputs}")
    return tensors


def serialise(tensors: Tensors, metadata: dict[str, str]) -> bytes:
    try:
        from safetensors.numpy import save
    except ImportError:
        return serialise_plainly(tensors, metadata)
    return bytes(save(tensors, metadata))


def serialise_plainly(tensors: Tensors, metadata: dict[str, str]) -> bytes:
    header: dict[str, object] = {"__metadata__": metadata}
    data = b""
    for name, values in tensors.items():
        header[name] = {"dtype": "F32", "shape": values.shape,
                        "data_offsets": [len(data), len(data) + values.nbytes]}
        data += values.tobytes()
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    return len(text).to_bytes(8, "little") + text + data


def replace_file(path: str | os.PathLike[str], contents: bytes) -> None:
    target = os.path.realpath(path)
    if os.path.exists(target) and not os.path.isfile(target):
        raise Error(f"{os.fspath(path)!r} is not a regular file")
    with tempfile.TemporaryDirectory(prefix=".passport-", dir=os.path.dirname(target)) as folder:
        with open(f"{folder}/model", "wb") as file:
            file.write(contents)
        os.replace(file.name, target)
