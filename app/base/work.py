"""Work that goes on in the background, is never forgotten, and can be waited for."""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Coroutine
from concurrent.futures import Future
from typing import Any, TypeVar

from app.base.errors import KithError

log = logging.getLogger(__name__)
Value = TypeVar("Value")


class Work:
    def __init__(self) -> None:
        self._jobs: set[asyncio.Task[Any]] = set()

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def spawn(self, job: Coroutine[Any, Any, Value]) -> asyncio.Task[Value]:
        running = asyncio.ensure_future(job)
        self._jobs.add(running)
        running.add_done_callback(self._ended)
        return running

    async def outlasting(self, job: Coroutine[Any, Any, Value]) -> Value:
        """Waits for a job that goes on if the caller stops waiting. Its `KithError` is for the caller, not the log."""

        async def guarded() -> Value | KithError:
            try:
                return await job
            except KithError as error:
                return error

        if isinstance(outcome := await asyncio.shield(self.spawn(guarded())), KithError):
            raise outcome
        return outcome

    def _ended(self, job: asyncio.Task[Any]) -> None:
        self._jobs.discard(job)
        if not job.cancelled() and (error := job.exception()):
            log.error("Background work failed", exc_info=error)

    async def finished(self) -> None:
        while self._jobs:
            await asyncio.wait(self._jobs)

    async def drain(self, *, seconds: float) -> None:
        """Lets the work finish for so long, then cancels the rest."""
        try:
            await asyncio.wait_for(self.finished(), seconds)
        except TimeoutError:
            for job in self._jobs:
                job.cancel()
            await self.finished()


class Coalesced:
    """Runs a job when asked. Any number of requests made while it runs lead to one more run."""

    def __init__(self, job: Callable[[], Awaitable[None]], work: Work) -> None:
        self._job = job
        self._work = work
        self._wanted = False
        self._running = False

    def request(self, *_cause: object) -> None:
        self._wanted = True
        if not self._running:
            self._running = True
            self._work.spawn(self._run())

    async def _run(self) -> None:
        try:
            while self._wanted:
                self._wanted = False
                await self._job()
        finally:
            self._running = False


def on_own_thread(job: Callable[[], Value]) -> Future[Value]:
    """For what may hang, as Python waits at exit for the threads of a pool."""
    outcome: Future[Value] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(job())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome
