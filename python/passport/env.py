"""A Gymnasium environment in which an episode is a function, and a step is an eviction."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from .compilers import Corpus, find_modules
from .episodes import Episodes, get_fallback
from .errors import Error
from .features import EVICT_NOTHING, EVICTION_FEATURES, Features
from .scores import Scores, compile_for_scores

Info = dict[str, Any]

# LLVM divides each other tensor by its greatest value.
INTEGER_LIMITS = {"mask": 1, "is_free": 1, "is_hint": 1, "is_local": 2**31, "max_stage": 6,
                  "min_stage": 6}


def make_space(name: str) -> Any:
    if name in INTEGER_LIMITS:
        return spaces.Box(0, INTEGER_LIMITS[name], (EVICT_NOTHING + 1,), np.int64)
    if name == "progress":
        # The queue's length over its first, which splitting can make it exceed.
        return spaces.Box(0, 2**31, (1,), np.float32)
    return spaces.Box(0, 1, (EVICT_NOTHING + 1,), np.float32)


class EvictionEnv(gymnasium.Env[Features, np.int64]):  # type: ignore[misc]
    """An observation is MLGO's tensors, and an action is one of their 33 columns.

    The last step's reward is 1 less the function's score over stock's, so that more is better.
    Modules come in a random order, and a module's functions in their own. A masked action is
    replaced by a legal one, and `info["replaced"]` says so.
    """

    def __init__(self, corpus: Corpus, *, flags: Sequence[str] = ()) -> None:
        self.observation_space = spaces.Dict({name: make_space(name) for name in EVICTION_FEATURES})
        self.action_space = spaces.Discrete(EVICT_NOTHING + 1)
        self._modules = find_modules(corpus, flags)
        self._stock: dict[int, Future[Scores]] = {}
        self._without_evictions: set[int] = set()
        self._queue: list[int] = []
        self._episodes: Episodes | None = None
        # The compiler's pending observation, while that is part of this episode.
        self._seen: Features | None = None
        self._mask = np.zeros(EVICT_NOTHING + 1, np.int8)
        self._place: Info = {}

    def reset(self, *, seed: int | None = None, options: Info | None = None
              ) -> tuple[Features, Info]:
        """Goes on to the next function. With a seed, it starts the corpus afresh.

        The options "module" and "function" go to the first function that has those names.
        """
        wanted = dict(options or {})
        if unknown := wanted.keys() - {"module", "function"}:
            raise Error(f"reset's options are 'module' and 'function', not {min(unknown)!r}")
        super().reset(seed=seed)
        unfinished, self._seen = self._seen is not None, None
        if seed is not None:
            self._end_module()
            self._queue = []
        elif self._episodes and unfinished:
            self._episodes.skip_function()
        if wanted:
            self._seek(wanted)
        while not self._episodes or self._episodes.pending is None:
            self._start_module()
        self._seen = self._episodes.pending
        self._place = {"module": self._episodes.module.name, "function": self._episodes.function}
        return self._observe(self._seen)

    def step(self, action: np.int64 | int) -> tuple[Features, float, bool, bool, Info]:
        if self._seen is None or self._episodes is None:
            raise Error("no episode is under way; call reset")
        if not self.action_space.contains(action):
            raise Error(f"the action {action!r} is not a column from 0 to {EVICT_NOTHING}")
        last, self._seen = self._seen, None
        replaced = not self._mask[int(action)]
        result = self._episodes.advise(get_fallback(last) if replaced else int(action))
        if result is None:
            self._seen = self._episodes.pending
        observation, info = self._observe(self._seen or last)
        info["replaced"] = replaced
        if result is None:
            return observation, 0.0, False, False, info
        info.update(score=result.score, stock_score=result.stock)
        return observation, 1 - result.ratio, True, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that sb3-contrib calls."""
        return self._mask.astype(np.bool_)

    def close(self) -> None:
        self._end_module()
        wait(self._stock.values())

    def _end_module(self) -> None:
        if self._episodes:
            self._episodes.close()
        self._episodes = self._seen = None

    def _observe(self, features: Features) -> tuple[Features, Info]:
        """Copies, which an agent may change."""
        self._mask = features["mask"].astype(np.int8)
        return ({name: values.copy() for name, values in features.items()},
                {**self._place, "action_mask": self._mask.copy()})

    def _seek(self, wanted: Info) -> None:
        for index, module in enumerate(self._modules):
            if wanted.get("module", module.name) != module.name:
                continue
            self._queue.append(index)
            self._start_module()
            while self._episodes and self._episodes.pending is not None:
                if wanted.get("function", self._episodes.function) == self._episodes.function:
                    return
                self._episodes.skip_function()
        self._end_module()
        raise Error(f"no function with an eviction matches {wanted!r}")

    def _start_module(self) -> None:
        self._end_module()
        if len(self._without_evictions) == len(self._modules):
            raise Error("nothing is evicted in any module of the corpus")
        if not self._queue:
            self._queue = self.np_random.permutation(len(self._modules)).tolist()
        index = self._queue.pop()
        if index in self._without_evictions:
            return
        # The next module's stock scores are taken meanwhile.
        for each in {index, *self._queue[-1:]} - self._stock.keys():
            pool = ThreadPoolExecutor(1)
            self._stock[each] = pool.submit(compile_for_scores, self._modules[each])
            pool.shutdown(wait=False)
        self._episodes = Episodes(self._modules[index], self._stock[index].result().functions)
        if self._episodes.pending is None:
            self._without_evictions.add(index)


gymnasium.register("passport/Eviction-v0", entry_point=f"{__name__}:EvictionEnv")
