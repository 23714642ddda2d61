"""The llc flags that scripts/parity_sweep.py draws from, by the machines they apply to."""

import random
import re

from sweep.targets import ASSEMBLY_ONLY, Machine

ANY = ""
X86 = r"^(x86_64|i.86)"
AARCH64 = r"^(aarch64|arm64)"
ARM = r"^(arm(?!64)|thumb)"
ELF = r"linux|elf|eabi"
GLOBAL_ISEL = rf"{X86}|{AARCH64}|{ARM}|^(riscv|amdgcn|mips|powerpc64le|m68k|bpf)"
# These allocate no registers, or take one flag for each register bank.
ONE_ALLOCATOR = r"^(?!amdgcn|nvptx|spirv|wasm)"

# A row is one choice. A row that is listed twice is drawn twice as often.
FLAGS = {
    ANY: [
        "-fast-isel",
        "-fast-isel=false",
        "-global-isel=false",
        "-enable-ipra",
        "-enable-ipra",
        "-verify-machineinstrs",
        "-verify-machineinstrs",
        "-disable-verify",
        "-opt-bisect-limit={limit}",
        "-opt-bisect-limit={limit}",
        "-compile-twice",
        "-function-sections -data-sections",
        "-emulated-tls",
        "-relocation-model=static",
        "-relocation-model=pic",
        "-code-model=small",
        "-code-model=medium",
        "-code-model=large",
        "-frame-pointer=all",
        "-frame-pointer=non-leaf",
        "-trap-unreachable",
        "-tailcallopt",
        "-disable-tail-calls",
        "-disable-simplify-libcalls",
        "-fp-contract=fast",
        "-enable-misched=false",
        "-enable-post-misched -misched-postra",
        "-post-RA-scheduler",
        "-lower-interleaved-accesses=false",
        "-enable-shrink-wrap=false",
        "-enable-tail-merge=false",
        "-early-live-intervals",
        "-enable-implicit-null-checks",
        "-enable-global-merge-func",
        "-enable-ext-tsp-block-placement -ext-tsp-apply-without-profile",
        "-enable-fs-discriminator",
        "-disable-cgp -disable-lsr",
        "-disable-select-optimize=false",
        "-disable-machine-licm -disable-machine-cse -disable-machine-sink",
        "-disable-branch-fold -disable-tail-duplicate -disable-block-placement",
        "-disable-copyprop -disable-peephole -disable-ssc",
        "-align-all-functions=5",
        "-asm-verbose=false",
        "-addrsig",
        "-force-dwarf-frame-section",
        "-emit-call-site-info -debug-entry-values",
        "-experimental-debug-variable-locations=false",
        "-debugify-and-strip-all-safe",
        "-pass-remarks-output=remarks.yaml",
        "-time-passes",
        "-print-before=finalize-isel -print-after=prologepilog",
        "-debug-pass-manager",
    ],
    ONE_ALLOCATOR: [
        "-regalloc=basic",
        "-regalloc=greedy",
        "-regalloc=pbqp",
        "-regalloc=fast -optimize-regalloc=false",
        "-optimize-regalloc",
        "-regalloc-csr-first-time-cost=20000",
        "-split-spill-mode=size",
    ],
    GLOBAL_ISEL: [
        "-global-isel -global-isel-abort=0",
        "-global-isel -global-isel-abort=0",
        "-global-isel -global-isel-abort=2",
        "-global-isel -global-isel-abort=1",
    ],
    rf"{X86}|{AARCH64}|{ARM}|^riscv": [
        "-enable-machine-outliner",
        "-enable-machine-outliner -machine-outliner-reruns=1 -enable-linkonceodr-outlining",
        "-enable-machine-outliner=never",
    ],
    ELF: [
        "-split-dwarf-file=out.dwo -split-dwarf-output=out.dwo",
        "-split-dwarf-file=out.dwo",
        "-stack-size-section",
        "-call-graph-section",
        "-exception-model=dwarf",
    ],
    r"^(x86_64|aarch64)-linux": [
        "-basic-block-sections=all",
        "-basic-block-sections=all -unique-basic-block-section-names -gc-empty-basic-blocks",
        "-basic-block-address-map",
        "-basic-block-address-map -pgo-analysis-map=all",
        "-split-machine-functions",
        "-split-machine-functions -mfs-split-ehcode",
        "-partition-static-data-sections",
    ],
    rf"{X86}|{ARM}|^ve-": ["-exception-model=sjlj"],
    r"windows": ["-exception-model=wineh", "-enable-jmc-instrument"],
    r"apple": ["-relocation-model=dynamic-no-pic"],
    X86: [
        "-x86-asm-syntax=intel",
        "-x86-speculative-load-hardening",
        "-x86-seses-enable-without-lvi-cfi",
        "-x86-early-ifcvt",
        "-x86-indirect-branch-tracking",
    ],
    r"^x86_64": ["-code-model=kernel", "-vector-library=SVML"],
    AARCH64: [
        "-aarch64-enable-global-merge",
        "-aarch64-enable-gep-opt",
        "-aarch64-enable-pipeliner",
        "-homogeneous-prolog-epilog",
    ],
    r"^aarch64-linux": ["-code-model=tiny", "-enable-tlsdesc"],
    rf"(?={ARM}).*eabi": ["-exception-model=arm", "-relocation-model=ropi-rwpi"],
    r"^riscv": ["-riscv-enable-pipeliner", "-riscv-enable-global-merge", "-enable-tlsdesc"],
    r"^amdgcn": [
        "-sgpr-regalloc=basic -vgpr-regalloc=basic",
        "-amdgpu-sched-strategy=max-ilp",
        "-amdgpu-function-calls=false",
    ],
    r"^wasm": [
        "-exception-model=wasm -wasm-enable-eh",
        "-exception-model=wasm -wasm-enable-eh -wasm-use-legacy-eh=false",
        "-exception-model=wasm -wasm-enable-sjlj",
        "-enable-emscripten-cxx-exceptions -enable-emscripten-sjlj",
    ],
}

# Passes at which a pipeline is cut in two: those of every level, then those of -O1 and above.
CUTS = ["unreachableblockelim", "finalize-isel", "phi-node-elimination", "twoaddressinstruction",
        "prologepilog", "postrapseudos", "livedebugvalues"]
OPTIMIZED_CUTS = ["codegenprepare", "dead-mi-elimination,1", "machine-cse", "register-coalescer",
                  "machine-scheduler", "greedy", "virtregrewriter", "block-placement"]

# For -run-pass: the pass before which the input is made, and the passes to run on it.
SINGLE_PASSES = [
    ("finalize-isel", "finalize-isel"),
    ("machine-cse", "machine-cse,dead-mi-elimination"),
    ("machine-sink", "machine-sink"),
    ("peephole-opt", "peephole-opt,machineverifier"),
    ("register-coalescer", "register-coalescer"),
    ("greedy", "greedy,virtregrewriter"),
    ("prologepilog", "prologepilog"),
    ("branch-folder", "branch-folder,machine-cp"),
]


def applicable(machine: Machine) -> list[str]:
    return [row for pattern, rows in FLAGS.items() if re.search(pattern, str(machine))
            for row in rows]


def draw_options(rng: random.Random, machine: Machine) -> list[str]:
    rows = rng.sample(applicable(machine), rng.choice([0, 1, 1, 2, 2, 3]))
    limit = rng.randrange(rng.choice([10, 60, 300]))
    return " ".join(rows).format(limit=limit).split()


def draw_file_type(rng: random.Random, machine: Machine) -> str:
    wants_object = rng.random() < 0.5 and not ASSEMBLY_ONLY.search(machine.triple)
    return "-filetype=obj" if wants_object else "-filetype=asm"


def draw_part(rng: random.Random, level: int) -> tuple[str | None, list[str]]:
    """Picks how much of the pipeline runs.

    Returns the flag with which stock llc turns the input into MIR, if any, and the case's flags.
    """
    cuts = CUTS + (OPTIMIZED_CUTS if level else [])
    stop = f"-stop-{rng.choice(['before', 'after'])}={rng.choice(cuts)}"
    part = rng.choices(["whole", "head", "tail", "pass"], [85, 7, 5, 3 if level else 0])[0]
    if part == "head":
        return None, [stop]
    if part == "tail":
        return stop, [stop.replace("-stop-", "-start-")]
    if part == "pass":
        before, passes = rng.choice(SINGLE_PASSES)
        return f"-stop-before={before}", [f"-run-pass={passes}"]
    return None, []
