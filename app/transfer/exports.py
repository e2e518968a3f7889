"""Leaving with everything, as files that a person can read and an import can take."""

import asyncio
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated

from pydantic import Field

from app.base.clock import Clock
from app.base.database import Database
from app.base.errors import BadInput
from app.base.home import Home
from app.base.live_settings import LiveSettings
from app.base.zones import wall
from app.transfer.report import Exported, Step


class _GivenUp(Exception):
    """Stops the thread, once its caller has gone."""


class Exports:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        clock: Clock,
        settings: LiveSettings,
    ) -> None:
        self._home, self._database, self._clock, self._settings = home, database, clock, settings

    async def run(
        self,
        path: Annotated[str, Field(min_length=1, max_length=4096, pattern=r"^[^\x00]*$")],
        *,
        progress: Callable[[Step], object] | None = None,
    ) -> Exported:
        """Into a folder that is new or empty. Cancelling it leaves nothing there, or else all."""
        if not Path(path).is_absolute():
            raise BadInput(f"{path} is not a full path.", "Begin it at the top of the disk.")
        loop, abandoned = asyncio.get_running_loop(), threading.Event()
        settings, now, zone = self._settings.now, self._clock.now(), self._clock.zone()

        def advance(step: Step | None) -> None:
            if abandoned.is_set():
                raise _GivenUp
            if step and progress:
                loop.call_soon_threadsafe(progress, step)

        def write() -> Exported:
            from app.transfer.leaving import writing

            return writing.write(Path(path), self._home, settings, now, zone, advance)

        writing = asyncio.ensure_future(asyncio.to_thread(write))
        try:
            exported = await asyncio.shield(writing)
        except asyncio.CancelledError:
            abandoned.set()
            # So that a program which is quitting leaves no part behind.
            with suppress(Exception):
                await writing
            raise
        await self._database.lighten()
        return exported

    def new_folder_in(self, parent: Path) -> Path:
        """Named after today, and not taken."""
        stem = f"kith-export-{wall(self._clock.now(), self._clock.zone()).date()}"
        wanted = (parent / (stem if number == 1 else f"{stem}-{number}") for number in count(1))
        return next(each for each in wanted if not os.path.lexists(each))
