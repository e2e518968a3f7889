"""Looking out for the ends of meetings while a task waits for one. The calendar's code loads only then."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from sqlalchemy import select

from app.base.clock import Clock
from app.base.database import Database, StorageError, Transaction
from app.base.events import Changed
from app.base.live_settings import LiveSettings
from app.base.work import Coalesced, Work
from app.schedule import triggers
from app.sources.items import MEETING_END
from app.sources.tables import meeting_ends

if TYPE_CHECKING:
    from app.sources.source import Source

_STORED = select(meeting_ends)


class Endings:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        settings: LiveSettings,
        calendars: Callable[[], "list[Source]"],
        work: Work,
    ) -> None:
        self._database = database
        self._clock = clock
        self._settings = settings
        self._calendars = calendars
        self._awaited = False
        self.following = Coalesced(self._follow, work)

    def changed(self, _event: Changed) -> None:
        """Any change may be a task that begins to wait for a meeting's end. The alarm for that end is one too."""
        if self._settings.now.calendars or self._awaited:
            self.following.request()

    async def _follow(self) -> None:
        def concerned(tx: Transaction) -> bool:
            waits = bool(self._settings.now.calendars) and triggers.awaited(tx, MEETING_END)
            return waits or bool(tx.execute(_STORED).first())

        # The runner announces an outage, and its end is a change.
        with suppress(StorageError):
            self._awaited = await self._database.read(concerned)
            if self._awaited:
                from app.sources.calendar import endings

                calendars = {each.id: each for each in self._calendars()}
                if await self._database.read(lambda tx: endings.next_step(tx, calendars, self._clock.now())):
                    await self._database.write(lambda tx: endings.take_step(tx, calendars, self._clock.now()))
