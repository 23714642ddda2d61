# flake8: noqa: F821
import atexit
import os
import shlex
import shutil
import tempfile

import lit.formats

config.name = "Passport"
config.test_format = lit.formats.ShTest()
config.suffixes = [".test", ".ll", ".mir"]
config.excludes = ["Fuzz", "Inputs", "Tools"]
config.test_source_root = f"{config.source}/test"
config.test_exec_root = f"{config.build}/test"

release = config.llvm_version.partition(".")[0]
config.available_features.update([f"llvm-{config.llvm_version}", f"llvm-{release}"])
if config.llvm_bin.startswith("/usr/lib/llvm-"):
    config.available_features.add("debian-llvm")

# A developer's build may have few targets, and llc for its only host.
config.available_features.update(f"{name.lower()}-target" for name in config.llvm_targets)
for feature, holds in {
    "many-targets": {"AArch64", "AMDGPU", "ARM", "RISCV", "X86"} <= set(config.llvm_targets),
    "all-hosts": all(os.path.exists(f"{config.llvm_bin}/{h}") for h in ("clang", "ld.lld", "lli")),
    "shared-llvm": config.llvm_is_shared,
    "asserts": "-UNDEBUG" in config.llvm_flags,
    "llvm-source": config.llvm_source,
}.items():
    if holds:
        config.available_features.add(feature)

# Debian has neither Gymnasium nor safetensors; scripts/run-tests puts them here.
rl_python = f"{config.build}/python-env/bin/python3"
if os.path.exists(rl_python):
    config.available_features.add("python-env")

plugin = f"{config.build}/lib/libPassport.so"
config.environment.update(
    PATH=os.pathsep.join([f"{config.build}/bin", config.llvm_bin, config.filecheck_dir,
                          config.clang_dir, os.environ["PATH"]]),
    PASSPORT_TEST_PLUGIN=plugin,
    PYTHONDONTWRITEBYTECODE="1",
    PYTHONPATH=f"{config.source}/python",
    XDG_CACHE_HOME=tempfile.mkdtemp(prefix="passport-cache-"),
)
atexit.register(shutil.rmtree, config.environment["XDG_CACHE_HOME"])


def command(*words):
    return shlex.join(words)


def tool(name):
    return command(config.python, f"{config.source}/test/Tools/{name}.py")


def script(name):
    return command(config.python, f"{config.source}/scripts/{name}.py", "--plugin", plugin,
                   "--llvm-bin", config.llvm_bin, "--work", f"{config.build}/work")


config.substitutions += [
    # 'not cmp' and 'not grep' would also pass where a file is missing.
    ("%{differ}", f"{tool('exits')} 1 cmp -s"),
    ("%{lacks}", f"{tool('exits')} 1 grep"),
    ("%{llvm-major}", release),
    ("%{frame-pass}", "prologepilog" if release == "22" else "prolog-epilog"),
    ("%{plugin}", command(plugin)),
    ("%{llc}", command("llc", f"-load-pass-plugin={plugin}")),
    ("%{new-llc}", command("llc", f"-load-pass-plugin={plugin}", "-enable-new-pm")),
    ("%{lib}", command(f"{config.build}/lib")),
    ("%{llvm-bin}", command(config.llvm_bin)),
    ("%{llvm-dir}", command(config.llvm_dir)),
    ("%{llvm-flags}", command(*config.llvm_flags, *(f"-I{f}" for f in config.llvm_includes))),
    ("%{llvm-include}", command(config.llvm_includes[0])),
    ("%{llvm-source}", command(config.llvm_source)),
    ("%{toy-llc}", command(f"{config.source}/test/Tools/toy_llc.py")),
    ("%{source}", command(config.source)),
    ("%{build}", command(config.build)),
    ("%{cxx}", command(config.cxx)),
    ("%{env-python}", command(rl_python)),
    ("%{python}", command(config.python)),
    ("%{cases}", command(f"{config.source}/test/Inputs/cases")),
    ("%{features}", command(f"{config.source}/test/Inputs/features")),
    ("%{policies}", command(f"{config.source}/test/Inputs/policies")),
    ("%{passes}", command(f"{config.source}/test/Inputs/passes")),
    ("%{programs}", command(f"{config.build}/test/programs")),
    ("%{make-model}", command(config.python, f"{config.source}/scripts/make_model.py")),
    *((f"%{{{name}}}", tool(name))
      for name in ("same_bytes", "refuses", "read_log", "break_model", "break_policy",
                   "check_sequence", "odd_host", "interrupt", "disk_of", "score_ratio", "terminate",
                   "exits", "signal_build")),
    *((f"%{{{name}}}", script(name))
      for name in ("demo", "check_advised", "check_csmith", "check_pipelines",
                   "check_levers", "parity_sweep")),
]
