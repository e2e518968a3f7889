"""Doing slow or heavy work apart from the event loop, in ways that never keep Kith from quitting."""

import asyncio
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import ParamSpec, TypeVar

from app.base.errors import KithError
from app.base.process import run_process
from app.base.text import MEGABYTE

CHILD_SECONDS = 1800
"""Beyond any source's time-out, and the life of a sign-in code."""
MAX_ANSWER_BYTES = 128 * MEGABYTE
Value = TypeVar("Value")
Given = ParamSpec("Given")


async def in_thread(job: Callable[Given, Value], *arguments: Given.args, **named: Given.kwargs) -> Value:
    """Python waits at exit for the threads of a pool, and a server may be slow. So this one is its own."""
    outcome: Future[Value] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(job(*arguments, **named))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="source", daemon=True).start()
    return await asyncio.wrap_future(outcome)


async def in_child(job: Callable[Given, Value], *arguments: Given.args, **named: Given.kwargs) -> Value:
    """What the job loads, and the memory that it needs, go with the process. A cancellation ends it."""
    command = (sys.executable, "-P", "-m", "app.sources.child")
    request = pickle.dumps(partial(job, *arguments, **named))
    try:
        ended = await run_process(command, seconds=CHILD_SECONDS, keep=MAX_ANSWER_BYTES, feed=request)
    except OSError as error:
        raise KithError(f"The process that reads it did not start: {error.strerror}.", "Restart Kith.") from None
    if ended.status != 0 or ended.cut:
        raise ChildBroke(ended.errors.decode(errors="replace")[-4000:] or f"status {ended.status}")
    answer: Value | KithError = await in_thread(pickle.loads, ended.output)
    if isinstance(answer, KithError):
        raise answer
    return answer


class ChildBroke(Exception):
    """Holds where it broke, and none of the data."""
