#!/usr/bin/env python3
"""Ports whole backends, and counts the tests on which the new pipeline gives the old code.

    bench/port_backends.py llvm-project/llvm Sparc XCore [--root /] [--work FOLDER]

The tree is copied, and only the copy is ported. LLVM is not built: each backend is compiled with
llc's own sources and the common files that the port changed, and linked before the static
libraries of Debian's llvm-23-dev under --root. Stock is the same, before the port.
"""

import argparse
import filecmp
import json
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# llc is compiled once, for a target of this name, and each backend stands in for that.
LISTS = {"Targets": "TARGET", "AsmPrinters": "ASM_PRINTER", "AsmParsers": "ASM_PARSER"}
PARTS = ("TargetInfo", "Target", "TargetMC", "AsmPrinter", "AsmParser")
LEFT_OUT = re.compile(r"--?(run-pass|start-|stop-|global-isel(=1|=true)?$)")
NO_CODE = re.compile("on the left|neither side|the compiler wrote nothing")
NO_GLOBAL_ISEL = "addIRTranslator is not overridden"


class Bench:
    def __init__(self, args: argparse.Namespace, work: Path) -> None:
        self.args, self.work, self.tree = args, work, work / "llvm"
        self.libraries = args.root / "usr/lib/x86_64-linux-gnu"
        self.loader = self.libraries / "ld-linux-x86-64.so.2"
        self.flags = [f"--sysroot={args.root}", "-std=c++17", "-DNDEBUG", "-fno-exceptions",
                      f"-I{work}/config", f"-I{self.tree}/include",
                      f"-I{args.root}/usr/include/llvm-23", f"-I{args.root}/usr/include/llvm-c-23"]
        self.common = sorted(self.tree.glob("tools/llc/*.cpp"))

    def write_config(self) -> None:
        folder = self.work / "config/llvm/Config"
        folder.mkdir(parents=True)
        for name, macro in LISTS.items():
            (folder / f"{name}.def").write_text(f"LLVM_{macro}(Only)\n#undef LLVM_{macro}\n")
        # AIX's assembly names the vendor, and only some builds here compile the printer again.
        (folder / "config.h").write_text('#define PACKAGE_NAME "LLVM"\n'
                                         '#define PACKAGE_VENDOR "Debian"\n'
                                         "#define PACKAGE_VERSION LLVM_VERSION_STRING\n")
        installed = self.args.root / "usr/include/llvm-23/llvm/Config/llvm-config.h"
        (folder / "llvm-config.h").write_text(
            re.sub(r"#define LLVM_NATIVE_.*", "", installed.read_text()))

    def folder(self, backend: str) -> Path:
        return self.tree / "lib/Target" / backend

    def includes(self, backend: str) -> list[str]:
        return [f"-I{self.folder(backend)}", f"-I{self.work / backend}"]

    def build(self, backend: str, output: Path) -> bool:
        folder, made = self.folder(backend), self.work / backend
        made.mkdir(exist_ok=True)
        (made / "Only.cpp").write_text("".join(
            f'extern "C" void LLVMInitialize{backend}{part}();\n'
            f'extern "C" void LLVMInitializeOnly{part}() {{ '
            + (f"LLVMInitialize{backend}{part}();"
               if part != "AsmParser" or (folder / part).exists() else "") + " }\n"
            for part in PARTS))
        llvm = self.args.root / "usr/lib/llvm-23"
        cxx = shlex.join([self.args.cxx, *self.flags, "-w"])
        lines = [
            f"rule td\n command = {self.loader} --library-path {self.libraries} "
            f"{llvm}/bin/llvm-tblgen -I{folder} -I{self.tree}/include $options $in -o $out",
            f"rule cxx\n command = {cxx} $options -MMD -MF $out.d -c $in -o $out\n"
            " depfile = $out.d\n deps = gcc",
            f"rule link\n command = {cxx} -fuse-ld=lld $in {llvm}/lib/libLLVM*.a -lz -lzstd "
            f"-Wl,--dynamic-linker={self.loader},--disable-new-dtags,-rpath,{self.libraries} "
            "-o $out",
            f"build pch: cxx {self.tree}/include/llvm/CodeGen/pch.h\n options = -xc++-header"]
        tables, source, edges = [], "", []
        for named, table, options in re.findall(
                r"^set\(LLVM_TARGET_DEFINITIONS (\S+)\)|^tablegen\(LLVM (\S+)([^)]*)\)",
                (folder / "CMakeLists.txt").read_text(), re.M):
            source = named or source
            if table:
                tables.append(f"{made}/{table}")
                edges.append(f"build {tables[-1]}: td {folder / source}\n"
                             f" options = {' '.join(options.split())}")
        own = [path for path in sorted(folder.rglob("*.cpp"))
               if path.parent.name not in ("Disassembler", "MCA")] + [made / "Only.cpp"]
        objects = {path: f"objects{path}.o" for path in own + self.common}
        edges += [f"build {objects[path]}: cxx {path} | pch {' '.join(tables)}\n"
                  f" options = -include-pch pch {' '.join(self.includes(backend))}" for path in own]
        (made / "own.ninja").write_text("\n".join(edges) + "\n")
        # Ninja forgets what it has built of a backend that it is not told of.
        lines += [f"include {path}" for path in self.work.glob("*/own.ninja")]
        lines += [f"build {objects[path]}: cxx {path}" for path in self.common]
        lines.append(f"build {output}: link {' '.join(objects.values())}")
        (self.work / "build.ninja").write_text("\n".join(lines) + "\n")
        built = subprocess.run(["ninja", "--quiet", f"-j{os.cpu_count()}", output], cwd=self.work,
                               stdout=sys.stderr)
        return not built.returncode

    def port(self, backend: str) -> list[str]:
        """What is left to a person; its CPU time; and that over parsing what it changed."""
        sources = {path: path.read_bytes() for path in self.tree.rglob("*.cpp")}
        start = cpu_time()
        done = subprocess.run([self.args.passport, "port", "--backend", self.folder(backend),
                               "--in-place", "--", *self.flags, *self.includes(backend)],
                              text=True, stderr=subprocess.PIPE)
        seconds = cpu_time() - start
        print(done.stderr, end="", file=sys.stderr)
        if done.returncode > 1:
            sys.exit(f"{backend} was not ported")
        # Other backends may have a call renamed, and are not compiled here.
        changed = [path for path, text in sources.items() if path.read_bytes() != text
                   and (path.is_relative_to(self.folder(backend))
                        or not path.is_relative_to(self.folder("")))]
        self.common = sorted({*self.common, *(
            path for path in changed if not path.is_relative_to(self.folder("")))})
        start = cpu_time()
        for path in changed:
            subprocess.run([self.args.cxx, *self.flags, *self.includes(backend), "-w",
                            "-fsyntax-only", path], check=True)
        return [str(done.stderr.count("error: ")), f"{seconds:.0f}",
                f"{seconds / (cpu_time() - start):.1f}"]

    def run_tests(self, backend: str, flags: str) -> list[dict[str, Any]]:
        folder, = [path for path in (self.args.tree / "test/CodeGen").iterdir()
                   if path.name.lower() == backend.lower()]
        tests = sorted(folder.rglob("*.ll"))
        tests = random.Random(1).sample(tests, min(len(tests), self.args.tests or len(tests)))
        return list(json.loads(subprocess.run(
            [self.args.passport, "diff", "--json", "--lit",
             f"--left={self.work}/stock-{backend} {self.args.llc_flags}",
             f"--right={self.work}/llc-{backend} {self.args.llc_flags} {flags}", *map(str, tests)],
            stdout=subprocess.PIPE).stdout)["cases"])

    def compare(self, backend: str) -> list[str]:
        """For each manager. Only the legacy one decides whether a command writes code."""
        both = [(new, old) for new, old in zip(self.run_tests(backend, "-enable-new-pm"),
                                               self.run_tests(backend, ""), strict=True)
                if old["result"] != "skipped" and not any(map(LEFT_OUT.match, old["flags"]))
                and not NO_CODE.match(old.get("message", ""))]
        # A backend may choose GlobalISel with no flag, and even at every level.
        ported = [new for new, _ in both if NO_GLOBAL_ISEL not in new.get("message", "")]
        rest = f", and {len(both) - len(ported)} need GlobalISel" * (len(both) > len(ported))
        return [count_same(ported) + rest, count_same([old for _, old in both])]


def cpu_time() -> float:
    return os.times().children_user + os.times().children_system


def count_same(cases: list[dict[str, Any]]) -> str:
    others = [case for case in cases if case["result"] != "equal"]
    for case in others:
        print(f"{case['input']}:{case['line']}: {case.get('message')}", file=sys.stderr)
    return f"{len(cases) - len(others)} of {len(cases)}"


def copy_tree(source: Path, copy: Path) -> None:
    """Undoes an earlier run's ports. Only those files get a new date, and are compiled again."""
    for path in list(copy.rglob("*")):
        if path.is_file() and not (source / path.relative_to(copy)).exists():
            path.unlink()
    for part in ("include", "lib", "tools/llc"):
        shutil.copytree(source / part, copy / part, dirs_exist_ok=True, copy_function=lambda a, b: (
            os.path.exists(b) and filecmp.cmp(a, b, shallow=False) or shutil.copyfile(a, b)))


def measure(args: argparse.Namespace, work: Path) -> None:
    copy_tree(args.tree, work / "llvm")
    bench = Bench(args, work)
    if not (work / "config").exists():
        bench.write_config()
    for backend in args.backends:
        stock = work / f"stock-{backend}"
        if not stock.exists() and not bench.build(backend, stock):
            sys.exit(f"{backend} does not build as it is")
    print("| Backend | Left to a person | Seconds | Over -fsyntax-only "
          "| The same, new manager | The same, legacy |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |", flush=True)
    for backend in args.backends:
        results = bench.port(backend)
        results += (bench.compare(backend) if bench.build(backend, work / f"llc-{backend}")
                    else ["does not build", ""])
        print(f"| {backend} | {' | '.join(results)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tree", type=Path, help="the folder llvm of LLVM 23's source")
    parser.add_argument("backends", nargs="+", help="their folders' names")
    parser.add_argument("--root", type=Path, default=Path("/"))
    parser.add_argument("--work", type=Path, help="keep the builds here, in a path with no spaces")
    parser.add_argument("--tests", type=int, help="use only so many files of each backend's")
    parser.add_argument("--llc-flags", default="", help="for both sides of every command")
    parser.add_argument("--cxx", default="clang++-22")
    parser.add_argument("--passport", type=Path, default=ROOT / "build/bin/passport")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        measure(args, (args.work or Path(work)).resolve())


if __name__ == "__main__":
    main()
