"""Takes training logs from a whole corpus."""

import os
import tempfile
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from .channel import Advice, choose_advisor, get_infix
from .compilers import Corpus, Module, Path, add_options, find_modules, run
from .errors import Error
from .logs import LoggedFunction, read_log


def collect_logs(
    corpus: Corpus, model: Path | None = None, *, advice: Advice = "eviction",
    flags: Sequence[str] = (), jobs: int | None = None,
) -> Iterator[LoggedFunction]:
    """Compiles each module, and yields its functions with a residual model's features too.

    LLVM's heuristic decides, unless there is a `model`. Only `jobs` logs are on disk at a time.
    """
    options = [*choose_advisor(advice, "development", model), "-passport-log-residual"]
    modules = find_modules(corpus, flags)
    ahead = jobs or len(os.sched_getaffinity(0))

    def read_all() -> Iterator[LoggedFunction]:
        with (tempfile.TemporaryDirectory(prefix="passport-") as folder,
              ThreadPoolExecutor(ahead) as pool):
            def write(module: Module, path: str) -> str:
                log = f"-regalloc-{get_infix(advice)}training-log={path}"
                run(add_options(module.command, [*options, log]), module.name)
                if not os.path.exists(path):
                    raise Error(f"{module.name!r}: its command generates no code")
                return path

            started: deque[Future[str]] = deque()
            for index, module in enumerate(modules):
                for later in range(index + len(started), min(index + ahead, len(modules))):
                    started.append(pool.submit(write, modules[later], f"{folder}/{later}"))
                path = started.popleft().result()
                yield from (replace(each, module=module.name) for each in read_log(path))
                os.remove(path)

    return read_all()
