#!/usr/bin/env python3
"""Prints the IR of one function that has more live values than any target has registers.

    scripts/make_crowded.py --values 60 --blocks 100
"""

import argparse
import random

from toolchain import positive


def make(values: int, blocks: int) -> str:
    """A loop over blocks that may be skipped. Each reads a few values, and some make a call."""
    source = random.Random(1)
    lines = ["declare void @opaque()", "define void @crowded(ptr %p) {"]
    lines += [f"  %v{index} = load volatile i32, ptr %p" for index in range(values)]
    lines.append("  br label %test0")
    for block in range(blocks):
        lines += [
            f"test{block}:",
            f"  %c{block} = load volatile i32, ptr %p",
            f"  %t{block} = icmp ult i32 %c{block}, %v{source.randrange(values)}",
            f"  br i1 %t{block}, label %body{block}, label %test{block + 1}",
            f"body{block}:",
        ]
        lines += [f"  store volatile i32 %v{source.randrange(values)}, ptr %p" for _ in range(4)]
        if block % 10 == 9:
            lines.append("  call void @opaque()")
        lines.append(f"  br label %test{block + 1}")
    lines += [
        f"test{blocks}:",
        "  %again = load volatile i1, ptr %p",
        "  br i1 %again, label %test0, label %end",
        "end:",
        "  ret void",
        "}",
    ]
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--values", type=positive, default=60)
    parser.add_argument("--blocks", type=positive, default=100)
    arguments = parser.parse_args()
    print(make(arguments.values, arguments.blocks), end="")
