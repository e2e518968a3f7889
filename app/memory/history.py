"""Beginning and ending conversations, and reading one as the user sees it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field
from sqlalchemy import literal_column, select

from app.base import journal
from app.base.clock import Clock
from app.base.database import Database, Transaction, new_id
from app.base.errors import BadInput, NotFound
from app.base.journal import Entry
from app.delivery import inbox
from app.delivery.message import Message
from app.memory import turn_store
from app.memory.turn import Ended, Kind, Spoke, Thread, Turn
from app.memory.turn_store import conversations, turns

SAID_UNPROMPTED_FOR = timedelta(hours=12)
"""How long before a conversation's start a nudge still belongs to it."""
MOST_UNPROMPTED = 200
CUT_OFF = "Kith stopped before this was finished."


@dataclass(frozen=True, slots=True)
class Transcript:
    thread: Thread | None
    """None if the lasting conversation has yet to begin."""
    items: tuple[Turn | Message, ...]
    """In order, with the nudges and results that came in between."""
    earlier: int | None = None
    """What to give as `before` for the page before this one, if there is one."""


def begin(tx: Transaction, kind: Kind, now: datetime, **details: object) -> Thread:
    thread = replace(Thread(new_id(), kind, now, now), **details)  # type: ignore[arg-type]
    turn_store.add_threads(tx, [thread])
    tx.emit(Spoke(thread.id))
    return thread


def next_exchange(tx: Transaction, conversation_id: str | None, now: datetime) -> Thread:
    """The conversation, or else the lasting one, with one more exchange."""
    if conversation_id is None:
        thread = turn_store.lasting(tx) or begin(tx, "main", now)
    else:
        thread = still_open(tx, conversation_id)
    turn_store.change_thread(tx, thread.id, exchanges=thread.exchanges + 1, last_at=now)
    return replace(thread, exchanges=thread.exchanges + 1, last_at=now)


def still_open(tx: Transaction, conversation_id: str) -> Thread:
    if (thread := turn_store.thread(tx, conversation_id)).state != "open":
        raise BadInput("That conversation has ended.", "Begin a new one.")
    return thread


def unprompted(tx: Transaction, thread: Thread | None, since: datetime, until: datetime) -> list[Message]:
    """What Kith said by itself in that time, which is part of the lasting conversation and of no other."""
    if thread and thread.kind != "main":
        return []
    began = thread.started_at if thread else until
    others = (conversations.c.kind == "main", conversations.c.id != (thread.id if thread else ""))
    before = turn_store.threads(tx, *others, conversations.c.ended_at <= began, limit=1)
    since = max(since, began - SAID_UNPROMPTED_FOR, *(each.ended_at for each in before if each.ended_at))
    return inbox.sent_between(tx, since, until, limit=MOST_UNPROMPTED)


class History:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._database = database
        self._clock = clock

    async def start(self) -> None:
        """A turn that a crash cut off is marked as failed, so that it can be tried again."""
        began = self._clock.now()
        query = select(turns).where(turns.c.state == literal_column("'running'"), turns.c.at < began)

        def mark(tx: Transaction) -> None:
            for turn in map(turn_store.turn_of, tx.execute(query).all()):
                turn_store.save_turn(tx, replace(turn, state="failed", note=CUT_OFF))

        if await self._database.read(lambda tx: tx.execute(query).first()):
            await self._database.record(mark)

    async def current(self) -> Thread | None:
        return await self._database.read(turn_store.lasting, urgent=True)

    async def new(self, *, off_record: bool = False) -> Thread:
        """Archives the lasting conversation, and begins the next."""

        def renew(tx: Transaction) -> Thread:
            _end(tx, turn_store.lasting(tx), "archived", self._clock.now())
            return begin(tx, "main", self._clock.now(), off_record=off_record)

        return await self._database.write(renew)

    async def end(self, conversation: str | None = None) -> Thread | None:
        """None if there was none to close. Whatever is said next begins one."""

        def end(tx: Transaction) -> Thread | None:
            thread = still_open(tx, conversation) if conversation else turn_store.lasting(tx)
            return _end(tx, thread, "closed", self._clock.now())

        return await self._database.write(end)

    async def aside(self, *, off_record: bool = False) -> Thread:
        """Begins a conversation beside the lasting one."""
        return await self._database.write(lambda tx: begin(tx, "side", self._clock.now(), off_record=off_record))

    async def with_assistant(self, assistant_id: str) -> Thread:
        """The open conversation with one that is not the primary."""

        def find(tx: Transaction) -> Thread:
            columns = conversations.c
            found = turn_store.threads(
                tx, columns.kind == "side", columns.state == "open", columns.assistant_id == assistant_id, limit=1
            )
            return found[0] if found else begin(tx, "side", self._clock.now(), assistant_id=assistant_id)

        return await self._database.write(find)

    async def transcript(
        self, conversation: str | None = None, *, before: int | None = None, exchanges: int = 30
    ) -> Transcript:
        """So many exchanges of that conversation, or of the lasting one: the latest, or those before that number."""

        def read(tx: Transaction) -> Transcript:
            thread = turn_store.thread(tx, conversation) if conversation else turn_store.lasting(tx)
            last = min(before - 1, thread.exchanges) if before and thread else thread.exchanges if thread else 0
            first = max(last - exchanges, 0) + 1
            # The exchange before the first tells from when on messages belong to this page.
            said = turn_store.turns_of(tx, thread.id, after=first - 2, through=last) if thread else []
            since = next((turn.at for turn in said if turn.exchange < first), datetime.min.replace(tzinfo=now.tzinfo))
            said = [turn for turn in said if turn.exchange >= first]
            until = _began(said, last) if before else (thread and thread.ended_at) or now
            told = [each for each in unprompted(tx, thread, since, until or now) if each.kind in ("nudge", "result")]
            told = [each for each in told if each.sent_at > since and each.channels]
            return Transcript(thread, _merged(said, told), first if first > 1 else None)

        now = self._clock.now()
        return await self._database.read(read)

    async def turn(self, turn_id: str) -> Turn | None:
        return await self._database.read(lambda tx: turn_store.find_turn(tx, turn_id))

    async def rate(self, turn_id: str, rating: Annotated[int, Field(ge=1, le=10)] | None) -> Turn:
        """None takes the rating back."""

        def rate(tx: Transaction) -> Turn:
            if not (turn := turn_store.find_turn(tx, turn_id)) or turn.role != "assistant":
                raise NotFound(f"There is no reply {turn_id[:40]!r}.")
            turn_store.save_turn(tx, turn := replace(turn, rating=rating))
            journal.record(tx, Entry(self._clock.now(), "rated", turn.conversation_id, str(rating or "")))
            return turn

        return await self._database.write(rate)


def _end(tx: Transaction, thread: Thread | None, state: Literal["archived", "closed"], now: datetime) -> Thread | None:
    if thread is None:
        return None
    turn_store.change_thread(tx, thread.id, state=state, ended_at=now)
    tx.emit(Ended(thread.id))
    return replace(thread, state=state, ended_at=now)


def _began(said: Sequence[Turn], exchange: int) -> datetime | None:
    return next((turn.at for turn in said if turn.exchange == exchange), None)


def _merged(said: Sequence[Turn], told: Sequence[Message]) -> tuple[Turn | Message, ...]:
    """A message never comes in the middle of an exchange."""
    items: list[Turn | Message] = []
    waiting, exchange = list(told), 0
    for turn in said:
        while turn.exchange != exchange and waiting and waiting[0].sent_at <= turn.at:
            items.append(waiting.pop(0))
        exchange = turn.exchange
        items.append(turn)
    return (*items, *waiting)
