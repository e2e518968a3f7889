"""One search: by words, by meaning where that can be had in time, and then the two weighed together."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from app.base.clock import Clock
from app.base.database import Database, StorageError
from app.base.errors import KithError
from app.base.events import Events
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.llm.gateway import Gateway
from app.memory.recall import word_index
from app.memory.recall.embedder import MINILM, Embedder, Model
from app.memory.recall.hit import Hit
from app.memory.recall.indexing import WORTH_A_START, WORTH_A_WRITE, Indexing
from app.memory.recall.link import Link
from app.when.reading import Context

# An idle engine loads this file to keep the indexes up, so what only a search needs is imported by the search.
if TYPE_CHECKING:
    from app.memory.recall.lookup import Leads, Only

MOST_HITS = 1000
HURRIED_SECONDS = 0.05
HURRIED_CHARACTERS = 300
PROVIDER_SECONDS = 15


class Searching:
    def __init__(
        self, database: Database, clock: Clock, events: Events, settings: LiveSettings, gateway: Gateway, work: Work
    ) -> None:
        self._database = database
        link = Link(left=lambda: work.spawn(database.lighten()))
        self.embedder = Embedder(database.path, clock, settings, gateway, link)
        self.indexing = Indexing(database, events, work, self.embedder)

    async def search(
        self, query: str, context: Context, *, limit: int | None, only: "Only", assistant_id: str | None, hurried: bool
    ) -> list[Hit]:
        from app.memory.recall import lookup

        limit = MOST_HITS if limit is None else min(limit, MOST_HITS)
        leads, likeness = await self.gather(query, context, limit=limit, only=only, hurried=hurried)
        return await self._database.read(
            lambda tx: lookup.best_hits(tx, leads, likeness, assistant_id=assistant_id, limit=limit, now=context.now)
        )

    async def gather(
        self, query: str, context: Context, *, limit: int, only: "Only" = None, hurried: bool = False
    ) -> tuple["Leads", dict[int, float]]:
        """The leads by words, and the cosine of each entry that was compared by meaning."""
        from app.memory.recall import lookup
        from app.memory.recall.matches import HURRIED, THOROUGH

        # On a full disk, what was indexed before can still be found.
        with suppress(StorageError):
            await self.indexing.words(last=0 if only == "memory" else word_index.LAST_KEY, once=hurried)
        effort = HURRIED if hurried else THOROUGH
        effort = effort._replace(leads=max(effort.leads, limit), added_up=max(effort.added_up, limit))
        leads = await self._database.read(lambda tx: lookup.find_leads(tx, query, context, only, effort))
        anything = leads.question.words and (leads.memories.terms or leads.turns.terms)
        if not (anything and (model := self.embedder.usable())):
            return leads, {}
        # To MiniLM, all that is written in another script looks alike.
        if model == MINILM and not any(word.isascii() for word in leads.question.words):
            return leads, {}
        try:
            if not hurried:
                return leads, await self._patiently(model, leads, most=effort.leads)
            if model == MINILM and self.embedder.link.ready_for("embed", "compare"):
                with suppress(TimeoutError):
                    async with asyncio.timeout(HURRIED_SECONDS):
                        return leads, await self._compared(model, leads, most=effort.leads, longest=HURRIED_CHARACTERS)
        except KithError as error:
            self.embedder.failed(model, error)
        return leads, {}

    async def _patiently(self, model: Model, leads: "Leads", *, most: int) -> dict[int, float]:
        try:
            async with asyncio.timeout(PROVIDER_SECONDS if model.source == "provider" else None):
                if not self.indexing.busy:
                    with suppress(StorageError):
                        await self.indexing.embed_some(model, most=WORTH_A_START + WORTH_A_WRITE)
                return await self._compared(model, leads, most=most)
        except TimeoutError:
            raise KithError(f"{model.name} gave no embedding in {PROVIDER_SECONDS} seconds.", "Try again.") from None

    async def _compared(
        self, model: Model, leads: "Leads", *, most: int, longest: int | None = None
    ) -> dict[int, float]:
        from app.memory.recall.ranking import CLOSE

        vectors: dict[str, bytes] = {}
        likeness: dict[int, float] = {}
        question = leads.question
        for matches, asked, reach in ((leads.memories, question.text, 0), (leads.turns, question.as_spoken, CLOSE)):
            if matches.terms:
                if asked not in vectors:
                    [vectors[asked]] = await self.embedder.embed(model, [asked[:longest]])
                likeness |= await self.embedder.compare(
                    model, vectors[asked], matches.leads, memories=matches is leads.memories, most=most, reach=reach
                )
        return likeness
