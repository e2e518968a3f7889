"""The child processes that read calendars, a few at a time, since each needs a core and tens of megabytes."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from contextvars import ContextVar

from app.base.children.apart import Given, Value, in_child

AT_A_TIME = 3
_limit: ContextVar[asyncio.Timeout | None] = ContextVar("limit", default=None)


class Readers:
    def __init__(self) -> None:
        self._places = asyncio.Semaphore(AT_A_TIME)

    async def read(self, job: Callable[Given, Value], *arguments: Given.args, **named: Given.kwargs) -> Value:
        with _off_the_clock():
            await self._places.acquire()
        try:
            return await in_child(job, *arguments, **named)
        finally:
            self._places.release()


@asynccontextmanager
async def time_limit(seconds: float) -> AsyncIterator[None]:
    """The wait for a reader does not count, or three slow calendars would make a fourth fail."""
    async with asyncio.timeout(seconds) as limit:
        token = _limit.set(limit)
        try:
            yield
        finally:
            _limit.reset(token)


@contextmanager
def _off_the_clock() -> Iterator[None]:
    limit, now = _limit.get(), asyncio.get_running_loop().time
    if limit is None or limit.expired() or (end := limit.when()) is None:
        yield
        return
    left = end - now()
    limit.reschedule(None)
    try:
        yield
    finally:
        limit.reschedule(now() + left)
