"""MLGO's tensors: their names, and how logs and channels lay them out."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import Error

Features = dict[str, NDArray[Any]]

# There is a column for each of 32 registers, and then this one.
EVICT_NOTHING = 32
EVICTION_FEATURES = (
    "mask", "is_free", "nr_urgent", "nr_broken_hints", "is_hint", "is_local",
    "nr_rematerializable", "nr_defs_and_uses", "weighed_reads_by_max", "weighed_writes_by_max",
    "weighed_read_writes_by_max", "weighed_indvars_by_max", "hint_weights_by_max",
    "start_bb_freq_by_max", "end_bb_freq_by_max", "hottest_bb_freq_by_max", "liverange_size",
    "use_def_density", "max_stage", "min_stage", "progress",
)
PRIORITY_FEATURES = ("li_size", "stage", "weight")
# What a residual model reads of a live range.
RANGE_FEATURES = (
    "log_weight", "log_size", "log_segments", "log_operands", "log_class_size", "is_local",
    "is_split", "has_hint", "crosses_call", "is_candidate", "is_constant", "is_cheap", "is_load",
    "is_spilled", "write_share", "copy_share",
)

TYPES = {"float": "f4", "double": "f8"} | {
    f"{sign}int{8 * size}_t": f"{sign or 'i'}{size}" for sign in ("", "u") for size in (1, 2, 4, 8)
}
MAX_LINE = MAX_OBSERVATION = 1 << 24


def columns(
    features: Mapping[str, NDArray[Any]], names: Sequence[str] = EVICTION_FEATURES
) -> NDArray[np.float32]:
    """What an eviction network reads: a row of these features for each of the 33 columns.

    The shape is [decisions, 33, names] for a log's features, and [33, names] for one observation.
    """
    shape = features["mask"].shape
    rows = [np.broadcast_to(features[name], shape).astype(np.float32) for name in names]
    return np.stack(rows, axis=-1)


def to_field(spec: dict[str, Any]) -> tuple[str, str, tuple[int, ...]]:
    shape = tuple(spec["shape"])
    if math.prod(shape) > MAX_OBSERVATION:
        raise ValueError
    # LLVM's first axis is a batch of one.
    return spec["name"], TYPES[spec["type"]], shape[1:] if shape[1:] and shape[0] == 1 else shape


@dataclass(frozen=True)
class Header:
    """The first line of a log or a channel. Only a log has a reward, and a channel advice."""

    observation: np.dtype[np.void]
    reward: np.dtype[Any] | None
    advice: np.dtype[Any] | None

    @staticmethod
    def parse(line: bytes) -> "Header":
        try:
            header = json.loads(line)
            layout = np.dtype([to_field(spec) for spec in header["features"]])
            reward, advice = (
                np.dtype(TYPES[header[key]["type"]]) if key in header else None
                for key in ("score", "advice")
            )
            if not 0 < layout.itemsize <= MAX_OBSERVATION:
                raise ValueError
        except (ValueError, LookupError, TypeError, RecursionError):
            raise Error("its first line is not the header of MLGO's format") from None
        return Header(layout, reward, advice)

    def split(self, records: NDArray[np.void]) -> Features:
        """Copies, as a record's fields are neither aligned nor contiguous."""
        return {name: records[name].copy() for name in self.observation.names or ()}
