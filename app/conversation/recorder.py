"""Storing an exchange's turns as they happen, and telling whoever watches."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import Any

from app.base.clock import Clock
from app.base.database import Database, Transaction, new_id
from app.base.events import Events
from app.conversation.exchange import Exchange, Stepped, Streamed
from app.llm.request import Delta
from app.memory import erasure, turn_store
from app.memory.trace import Trace
from app.memory.turn import Role, Turn
from app.schedule.change import Change


class Recorder:
    def __init__(self, database: Database, clock: Clock, events: Events, exchange: Exchange) -> None:
        self.exchange = exchange
        self.turns: dict[str, Turn] = {}
        """Those of this go at the exchange, as they stand now, streamed text included."""
        self.changes: list[Change] = []
        """What its tools did to tasks."""
        self.forgotten: set[Trace] = set()
        """What the user has had erased since it began, and the model still has in view."""
        self._database = database
        self._clock = clock
        self._events = events

    def draft(self, role: Role, **details: Any) -> Turn:
        exchange, now = self.exchange, self._clock.now()
        return Turn(
            new_id(), exchange.conversation_id, exchange.number, now, role, "", "running", by_model=True, **details
        )

    def adopt(self, turn: Turn) -> Turn:
        """One that is stored already."""
        self.turns[turn.id] = turn
        self._tell(Stepped(turn))
        return turn

    async def add(self, turn: Turn) -> Turn:
        return await self.add_made(lambda _: turn)

    async def add_made(self, make: Callable[[Transaction], Turn]) -> Turn:
        def add(tx: Transaction) -> Turn:
            turn_store.thread(tx, self.exchange.conversation_id)
            turn_store.add_turns(tx, [turn := self._cleared(make(tx))])
            return turn

        # A stop cannot take the write back, and so must still learn of the turn.
        writing = asyncio.ensure_future(self._database.write(add))
        try:
            return self.adopt(await asyncio.shield(writing))
        except asyncio.CancelledError:
            self.adopt(await writing)
            raise

    async def change(self, turn: Turn, **details: Any) -> Turn:
        """What has happened cannot be refused, so this outlasts a full disk."""
        self.turns[turn.id] = changed = self._cleared(replace(self.turns.get(turn.id, turn), **details))
        await asyncio.shield(self._database.record(lambda tx: turn_store.save_turn(tx, changed)))
        return self.adopt(changed)

    async def end_running(self, **details: Any) -> None:
        for turn in [each for each in self.turns.values() if each.state == "running"]:
            await self.change(turn, **details)

    async def outside_limit(self) -> int:
        """For outside text that arrives now. An approval may have let the conversation move on meanwhile."""
        mine = self.exchange.conversation_id
        found = await self._database.read(lambda tx: turn_store.find_thread(tx, mine), urgent=True)
        return max(self.exchange.number, found.exchanges if found else 0) + 1

    def stream(self, turn: Turn, delta: Delta) -> None:
        so_far = self.turns[turn.id]
        more = {"text": so_far.text, "reasoning": so_far.reasoning}
        more[delta.kind] += delta.text
        self.turns[turn.id] = replace(so_far, text=more["text"], reasoning=more["reasoning"])
        self._tell(Streamed(turn.conversation_id, turn.id, delta.kind, delta.text))

    def _cleared(self, turn: Turn) -> Turn:
        return reduce(erasure.without, tuple(self.forgotten), turn)

    def _tell(self, news: Streamed | Stepped) -> None:
        self._events.publish(news)
        if self.exchange.watch:
            self.exchange.watch(news)
