"""Judges a model by LLVM's estimate of what each function's spills and copies cost."""

import json
import math
import os
import re
import statistics
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

from .channel import Advice, choose_advisor
from .compilers import Corpus, Module, Path, add_flags, add_options, find_modules, is_llc, run
from .errors import Error

REMARK = re.compile(r"LLVM's heuristic decides \w+ in (.*): ([^:\[\n]*\w)")


@dataclass(frozen=True)
class FunctionScore:
    module: str
    function: str
    score: float
    stock: float
    #: Why LLVM's heuristic took over from the model, if it did.
    fallback: str = ""
    #: Whether it spills under stock.
    spills: bool = False

    @property
    def ratio(self) -> float:
        """Below 1 is better than stock. It is 1 where stock's score is 0."""
        return self.score / self.stock if self.stock else 1.0


@dataclass(frozen=True)
class Score:
    functions: list[FunctionScore]

    @property
    def mean(self) -> float:
        """As `passport bench` has it: the geometric mean of the ratios, where stock spills.

        A function that several modules define alike counts once. It is 1 if none spills.
        """
        distinct = {(each.function, each.stock): each for each in reversed(self.functions)}
        # One score of 0 must not decide it.
        return statistics.geometric_mean(
            [max(each.ratio, 1e-3) for each in distinct.values() if each.spills] or [1])

    @property
    def total(self) -> float:
        """The sum of the scores over the sum of stock's."""
        stock = math.fsum(each.stock for each in self.functions)
        return math.fsum(each.score for each in self.functions) / stock if stock else 1.0

    @property
    def worst(self) -> FunctionScore:
        return max(self.functions, key=lambda each: each.ratio)

    def __str__(self) -> str:
        better = sum(each.ratio < 1 for each in self.functions)
        worse = sum(each.ratio > 1 for each in self.functions)
        fallbacks = sum(bool(each.fallback) for each in self.functions)
        spilling = sum(each.spills for each in self.functions)
        return (f"{self.mean:.4f} of stock's score in the {spilling} that spill; of "
                f"{len(self.functions)} functions, {better} better and {worse} worse; "
                f"worst {self.worst.ratio:.4f}, {self.worst.function}"
                + (f"; the heuristic took over in {fallbacks}" if fallbacks else ""))


class Scored(NamedTuple):
    function: str
    score: float
    spills: int


class Scores(NamedTuple):
    """Of one compilation."""

    functions: list[Scored]
    #: Why the heuristic took over, by function.
    fallbacks: dict[str, str]


def read_scores(lines: Sequence[bytes]) -> list[Scored]:
    """From the lines that -passport-score writes."""
    return [Scored(*(record[field] for field in Scored._fields))
            for record in map(json.loads, lines)]


def compile_for_scores(module: Module, options: Sequence[str] = ()) -> Scores:
    remarks = "-pass-remarks-missed" if is_llc(module.command) else "-Rpass-missed"
    command = add_flags(module.command, [f"{remarks}=passport-advisor"])
    with tempfile.TemporaryDirectory(prefix="passport-") as folder:
        path = f"{folder}/scores"
        result = run(add_options(command, [*options, f"-passport-score={path}"]), module.name)
        if not os.path.exists(path):
            raise Error(f"{module.name!r}: its command generates no code")
        with open(path, "rb") as file:
            scores = read_scores(file.readlines())
    return Scores(scores, dict(REMARK.findall(result.stderr.decode(errors="replace"))))


def score(
    corpus: Corpus, model: Path | None, *, advice: Advice = "eviction",
    flags: Sequence[str] = (), jobs: int | None = None,
) -> Score:
    """Compiles each module with LLVM's heuristic and with a model.

    `model` is a model file, a folder with a TFLite policy, or None for the embedded model.
    """
    options = choose_advisor(advice, "release", model)

    def compare(module: Module) -> list[FunctionScore]:
        advised, fallbacks = compile_for_scores(module, options)
        stock, _ = compile_for_scores(module)
        return [FunctionScore(module.name, own.function, own.score, theirs.score,
                              fallbacks.get(own.function, ""), theirs.spills > 0)
                for own, theirs in zip(advised, stock, strict=True)]

    modules = find_modules(corpus, flags)
    with ThreadPoolExecutor(jobs or len(os.sched_getaffinity(0))) as pool:
        functions = [each for scores in pool.map(compare, modules) for each in scores]
    if not functions:
        raise Error("the corpus has no functions")
    return Score(functions)
