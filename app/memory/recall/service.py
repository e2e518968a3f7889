"""Searching, and keeping the indexes up to date."""

import asyncio
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from sqlalchemy import select

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.health import Caution, Health
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.validation import Limit
from app.base.work import Coalesced, Work
from app.llm.gateway import Gateway
from app.memory.recall.hit import Hit
from app.memory.recall.state import Embedded, Line, State, in_parts
from app.memory.recall.tables import entries
from app.memory.turn import Spoke
from app.schedule.here import Here

if TYPE_CHECKING:
    from app.memory.recall.searching import Searching

TURNS_IN_A_WRITE = 100
CHARACTERS_IN_A_WRITE = 200_000
WORTH_LOADING = 16


class Recall:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        here: Here,
        gateway: Gateway,
        work: Work,
    ) -> None:
        self._database = database
        self._events = events
        self._settings = settings
        self._here = here
        self._work = work
        self._parts = database, clock, events, settings, gateway, work
        self._searching: Searching | None = None
        self._keeping_up = Coalesced(self._keep_up, work)
        self._listening: list[Callable[[], None]] = []
        self._importing = 0

    def register_check(self, health: Health) -> None:
        health.register("recall", self._check, slow=True)

    async def start(self) -> None:
        await self.close()
        self._listening = [
            self._events.subscribe(Spoke, self._keeping_up.request),
            self._events.subscribe(SettingsChanged, self._follow),
        ]
        self._keeping_up.request()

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
        searching, context = await self.loaded(), self._here.context()
        hits = await searching.search(
            query, context, limit=limit, only=only, assistant_id=assistant_id, hurried=hurried
        )
        if self._listening and searching.indexing.behind:
            self._keeping_up.request()
        return hits

    async def search_each(
        self, queries: list[str], *, limit: Limit = 10, only: Literal["memory", "turn"] | None = None
    ) -> list[list[Hit]]:
        found = [await self.search(query, limit=limit, only=only) for query in queries]
        await self._database.lighten()
        return found

    def warm_up(self) -> None:
        """Has the built-in model loaded in the background, so that the next hurried searches go by meaning too."""
        if self._settings.now.recall.embeddings == "local":
            self._work.spawn(self.search("anything new", limit=0))

    async def scrub(self) -> None:
        """For after a deletion or an edit: takes the last traces of the old words out of the indexes."""
        await (await self.loaded()).indexing.scrub()

    async def import_turns(self, lines: list[Line]) -> int:
        """Returns how many were new. Their words can then be found, and `catch_up` embeds them."""
        from app.memory.recall import importing

        indexing, added = (await self.loaded()).indexing, 0
        self._importing += 1
        try:
            for part in in_parts(lines, most=TURNS_IN_A_WRITE, characters=CHARACTERS_IN_A_WRITE):
                added += await self._database.write(partial(importing.keep, lines=part))
                await indexing.words()
        finally:
            self._importing -= 1
        return added

    async def catch_up(
        self, *, seconds: float | None = None, progress: Callable[[Embedded], object] | None = None
    ) -> State:
        """Indexes all that waits, also after a failure. After `seconds` it returns, and the rest goes on."""
        searching = await self.loaded()
        await searching.indexing.words()
        searching.embedder.forgive()
        stop_listening = self._events.subscribe(Embedded, progress or (lambda _: None))
        try:
            await asyncio.wait([searching.indexing.embed_all()], timeout=seconds)
        finally:
            stop_listening()
        state = await self.state()
        if not state.indexing:
            await self._database.lighten()
        return state

    async def download(self, progress: Callable[[float], None] | None = None) -> None:
        """Fetches the built-in model, in a child of its own. Cancelling it stops that."""
        from app.base.children.link import ask_once
        from app.memory.recall.link import CHILD

        await ask_once(CHILD, "download", seconds=None, progress=progress)

    async def state(self) -> State:
        searching = await self.loaded()
        from app.memory.recall import minilm_files, vector_store, word_index

        model, problem, busy = searching.embedder.model(), searching.embedder.problem(), searching.indexing.busy
        done, total = await self._database.read(lambda tx: vector_store.counts(tx, model.number if model else None))
        total += await self._database.read(partial(word_index.waiting, most=-1))
        chosen, downloaded = self._settings.now.recall.embeddings, bool(minilm_files.files())
        return State(
            chosen, model.name if model else None, downloaded, done, total, busy, str(problem) if problem else None
        )

    async def loaded(self) -> "Searching":
        if self._searching is None:
            module = await asyncio.to_thread(import_module, "app.memory.recall.searching")
            self._searching = self._searching or module.Searching(*self._parts)
        return self._searching

    async def close(self) -> None:
        while self._listening:
            self._listening.pop()()
        if self._searching:
            await self._searching.embedder.link.end()

    def _follow(self, change: SettingsChanged) -> None:
        if (change.before.recall, change.before.model) != (change.after.recall, change.after.model):
            if self._searching:
                self._searching.embedder.forgive()
            self._keeping_up.request()

    async def _keep_up(self) -> None:
        if self._importing:
            return
        # The rest of this package stays unloaded while there is too little to be worth indexing.
        some = select(entries.c.key).limit(1).offset(WORTH_LOADING - 1)
        if self._searching is not None or await self._database.read(lambda tx: bool(tx.execute(some).first())):
            await (await self.loaded()).indexing.keep_up()

    async def _check(self) -> str:
        state = await self.state()
        if state.problem:
            raise Caution(f"Only words are searched. {state.problem}")
        if state.model:
            return f"By words and by meaning. {state.model} has embedded {state.embedded:,} of {state.total:,}."
        return "By words alone." + " `kith embeddings download` adds meaning." * (state.embeddings == "local")
