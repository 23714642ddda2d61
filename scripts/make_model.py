#!/usr/bin/python3
"""Writes a model file for tests and experiments, in the format of docs/formats.md.

    scripts/make_model.py --zero -o neutral.safetensors
    scripts/make_model.py --random 7 -o random.safetensors
    scripts/make_model.py --zero --costs 1.2 -o costly.safetensors
    scripts/make_model.py --random 7 --kind mlgo -o random.safetensors
    scripts/make_model.py --linear li_size=1 --kind mlgo --only priority -o longest.safetensors
"""

import argparse
import random
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "python"))
import passport  # noqa: E402

Layer = tuple[list[list[float]], list[float]]
CHOICE_FEATURES = ("log_instructions", "log_calls", "log_crossers", "quick_exit")
INPUTS: dict[str, dict[str, tuple[str, ...]]] = {
    "residual": {"eviction": passport.RANGE_FEATURES, "priority": passport.RANGE_FEATURES},
    "mlgo": {"eviction": passport.EVICTION_FEATURES, "priority": passport.PRIORITY_FEATURES},
}


def seeded(
    inputs: int, source: random.Random, spread: float, hidden: int, outputs: int
) -> list[Layer]:
    def layer(rows: int, columns: int) -> Layer:
        return ([[source.gauss(0, spread) for _ in range(columns)] for _ in range(rows)],
                [source.gauss(0, spread) for _ in range(rows)])

    if hidden < 1:
        return [layer(outputs, inputs)]
    return [layer(hidden, inputs), layer(outputs, hidden)]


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
        inputs = {args.only: tuple(name for name, _ in args.linear)}
        networks = {args.only: [([[weight for _, weight in args.linear]], [0.0])]}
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
            head: seeded(len(inputs[head]), source, spread, args.hidden, outputs)
            for head in inputs
        }
    if args.only:
        networks = {args.only: networks[args.only]}
    try:
        passport.save_model(
            args.output, networks.get("eviction"), networks.get("priority"),
            choice=networks.get("choice"), features=inputs, kind=args.kind, targets=args.targets,
            callee_saved_cost=costs)
    except (passport.Error, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
