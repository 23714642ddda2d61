"""Register allocation policies for LLVM: read logs, take decisions, save and score a model.

docs/python.md is the manual. The Gymnasium environment is in `passport.env`, which alone needs
more than NumPy.
"""

from .channel import Channel
from .collect import collect_logs
from .compilers import Module, find_modules
from .errors import Error
from .features import (
    EVICT_NOTHING, EVICTION_FEATURES, PRIORITY_FEATURES, RANGE_FEATURES, Features, columns,
)
from .loading import Model, load_model
from .logs import LoggedFunction, read_log
from .models import save_model
from .scores import FunctionScore, Score, score

__all__ = [
    "EVICTION_FEATURES", "EVICT_NOTHING", "PRIORITY_FEATURES", "RANGE_FEATURES", "Channel", "Error",
    "Features", "FunctionScore", "LoggedFunction", "Model", "Module", "Score", "collect_logs",
    "columns", "find_modules", "load_model", "read_log", "save_model", "score",
]
