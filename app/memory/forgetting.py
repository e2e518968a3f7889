"""Forgetting a memory, a conversation or old history, so that none of its words is left in the file."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from sqlalchemy import ColumnElement, delete, func, select, update

from app.autonomy import erasing as approvals
from app.base import backups, journal
from app.base.database import Transaction
from app.base.errors import NotFound
from app.base.journal import Entry
from app.memory import derived, erasure, past, scrubbing, self_memory, shelf, turn_store
from app.memory.erasure import Erasing, Erasure
from app.memory.memory import Category, Erased, Memory
from app.memory.memory_store import memories, promises, strategies, tellings
from app.memory.parts import Parts
from app.memory.trace import Trace
from app.memory.turn import Spoke, Thread
from app.memory.turn_store import conversations, turns

JOURNAL_SUBJECT = "forgetting"
# Each is one transaction, so that a reminder waits for no more than this.
EXCHANGES_AT_ONCE, TURNS_AT_ONCE = 20, 200
TURNS_SEARCHED_AT_ONCE = 10_000


@dataclass(frozen=True, slots=True)
class Forgotten:
    id: str
    text: str = ""
    """Empty for a conversation."""
    category: Category | None = None
    memories: int = 0
    """How many went, older versions included."""
    kept: int = 0
    """How many that were drawn from the conversation stay."""
    exchanges: int = 0
    """How many were erased, or had words cut out."""
    backups: int = 0
    """How many there are, any of which may still hold it."""
    wiped: bool = True
    """False while the file waits to be rewritten."""


@dataclass(frozen=True, slots=True)
class Purged:
    deleted: int
    file: Path


class Forgetting:
    def __init__(self, parts: Parts, lock: asyncio.Lock) -> None:
        """Nothing is drawn from a conversation while the lock is held."""
        self._parts, self._database, self._clock = parts, parts.database, parts.clock
        self._lock = lock

    async def memory(self, memory_id: str) -> Forgotten:
        """With its older versions. The id may be a promise's or a strategy's too."""
        return await self.these([memory_id.strip()])

    async def these(self, ids: Sequence[str]) -> Forgotten:
        """Memories, promises, strategies and turns."""
        async with self._lock:
            gone, texts, found = await self._database.read(lambda tx: _gathered(tx, ids))
            # Words said in passing, such as "tell me a joke", are not hunted through other conversations.
            await self._erase(found, gone, everywhere=bool(gone) or not found.told)
        category = gone[0].category if gone else None
        return Forgotten(ids[0], texts[0], category, len(gone), 0, len(found.touched), *await self._wipe())

    async def conversation(self, conversation_id: str, *, keep_memories: bool = False) -> Forgotten:
        """The memories that were told nowhere else go with it, unless they are to be kept."""
        async with self._lock:
            thread = await self._database.read(lambda tx: turn_store.thread(tx, conversation_id.strip()))
            drawn, its_own = await self._database.read(lambda tx: past.drawn_from(tx, thread.id))
            gone = [] if keep_memories else its_own
            if gone:
                found = Erasure(Trace(text for each in gone for text in _texts(each)), {each.id for each in gone})
                await self._erase(found, gone, everywhere=True)
            if quoted := await self._database.read(lambda tx: _quoted_elsewhere(tx, thread.id)):
                await self._erase(Erasure(Trace(quoted.values()), quoted.keys()), [], everywhere=False)
            await self._database.write(lambda tx: derived.erase(tx, derived.Gone(conversation_id=thread.id)))
            await self._drop(thread.id, own_too=not keep_memories)
        return Forgotten(thread.id, "", None, len(gone), len(drawn) - len(gone), thread.exchanges, *await self._wipe())

    async def unrecorded(self, thread: Thread) -> None:
        """One that is still open is emptied and stays, or the next thing said would be on the record unawares."""

        def empty(tx: Transaction) -> None:
            approvals.erase_of(tx, thread.id)
            if not tx.execute(select(turns.c.id).filter_by(conversation_id=thread.id).limit(1)).first():
                turn_store.change_thread(tx, thread.id, exchanges=0)
            tx.emit(Erased((thread.id,)))
            tx.emit(Spoke(thread.id))

        async with self._lock:
            if thread.state == "open":
                await self._delete_turns(thread.id, turns.c.exchange <= thread.exchanges)
                await self._database.write(empty)
            else:
                await self._drop(thread.id)
        await self._wipe()

    async def expire(self) -> None:
        """The history that is older than the setting allows. What was drawn from it stays."""
        if not (days := self._parts.settings.now.memory.history_days):
            return
        before = self._clock.now() - timedelta(days=days)
        async with self._lock:
            old = await self._database.read(lambda tx: turn_store.threads(tx, conversations.c.started_at < before))
            for thread in old:
                await (self._drop(thread.id) if thread.last_at < before else self._trim(thread.id, before))
        if old:
            await self._wipe()

    async def backups(self) -> int:
        return len(await asyncio.to_thread(backups.backups_in, self._parts.home))

    async def purge_backups(self) -> Purged:
        """Puts one fresh backup in the place of all in the home's folder."""
        await self._parts.recall.scrub()
        return Purged(*await asyncio.to_thread(backups.purge, self._parts.home, self._clock.now()))

    async def _erase(self, found: Erasure, gone: Sequence[Memory], *, everywhere: bool) -> None:
        """The memories go last, so that one that a crash has left half forgotten can be forgotten again."""
        await self._database.write(lambda tx: tx.emit(Erasing(found.trace)), quiet=True)
        for first in range(0, await self._database.read(erasure.last_turn) + 1, TURNS_SEARCHED_AT_ONCE):
            last = first + TURNS_SEARCHED_AT_ONCE - 1
            await self._database.read(
                partial(erasure.search_turns, erasure=found, first=first, last=last, everywhere=everywhere)
            )
        if everywhere:
            await self._database.read(lambda tx: erasure.search_the_rest(tx, found))
        await self._database.write(self._begin)
        suspects = found.suspects
        for start in range(0, len(suspects), EXCHANGES_AT_ONCE):
            some = suspects[start : start + EXCHANGES_AT_ONCE]
            await self._database.write(partial(erasure.cut_exchanges, erasure=found, exchanges=some))

        def finish(tx: Transaction) -> None:
            erasure.cut_the_rest(tx, found)
            _remove(tx, gone)

        await self._database.write(finish)

    async def _drop(self, conversation_id: str, *, own_too: bool = False) -> None:
        def drop(tx: Transaction) -> None:
            if own_too:
                self_memory.erase(tx, lambda _, exchange: exchange[0] == conversation_id)
            for table in (memories, promises, strategies):
                unlinked = {"conversation_id": None, "turn_id" if table is memories else "exchange": None}
                tx.execute(update(table).filter_by(conversation_id=conversation_id).values(unlinked))
            approvals.erase_of(tx, conversation_id)
            tx.execute(delete(conversations).filter_by(id=conversation_id))
            journal.forget(tx, [conversation_id])
            tx.emit(Erased((conversation_id,)))
            tx.emit(Spoke(conversation_id))

        await self._delete_turns(conversation_id)
        await self._database.write(drop)

    async def _trim(self, conversation_id: str, before: datetime) -> None:
        def first_kept(tx: Transaction) -> tuple[int, datetime] | None:
            kept = select(turns.c.exchange, turns.c.at).filter_by(conversation_id=conversation_id)
            row = tx.execute(kept.where(turns.c.at >= before).order_by(turns.c.exchange, turns.c.seq).limit(1)).first()
            return (row.exchange, row.at) if row else None

        def trim(tx: Transaction) -> None:
            approvals.erase_of(tx, conversation_id, before=before)
            turn_store.change_thread(tx, conversation_id, started_at=since)
            tx.emit(Erased((conversation_id,)))
            tx.emit(Spoke(conversation_id))

        if not (kept := await self._database.read(first_kept)):
            await self._drop(conversation_id)
            return
        number, since = kept
        await self._delete_turns(conversation_id, turns.c.exchange < number)
        await self._database.write(trim)

    async def _delete_turns(self, conversation_id: str, *where: ColumnElement[bool]) -> None:
        """With all that sums them up."""
        some = select(turns.c.seq).where(turns.c.conversation_id == conversation_id, *where).limit(TURNS_AT_ONCE)

        def begin(tx: Transaction) -> None:
            self._begin(tx)
            turn_store.change_thread(tx, conversation_id, summary="", topics=(), digest="", digest_through=0)

        await self._database.write(begin)
        while await self._database.write(lambda tx: tx.execute(delete(turns).where(turns.c.seq.in_(some))).rowcount):
            pass

    def _begin(self, tx: Transaction) -> None:
        now = self._clock.now()
        scrubbing.owe(tx, now)
        journal.forget(tx, [JOURNAL_SUBJECT])
        journal.record(tx, Entry(now, "forgot", JOURNAL_SUBJECT))

    async def _wipe(self) -> tuple[int, bool]:
        return await self.backups(), await scrubbing.scrub(self._parts)


def _gathered(tx: Transaction, ids: Sequence[str]) -> tuple[list[Memory], list[str], Erasure]:
    named = shelf.fetch(tx, memories.c.id.in_(ids))
    gone = list(dict.fromkeys([*named, *(old for each in named for old in _own_versions(tx, each))]))
    said = list(filter(None, (turn_store.find_turn(tx, each) for each in ids)))
    texts = [text for each in gone for text in _texts(each)] + self_memory.texts_of(tx, ids)
    texts += [turn.text for turn in said]
    if not texts:
        raise NotFound(f"There is no memory {ids[0][:40]!r}.", "`kith memory list` shows the ids.")
    sources = select(tellings.c.conversation_id, tellings.c.exchange).where(
        tellings.c.memory_id.in_([each.id for each in gone])
    )
    told = {(where, number) for where, number in tx.execute(sources)}
    told |= {(turn.conversation_id, turn.exchange) for turn in said}
    cited = {*ids, *(each.id for each in gone)}
    for where, number in told:
        cited.update(tx.execute(select(turns.c.id).filter_by(conversation_id=where, exchange=number)).scalars())
    return gone, texts, Erasure(Trace(texts), cited, told)


def _own_versions(tx: Transaction, memory: Memory) -> list[Memory]:
    """Forgetting an older version leaves the rest of the history."""
    return [] if memory.superseded_by else shelf.earlier_versions(tx, memory)


def _texts(memory: Memory) -> tuple[str, str]:
    return memory.text, memory.rationale


def _quoted_elsewhere(tx: Transaction, conversation_id: str) -> dict[str, str]:
    """The texts of those of its turns that a reply in another conversation has quoted."""
    citing = select(turns.c.memory_ids).where(turns.c.memory_ids != "", turns.c.conversation_id != conversation_id)
    cited = {each for ids in tx.execute(citing).scalars() for each in ids.split()}
    its_own = select(turns.c.id, turns.c.text).filter_by(conversation_id=conversation_id)
    return {turn_id: text for turn_id, text in tx.execute(its_own) if turn_id in cited}


def _remove(tx: Transaction, gone: Collection[Memory]) -> None:
    """What one had taken the place of passes to its successor, or is in force again."""
    for memory in gone:
        successor = tx.execute(select(func.max(memories.c.superseded_by)).filter_by(id=memory.id)).scalar()
        tx.execute(update(memories).filter_by(superseded_by=memory.id).values(superseded_by=successor))
        tx.execute(delete(memories).filter_by(id=memory.id))
    journal.forget(tx, [memory.id for memory in gone])
