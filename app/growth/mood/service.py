"""Mood and the relationship."""

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.identity.registry import Registry


class Moods:
    def __init__(
        self, database: Database, clock: Clock, events: Events, settings: LiveSettings, registry: Registry, work: Work
    ) -> None:
        self._database = database

    async def for_prompt(self, assistant_id: str) -> str:
        return ""
