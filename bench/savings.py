#!/usr/bin/env python3
"""Prints what each of the new pass manager's savings is worth, as a Markdown table.

    bench/savings.py

A cell is the instructions that llc takes more when it does without that one saving, as a share of
stock's. It needs what bench/compile_cost.py needs.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import toolchain  # noqa: E402
from compile_cost import count_instructions, module_case, table_row  # noqa: E402

MODULES = [("x86-64", "stb_resize"), ("x86-64", "libstdcxx"), ("x86-64", "humantime"),
           ("AArch64", "stb_resize"), ("RISC-V", "stb_resize"), ("O0", "libstdcxx")]
SAVINGS = {
    "kept schedulers": "-passport-forgo=kept-schedulers",
    "kept results": "-passport-forgo=kept-results",
    "idle passes, in all": "-passport-idle=run",
    "`verify`": "-passport-forgo=verify",
    "the users of reaching definitions":
        "-passport-forgo=x86-execution-domain-fix,break-false-deps",
    "`consthoist`": "-passport-forgo=consthoist",
    "`shrink-wrap`": "-passport-forgo=shrink-wrap",
}


def main() -> int:
    arguments = toolchain.make_parser(__doc__).parse_args()
    tools = toolchain.from_arguments(arguments)
    cases = [module_case(tools, row, name, []) for row, name in MODULES]
    print(table_row(["Saving", *(f"{case.name}, {case.row}" for case in cases)]))
    print(table_row(["---"] + ["---:"] * len(cases)))

    with ThreadPoolExecutor(arguments.jobs) as pool:
        stock = list(pool.map(count_instructions, (case.stock for case in cases)))
        new = list(pool.map(count_instructions, (case.new for case in cases)))

        def print_shares(name: str, without: list[int]) -> None:
            shares = (f"{(more - own) / base:.1%}" for more, own, base in zip(without, new, stock))
            print(table_row([name, *shares]), flush=True)

        for name, flag in SAVINGS.items():
            commands = ([*case.new, flag] for case in cases)
            print_shares(name, list(pool.map(count_instructions, commands)))
        print_shares("the new manager, in all", stock)
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
