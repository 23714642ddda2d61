#!/usr/bin/python3
"""Prints what hostile models cost in llc, as a Markdown table of instructions over stock llc's.

    bench/hostile_cost.py
    bench/hostile_cost.py --targets x86_64 --programs stb_dxt

Beside real programs it compiles "crowded": one function with far more live values than registers.
"""

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import make_crowded  # noqa: E402
import programs  # noqa: E402
import toolchain  # noqa: E402
from compile_cost import count_instructions, table_row  # noqa: E402
from toolchain import Command  # noqa: E402

TARGETS = {programs.architecture(triple): triple for triple in programs.TRIPLES}
GPU = ["-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900"]
# Arguments of scripts/make_model.py.
MODELS = {
    "always evicts": "--only eviction --linear is_candidate=9 log_weight=0.2",
    "evicts the hottest": "--only eviction --linear log_weight=-0.5 is_split=-4",
    "shortest first": "--only priority --linear log_size=-0.5",
    "no callee-saved": "--zero --costs 1e30",
    "random": "--random 5",
    "vast": "--random 5 --hidden 20000",
    "MLGO, evicts the hottest": "--kind mlgo --only eviction --linear weighed_reads_by_max=1",
    "MLGO, random": "--kind mlgo --random 5",
}


def main() -> int:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("--targets", nargs="+", choices=[*TARGETS, "amdgcn"],
                        default=[*TARGETS, "amdgcn"])
    parser.add_argument("--programs", nargs="*", choices=programs.SOURCES, metavar="NAME",
                        default=["stb_dxt"], help="default: %(default)s")
    arguments = parser.parse_args()
    tools = toolchain.from_arguments(arguments)
    folder = tools.folder("hostile")
    crowded = folder / "crowded.ll"
    crowded.write_text(make_crowded.make(values=60, blocks=100))

    inputs: dict[str, Command] = {}
    for target in arguments.targets:
        if target == "amdgcn":
            inputs["crowded, amdgcn"] = [crowded, *GPU]
            continue
        inputs[f"crowded, {target}"] = [crowded, f"-mtriple={TARGETS[target]}"]
        for name in arguments.programs:
            inputs[f"{name}, {target}"] = [programs.bitcode(tools, name, TARGETS[target])]

    advice: list[Command] = [[]]
    for index, recipe in enumerate(MODELS.values()):
        model = folder / f"{index}.safetensors"
        toolchain.execute([sys.executable, toolchain.ROOT / "scripts/make_model.py",
                           *recipe.split(), "-o", model])
        infix = "priority-" if "--only priority" in recipe else ""
        advice.append([tools.load_plugin, f"-regalloc-enable-{infix}advisor=release",
                       f"-regalloc-{infix}model={model}"])

    print(table_row(["Input", *MODELS]))
    print(table_row(["---"] + ["---:"] * len(MODELS)), flush=True)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for label, flags in inputs.items():
            llc: Command = [tools.llvm_bin / "llc", "-filetype=obj", "-o", os.devnull, *flags]
            stock, *others = pool.map(count_instructions, ([*llc, *more] for more in advice))
            print(table_row([label, *(f"{count / stock:.2f}" for count in others)]), flush=True)
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
