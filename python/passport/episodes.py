"""One module's compilation, cut into episodes: the functions in which something is evicted."""

import subprocess
import tempfile
import weakref

from .channel import Channel
from .compilers import Module, add_options, describe_failure, get_environment
from .errors import Error
from .features import EVICT_NOTHING, Features
from .scores import FunctionScore, Scored, read_scores


def get_fallback(features: Features) -> int:
    """Evicts nothing where that is legal, or else takes the first column that is."""
    return EVICT_NOTHING if features["mask"][EVICT_NOTHING] else int(features["mask"].argmax())


class Episodes:
    """The compiler writes a function's score as it ends. So by the time that it asks about the
    next function, or exits, the last one's score is in the file."""

    def __init__(self, module: Module, stock: list[Scored]) -> None:
        self.module = module
        self._stock = stock
        self._scores: list[Scored] = []
        # These have no names, so not even a killed process leaves them behind.
        self._score_file, self._errors = tempfile.TemporaryFile(), tempfile.TemporaryFile()
        for file in self._score_file, self._errors:
            weakref.finalize(self, file.close)
        scores = self._score_file.fileno()
        self._channel = Channel(
            add_options(module.command, [f"-passport-score=/dev/fd/{scores}"]), pass_fds=[scores],
            env=get_environment(), stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
            stderr=self._errors)
        #: What the compiler is waiting for advice on; None once it has ended.
        self.pending = self._receive()

    @property
    def function(self) -> str:
        return self._channel.function

    def _receive(self) -> Features | None:
        features = self._channel.receive()
        if features is None and (status := self._channel.wait()):
            self._errors.seek(0)
            failure = describe_failure(self.module.name, status, self._errors.read())
            self.close()
            raise failure
        self._scores += read_scores(self._score_file.readlines())
        return features

    def advise(self, column: int) -> FunctionScore | None:
        """Returns the function's score if this was its last decision."""
        index = len(self._scores)
        self._channel.advise(column)
        self.pending = None
        self.pending = self._receive()
        if len(self._scores) == index and self.pending is not None:
            return None
        if len(self._scores) == index or index >= len(self._stock) or (
            self._scores[index].function != self._stock[index].function
        ):
            raise Error(f"{self.module.name!r} has changed since stock's scores were taken")
        own, stock = self._scores[index], self._stock[index]
        return FunctionScore(self.module.name, own.function, own.score, stock.score,
                             spills=stock.spills > 0)

    def skip_function(self) -> None:
        while self.pending is not None and not self.advise(get_fallback(self.pending)):
            pass

    def close(self) -> None:
        self._channel.close()
        self._score_file.close()
        self._errors.close()
