"""What cannot wait for a summary: a promise in a reply, and tying a new memory to the turn that told it."""

from datetime import timedelta
from functools import partial

from sqlalchemy import select

from app.base.database import Transaction
from app.base.work import Coalesced
from app.memory import shelf, turn_store
from app.memory.memory_store import memories, tellings
from app.memory.parts import Parts
from app.memory.turn import Turn
from app.memory.turn_store import conversations, turns
from app.schedule.task import Task

EXCHANGES_HEARD = 3
FRESH = timedelta(minutes=10)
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
        if any(turn.memory_ids for turn in exchange) and await self._database.read(lambda tx: _untied(tx, exchange)):
            await self._database.record(lambda tx: _tie(tx, exchange))
        if last.by_model and last.state == "done" and self._parts.clock.now() - last.at <= FRESH:
            await self.promises_of(last)

    async def promises_of(self, reply: Turn) -> list[Task]:
        """Keeps those in a model's reply, which need not be saved yet. Gives the tasks that will ring for them."""
        from app.memory import promising

        context, made = self._parts.here.context(), [] if reply.outside else promising.promises_in(reply.text)

        def keep(tx: Transaction) -> list[Task]:
            stored = [each for each in _latest(tx, reply.conversation_id) if each[-1].id == reply.id]
            exchanges = [[*each[:-1], reply] for each in stored]
            return list(filter(None, (promising.keep(tx, text, "", it, context) for it in exchanges for text in made)))

        return await self._database.write(keep) if made else []


def _latest(tx: Transaction, conversation_id: str) -> list[list[Turn]]:
    ours = (conversations.c.id == conversation_id, conversations.c.kind.in_(["main", "side"]))
    found: dict[int, list[Turn]] = {}
    for thread in turn_store.threads(tx, *ours, ~conversations.c.off_record):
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
