#!/usr/bin/env python3
"""Ports passes from LLVM 19's source against LLVM 22's headers, and proves each port in llc 22.

    apt-get source llvm-toolchain-19
    bench/port_proofs.py llvm-toolchain-19-*/llvm [CLASS...]

The passes are those of lib/CodeGen whose initialize function LLVM 22 still declares, and that can
change code. Each runs in place of LLVM's own, on one of the tree's tests.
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
    "BasicBlockSections": Case("BasicBlockSections", "bbsections-prepare",
                               "X86/basic-block-sections.ll",
                               f"{LINUX} -function-sections -basic-block-sections=all"),
    "CFGuardLongjmp": Case("CFGuardLongjmp", "CFGuardLongjmp", "X86/cfguard-checks.ll",
                           "-mtriple=x86_64-pc-windows-msvc"),
    "CFIInstrInserter": Case("CFIInstrInserter", "cfi-instr-inserter",
                             "X86/epilogue-cfi-no-fp.ll", "-O0"),
    "EarlyIfPredicator": Case("EarlyIfConversion", "early-if-predicator",
                              "Hexagon/early-if-predicator.mir", "-mtriple=hexagon", False),
    "FuncletLayout": Case("FuncletLayout", "funclet-layout", "X86/funclet-layout.ll",
                          "-mtriple=x86_64-windows-msvc"),
    "IfConverter": Case("IfConversion", "if-converter", "ARM/ifcvt1.ll", "-mtriple=arm-eabi"),
    "ImplicitNullChecks": Case("ImplicitNullChecks", "implicit-null-checks",
                               "X86/implicit-null-check.ll",
                               f"{LINUX} -O3 -enable-implicit-null-checks"),
    "KCFI": Case("KCFI", "kcfi", "X86/kcfi.ll", LINUX),
    "LiveRangeShrink": Case("LiveRangeShrink", "lrshrink", "X86/lrshrink.ll", LINUX),
    "MachineFunctionSplitter": Case("MachineFunctionSplitter", "machine-function-splitter",
                                    "Generic/machine-function-splitter.ll",
                                    f"{LINUX} -split-machine-functions"),
    "MachineLICM": Case("MachineLICM", "machinelicm", "X86/licm-nested.ll", LINUX),
    "MIRCanonicalizer": Case("MIRCanonicalizerPass", "mir-canonicalizer",
                             "MIR/X86/mircanon-flags.mir", LINUX, False),
    "MIRNamer": Case("MIRNamerPass", "mir-namer", "MIR/X86/mir-canon-hash-bb.mir", LINUX, False),
    "PseudoProbeInserter": Case("PseudoProbeInserter", "pseudo-probe-inserter",
                                "X86/fsafdo_probe.ll", LINUX),
    "ScavengerTest": Case("RegisterScavenging", "scavenger-test", "X86/scavenger.mir",
                          "-mtriple=i386--", False),
    "StackMapLiveness": Case("StackMapLivenessAnalysis", "stackmap-liveness",
                             "X86/stackmap-liveness.ll", f"{LINUX} -mcpu=corei7-avx"),
    "UnpackMachineBundles": Case("MachineInstrBundle", "unpack-mi-bundles", "X86/kcfi.ll", LINUX),
}


def prove(passport: Path, tree: Path, work: Path, name: str) -> str:
    case = CASES[name]
    place = [f"--at=replace:{case.name}"] if case.is_scheduled else []
    flags = case.flags if case.is_scheduled else f"{case.flags} -run-pass={case.name}-copy"
    done = subprocess.run(
        [passport, "port", tree / f"lib/CodeGen/{case.file}.cpp", f"--pass={name}", "--jobs=1",
         "-o", work / f"{name}.cpp", f"--prove={tree}/test/CodeGen/{case.test}", *place,
         f"--llc-flags={flags}"], capture_output=True, text=True)
    (work / f"{name}.txt").write_text(done.stderr + done.stdout)
    if "it does not compile" in done.stderr:
        return "its source does not compile against LLVM 22"
    return (done.stderr + done.stdout).splitlines()[-1]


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
