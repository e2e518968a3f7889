"""How a window asks something of the engine without waiting for it."""

import asyncio
from collections.abc import Awaitable, Callable

from app.base.errors import KithError
from app.base.work import Coalesced, Work

Complain = Callable[[KithError], object]
Job = Callable[[], Awaitable[object]]


class Jobs(Work):
    def attempt(self, job: Job, complain: Complain) -> asyncio.Task[None]:
        return self.spawn(_attempt(job, complain))

    def repeatable(self, job: Job, complain: Complain) -> Callable[..., None]:
        """The function that asks for the job. Requests made while it runs lead to one more run."""
        return Coalesced(lambda: _attempt(job, complain), self).request


async def _attempt(job: Job, complain: Complain) -> None:
    try:
        await job()
    except KithError as error:
        complain(error)
    except Exception as error:
        # The user must not take silence for success.
        complain(KithError(f"Kith met an error of its own ({type(error).__name__}).", "Its log has the details."))
        raise
