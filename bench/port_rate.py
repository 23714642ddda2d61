#!/usr/bin/env python3
"""Prints how many of LLVM 19's legacy passes `passport port` ports, and why it refuses the rest.

    apt-get source llvm-toolchain-19    # and install llvm-19-dev
    bench/port_rate.py llvm-toolchain-19-*/llvm

A pass counts as ported if the result compiles with no edit. Each survey is kept in the work folder,
as port-PART.json. With --time, it also ports a sample of files, beside clang -fsyntax-only.
"""

import json
import re
import shlex
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import toolchain  # noqa: E402
from toolchain import Command, Toolchain  # noqa: E402

HEADERS = ["-std=c++17", "-isystem/usr/include/llvm-19", "-isystem/usr/include/llvm-c-19"]
Pass = dict[str, Any]


def generate_tables(tools: Toolchain, tree: Path, target: str) -> Path:
    """Makes what the target's build would, but for what no pass includes."""
    source, made = tree / "lib/Target" / target, tools.folder(f"tables-{target}")
    texts = {path: path.read_text() for path in source.rglob("*") if path.suffix in (".h", ".cpp")}
    readers = "".join(text for path, text in texts.items()
                      if path.suffix == ".h" or re.search("runOn[FM]|INITIALIZE_PASS", text))
    script = (source / "CMakeLists.txt").read_text()
    for call, text in re.findall(r"(set|tablegen)\(LLVM\S* ([^)]*)\)", script):
        name, *flags = shlex.split(text)
        if call == "set":
            definitions = source / name
        elif name in readers and not (made / name).exists():
            toolchain.execute(["llvm-tblgen-19", *(f for f in flags if "$" not in f), definitions,
                               f"-I{source}", f"-I{tree}/include", "-o", made / name])
    return made


def flags_for(tools: Toolchain, tree: Path, part: str) -> list[str]:
    if part == "CodeGen":
        # The package lacks this private header.
        (tools.folder("config/llvm/Config") / "config.h").write_text(
            '#define PACKAGE_NAME "LLVM"\n#define PACKAGE_VERSION "19"\n')
        return [*HEADERS, f"-I{tools.folder('config')}"]
    return [*HEADERS, f"-I{tree}/lib/Target/{part}", f"-I{generate_tables(tools, tree, part)}"]


def survey(tools: Toolchain, passport: Path, tree: Path, part: str) -> list[Pass]:
    folder = tree / ("lib/CodeGen" if part == "CodeGen" else f"lib/Target/{part}")
    said = subprocess.run(
        [passport, "port", "--survey", folder, "--json", "--", *flags_for(tools, tree, part)],
        stdout=subprocess.PIPE, text=True).stdout
    (tools.work / f"port-{part}.json").write_text(said)
    report = json.loads(said)
    for unread in report["unread"]:
        print(f"not read: {unread['file']}: {unread['message']}")
    return [each for each in report["passes"] if each["kind"] in ("machine", "function")]


def print_rate(part: str, passes: list[Pass]) -> None:
    counts = Counter(each["status"] for each in passes)
    ready = counts["portable"] + counts["needs-person"]
    reasons = Counter(each["refusal"]["kind"] for each in passes
                      if each["status"] == "needs-person")
    print(f"{part}: {len(passes)} passes, {counts['ported']} ported already, "
          f"{counts['waiting']} waiting; ported {counts['portable']} of {ready} "
          f"({counts['portable'] / ready:.0%}, or "
          f"{counts['portable'] / (ready - reasons['analysis']):.0%} less analyses); refused: "
          + ", ".join(f"{kind} {count}" for kind, count in reasons.most_common()), flush=True)


def seconds(command: Command) -> float:
    start = time.monotonic()
    toolchain.execute(command)
    return time.monotonic() - start


def time_ratio(tools: Toolchain, passport: Path, each: Pass, flags: list[str]) -> float:
    rounds = [(seconds([passport, "port", each["source"], f"--pass={each['class']}", "--", *flags]),
               seconds([tools.llvm_bin / "clang++", "-fsyntax-only", "-w", each["source"], *flags]))
              for _ in range(2)]
    return min(port for port, _ in rounds) / min(clang for _, clang in rounds)


def main() -> int:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("tree", type=Path, help="the llvm folder of LLVM 19's source")
    parser.add_argument("--parts", nargs="+", default=["CodeGen", "X86", "AArch64", "RISCV"])
    parser.add_argument("--time", action="store_true", help="time every tenth port")
    arguments = parser.parse_args()
    tools = toolchain.from_arguments(arguments)
    passport, tree = tools.plugin.parent.parent / "bin/passport", arguments.tree.resolve()
    tools.work.mkdir(parents=True, exist_ok=True)

    ratios = []
    for part in arguments.parts:
        passes = survey(tools, passport, tree, part)
        print_rate(part, passes)
        portable = [each for each in passes if each["status"] == "portable"]
        for each in portable[::10] if arguments.time else []:
            ratios.append(time_ratio(tools, passport, each, flags_for(tools, tree, part)))
    if ratios:
        print(f"time over clang -fsyntax-only, {len(ratios)} files: median "
              f"{statistics.median(ratios):.2f}, worst {max(ratios):.2f}")
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
