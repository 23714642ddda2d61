"""Compiles, links and runs the programs in test/Inputs/programs. The other scripts import it:

    bitcode = programs.bitcode(tools, "stb_image")
    print(programs.stock_build(tools, "stb_image").output)
"""

import platform
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from toolchain import ROOT, Command, Toolchain, digest, execute

FOLDER = ROOT / "test/Inputs/programs"
SOURCES = {path.stem: path for path in sorted(FOLDER.iterdir()) if path.suffix in (".c", ".cpp")}

X86_64 = "x86_64-linux-gnu"
TRIPLES = (X86_64, "aarch64-linux-gnu", "riscv64-linux-gnu")

# Clang's flags for each form of a program, by the suffix of its file.
VARIANTS = {".bc": ("-O2",), ".g.bc": ("-O2", "-g"), ".O0.bc": ("-O0", "-g")}
OBJECT_FLAGS = ("-O2", "-relocation-model=pic", "-filetype=obj")

# A miscompiled program may never end.
RUN_SECONDS = 60


@dataclass(frozen=True)
class Build:
    object_file: Path
    output: str


def is_cxx(name: str) -> bool:
    return SOURCES[name].suffix == ".cpp"


def architecture(triple: str) -> str:
    return triple.split("-")[0]


def is_native(triple: str) -> bool:
    return architecture(triple) == platform.machine()


def runnable(triple: str) -> list[str]:
    """The programs that link for a triple: the cross packages hold no C++ library."""
    return [name for name in SOURCES if is_native(triple) or not is_cxx(name)]


def driver(name: str) -> str:
    return "clang++" if is_cxx(name) else "clang"


def bitcode(
    tools: Toolchain, name: str, triple: str = X86_64, flags: Sequence[str] = VARIANTS[".bc"]
) -> Path:
    arguments = [
        f"--target={triple}", *flags, "-fPIC", "-DNDEBUG", "-c", "-emit-llvm",
        *(["-std=c++17", "-isystem", "/usr/include/eigen3"] if is_cxx(name) else []),
        # With relative names the bitcode does not depend on where the checkout is.
        "-fdebug-compilation-dir=.", SOURCES[name].name,
    ]
    return tools.cached(
        f"{name}.bc", (arguments, digest(SOURCES[name], FOLDER / "support.h")),
        lambda out: execute([tools.llvm_bin / driver(name), *arguments, "-o", out], cwd=FOLDER),
    )


def link(tools: Toolchain, clang: str, triple: str, object_file: Path) -> Command:
    """Links an object into a program beside it, and returns the command that runs that."""
    executable = object_file.with_suffix(".exe")
    # A static program needs no loader of the other architecture.
    static = [] if is_native(triple) else ["-static"]
    processor = "arm" if triple.startswith("thumb") else architecture(triple)
    emulator = [] if is_native(triple) else [f"qemu-{processor}"]
    tools.run(clang, f"--target={triple}", f"--ld-path={tools.llvm_bin / 'ld.lld'}",
              *static, object_file, "-lm", "-o", executable)
    return [*emulator, executable]


def link_and_run(tools: Toolchain, name: str, triple: str, object_file: Path) -> str:
    return execute(link(tools, driver(name), triple, object_file), timeout=RUN_SECONDS).stdout


def stock_build(tools: Toolchain, name: str, triple: str = X86_64) -> Build:
    """The reference: what llc makes without the plugin."""
    source = bitcode(tools, name, triple)
    object_file = tools.cached(
        f"{name}.o", (source, OBJECT_FLAGS),
        lambda out: tools.run("llc", *OBJECT_FLAGS, source, "-o", out),
    )
    output = tools.cached(
        f"{name}.txt", object_file,
        lambda out: out.write_text(link_and_run(tools, name, triple, object_file)),
    )
    return Build(object_file, output.read_text())
