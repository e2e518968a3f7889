"""Loads a large library without holding up the event loop."""

import asyncio
import gc
import threading
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")
_one_at_a_time = threading.Lock()
_LARGE_LOAD_OBJECTS = 20_000


async def loaded(load: Callable[[], Value]) -> Value:
    return await asyncio.to_thread(_without_collecting, load)


def _without_collecting(load: Callable[[], Value]) -> Value:
    """A full collection stops every thread, and an SDK's thousands of classes bring on several, each one longer."""
    with _one_at_a_time:
        collecting = gc.isenabled()
        gc.disable()
        try:
            return load()
        finally:
            if gc.get_count()[0] > _LARGE_LOAD_OBJECTS:
                gc.freeze()
            if collecting:
                gc.enable()
