"""The way in to mood and the relationship. The rest loads when it is first used."""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from app.base.clock import Clock
from app.base.database import Database, StorageError, Transaction
from app.base.events import Events
from app.base.live_settings import LiveSettings
from app.base.work import Coalesced, Work
from app.identity.registry import Registry
from app.memory import derived
from app.memory.turn import Spoke

if TYPE_CHECKING:
    from app.growth.mood.companion import Remark
    from app.growth.mood.keeping import Keeping


@derived.eraser
def _forget(tx: Transaction, gone: derived.Gone) -> None:
    from app.growth.mood.store import forget

    forget(tx, gone)


class Moods:
    def __init__(
        self, database: Database, clock: Clock, events: Events, settings: LiveSettings, registry: Registry, work: Work
    ) -> None:
        self._database, self._clock, self._settings, self._registry = database, clock, settings, registry
        self._replying: set[str] = set()
        catching_up = Coalesced(self._catch_up, work)
        # Only once a model has been asked, so that nothing is ahead of its first token.
        events.subscribe(Spoke, lambda _: catching_up.request() if self._replying else None)

    @cached_property
    def keeping(self) -> "Keeping":
        from app.growth.mood.keeping import Keeping

        return Keeping(self._database, self._clock, self._settings)

    async def for_prompt(self, assistant_id: str) -> str:
        if not self._settings.now.da.enabled:
            return ""
        lines = await self.keeping.for_prompt(assistant_id)
        self._replying.add(assistant_id)
        return lines

    async def remark(self) -> "Remark | None":
        primary = self._registry.primary
        return await self.keeping.remark() if primary and primary.companion and self._settings.now.da.enabled else None

    async def _catch_up(self) -> None:
        # What cannot be stored now stays in the record for the next time.
        with suppress(StorageError):
            for assistant_id in list(self._replying):
                if await self.keeping.catch_up(assistant_id):
                    self._replying.discard(assistant_id)
