"""Past conversations, as a user looks through them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select

from app.base.database import Transaction
from app.base.text import one_line
from app.base.validation import Limit
from app.memory import shelf, turn_store
from app.memory.memory import Memory
from app.memory.memory_store import memories, tellings
from app.memory.parts import Parts
from app.memory.trace import GONE
from app.memory.turn import Kind, Role, Thread
from app.memory.turn_store import conversations, turns
from app.memory.words import topics_in

EXCHANGES_FOR_TOPICS, CHARACTERS_FOR_TOPICS = 20, 300
OPENING_WIDTH = 120
HITS_SEARCHED = 200
_CHUNK = 500
_HOLDS_ANYTHING = ~conversations.c.off_record | (conversations.c.exchanges > 0)


@dataclass(frozen=True, slots=True)
class Listed:
    id: str
    kind: Kind
    started_at: datetime
    last_at: datetime
    ended_at: datetime | None
    exchanges: int
    opening: str
    topics: tuple[str, ...]
    summary: str
    summarised: bool
    off_record: bool


@dataclass(frozen=True, slots=True)
class Line:
    id: str
    at: datetime
    role: Role
    speaker: str | None
    text: str
    ref: str | None


@dataclass(frozen=True, slots=True)
class Shown(Listed):
    turns: list[Line]
    memories: list[Memory]
    """Those that were drawn from it."""


class Past:
    def __init__(self, parts: Parts) -> None:
        self._database, self._recall = parts.database, parts.recall

    async def listed(self, *, limit: Limit = None) -> list[Listed]:
        """The latest first."""
        return await self._database.read(lambda tx: listed(tx, turn_store.threads(tx, _HOLDS_ANYTHING, limit=limit)))

    async def page(self, *, offset: int, limit: int, search: str = "") -> tuple[int, list[Listed]]:
        """How many there are in all, and those of the page."""
        where = [_HOLDS_ANYTHING]
        if search:
            hits = await self._recall.search(search, limit=HITS_SEARCHED, only="turn", hurried=True)
            summed_up = (conversations.c.summary + conversations.c.topics).contains(search, autoescape=True)
            where += [conversations.c.id.in_({hit.conversation_id for hit in hits}) | summed_up]

        def page(tx: Transaction) -> tuple[int, list[Listed]]:
            total = tx.execute(select(func.count()).select_from(conversations).where(*where)).scalar_one()
            return total, listed(tx, turn_store.threads(tx, *where, limit=limit, offset=offset))

        return await self._database.read(page)

    async def show(self, conversation_id: str, *, limit: Limit = None) -> Shown:
        """With its last so many turns."""

        def show(tx: Transaction) -> Shown:
            [about] = listed(tx, [turn_store.thread(tx, conversation_id.strip())])
            query = select(*(turns.c[name] for name in Line.__slots__)).filter_by(conversation_id=about.id)
            rows = tx.execute(query.order_by(turns.c.exchange.desc(), turns.c.seq.desc()).limit(limit)).all()
            told = {name: getattr(about, name) for name in Listed.__slots__}
            return Shown(**told, turns=[Line(*row) for row in reversed(rows)], memories=drawn_from(tx, about.id)[0])

        return await self._database.read(show)

    async def memories_at_stake(self, conversation_id: str) -> list[Memory]:
        """Those that forgetting the conversation would take with it."""
        return (await self._database.read(lambda tx: drawn_from(tx, conversation_id)))[1]


def drawn_from(tx: Transaction, conversation_id: str) -> tuple[list[Memory], list[Memory]]:
    """All the memories that began there, and those of them that were told nowhere else."""
    drawn = shelf.fetch(tx, memories.c.conversation_id == conversation_id)
    elsewhere = select(tellings.c.memory_id).join(memories).where(memories.c.conversation_id == conversation_id)
    shared = set(tx.execute(elsewhere.where(tellings.c.conversation_id != conversation_id)).scalars())
    return drawn, [memory for memory in drawn if memory.id not in shared]


def listed(tx: Transaction, threads: Sequence[Thread]) -> list[Listed]:
    """Where no model has named the topics, they are read from the words each time, and so need no erasing."""
    said: defaultdict[str, list[str]] = defaultdict(list)
    inside = turns.alias()
    first = select(func.min(inside.c.exchange)).where(inside.c.conversation_id == conversations.c.id).scalar_subquery()
    query = (
        select(conversations.c.id, func.substr(turns.c.text, 1, CHARACTERS_FOR_TOPICS))
        .join_from(conversations, turns)
        .where(turns.c.exchange < first + EXCHANGES_FOR_TOPICS, turns.c.role == "user", turns.c.text != GONE)
        .order_by(turns.c.seq)
    )
    ids = [thread.id for thread in threads if not thread.off_record]
    for start in range(0, len(ids), _CHUNK):
        for conversation_id, text in tx.execute(query.where(conversations.c.id.in_(ids[start : start + _CHUNK]))):
            said[conversation_id].append(text)
    return [
        Listed(
            id=each.id,
            kind=each.kind,
            started_at=each.started_at,
            last_at=each.last_at,
            ended_at=each.ended_at,
            exchanges=each.exchanges,
            opening=one_line(next(iter(said[each.id]), ""), width=OPENING_WIDTH),
            topics=each.topics or topics_in(text.replace(GONE, "") for text in said[each.id]),
            summary=each.summary,
            summarised=each.summarised_through >= max(each.exchanges, 1),
            off_record=each.off_record,
        )
        for each in threads
    ]
