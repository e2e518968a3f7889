"""Running an event loop for as long as a command lasts."""

import asyncio
import signal
import sys
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

Value = TypeVar("Value")


def run_interruptibly(job: Coroutine[Any, Any, Value]) -> Value:
    """As `asyncio.run`, which overlooks a Ctrl+C that comes just as its loop falls asleep, until it next wakes."""
    with asyncio.Runner() as runner:
        if sys.platform != "win32" and threading.current_thread() is threading.main_thread():
            # With a handler for any one signal, the loop is woken by all. This one is ignored anyway.
            runner.get_loop().add_signal_handler(signal.SIGURG, lambda: None)
        return runner.run(job)
