#!/usr/bin/env python3
"""Ports passes from LLVM 19's source against LLVM 22's headers, and proves each port in llc 22.

    apt-get source llvm-toolchain-19
    bench/port_proofs.py llvm-toolchain-19-*/llvm [CLASS...]

The passes are those of lib/CodeGen that still compile against LLVM 22, and that can change code.
Each runs in place of LLVM's own, on one of the tree's tests.
"""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "scripts"))

import toolchain  # noqa: E402


class Case(NamedTuple):
    file: str
    name: str
    test: str
    flags: str
    # A pass that is in no pipeline runs alone.
    is_scheduled: bool = True


LINUX = "-mtriple=x86_64-linux-gnu"
CASES = {
    "CFGuardLongjmp": Case("CFGuardLongjmp", "CFGuardLongjmp", "X86/cfguard-checks.ll",
                           "-mtriple=x86_64-pc-windows-msvc"),
    "CFIFixup": Case("CFIFixup", "cfi-fixup", "AArch64/cfi-fixup.ll", "-mtriple=aarch64-linux"),
    "CFIInstrInserter": Case("CFIInstrInserter", "cfi-instr-inserter",
                             "X86/cfi-inserter-basic-block-sections-callee-save-registers.ll",
                             f"{LINUX} -basic-block-sections=all -frame-pointer=all"),
    "FuncletLayout": Case("FuncletLayout", "funclet-layout", "X86/funclet-layout.ll",
                          "-mtriple=x86_64-windows-msvc"),
    "KCFI": Case("KCFI", "kcfi", "X86/kcfi.ll", LINUX),
    "MachineFunctionSplitter": Case("MachineFunctionSplitter", "machine-function-splitter",
                                    "Generic/machine-function-splitter.ll",
                                    f"{LINUX} -split-machine-functions"),
    "MIRAddFSDiscriminators": Case("MIRFSDiscriminator", "mirfs-discriminators",
                                   "X86/fsafdo_test1.ll", "-enable-fs-discriminator"),
    "MIRCanonicalizer": Case("MIRCanonicalizerPass", "mir-canonicalizer",
                             "MIR/X86/mircanon-flags.mir", LINUX, False),
    "MIRNamer": Case("MIRNamerPass", "mir-namer", "MIR/X86/mir-canon-hash-bb.mir", LINUX, False),
    "StackMapLiveness": Case("StackMapLivenessAnalysis", "stackmap-liveness",
                             "X86/stackmap-liveness.ll", f"{LINUX} -mcpu=corei7-avx"),
}


def prove(passport: Path, tree: Path, work: Path, name: str) -> str:
    case = CASES[name]
    place = [f"--at=replace:{case.name}"] if case.is_scheduled else []
    flags = case.flags if case.is_scheduled else f"{case.flags} -run-pass={case.name}-copy"
    done = subprocess.run(
        [passport, "port", tree / f"lib/CodeGen/{case.file}.cpp", f"--pass={name}", "--jobs=1",
         f"--prove={tree}/test/CodeGen/{case.test}", *place,
         f"--llc-flags={flags}"], capture_output=True, text=True)
    (work / f"{name}.txt").write_text(done.stderr + done.stdout)
    if "it does not compile" in done.stderr:
        return "its source does not compile against LLVM 22"
    # Beside a patch, the verdict is on the standard error.
    return (done.stderr + (done.stdout if done.returncode else "")).splitlines()[-1]


def main() -> int:
    parser = toolchain.make_parser(__doc__)
    parser.add_argument("tree", type=Path, help="the llvm folder of LLVM 19's source")
    parser.add_argument("classes", nargs="*", default=list(CASES))
    arguments = parser.parse_args()
    tools = toolchain.from_arguments(arguments)
    passport, work = tools.plugin.parent.parent / "bin/passport", tools.folder("proofs")
    with ThreadPoolExecutor(arguments.jobs) as pool:
        verdicts = pool.map(lambda name: prove(passport, arguments.tree.resolve(), work, name),
                            arguments.classes)
        for name, verdict in zip(arguments.classes, verdicts):
            print(f"{name:<26}{verdict}", flush=True)
    return 0


if __name__ == "__main__":
    toolchain.run_main(main)
