"""Keeping glibc's heap small. Elsewhere these do nothing."""

import sys
from contextlib import suppress

_M_ARENA_MAX = -8


def share() -> None:
    """Each thread would get a heap of its own, to spare a lock that Python's threads seldom contend for."""
    _call("mallopt", _M_ARENA_MAX, 1)


def trim() -> None:
    """glibc keeps for good what has been freed, unless it is told otherwise."""
    _call("malloc_trim", 0)


def _call(function: str, *arguments: int) -> None:
    if sys.platform == "linux":
        import ctypes

        with suppress(AttributeError):
            getattr(ctypes.CDLL(None), function)(*arguments)
