"""Doing slow or heavy work apart from the event loop, in ways that never keep Kith from quitting."""

import asyncio
import pickle
from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

from app.base.children import command_for
from app.base.errors import KithError
from app.base.process import run_process
from app.base.text import MEGABYTE
from app.base.work import on_own_thread

CHILD_SECONDS = 1800
"""Beyond any source's time-out, and the life of a sign-in code."""
MAX_ANSWER_BYTES = 128 * MEGABYTE
Value = TypeVar("Value")
Given = ParamSpec("Given")


async def in_thread(job: Callable[Given, Value], *arguments: Given.args, **named: Given.kwargs) -> Value:
    return await asyncio.wrap_future(on_own_thread(partial(job, *arguments, **named)))


async def in_child(job: Callable[Given, Value], *arguments: Given.args, **named: Given.kwargs) -> Value:
    """What the job loads, and the memory that it needs, go with the process. A cancellation ends it."""
    command = command_for("app.base.children.once")
    request = pickle.dumps(partial(job, *arguments, **named))
    try:
        ended = await run_process(command, seconds=CHILD_SECONDS, keep=MAX_ANSWER_BYTES, feed=request)
    except OSError as error:
        raise KithError(f"A process of Kith's own did not start: {error.strerror}.", "Restart Kith.") from None
    if ended.status != 0 or ended.cut:
        raise ChildBroke(ended.errors.decode(errors="replace")[-4000:] or f"status {ended.status}")
    answer: Value | KithError = await in_thread(pickle.loads, ended.output)
    if isinstance(answer, KithError):
        raise answer
    return answer


class ChildBroke(Exception):
    """Holds where it broke, and none of the data."""
