"""Sparing a library's import some work whose result Kith never uses."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def skipped(owner: object, function: str, *, gives: object = None) -> Iterator[None]:
    """Within the block, and on this thread only, the function does nothing."""
    real, thread = getattr(owner, function), threading.get_ident()
    skipping = True

    def stand_in(*arguments: Any, **named: Any) -> Any:
        return gives if skipping and threading.get_ident() == thread else real(*arguments, **named)

    setattr(owner, function, stand_in)
    try:
        yield
    finally:
        # The library may have kept the stand-in.
        skipping = False
        setattr(owner, function, real)
