#!/usr/bin/env python3
"""Prints what replay and `passport build` cost, as three Markdown tables.

    bench/replay_cost.py
    bench/replay_cost.py --tables large

"instructions" counts llc's under cachegrind. "large" replays a file of 200,000 entries. "build"
times clang on each of Lua's files under the command, in turn with and without the plugin.
"""

import argparse
import random
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import programs  # noqa: E402
import toolchain  # noqa: E402
from compile_cost import count_instructions, peak_kib, table_row  # noqa: E402
from toolchain import Command, Toolchain, execute  # noqa: E402

LUA = Path("/usr/share/cargo/registry/lua52-sys-0.1.2/lua/src")
FLAGS = ["-O2", "-relocation-model=pic"]
ENTRIES = 200_000
ROUNDS = 7


def passport(tools: Toolchain, subcommand: str) -> list[str | Path]:
    return [tools.plugin.parent.parent / "bin/passport", subcommand, f"--llvm-bin={tools.llvm_bin}"]


def llc(tools: Toolchain, module: Path, *flags: str) -> Command:
    return [tools.llvm_bin / "llc", *FLAGS, "-filetype=obj", module, "-o", "/dev/null",
            *([tools.load_plugin, *flags] if flags else [])]


def tune(tools: Toolchain, name: str, modules: list[Path]) -> Path:
    tuning = tools.folder("replay") / f"{name}.tuning"
    execute([*passport(tools, "tune"), *modules, "-o", tuning, "--", *FLAGS])
    return tuning


def lua_modules(tools: Toolchain) -> list[Path]:
    def compile_one(source: Path) -> Path:
        return tools.cached(f"{source.stem}.bc", source, lambda out: tools.run(
            "clang", "-O2", "-w", "-c", "-emit-llvm", source, "-o", out))

    return [compile_one(source) for source in sorted(LUA.glob("*.c"))]


def print_header(*cells: str) -> None:
    print(table_row(list(cells)))
    print(table_row(["---"] + ["---:"] * (len(cells) - 1)), flush=True)


def show_instructions(tools: Toolchain, jobs: int) -> None:
    print_header("Modules", "Stock, each", "Legacy", "New", "New, over new without the file")
    sets = {name: [programs.bitcode(tools, name)] for name in ("stb_image", "stb_truetype", "json")}
    for name, modules in {**sets, "lua": lua_modules(tools)}.items():
        replay = f"-passport-tuning={tune(tools, name, modules)}"
        totals = []
        modes: list[list[str]] = [[], [replay], [replay, "-enable-new-pm"], ["-enable-new-pm"]]
        for flags in modes:
            with ThreadPoolExecutor(jobs) as pool:
                counts = list(pool.map(count_instructions,
                                       [llc(tools, each, *flags) for each in modules]))
            totals.append(sum(counts))
        stock, legacy, new, plain = totals
        ratios = [f"{ratio:.3f}" for ratio in (legacy / stock, new / stock, new / plain)]
        print(table_row([f"{name}: {len(modules)}", f"{stock / len(modules) / 1e6:,.0f} M",
                         *ratios]), flush=True)


def time_in_turn(commands: list[Command], rounds: int) -> list[list[float]]:
    """The elapsed time, for each round and command."""
    def run(command: Command) -> float:
        start = time.perf_counter()
        execute(command)
        return time.perf_counter() - start

    return [[run(command) for command in commands] for _ in range(rounds)]


def show_large(tools: Toolchain, _: int) -> None:
    print_header("Length of a name", "File", "Added time", "Added memory")
    module = next(each for each in lua_modules(tools) if each.name.endswith("-lstring.bc"))
    small = tune(tools, "small", [module])
    header, *lines = small.read_text().splitlines()
    draw = random.Random(1)
    for length in (20, 120):
        large = small.with_name("large.tuning")
        more = [" ".join(["function", f'"_Z{draw.randbytes(length // 2 - 1).hex()}"',
                          *lines[0].split()[2:]]) for _ in range(ENTRIES)]
        large.write_text("\n".join([header, *sorted(lines + more), ""]))
        commands = [llc(tools, module), llc(tools, module, f"-passport-tuning={large}")]
        added = statistics.median(ours - stock for stock, ours in time_in_turn(commands, 101))
        stock_kib, our_kib = (statistics.median(peak_kib(each) for _ in range(ROUNDS))
                              for each in commands)
        print(table_row([str(length), f"{large.stat().st_size / 1e6:.0f} MB",
                         f"{added * 1000:.0f} ms", f"{(our_kib - stock_kib) * 1024 / 1e6:.1f} MB"]))


def time_compiles(tools: Toolchain) -> None:
    """Runs as the build. Whole builds vary more than they differ, so each compile has a twin."""
    start = time.perf_counter()
    stock = ours = 0.0
    for source in sorted(LUA.glob("*.c")):
        command: Command = [tools.llvm_bin / "clang", "-O2", "-w", "-c", source, "-o", "/dev/null"]
        rounds = time_in_turn([["env", "-u", "CCC_OVERRIDE_OPTIONS", *command], ["env", *command]],
                              ROUNDS)
        usual = statistics.median(without for without, _ in rounds)
        stock += usual
        ours += usual * statistics.median(under / without for without, under in rounds)
    print(stock, ours, time.perf_counter() - start)


def show_build(tools: Toolchain, _: int) -> None:
    print_header("Option", "Stock's compiles", "Each compile", "The command's own", "In all")
    python = min(time_in_turn([[sys.executable, __file__, "--help"]], ROUNDS))[0]
    for option in (f"--tuning={tune(tools, 'lua', lua_modules(tools))}", "--release", "--new-pm",
                   f"--save={tools.folder('replay/corpus')}"):
        start = time.perf_counter()
        said = execute([*passport(tools, "build"), option, "--", sys.executable,
                        Path(__file__).resolve(), "--as-build", f"--llvm-bin={tools.llvm_bin}",
                        f"--plugin={tools.plugin}"], cwd=tools.folder("replay"))
        stock, ours, inside = map(float, said.stdout.split())
        own = time.perf_counter() - start - inside - python
        print(table_row([option.partition("=")[0], f"{stock:.1f} s", f"{ours / stock:.3f}",
                         f"{own:.2f} s", f"{(ours + own) / stock:.3f}"]), flush=True)


TABLES = {"instructions": show_instructions, "large": show_large, "build": show_build}


def main() -> int:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=list(TABLES))
    parser.add_argument("--as-build", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    tools = toolchain.from_arguments(arguments)
    if arguments.as_build:
        time_compiles(tools)
        return 0
    for table in arguments.tables:
        TABLES[table](tools, arguments.jobs)
        print()
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
