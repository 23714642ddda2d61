"""The triples and processors that scripts/parity_sweep.py tries for each of llc's targets."""

import re
from dataclasses import dataclass

from toolchain import Toolchain, ToolError


@dataclass(frozen=True)
class Machine:
    triple: str
    cpu: str = ""
    features: str = ""

    def __str__(self) -> str:
        """What the patterns of the flag table and the feature files are matched against."""
        return " ".join(filter(None, (self.triple, self.cpu, self.features)))

    def llc_flags(self) -> list[str]:
        values = {"mtriple": self.triple, "mcpu": self.cpu, "mattr": self.features}
        return [f"-{name}={value}" for name, value in values.items() if value]

    def clang_flags(self) -> list[str]:
        # The driver spells processors differently for each target. The front end does not.
        front_end = ["-target-cpu", self.cpu] if self.cpu else []
        for feature in filter(None, self.features.split(",")):
            front_end += ["-target-feature", feature]
        return [f"--target={self.triple}", *(f"-Xclang={flag}" for flag in front_end)]


MACHINES = {
    "aarch64": [
        Machine("aarch64-linux-gnu"),
        Machine("aarch64-linux-gnu", "cortex-a53"),
        Machine("aarch64-linux-gnu", "cortex-a57"),
        Machine("aarch64-linux-gnu", "neoverse-v2", "+sve2"),
        Machine("aarch64-linux-gnu", "", "+sve2,+sme2"),
        Machine("aarch64-linux-android", "falkor", "+mte"),
        Machine("aarch64-pc-windows-msvc"),
        Machine("arm64ec-pc-windows-msvc"),
    ],
    "aarch64_32": [Machine("aarch64_32-apple-watchos")],
    "aarch64_be": [Machine("aarch64_be-linux-gnu")],
    "amdgpu": [Machine("amdgcn-amd-amdhsa", "gfx90a")],
    "amdgcn": [
        Machine("amdgcn-amd-amdhsa", "gfx900"),
        Machine("amdgcn-amd-amdhsa", "gfx942"),
        Machine("amdgcn-amd-amdhsa", "gfx1100"),
        Machine("amdgcn-amd-amdpal", "gfx1030"),
        Machine("amdgcn-amd-amdpal", "gfx1200"),
        Machine("amdgcn-mesa-mesa3d", "tonga"),
    ],
    "arm": [
        Machine("armv7a-linux-gnueabihf", "cortex-a9"),
        Machine("armv7a-linux-gnueabihf", "cortex-a15"),
        Machine("armv5te-none-eabi"),
        Machine("armv7-apple-ios"),
    ],
    "arm64": [Machine("arm64-apple-macosx14", "apple-m1"), Machine("arm64e-apple-ios17")],
    "arm64_32": [Machine("arm64_32-apple-watchos")],
    "armeb": [Machine("armebv7-linux-gnueabi")],
    "avr": [Machine("avr", "atmega328p"), Machine("avr", "attiny85")],
    "bpf": [Machine("bpf", "v4")],
    "bpfeb": [Machine("bpfeb", "v2")],
    "bpfel": [Machine("bpfel", "v3")],
    "hexagon": [
        Machine("hexagon-unknown-elf"),
        Machine("hexagon-linux-musl", "hexagonv73", "+hvxv73,+hvx-length128b"),
    ],
    "lanai": [Machine("lanai")],
    "loongarch32": [Machine("loongarch32-linux-gnu", "", "+d")],
    "loongarch64": [
        Machine("loongarch64-linux-gnu"),
        Machine("loongarch64-linux-gnu", "la464", "+lasx"),
    ],
    "m68k": [Machine("m68k-linux-gnu"), Machine("m68k-linux-gnu", "M68040")],
    "mips": [Machine("mips-linux-gnu"), Machine("mips-linux-gnu", "mips32r2", "+micromips")],
    "mips64": [Machine("mips64-linux-gnuabi64")],
    "mips64el": [Machine("mips64el-linux-gnuabi64", "mips64r6", "+msa")],
    "mipsel": [Machine("mipsel-linux-gnu"), Machine("mipsel-linux-gnu", "mips32r2", "+mips16")],
    "msp430": [Machine("msp430")],
    "nvptx": [Machine("nvptx-nvidia-cuda", "sm_60")],
    "nvptx64": [Machine("nvptx64-nvidia-cuda", "sm_90", "+ptx80")],
    "ppc32": [Machine("powerpc-linux-gnu"), Machine("powerpc-ibm-aix", "pwr7")],
    "ppc32le": [Machine("powerpcle-linux-gnu")],
    "ppc64": [Machine("powerpc64-linux-gnu"), Machine("powerpc64-ibm-aix", "pwr9")],
    "ppc64le": [Machine("powerpc64le-linux-gnu"), Machine("powerpc64le-linux-gnu", "pwr10")],
    "r600": [Machine("r600", "redwood"), Machine("r600", "cayman")],
    "riscv32": [
        Machine("riscv32-unknown-elf", "", "+m,+zca,+zcmp"),
        Machine("riscv32-linux-gnu", "", "+m,+a,+d,+c"),
    ],
    "riscv32be": [Machine("riscv32be-unknown-elf", "", "+m")],
    "riscv64": [
        Machine("riscv64-linux-gnu", "", "+m,+a,+d,+c"),
        Machine("riscv64-linux-gnu", "", "+m,+a,+d,+c,+v,+zba,+zbb"),
        Machine("riscv64-linux-gnu", "sifive-p670", "+v"),
    ],
    "riscv64be": [Machine("riscv64be-unknown-elf", "", "+m")],
    "sparc": [Machine("sparc-linux-gnu"), Machine("sparc-unknown-elf", "leon3")],
    "sparcel": [Machine("sparcel-unknown-elf")],
    "sparcv9": [Machine("sparcv9-linux-gnu")],
    "spirv": [Machine("spirv-unknown-vulkan1.3-compute")],
    "spirv32": [Machine("spirv32-unknown-unknown")],
    "spirv64": [Machine("spirv64-unknown-unknown")],
    "systemz": [Machine("s390x-linux-gnu"), Machine("s390x-linux-gnu", "z16")],
    "thumb": [
        Machine("thumbv6m-none-eabi", "cortex-m0"),
        Machine("thumbv7em-none-eabihf", "cortex-m7"),
        Machine("thumbv8.1m.main-none-eabihf", "cortex-m55", "+mve.fp"),
        Machine("thumbv7-apple-ios"),
        Machine("thumbv7-pc-windows-msvc"),
    ],
    "thumbeb": [Machine("thumbebv7m-none-eabi")],
    "ve": [Machine("ve-linux-gnu")],
    "wasm32": [
        Machine("wasm32-unknown-wasi"),
        Machine("wasm32-unknown-emscripten"),
        Machine("wasm32-unknown-unknown", "", "+simd128,+atomics,+bulk-memory,+tail-call"),
    ],
    "wasm64": [Machine("wasm64-unknown-unknown")],
    "x86": [
        Machine("i686-linux-gnu"),
        Machine("i686-linux-gnu", "atom"),
        Machine("i686-pc-windows-msvc", "pentium4"),
        Machine("i686-w64-windows-gnu"),
        Machine("i386-apple-macosx10.13"),
    ],
    "x86-64": [
        Machine("x86_64-linux-gnu"),
        Machine("x86_64-linux-gnu", "znver3"),
        Machine("x86_64-linux-gnu", "skylake-avx512"),
        Machine("x86_64-linux-gnu", "sapphirerapids", "+amx-int8"),
        Machine("x86_64-linux-gnu", "diamondrapids", "+amx-int8"),
        Machine("x86_64-linux-gnux32"),
        Machine("x86_64-apple-macosx14", "haswell"),
        Machine("x86_64-pc-windows-msvc"),
        Machine("x86_64-w64-windows-gnu"),
    ],
    "xcore": [Machine("xcore")],
    "xtensa": [Machine("xtensa")],
}

# Turns in each round of cases, for the targets with the most users and the longest pipelines.
TURNS = {"x86-64": 14, "aarch64": 8, "riscv64": 5, "amdgcn": 5, "x86": 3, "thumb": 3,
         "arm": 2, "arm64": 2, "wasm32": 2}

# These reject most general-purpose code.
RESTRICTED = re.compile(r"^(bpf|r600|spirv)")
# These have no object writer.
ASSEMBLY_ONLY = re.compile(r"^(nvptx|xcore)")


def registered(tools: Toolchain) -> list[str]:
    """The targets that llc lists. A new one is an error, so that coverage cannot shrink unseen."""
    listing = tools.run("llc", "--version").partition("Registered Targets:")[2]
    names = re.findall(r"^\s+(\S+)\s+- ", listing, re.M)
    if not names:
        raise ToolError("llc --version lists no targets")
    if missing := [name for name in names if name not in MACHINES]:
        raise ToolError(f"no triple for {', '.join(missing)}: add one to {__file__}")
    return names


def rotation(names: list[str]) -> list[str]:
    """One round of cases. Every target comes up once before any comes up twice."""
    return [
        name for turn in range(max(TURNS.values())) for name in names if turn < TURNS.get(name, 1)
    ]
