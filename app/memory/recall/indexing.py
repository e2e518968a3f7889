"""Bringing the indexes up to date, in transactions so short that no reminder waits for one."""

import asyncio
from contextlib import suppress
from functools import partial

from app.base.database import Database, StorageError, Transaction
from app.base.errors import KithError
from app.base.events import Events
from app.base.work import Work
from app.memory.recall import vector_store, word_index
from app.memory.recall.embedder import MINILM, Embedder, Model
from app.memory.recall.sentences import terse
from app.memory.recall.state import Embedded

EMBEDDED_AT_ONCE = 96
WORTH_A_WRITE = 16
WORTH_A_START = 48
"""So many turns may wait for the next search, so that a plain reminder starts no model."""


class Indexing:
    def __init__(self, database: Database, events: Events, work: Work, embedder: Embedder) -> None:
        self._database = database
        self._events = events
        self._work = work
        self._embedder = embedder
        self._embedding: asyncio.Task[None] | None = None
        self.behind = False
        """Whether the latest round of embedding left more to do."""

    @property
    def busy(self) -> bool:
        return self._embedding is not None and not self._embedding.done()

    async def words(self, *, last: int = word_index.LAST_KEY, once: bool = False) -> None:
        """Those of the entries up to that key, at least."""
        while await self._database.read(partial(word_index.waiting, last=last)):
            if not await self._database.write(word_index.index_some) or once:
                return

    async def keep_up(self) -> None:
        """Does what has become worth doing."""
        with suppress(StorageError):
            at_once = self._embedder.link.ready_for("compare")
            if at_once or await self._database.read(partial(word_index.waiting, most=WORTH_A_WRITE)) == WORTH_A_WRITE:
                await self.words()
            if not self.busy and (model := self._embedder.usable()):
                keys = await self._database.read(partial(vector_store.waiting, model=model.number, most=WORTH_A_START))
                if len(keys) == WORTH_A_START or (keys and at_once):
                    self.embed_all()

    def embed_all(self) -> asyncio.Task[None]:
        """In the background. A failure is the embedder's `problem`."""
        if not (self._embedding and self.busy):
            self._embedding = self._work.spawn(self._embed_all())
            self._embedding.add_done_callback(lambda _: self._events.publish(Embedded(0, 0)))
        return self._embedding

    async def embed_some(self, model: Model, *, most: int) -> int:
        """Returns how many were waiting, up to `most`."""

        def next_passages(tx: Transaction) -> dict[int, str]:
            return vector_store.passages(tx, vector_store.waiting(tx, model.number, most=most))

        if passages := await self._database.read(next_passages):
            texts = [terse(text) if model == MINILM and key > 0 else text for key, text in passages.items()]
            vectors = await self._embedder.embed(model, texts)
            await self._database.write(lambda tx: vector_store.keep(tx, model.number, passages, vectors))
        self.behind = len(passages) == most
        return len(passages)

    async def scrub(self) -> None:
        more = await self._database.write(partial(word_index.merge_some, begin=True))
        while more:
            more = await self._database.write(partial(word_index.merge_some, begin=False))

    async def _embed_all(self) -> None:
        counted, done, total = None, 0, 0
        while model := self._embedder.usable():
            try:
                if model != counted or done > total:
                    counted = model
                    done, total = await self._database.read(partial(vector_store.counts, model=model.number))
                self._events.publish(Embedded(done, total))
                if not (some := await self.embed_some(model, most=EMBEDDED_AT_ONCE)):
                    return
                done += some
            except KithError as error:
                self._embedder.failed(model, error)
