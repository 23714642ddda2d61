#!/usr/bin/env python3
"""Holds TFLite policies to TensorFlow's interpreter, and compares what they cost.

    bench/tflite_policies.py FOLDER...

It needs a Python with TensorFlow. Each policy compiles the test programs in process, with a log,
and the interpreter is given each logged observation. Then the interpreter serves the policy over
a channel, and the objects are compared. A policy that samples needs seeds in its operators.

A decision's cost in process is what perf samples in the plugin, in libm, and in copying and
comparing memory, less stock llc's samples there. Served, it is that plus the further CPU time of
both processes, less TensorFlow's start. "Whole" is CPU time over stock's, in process and served.
"""

import json
import os
import re
import resource
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "python")]

import passport  # noqa: E402
import programs  # noqa: E402
import toolchain  # noqa: E402
from compile_cost import table_row  # noqa: E402
from passport.channel import Advice  # noqa: E402
from toolchain import Toolchain  # noqa: E402

NAMES = ("stb_dxt", "stb_image", "stb_resize", "stb_sprintf", "stb_truetype", "xxhash")
PERIOD_NS = 200_000
POLICY_CODE = re.compile(r"^.*(?:libPassport\.so|libm\.so|__mem(?:cmp|move|cpy))", re.M)


class Interpreter:
    """As quick as Python can make it: one thread, and tensors written in place."""

    def __init__(self, folder: Path) -> None:
        self.lite = tf.lite.Interpreter(str(folder / "model.tflite"), num_threads=1)
        self.lite.allocate_tensors()
        self.inputs = {each["name"][len("action_"):-len(":0")]: self.lite.tensor(each["index"])
                       for each in self.lite.get_input_details()}
        places = {each["name"]: each["index"] for each in self.lite.get_output_details()}
        self.outputs = [places["{name}:{port}".format(**entry["tensor_spec"])]
                        for entry in read_spec(folder)]

    def run(self, features: passport.Features) -> list[NDArray[Any]]:
        for name, values in features.items():
            if name in self.inputs:
                self.inputs[name]()[0] = values if values.size > 1 else values[0]
        self.lite.invoke()
        return [self.lite.get_tensor(index).ravel() for index in self.outputs]


def read_spec(folder: Path) -> Any:
    return json.loads((folder / "output_spec.json").read_bytes())


def cpu_seconds(work: Callable[[], object]) -> tuple[float, float]:
    """This process's, and its children's."""
    def now() -> list[float]:
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        return [usage.ru_utime + usage.ru_stime for usage in usages]

    own, children = now()
    work()
    return now()[0] - own, now()[1] - children


def sample_seconds(command: list[str], samples: Path) -> float:
    toolchain.execute(["perf", "record", "-e", "cpu-clock", "-c", str(PERIOD_NS), "-o", samples,
                       *command])
    places = toolchain.execute(["perf", "script", "-i", samples, "-F", "ip,sym,dso"]).stdout
    return len(POLICY_CODE.findall(places)) * PERIOD_NS / 1e9


@dataclass
class Tally:
    observations: int = 0
    other_decisions: int = 0
    greatest_error: float = 0
    same_objects: int = 0
    #: The policy in process, and its server; then the whole by stock, in process, and served.
    seconds: NDArray[np.float64] = field(default_factory=lambda: np.zeros(5))

    def compare_outputs(self, folder: Path, log: Path) -> None:
        interpreter = Interpreter(folder)
        extras = [entry["logging_name"] for entry in read_spec(folder)[1:]]
        for function in passport.read_log(log):
            for row, advice in enumerate(function.advice):
                seen = {name: values[row] for name, values in function.features.items()}
                self.observations += 1
                for ours, theirs in zip([advice, *map(seen.get, extras)], interpreter.run(seen)):
                    if theirs.dtype.kind == "i":
                        self.other_decisions += int((ours != theirs).any())
                    # An unspillable range weighs the largest float, and a sum with it overflows.
                    elif seen.get("weight", 0) < 1e30:
                        errors = abs(ours - theirs) / np.maximum(abs(theirs), 1)
                        self.greatest_error = max(self.greatest_error, errors.max())


def serve(command: list[str], advice: Advice, interpreter: Interpreter) -> None:
    with passport.Channel(command, advice) as channel:
        for features in channel:
            answer = interpreter.run(features)[0][0]
            channel.advise(answer if advice == "eviction" else
                           min(answer, 2**32 - 256) if answer > 0 else 0)
        if channel.wait():
            raise toolchain.ToolError(f"failed: {toolchain.quote(command)}")


def measure(tools: Toolchain, folder: Path, repeats: int) -> Tally:
    is_priority = read_spec(folder)[0]["logging_name"] == "priority"
    infix = "priority-" if is_priority else ""
    log, samples, ours, theirs = (
        tools.folder("tflite") / name for name in ("log", "samples", "ours.o", "theirs.o"))
    tally = Tally()
    for name in NAMES:
        stock = [str(tools.llvm_bin / "llc"), *programs.OBJECT_FLAGS,
                 str(programs.bitcode(tools, name))]
        advised = [*stock, tools.load_plugin, f"-regalloc-{infix}model={folder}", f"-o={ours}"]
        mode = f"-regalloc-enable-{infix}advisor="
        toolchain.execute([*advised, mode + "development", f"-regalloc-{infix}training-log={log}"])
        tally.compare_outputs(folder, log)
        rounds = []
        for _ in range(repeats):
            interpreter = Interpreter(folder)
            server, client = cpu_seconds(lambda: serve(
                [*stock, tools.load_plugin, f"-o={theirs}"],
                "priority" if is_priority else "eviction", interpreter))
            rounds.append([
                sample_seconds([*advised, mode + "release"], samples)
                - sample_seconds([*stock, f"-o={os.devnull}"], samples), server,
                cpu_seconds(lambda: toolchain.execute([*stock, f"-o={os.devnull}"]))[1],
                cpu_seconds(lambda: toolchain.execute([*advised, mode + "release"]))[1],
                server + client])
        tally.seconds += np.median(rounds, axis=0)
        tally.same_objects += ours.read_bytes() == theirs.read_bytes()
    return tally


def main() -> int:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--repeats", type=toolchain.positive, default=3, metavar="N")
    arguments = parser.parse_args()
    tools = toolchain.from_arguments(arguments)
    print(table_row(["Policy", "Observations", "Other decisions", "Greatest error", "Same objects",
                     "In process, µs", "Served, µs", "The server's part", "Ratio", "Whole"]))
    print(table_row(["---"] + ["---:"] * 9))
    for folder in arguments.folders:
        tally = measure(tools, folder, arguments.repeats)
        own, server, stock, in_process, served = tally.seconds
        channel = own + served - in_process
        print(table_row([
            "/".join(folder.parts[-2:]), f"{tally.observations:,}", str(tally.other_decisions),
            f"{tally.greatest_error:.0e}", f"{tally.same_objects} of {len(NAMES)}",
            *(f"{1e6 * cost / tally.observations:.1f}" for cost in (own, channel, server)),
            f"{own / channel:.3f}", f"{in_process / stock:.2f}, {served / stock:.2f}"]), flush=True)
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
