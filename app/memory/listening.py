"""What cannot wait for a summary: a promise in a reply, and tying a new memory to the turn that told it."""

from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial

from sqlalchemy import select

from app.base.database import StorageError, Transaction
from app.base.work import Coalesced
from app.memory import shelf, turn_store
from app.memory.memories import PROMISE
from app.memory.memory_store import memories, tellings
from app.memory.parts import Parts
from app.memory.turn import Thread, Turn
from app.memory.turn_store import conversations, turns
from app.schedule import upkeep

EXCHANGES_HEARD = 3
FRESH = timedelta(minutes=10)
SETTLES = timedelta(seconds=10)
"""A model often says "I'll remind you" and only then calls the tool that does it."""
MOST_HEARD = 1000
REMEMBERED = "I will remember"
"""How the reply to a "remember that" begins."""


def is_acknowledgement(turn: Turn) -> bool:
    return turn.role == "assistant" and not turn.by_model and turn.text.startswith(REMEMBERED)


class Listening:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._database = parts, parts.database
        self._spoken: set[str] = set()
        self._heard: dict[str, None] = {}
        self._owed: set[str] = set()
        self._listen = Coalesced(self._catch_up, parts.work)

    def spoke(self, conversation_id: str) -> None:
        self._spoken.add(conversation_id)
        self._listen.request()

    async def _catch_up(self) -> None:
        while self._spoken:
            for exchange in await self._database.read(partial(_latest, conversation_id=self._spoken.pop())):
                await self._hear(exchange)
        self._heard = dict.fromkeys(list(self._heard)[-MOST_HEARD:])

    async def _hear(self, exchange: list[Turn]) -> None:
        last = exchange[-1]
        if any(turn.state == "running" for turn in exchange) or last.role != "assistant" or last.id in self._heard:
            return
        self._heard[last.id] = None
        if any(turn.memory_ids for turn in exchange):
            untied = await self._database.read(lambda tx: _untied(tx, exchange))
            if untied:
                await self._database.record(lambda tx: _tie(tx, exchange))
        now = self._parts.clock.now()
        if last.by_model and now - last.at <= FRESH and _promises_in(exchange):
            self._owed.add(last.id)
            job = replace(PROMISE, subject=last.id)
            await self._database.record(lambda tx: upkeep.arm(tx, job, "Note a promise", at=now + SETTLES, now=now))

    async def note_promises(self, turn_id: str) -> None:
        """The job of upkeep."""
        self._owed.discard(turn_id)
        if reply := await self._database.read(lambda tx: turn_store.find_turn(tx, turn_id)):
            await self._keep_promises(reply)

    async def close(self) -> None:
        """A command's process does not stay for the job."""
        for turn_id in list(self._owed):
            with suppress(StorageError):
                await self.note_promises(turn_id)

    async def _keep_promises(self, reply: Turn) -> None:
        """Those of the exchange that this reply ends."""
        from app.memory import promising

        context = self._parts.here.context()

        def keep(tx: Transaction) -> None:
            exchange = turn_store.turns_of(tx, reply.conversation_id, after=reply.exchange - 1, through=reply.exchange)
            if exchange and exchange[-1].id == reply.id and _on_the_record(tx, reply.conversation_id):
                for text in _promises_in(exchange):
                    promising.keep(tx, text, "", exchange, context)

        await self._database.write(keep)


def _promises_in(exchange: list[Turn]) -> list[str]:
    from app.memory.promising import promises_in

    replies = (turn for turn in exchange if turn.role == "assistant" and turn.state == "done" and not turn.outside)
    return [text for turn in replies for text in promises_in(turn.text)]


def _on_the_record(tx: Transaction, conversation_id: str) -> Thread | None:
    ours = (conversations.c.id == conversation_id, conversations.c.kind.in_(["main", "side"]))
    return next(iter(turn_store.threads(tx, *ours, ~conversations.c.off_record)), None)


def _latest(tx: Transaction, conversation_id: str) -> list[list[Turn]]:
    found: dict[int, list[Turn]] = {}
    if thread := _on_the_record(tx, conversation_id):
        for turn in turn_store.turns_of(tx, thread.id, after=thread.exchanges - EXCHANGES_HEARD):
            found.setdefault(turn.exchange, []).append(turn)
    return list(found.values())


def _told_in(tx: Transaction, exchange: list[Turn]) -> list[str]:
    """The memories that this exchange told, as opposed to those that it only used."""
    by_tool = [each for turn in exchange if turn.call and turn.call.name == "remember" for each in turn.memory_ids]
    on_request = [turn.memory_ids[0] for turn in exchange if turn.memory_ids and is_acknowledgement(turn)]
    return list(tx.execute(select(memories.c.id).where(memories.c.id.in_(by_tool + on_request))).scalars())


def _untied(tx: Transaction, exchange: list[Turn]) -> list[str]:
    here = select(tellings.c.memory_id).filter_by(
        conversation_id=exchange[0].conversation_id, exchange=exchange[0].exchange
    )
    return sorted(set(_told_in(tx, exchange)) - set(tx.execute(here).scalars()))


def _tie(tx: Transaction, exchange: list[Turn]) -> None:
    said = exchange[0]
    if tx.execute(select(turns.c.id).filter_by(id=said.id)).first():
        for memory in shelf.fetch(tx, memories.c.id.in_(_untied(tx, exchange))):
            shelf.note_telling(tx, memory.id, said.conversation_id, said.exchange)
            if not memory.turn_id and memory.origin in ("told", "noted", "approved"):
                shelf.change(tx, memory.id, conversation_id=said.conversation_id, turn_id=said.id)
