"""Makes a compiler's decisions from Python, over MLGO's interactive channel."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import weakref
from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO, Literal

import numpy as np

from .compilers import add_options
from .errors import Error
from .features import Features, Header

Advice = Literal["eviction", "priority"]
FLAGS = {
    "eviction": ("-regalloc-enable-advisor=", "-regalloc-evict-interactive-channel-base="),
    "priority": ("-regalloc-enable-priority-advisor=",
                 "-regalloc-priority-interactive-channel-base="),
}


def get_infix(advice: Advice) -> str:
    """What LLVM's options for this advice have in their names."""
    return "priority-" if advice == "priority" else ""


def choose_advisor(advice: Advice, mode: str, model: str | os.PathLike[str] | None) -> list[str]:
    check_advice(advice)
    options = [f"-regalloc-enable-{get_infix(advice)}advisor={mode}"]
    if model is not None:
        options.append(f"-regalloc-{get_infix(advice)}model={os.fspath(model)}")
    return options


def check_advice(advice: Advice) -> None:
    if advice not in FLAGS:
        raise Error(f"the advice is 'eviction' or 'priority', not {advice!r}")


def stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner and process.poll() is None:
        # Clang's driver may have a child.
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Channel:
    """Runs an llc or clang command, which waits for advice after each observation.

        with Channel(command) as channel:
            for features in channel:
                channel.advise(features["mask"].argmax())
        status = channel.wait()

    The compiler is stopped when the channel is closed or collected. With the plugin loaded, it
    also ends if this process is killed. `popen` goes to `subprocess.Popen`.
    """

    def __init__(self, command: Sequence[str], advice: Advice = "eviction", **popen: Any) -> None:
        #: The function that is being allocated.
        self.function = ""
        self._header: Header | None = None
        check_advice(advice)
        mode, base = FLAGS[advice]
        options = [] if any(mode in str(word) for word in command) else [mode + "release"]
        with contextlib.ExitStack() as ours, contextlib.ExitStack() as theirs:
            folder = ours.enter_context(tempfile.TemporaryDirectory(prefix="passport-"))
            # Unlike FIFOs, pipes never wait to be opened, and end when either process does.
            (requests, out), (into, replies) = os.pipe(), os.pipe()
            self.requests: BinaryIO = ours.enter_context(open(requests, "rb"))
            self.replies: BinaryIO = ours.enter_context(open(replies, "wb", buffering=0))
            for name, end in ("out", out), ("in", into):
                theirs.callback(os.close, end)
                os.symlink(f"/dev/fd/{end}", f"{folder}/channel.{name}")
            self._process = subprocess.Popen(
                add_options(command, [*options, f"{base}{folder}/channel"]),
                pass_fds=(out, into, *popen.pop("pass_fds", ())), start_new_session=True, **popen)
            ours.callback(stop, self._process, os.getpid())
            self._close = weakref.finalize(self, ours.pop_all().close)

    def receive(self) -> Features | None:
        """The next observation, or None when the compiler has ended."""
        while (line := self.requests.readline()).endswith(b"\n"):
            if self._header is None or line.startswith(b'{"features"'):
                self._header = Header.parse(line)
            elif not line.startswith(b'{"observation"'):
                self.function = json.loads(line)["context"]
            else:
                layout = self._header.observation
                record = self.requests.read(layout.itemsize + 1)
                if len(record) > layout.itemsize:
                    return self._header.split(np.ndarray((), layout, record))
        self.wait()
        return None

    def advise(self, advice: float | np.number[Any]) -> None:
        """Answers the last observation with a column that is not masked, or a priority."""
        if self._header is None:
            raise Error("there is no observation to answer")
        # If the compiler has died, `receive` and `wait` say so.
        with contextlib.suppress(BrokenPipeError):
            self.replies.write(np.array(advice, self._header.advice).tobytes())

    def wait(self) -> int:
        """The compiler's exit status, or minus the signal that ended it."""
        return self._process.wait()

    def close(self) -> None:
        self._close()

    def __iter__(self) -> Iterator[Features]:
        while (features := self.receive()) is not None:
            yield features

    def __enter__(self) -> "Channel":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
