"""Reads training logs in MLGO's format, whether Passport or LLVM wrote them."""

import json
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import NDArray

from .errors import Error
from .features import MAX_LINE, Features, Header

CHUNK = 1 << 20
OBSERVATION = re.compile(rb'\{"observation":(0|[1-9]\d{0,17})\}\n')
OUTCOME = b'\n{"outcome":%d}\n'


@dataclass(frozen=True)
class LoggedFunction:
    name: str
    #: By tensor name, with a row for each decision. A policy's extra outputs are here too.
    features: Features
    #: The column that was evicted, or the priority that was given, at each decision.
    advice: NDArray[Any]
    #: The function's score after allocation. Lower is better.
    reward: float
    #: Empty, unless it is from a corpus.
    module: str = ""


def read_log(path: str | os.PathLike[str]) -> Iterator[LoggedFunction]:
    """Yields each function in which a decision was made, holding one in memory at a time."""
    with open(path, "rb") as file:
        try:
            yield from Reader(file).functions()
        except Error as error:
            raise Error(f"{os.fspath(path)!r}: {error}") from None


class Reader:
    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.first_line = file.readline(MAX_LINE)
        if not self.first_line:
            raise Error("the file is empty")
        if self.first_line.endswith(b"\r\n"):
            raise Error("its line ends are CRLF; a log is binary, and was copied as text")
        self.header = Header.parse(self.first_line)
        if self.header.reward is None:
            raise Error("it has no rewards, so it is not a training log")
        self.reward = self.header.reward
        self.buffer, self.at = b"", 0

    def read_more(self) -> bool:
        rest = self.buffer[self.at:]
        more = self.file.read(max(CHUNK, len(rest))) if len(rest) <= 2 * MAX_LINE else b""
        self.buffer, self.at = rest + more, 0
        return bool(more)

    def take_line(self) -> bytes:
        """Empty at the end of the file. It may be read again from `at - len(line)`."""
        while not (end := self.buffer.find(b"\n", self.at) + 1):
            if not self.read_more():
                end = len(self.buffer)
                break
        line, self.at = self.buffer[self.at:end], end
        return line

    def take_decisions(self, first: int, name: str) -> bytes:
        """The observations of a run of decisions, of which the first has this number.

        Records are equally long while their numbers are, so a run is read with one stride.
        """
        opening, size = b'{"observation":%d}\n' % first, self.header.observation.itemsize
        stride = len(opening) + size + len(OUTCOME % first) + self.reward.itemsize + 1
        while len(self.buffer) - self.at < stride and self.read_more():
            pass
        most = min(10 ** len(str(first)) - first, (len(self.buffer) - self.at) // stride)
        # The first letter of each record's key: "observation" until "context".
        letters = self.buffer[self.at + 2:self.at + most * stride:stride]
        count = most - len(letters.lstrip(b"o"))
        start, self.at = self.at + len(opening), self.at + count * stride
        if not count or not self.buffer.endswith(
            OUTCOME % (first + count - 1), 0, self.at - self.reward.itemsize - 1
        ):
            raise Error(f"the decisions of function {name!r} are cut short or corrupt")
        return np.ndarray(count, f"V{size}", self.buffer, start, (stride,)).tobytes()

    def finish(self, name: str, records: list[bytes], reward: bytes) -> LoggedFunction:
        features = self.header.split(np.frombuffer(b"".join(records), self.header.observation))
        _, advice = features.popitem()
        return LoggedFunction(name, features, advice.ravel(),
                              float(np.frombuffer(reward, self.reward)[0]))

    def functions(self) -> Iterator[LoggedFunction]:
        name, reward = "", b""
        records: list[bytes] = []
        while True:
            line = self.take_line()
            if match := OBSERVATION.match(line):
                self.at -= len(line)
                records.append(self.take_decisions(int(match[1]), name))
                reward = self.buffer[self.at - 1 - self.reward.itemsize:self.at - 1]
                continue
            # Each compilation that writes to one pipe starts with the header.
            following = read_context(line, name) if line not in (b"", self.first_line) else ""
            if records:
                function = self.finish(name, records, reward)
                if lacks_score(function, is_last=not line):
                    raise Error(f"it is cut short before the score of function {name!r}")
                yield function
            if not line:
                return
            name, records = following, []


def lacks_score(function: LoggedFunction, is_last: bool) -> bool:
    """Each decision but a function's last has a reward of 0, which Passport writes as -0.

    LLVM writes a plain 0. That may be a score, but not of code that was short of registers.
    """
    return function.reward == 0 and bool(
        np.signbit(function.reward) or (is_last and function.advice.dtype.kind == "i"))


def read_context(line: bytes, previous: str) -> str:
    try:
        return str(json.loads(line)["context"])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Error(f"it is cut short or corrupt after function {previous!r}") from None
