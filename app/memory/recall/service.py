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
        from app.memory.recall import first_search

        await self._index_words()
        return await self._database.read(lambda tx: first_search.search(tx, query, limit, only, assistant_id))

    async def scrub(self) -> None:
        """For after a deletion or an edit: takes the last traces of the old words out of the indexes."""
        from app.memory.recall import word_index

        more = await self._database.write(lambda tx: word_index.merge_some(tx, begin=True))
        while more:
            more = await self._database.write(lambda tx: word_index.merge_some(tx, begin=False))

    async def _index_words(self) -> None:
        from app.memory.recall import word_index

        more = await self._database.read(word_index.behind)
        while more:
            more = await self._database.write(word_index.index_some)

    async def close(self) -> None:
        pass
