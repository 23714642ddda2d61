#!/usr/bin/env python3
"""Prints how fast the Python package reads logs, and steps its environment.

    build/python-env/bin/python3 bench/python_speed.py

The logs are the heuristic's, of all the test programs. The agent takes random legal actions, and
the time includes the compilers, their starts and stock's scores.
"""

import os
import statistics
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "scripts"), str(ROOT / "python")]

import passport  # noqa: E402
import programs  # noqa: E402
import toolchain  # noqa: E402
from passport.env import EvictionEnv  # noqa: E402

REPEATS, STEPS = 9, 30000


def read_rate(logs: list[Path]) -> float:
    def seconds() -> float:
        start = time.perf_counter()
        for log in logs:
            for _ in passport.read_log(log):
                pass
        return time.perf_counter() - start

    size = sum(log.stat().st_size for log in logs)
    return size / 1e6 / statistics.median(seconds() for _ in range(REPEATS))


def step_rate(corpus: list[Path]) -> float:
    start = time.perf_counter()
    env = EvictionEnv(corpus)
    env.action_space.seed(0)
    _, info = env.reset(seed=0)
    for _ in range(STEPS):
        _, _, ended, _, info = env.step(env.action_space.sample(info["action_mask"]))
        if ended:
            _, info = env.reset()
    env.close()
    return STEPS / (time.perf_counter() - start)


def main() -> int:
    tools = toolchain.from_arguments(toolchain.make_parser(__doc__).parse_args())
    os.environ["PATH"] = f"{tools.plugin.parent.parent / 'bin'}:{os.environ['PATH']}"
    modules = [programs.bitcode(tools, name) for name in programs.SOURCES]
    folder = tools.folder("python-speed")
    for module in modules:
        tools.run_passport("legacy", module, "-filetype=null",
                           "-regalloc-enable-advisor=development",
                           f"-regalloc-training-log={folder / module.name}.eviction",
                           f"-regalloc-priority-training-log={folder / module.name}.priority")
    for kind in "eviction", "priority":
        logs = [folder / f"{module.name}.{kind}" for module in modules]
        print(f"read_log, {kind}: {read_rate(logs):,.0f} MB/s", flush=True)
    toolchain.execute(["passport", "corpus", "-o", folder / "corpus", *modules])
    for compiler, corpus in ("llc", modules), ("clang", [folder / "corpus"]):
        print(f"EvictionEnv, {compiler}: {step_rate(corpus):,.0f} steps/s", flush=True)
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
