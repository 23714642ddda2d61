#!/usr/bin/env python3
"""Writes a model file for tests and experiments, in the format of docs/formats.md.

    scripts/make_model.py --zero -o neutral.safetensors
    scripts/make_model.py --random 7 -o random.safetensors
    scripts/make_model.py --zero --costs 1.2 -o costly.safetensors
    scripts/make_model.py --random 7 --kind mlgo -o random.safetensors
    scripts/make_model.py --linear li_size=1 --kind mlgo --only priority -o longest.safetensors
"""

import argparse
import json
import random
import struct
from dataclasses import dataclass
from pathlib import Path

FEATURES = [
    "log_weight", "log_size", "log_segments", "log_operands", "log_class_size",
    "is_local", "is_split", "has_hint", "crosses_call", "is_candidate", "is_constant",
    "is_cheap", "is_load", "is_spilled", "write_share", "copy_share",
]
CHOICE_FEATURES = ["log_instructions", "log_calls", "log_crossers", "quick_exit"]
INPUTS = {
    "residual": {"eviction": FEATURES, "priority": FEATURES},
    "mlgo": {
        "eviction": [
            "mask", "is_free", "nr_urgent", "nr_broken_hints", "is_hint", "is_local",
            "nr_rematerializable", "nr_defs_and_uses", "weighed_reads_by_max",
            "weighed_writes_by_max", "weighed_read_writes_by_max", "weighed_indvars_by_max",
            "hint_weights_by_max", "start_bb_freq_by_max", "end_bb_freq_by_max",
            "hottest_bb_freq_by_max", "liverange_size", "use_def_density", "max_stage",
            "min_stage", "progress",
        ],
        "priority": ["li_size", "stage", "weight"],
    },
}


@dataclass
class Layer:
    weight: list[list[float]]
    bias: list[float]


@dataclass
class Network:
    features: list[str]
    layers: list[Layer]


def linear(*terms: tuple[str, float]) -> Network:
    return Network([name for name, _ in terms], [Layer([[weight for _, weight in terms]], [0.0])])


def seeded(
    features: list[str], source: random.Random, spread: float, hidden: int, outputs: int
) -> Network:
    def layer(rows: int, columns: int) -> Layer:
        return Layer(
            [[source.gauss(0, spread) for _ in range(columns)] for _ in range(rows)],
            [source.gauss(0, spread) for _ in range(rows)],
        )

    if hidden < 1:
        return Network(features, [layer(outputs, len(features))])
    return Network(features, [layer(hidden, len(features)), layer(outputs, hidden)])


def serialise(
    networks: dict[str, Network], targets: str, kind: str, costs: list[float] | None = None
) -> bytes:
    metadata = {"format": "passport-model", "version": "1", "kind": kind, "targets": targets}
    header: dict[str, object] = {"__metadata__": metadata}
    data = bytearray()

    def add(name: str, shape: list[int], values: list[float]) -> None:
        start = len(data)
        data.extend(struct.pack(f"<{len(values)}f", *values))
        header[name] = {"dtype": "F32", "shape": shape, "data_offsets": [start, len(data)]}

    if costs:
        add("callee_saved_cost", [len(costs)], costs)
    for head, network in networks.items():
        metadata[f"{head}.features"] = ",".join(network.features)
        for index, layer in enumerate(network.layers):
            shape = [len(layer.weight), len(layer.weight[0])]
            add(f"{head}.{index}.weight", shape, [w for row in layer.weight for w in row])
            add(f"{head}.{index}.bias", shape[:1], layer.bias)
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    return struct.pack("<Q", len(text)) + text + data


def term(text: str) -> tuple[str, float]:
    name, weight = text.split("=")
    return name, float(weight)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    weights = parser.add_mutually_exclusive_group(required=True)
    weights.add_argument("--zero", action="store_true", help="if residual, LLVM's own decisions")
    weights.add_argument("--random", type=int, metavar="SEED", help="for testing")
    weights.add_argument("--linear", type=term, nargs="+", metavar="FEATURE=WEIGHT",
                         help="one layer, for the network that --only names")
    parser.add_argument("--kind", choices=INPUTS, default="residual", help="default: %(default)s")
    parser.add_argument("--costs", type=float, nargs="+", metavar="COST",
                        help="of a callee-saved register, for each policy")
    parser.add_argument("--hidden", type=int, default=8, metavar="N",
                        help="units, or 0 for linear networks (default: 8)")
    parser.add_argument("--targets", default="any", help="architectures, with commas between")
    parser.add_argument("--only", choices=["eviction", "priority"], help="write one network")
    parser.add_argument("-o", dest="output", type=Path, required=True)
    args = parser.parse_args()

    costs = args.costs
    if args.linear:
        if not args.only:
            parser.error("--linear needs --only")
        networks = {args.only: linear(*args.linear)}
    else:
        source = random.Random(args.random)
        spread = 0.0 if args.zero else source.choice([0.05, 0.2, 1.0])
        inputs = dict(INPUTS[args.kind])
        if args.kind == "residual" and not (args.zero or args.only or costs):
            costs = [source.choice([0, 0.5, 2, 1000]) for _ in range(3)]
        if costs and len(costs) > 1:
            inputs["choice"] = CHOICE_FEATURES
        outputs = len(costs) if costs else 1
        networks = {
            head: seeded(inputs[head], source, spread, args.hidden, outputs) for head in inputs
        }
    if args.only:
        networks = {args.only: networks[args.only]}
    args.output.write_bytes(serialise(networks, args.targets, args.kind, costs))


if __name__ == "__main__":
    main()
