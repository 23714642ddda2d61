"""The processes that are running in a session."""

from pathlib import Path


def names_in(session):
    for status in Path("/proc").glob("[0-9]*/stat"):
        try:
            head, _, tail = status.read_text().rpartition(") ")
        except OSError:
            continue
        state, _, _, own = tail.split()[:4]
        if int(own) == session and state != "Z":
            yield head.partition("(")[2]
