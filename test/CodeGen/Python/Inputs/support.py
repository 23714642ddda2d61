"""What the package's tests share. Each runs in a folder of its own."""

import os
import subprocess
from pathlib import Path

import passport

PLUGIN = os.environ["PASSPORT_TEST_PLUGIN"]
INPUTS = Path(__file__).resolve().parents[3] / "Inputs"
PROGRAMS = Path(PLUGIN).parents[1] / "test/programs"
MODULE = PROGRAMS / "stb_dxt.bc"
SMALL = INPUTS / "cases/anonymous.ll"
LLC = ["llc", f"-load-pass-plugin={PLUGIN}"]
SOURCE = passport.Module("pressure", ["clang", f"-fpass-plugin={PLUGIN}", "-O2", "-c",
                                      "-fno-integrated-cc1", str(INPUTS / "features/pressure.c")])


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def compile_with(model):
    return run(*LLC, MODULE, "-regalloc-enable-advisor=release", f"-regalloc-model={model}", "-o=-")
