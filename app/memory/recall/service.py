"""Searching, and keeping the indexes up to date."""

from typing import Literal

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.health import Health
from app.base.home import Home
from app.base.live_settings import LiveSettings
from app.base.validation import Limit
from app.base.work import Work
from app.llm.gateway import Gateway
from app.memory.recall.hit import Hit
from app.schedule.here import Here


class Recall:
    def __init__(
        self,
        home: Home,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        here: Here,
        gateway: Gateway,
        work: Work,
    ) -> None:
        self._database = database

    def register_check(self, health: Health) -> None:
        pass

    async def start(self) -> None:
        pass

    async def search(
        self,
        query: str,
        *,
        limit: Limit = 10,
        only: Literal["memory", "turn"] | None = None,
        assistant_id: str | None = None,
        hurried: bool = False,
    ) -> list[Hit]:
        """The best first. A hurried search waits for no model to load and no server: it makes do with words."""
        return []

    async def close(self) -> None:
        pass
