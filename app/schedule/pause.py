"""The global pause. It mutes speech and skips the tasks that respect it; the user's own reminders still appear."""

from app.base.clock import Clock
from app.base.database import Database
from app.delivery.quiet import Quiet, set_switch
from app.schedule.here import Here


class Pause:
    def __init__(self, database: Database, clock: Clock, here: Here) -> None:
        self._database = database
        self._clock = clock
        self._here = here

    async def begin(self, text: str = "") -> Quiet:
        """With no end, it lasts until `end`."""
        until = self._here.read_moment(text).next[0] if text.strip() else None
        return await self._database.write(
            lambda tx: set_switch(tx, "pause", on=True, now=self._clock.now(), until=until)
        )

    async def end(self) -> Quiet:
        return await self._database.write(lambda tx: set_switch(tx, "pause", on=False, now=self._clock.now()))
