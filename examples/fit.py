#!/usr/bin/python3
"""Fits an eviction policy to the decisions in training logs, saves it, and scores it."""

import argparse
import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).resolve().parents[1] / "python"))
import passport  # noqa: E402

HIDDEN, BATCH, RATE, SHRINK = 16, 64, 0.2, 0.0005
parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("logs", nargs="+", metavar="LOG")
parser.add_argument("-o", dest="output", required=True, metavar="MODEL")
parser.add_argument("--score", nargs="+", metavar="CORPUS", help="other programs, to judge it on")
parser.add_argument("--steps", type=int, default=2000, help="default: %(default)s")
parser.add_argument("--targets", default="any", help="architectures, with commas between")
args = parser.parse_args()

try:
    functions = [each for log in args.logs for each in passport.read_log(log)]
except (OSError, passport.Error) as problem:
    sys.exit(str(problem))
if not functions or any("mask" not in each.features for each in functions):
    sys.exit("the logs must hold eviction decisions, and no others")
inputs = np.concatenate([passport.columns(each.features) for each in functions])
legal = np.concatenate([each.features["mask"] for each in functions]) == 1
choices = np.concatenate([each.advice for each in functions])

# RMSProp, on the cross-entropy of a softmax over each decision's legal columns.
random = np.random.default_rng(0)
first, last = random.normal(0, 0.2, (HIDDEN, inputs.shape[2])), random.normal(0, 0.2, HIDDEN)
bias = np.zeros(HIDDEN)
squares = [np.ones_like(weights) for weights in (first, bias, last)]
for step in range(args.steps):
    batch = random.integers(len(inputs), size=BATCH)
    allowed = legal[batch]
    rows = inputs[batch][allowed]
    hidden = np.maximum(rows @ first.T + bias, 0)
    scores = np.full(allowed.shape, -np.inf)
    scores[allowed] = hidden @ last
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    chosen = np.eye(passport.EVICT_NOTHING + 1)[choices[batch]]
    error = (odds / odds.sum(axis=1, keepdims=True) - chosen)[allowed]
    blame = np.outer(error, last) * (hidden > 0)
    gradients = [blame.T @ rows, blame.sum(axis=0), error @ hidden]
    for weights, square, gradient in zip((first, bias, last), squares, gradients):
        # Pulling each weight to zero keeps a short log from being learnt by heart.
        gradient = gradient / BATCH + SHRINK * np.sign(weights)
        square += 0.05 * (gradient**2 - square)
        weights -= RATE * (1 - step / args.steps) * gradient / np.sqrt(square + 1e-12)

passport.save_model(args.output, [(first, bias), ([last], [0])], targets=args.targets)
print(f"fitted to {len(choices)} decisions")
if args.score:
    print(passport.score(args.score, args.output))
