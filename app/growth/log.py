"""The growth log: what changed and why, and taking it back."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, func, select

from app.base.database import Transaction
from app.base.validation import Limit
from app.delivery import inbox
from app.growth import event_store
from app.growth.parts import ACCEPTED, Parts
from app.growth.records import EventType, GrowthEvent, TraitPoint
from app.growth.tables import events
from app.identity import store
from app.identity.registry import named
from app.identity.store import Assistant


class Log:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._database = parts, parts.database

    async def events(
        self, *, da: str | None = None, kinds: Sequence[EventType] = (), limit: Limit = None, offset: Limit = 0
    ) -> list[GrowthEvent]:
        """Newest first, those that were undone included."""
        if da is None and self._parts.registry.primary is None:
            return []

        def read(tx: Transaction) -> list[GrowthEvent]:
            found = event_store.fetch(tx, *_wanted(tx, da, kinds), limit=limit, offset=offset or 0)
            return [each.shown() for each in found]

        return await self._database.read(read)

    async def page(
        self, *, offset: int, limit: int, da: str | None = None, kinds: Sequence[EventType] = ()
    ) -> tuple[int, list[GrowthEvent]]:
        """How many there are in all, and those of the page."""
        count = select(func.count()).select_from(events)
        total = await self._database.read(lambda tx: tx.execute(count.where(*_wanted(tx, da, kinds))).scalar_one())
        return total, await self.events(da=da, kinds=kinds, limit=limit, offset=offset)

    async def traits(self, *, da: str | None = None) -> list[TraitPoint]:
        """From the first revision on, with a point wherever anyone changed a trait."""

        def read(tx: Transaction) -> list[TraitPoint]:
            points: list[TraitPoint] = []
            for each in store.scores(tx, named(tx, da).id):
                if not points or each.traits != points[-1].traits:
                    points.append(TraitPoint(each.at, each.number, each.author, each.traits))
            return points

        return await self._database.read(read)

    async def undo(self, event_id: str) -> GrowthEvent:
        """Growth does not make that change again soon."""
        from app.growth.undoing import undo

        def take_back(tx: Transaction, now: datetime) -> Assistant:
            return undo(tx, event_store.get(tx, event_id), now, self._parts.clock.zone())

        await self._parts.registry.write(take_back)
        return await self._database.read(lambda tx: event_store.get(tx, event_id).shown())

    async def undo_message(self, message_id: str) -> None:
        message = await self._database.read(lambda tx: inbox.get(tx, message_id))
        await self.undo((message.subject or "").removeprefix(ACCEPTED))


def _wanted(tx: Transaction, da: str | None, kinds: Sequence[EventType]) -> list[ColumnElement[bool]]:
    return [events.c.assistant_id == named(tx, da).id, *([events.c.type.in_(kinds)] if kinds else [])]
