#!/usr/bin/python3
"""Fits an eviction model of the MLGO kind to the decisions in training logs.

    llc-22 -load-pass-plugin=$P in.bc -regalloc-enable-advisor=development -regalloc-training-log=L
    examples/fit.py L -o fitted.safetensors
    llc-22 -load-pass-plugin=$P in.bc -regalloc-enable-advisor=release \\
        -regalloc-model=fitted.safetensors
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import host

sys.path.append(str(Path(__file__).resolve().parents[1] / "scripts"))
from make_model import INPUTS, Layer, Network, serialise  # noqa: E402

Array = NDArray[np.float64]
FEATURES = INPUTS["mlgo"]["eviction"]
COLUMNS, HIDDEN, BATCH, RATE, SHRINK = 33, 16, 64, 0.2, 0.0005


def columns(tensors: host.Tensors) -> Array:
    """A row of features for each column. The scalar, progress, is in them all."""
    return np.column_stack([np.broadcast_to(tensors[name], COLUMNS) for name in FEATURES])


def fit(inputs: Array, choices: NDArray[np.int64], steps: int) -> Network:
    """Minimises the cross-entropy of a softmax over each decision's legal columns, by RMSProp."""
    legal = inputs[:, :, FEATURES.index("mask")] == 1
    random = np.random.default_rng(0)
    first, last = random.normal(0, 0.2, (HIDDEN, len(FEATURES))), random.normal(0, 0.2, HIDDEN)
    bias = np.zeros(HIDDEN)
    squares = [np.ones_like(weights) for weights in (first, bias, last)]
    for step in range(steps):
        batch = random.integers(len(inputs), size=BATCH)
        # Most columns are masked, so only the legal ones are computed.
        allowed = legal[batch]
        rows = inputs[batch][allowed]
        hidden = np.maximum(rows @ first.T + bias, 0)
        scores = np.full(allowed.shape, -np.inf)
        scores[allowed] = hidden @ last
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        error = (odds / odds.sum(axis=1, keepdims=True) - np.eye(COLUMNS)[choices[batch]])[allowed]
        blame = np.outer(error, last) * (hidden > 0)
        gradients = [blame.T @ rows, blame.sum(axis=0), error @ hidden]
        for weights, square, gradient in zip((first, bias, last), squares, gradients):
            # Pulling each weight to zero keeps a short log from being learnt by heart.
            gradient = gradient / BATCH + SHRINK * np.sign(weights)
            square += 0.05 * (gradient**2 - square)
            weights -= RATE * (1 - step / steps) * gradient / np.sqrt(square + 1e-12)
    return Network(FEATURES, [Layer(first.tolist(), bias.tolist()), Layer([last.tolist()], [0.0])])


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("logs", nargs="+", metavar="LOG")
    parser.add_argument("--steps", type=int, default=2000, help="default: %(default)s")
    parser.add_argument("--targets", default="any", help="architectures, with commas between")
    parser.add_argument("-o", dest="output", type=Path, required=True)
    args = parser.parse_args()

    decisions = [
        (columns(tensors), tensors["index_to_evict"][0])
        for log in args.logs for _, tensors in host.read_log(log) if "index_to_evict" in tensors
    ]
    if not decisions:
        sys.exit("the logs hold no eviction decisions")
    inputs, choices = zip(*decisions)
    network = fit(np.array(inputs), np.array(choices), args.steps)
    args.output.write_bytes(serialise({"eviction": network}, args.targets, "mlgo"))
    print(f"fitted to {len(decisions)} decisions")


if __name__ == "__main__":
    main()
