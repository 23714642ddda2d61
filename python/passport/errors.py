class Error(Exception):
    """A bad log, model or corpus, or a compiler that failed."""
