"""Moving in from another assistant: reading its files, and keeping all that they hold or none of it."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import BadInput
from app.base.home import Home
from app.base.live_settings import LiveSettings
from app.identity.registry import Registry
from app.schedule.here import Here
from app.transfer.report import WAITING, Report, Step

if TYPE_CHECKING:
    from app.transfer.arrival import Arrival

TOLD_EVERY = 200
"""Files read, or items kept."""


class _Undone(Exception):
    """Ends a transaction with nothing saved."""

    def __init__(self, report: Report | None = None) -> None:
        self.report = report


class _Counter:
    """Counts on another thread, and stops that thread once its caller has gone."""

    def __init__(self, progress: Callable[[Step], object] | None) -> None:
        self._progress, self._loop = progress, asyncio.get_running_loop()
        self.abandoned = threading.Event()
        self.begin("Reading", 0)

    def begin(self, doing: str, total: int) -> None:
        self._doing, self._done, self._total = doing, 0, total

    def advance(self) -> None:
        if self.abandoned.is_set():
            raise _Undone
        self._done += 1
        if self._done % TOLD_EVERY == 0 or self._done == self._total:
            self.tell()

    def tell(self) -> None:
        if self._progress:
            self._loop.call_soon_threadsafe(self._progress, Step(self._doing, self._done, self._total))


class Imports:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        clock: Clock,
        settings: LiveSettings,
        here: Here,
        registry: Registry,
    ) -> None:
        self._home, self._database, self._clock = home, database, clock
        self._settings, self._here, self._registry = settings, here, registry

    async def run(
        self,
        path: Annotated[str, Field(min_length=1, max_length=4096, pattern=r"^[^\x00]*$")],
        *,
        dry_run: bool = False,
        trust: bool = False,
        progress: Callable[[Step], object] | None = None,
    ) -> Report:
        """A dry run does the same and then takes it back, so it tells just what the import would.

        With `trust`, autonomy and jobs stay as the files have them. Cancelling it saves nothing, or else all.
        """
        counter = _Counter(progress)
        try:
            arrival = await asyncio.to_thread(self._read, Path(path), counter)
            await self._give_way(arrival, counter)
            counter.begin("Checking" if dry_run else "Importing", len(arrival.items))
            writing = asyncio.ensure_future(self._write(arrival, counter, dry_run=dry_run, trust=trust))
            report = await asyncio.shield(writing)
        finally:
            counter.abandoned.set()
        assert report
        return report

    def _read(self, path: Path, counter: _Counter) -> "Arrival":
        """On a thread, where the readers and the writer are loaded too."""
        from app.schedule.adding import ready
        from app.transfer.readers.reading import read
        from app.transfer.writer.tasks import timed

        import_module("app.transfer.writer.steps")
        if not path.is_absolute():
            raise BadInput(f"{path} is not a full path.", "Begin it at the top of the disk.")
        # Closing any handle to the database would release the locks that this process holds on it.
        if path.name.startswith(self._home.database.name) and path.parent.resolve() == self._home.data.resolve():
            raise BadInput("That is Kith's own database.", "`kith restore` takes a backup of it.")
        context, zone, day = self._here.context(), self._clock.zone(), self._settings.now.day
        return timed(
            read(path, context, counter.advance),
            lambda task: ready(
                replace(task, schedule=self._here.pinned(task.schedule)), now=context.now, zone=zone, day=day
            ),
        )

    async def _give_way(self, arrival: "Arrival", counter: _Counter) -> None:
        from app.transfer.writer.waiting import let_reminders_ring

        counter.begin(WAITING, 0)
        await let_reminders_ring(arrival, self._database, self._clock, counter.tell)

    async def _write(self, arrival: "Arrival", counter: _Counter, *, dry_run: bool, trust: bool) -> Report | None:
        from app.transfer.writer import pulses, steps
        from app.transfer.writer.writing import Writing

        def write(tx: Transaction) -> Report:
            writing = Writing(tx, self._clock.now(), self._clock.zone(), self._home.pulses, trust, counter.advance)
            report = steps.write(writing, arrival)
            if dry_run:
                raise _Undone(report)
            pulses.place_folders(self._home.pulses, writing.files, undo)
            return report

        try:
            with ExitStack() as undo:
                report = await self._database.write(write)
                undo.pop_all()
        except _Undone as undone:
            return undone.report
        await self._registry.load()
        if len(arrival.items) > TOLD_EVERY:
            await self._database.lighten()
        return report
