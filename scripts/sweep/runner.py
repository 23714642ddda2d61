"""Runs one case of scripts/parity_sweep.py: stock legacy llc against the new pass manager."""

import enum
import random
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from sweep import flags
from sweep.inputs import Inputs
from sweep.targets import MACHINES
from toolchain import SUMMARIES, Command, Toolchain, ToolError, execute, quote

# The plugin gets far longer than stock, so that a busy machine does not look like a hang.
STOCK_SECONDS = 5
PLUGIN_SECONDS = 60

# How often a case is drawn again while stock llc cannot compile it.
ATTEMPTS = 100
# Stock must repeat its own bytes on each of these heaps before a failure is the plugin's. Loading
# any plugin moves the heap, and some of LLVM's faults show only when an address is used again.
HEAPS = 2 * ["", "glibc.malloc.tcache_count=0", "glibc.malloc.tcache_count=1",
             "glibc.malloc.tcache_count=0:glibc.malloc.mxfast=0"]
MEMCHECK = ("valgrind", "--quiet", "--undef-value-errors=no")


class Verdict(enum.Enum):
    SAME = "same"
    DIFFERENCE = "difference"
    CRASH = "crash"
    REFUSAL = "refusal"
    REJECTED = "rejected"
    UNSTABLE = "unstable"


@dataclass(frozen=True)
class Compilation:
    status: int | None  # None after a timeout, negative after a signal.
    stderr: str
    files: dict[str, bytes]


@dataclass
class Result:
    target: str
    verdict: Verdict = Verdict.REJECTED
    report: str = ""
    set_aside: list[Verdict] = field(default_factory=list)


def compile_in(folder: Path, command: Command, timeout: float) -> Compilation:
    """Runs llc in a fresh folder: output names end up in debug info, so both sides share them."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    try:
        done = subprocess.run(command, cwd=folder, timeout=timeout, stdin=subprocess.DEVNULL,
                              capture_output=True)
    except subprocess.TimeoutExpired:
        return Compilation(None, f"timed out after {timeout} s", {})
    if done.stdout:
        (folder / "stdout").write_bytes(done.stdout)
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    return Compilation(done.returncode, done.stderr.decode(errors="replace"), files)


def headline(stderr: str) -> str:
    lines = stderr.strip().splitlines() or ["no message"]
    return next((line for line in lines if "error" in line.lower()), lines[0])[:200]


def judge(stock: Compilation, new: Compilation) -> tuple[Verdict, str]:
    if new.status is None:
        return Verdict.CRASH, new.stderr
    if new.status < 0:
        return Verdict.CRASH, f"signal {-new.status}: {headline(new.stderr)}"
    if new.status != 0:
        return Verdict.REFUSAL, f"exit {new.status}: {headline(new.stderr)}"
    if not SUMMARIES["new"].search(new.stderr):
        return Verdict.REFUSAL, "no summary says that the new pass manager ran"
    names = sorted(stock.files | new.files)
    if changed := [name for name in names if stock.files.get(name) != new.files.get(name)]:
        return Verdict.DIFFERENCE, f"in {', '.join(changed)}"
    return Verdict.SAME, ""


def varies(folder: Path, command: Command, first: Compilation) -> bool:
    repeats = (compile_in(folder, ["env", f"GLIBC_TUNABLES={heap}", *command], PLUGIN_SECONDS)
               for heap in HEAPS)
    return any((each.status, each.files) != (0, first.files) for each in repeats)


def misuses_memory(folder: Path, command: Command) -> bool:
    return "== Invalid " in compile_in(folder, [*MEMCHECK, *command], PLUGIN_SECONDS).stderr


@dataclass(frozen=True)
class Runner:
    tools: Toolchain
    inputs: Inputs
    seed: int
    extra_flags: Sequence[str]

    def run(self, index: int, target: str) -> Result:
        """Draws cases for a target until one counts. No draw depends on the order of the jobs."""
        result = Result(target)
        folder = Path(tempfile.mkdtemp(prefix=f"{target}-{self.seed}-{index}-",
                                       dir=self.tools.folder("sweep")))
        for attempt in range(ATTEMPTS):
            rng = random.Random(f"{self.seed} {index} {attempt}")
            result.verdict, result.report = self.attempt(rng, target, folder)
            if result.verdict not in (Verdict.REJECTED, Verdict.UNSTABLE):
                break
            result.set_aside.append(result.verdict)
        if result.verdict in (Verdict.SAME, Verdict.REJECTED, Verdict.UNSTABLE):
            shutil.rmtree(folder)
        return result

    @cached_property
    def frame_pass(self) -> str:
        is_22 = "version 22." in self.tools.run("llc", "--version")
        return "prologepilog" if is_22 else "prolog-epilog"

    def respell(self, words: list[str]) -> list[str]:
        """The flags are listed with LLVM 22's names for passes."""
        return [word.replace("prologepilog", self.frame_pass) for word in words]

    def draw(self, rng: random.Random, target: str, folder: Path) -> tuple[str, Command]:
        """Writes an input into the folder. Returns its origin and llc's arguments."""
        machine = rng.choice(MACHINES[target])
        module = self.inputs.draw(rng, machine, folder)
        level = rng.choice([0, 0, 1, 2, 2, 2, 3])
        options = [*machine.llc_flags(), f"-O{level}", *flags.draw_options(rng, machine)]
        stop, part = flags.draw_part(rng, level)
        options, part = self.respell(options), self.respell(part)
        source = module.path
        if stop:
            source = source.with_suffix(".mir")
            execute([self.tools.llvm_bin / "llc", *options, *self.respell([stop]), module.path,
                     "-o", source], cwd=folder, timeout=STOCK_SECONDS)
        output = "-" if rng.random() < 0.1 else "out"
        file_type = flags.draw_file_type(rng, machine)
        return module.origin, [*options, *part, file_type, source, "-o", output]

    def attempt(self, rng: random.Random, target: str, folder: Path) -> tuple[Verdict, str]:
        try:
            origin, arguments = self.draw(rng, target, folder)
        except ToolError as error:
            return Verdict.REJECTED, str(error)
        llc = self.tools.llvm_bin / "llc"
        stock_command: Command = [llc, *arguments]
        new_command: Command = [llc, self.tools.load_plugin, "-enable-new-pm", "-passport-summary",
                                *self.extra_flags, *arguments]

        stock = compile_in(folder / "stock", stock_command, STOCK_SECONDS)
        if stock.status != 0:
            return Verdict.REJECTED, headline(stock.stderr)
        verdict, detail = judge(stock, compile_in(folder / "new", new_command, PLUGIN_SECONDS))
        if verdict is Verdict.SAME:
            # Again, with the passes that were left out made to run and to change nothing.
            new_command = [*new_command, "-passport-idle=check"]
            verdict, detail = judge(stock, compile_in(folder / "new", new_command, PLUGIN_SECONDS))
        if verdict is Verdict.SAME:
            return verdict, ""
        if varies(folder / "stock", stock_command, stock) or (
            verdict is not Verdict.DIFFERENCE and misuses_memory(folder / "stock", stock_command)
        ):
            return Verdict.UNSTABLE, f"stock is unsound: {quote(stock_command)}"
        return verdict, (
            f"{verdict.value}: {target}, {origin}: {detail}\n"
            f"  stock: {quote(stock_command)}\n"
            f"  new:   {quote(new_command)}"
        )
