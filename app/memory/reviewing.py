"""When conversations are summarised: on request, at their end, once idle, and after a crash with the user's say."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from sqlalchemy import ColumnElement, exists, select

from app.base.database import Transaction, new_id
from app.base.errors import BadInput, NotFound
from app.base.text import counted
from app.base.work import Coalesced
from app.delivery import inbox
from app.delivery.message import DESKTOP, Message
from app.llm.errors import BadAnswer, ModelError, Outage, OverBudget, TooLong
from app.memory import turn_store
from app.memory.memories import REVIEW
from app.memory.parts import Parts
from app.memory.turn import Thread
from app.memory.turn_store import conversations, turns
from app.schedule import upkeep

if TYPE_CHECKING:
    from app.memory.forgetting import Forgetting
    from app.memory.summarising import Summarising

log = logging.getLogger(__name__)

IDLE_AFTER = timedelta(minutes=30)
CALLS_AT_ONCE, THEN_WAIT = 3, timedelta(minutes=15)
"""So that a backlog is worked off without a burst of spending."""
AFTER_A_START = timedelta(minutes=1)
LONGEST_WAIT = timedelta(hours=4)
_UNREAD = (turns.c.conversation_id == conversations.c.id, turns.c.exchange > conversations.c.summarised_through)
_BEHIND = (
    conversations.c.kind.in_(["main", "side"])
    & ~conversations.c.off_record
    & (conversations.c.summarised_through < conversations.c.exchanges)
)
_UNRECORDED = conversations.c.off_record & ((conversations.c.exchanges > 0) | (conversations.c.state != "open"))
_TALKED = _BEHIND & exists(select(turns.c.seq).where(*_UNREAD, turns.c.by_model))


@dataclass(frozen=True, slots=True)
class Reviewed:
    id: str
    summary: str
    topics: tuple[str, ...]
    summarised: bool
    remembered: int
    """How many memories are new."""
    cost: float


class Reviewing:
    def __init__(
        self, parts: Parts, summarising: Callable[[], "Summarising"], forgetting: Callable[[], "Forgetting"]
    ) -> None:
        """Those two load when they are first needed."""
        self._parts, self._database, self._clock = parts, parts.database, parts.clock
        self._summarising, self._forgetting = summarising, forgetting
        self._wait = THEN_WAIT
        self._plan = Coalesced(self._arm_for_idleness, parts.work)

    def spoke(self) -> None:
        self._plan.request()

    async def summarise(self, conversation_id: str | None = None) -> list[Reviewed]:
        """With no id, all of Kith's own that wait."""
        if conversation_id is None:
            wanted = (await self._threads(_BEHIND))[::-1]
        else:
            wanted = [await self._database.read(lambda tx: turn_store.thread(tx, conversation_id.strip()))]
            if wanted[0].off_record or wanted[0].kind == "job":
                what = "is off the record" if wanted[0].off_record else "was a job, in which you said nothing"
                raise BadInput(f"That conversation {what}, so nothing is drawn from it.")
        reviewed = [await self._to_its_end(thread.id) for thread in wanted]
        offered = await self._database.read(_offers)
        if offered and conversation_id is None:
            await self._database.write(lambda tx: inbox.close(tx, _offers(tx), "acknowledged", self._clock.now()))
        return reviewed

    async def ended(self, conversation_id: str) -> None:
        ours = conversations.c.id == conversation_id
        if unrecorded := await self._threads(ours, conversations.c.off_record):
            await self._forgetting().unrecorded(unrecorded[0])
        elif waiting := await self._threads(ours, _BEHIND):
            if await self._threads(ours, _TALKED):
                # Kith may be stopping.
                await self._arm(self._clock.now() + THEN_WAIT)
            await self._arm(await self._work_off(waiting))

    async def on_time(self, *, summarises: bool = True) -> None:
        """The job of upkeep."""
        for thread in await self._threads(_UNRECORDED, self._resting()):
            await self._forgetting().unrecorded(thread)
        if summarises and self._parts.gateway.connected:
            await self._arm(await self._work_off((await self._threads(_BEHIND, self._resting()))[::-1]))
        active = await self._threads(_UNRECORDED | _TALKED, ~self._resting())
        if waits := [each.last_at + IDLE_AFTER for each in active if each.off_record or summarises]:
            await self._arm(min(waits))

    async def take_up(self) -> None:
        """What waited for a model, or for an engine."""
        readable = ((_BEHIND & self._resting()) | _TALKED) & self._parts.gateway.connected
        if waiting := await self._threads(_UNRECORDED | readable):
            rests = min(each.ended_at or each.last_at + IDLE_AFTER for each in waiting)
            await self._arm(max(rests, self._clock.now() + AFTER_A_START))

    async def offer(self) -> bool:
        """After a crash. False if nothing was missed."""
        if not (self._parts.gateway.connected and (missed := await self._threads(_TALKED))):
            return False
        now, it = self._clock.now(), "it" if len(missed) == 1 else "them"
        text = (
            f"Kith was cut off before it had summarised {counted(len(missed), 'conversation')}. Shall I review {it} "
            "for things to remember? The Memory page and `kith history summarise` do that too."
        )
        message = Message(new_id(), text, now, now, channels=(DESKTOP,), source="upkeep", subject=REVIEW.job)

        def offer(tx: Transaction) -> None:
            inbox.close(tx, _offers(tx), "acknowledged", now)
            inbox.post(tx, [message])

        await self._database.write(offer)
        return True

    async def waiting(self) -> int:
        """How many conversations with a model have yet to be summarised."""
        return len(await self._threads(_TALKED))

    async def _to_its_end(self, conversation_id: str) -> Reviewed:
        remembered, cost = 0, 0.0
        while (step := await self._summarising().step(conversation_id)).moved:
            remembered, cost = remembered + step.remembered, cost + step.cost
        from app.memory.past import listed

        [now] = await self._database.read(lambda tx: listed(tx, [turn_store.thread(tx, conversation_id)]))
        return Reviewed(now.id, now.summary, now.topics, now.summarised, remembered, cost)

    async def _work_off(self, threads: list[Thread]) -> datetime | None:
        """Says when to go on, if waiting can help."""
        calls = 0
        try:
            for thread in threads:
                with suppress(NotFound):
                    while (step := await self._summarising().step(thread.id, gives_up=True)).moved:
                        self._wait = THEN_WAIT
                        if (calls := calls + max(step.calls, 1)) >= CALLS_AT_ONCE:
                            return self._clock.now() + THEN_WAIT
        except OverBudget as error:
            return error.retry_at + THEN_WAIT
        except (Outage, BadAnswer, TooLong) as error:
            log.info("A summary waits: %s", type(error).__name__)
            wait, self._wait = self._wait, min(2 * self._wait, LONGEST_WAIT)
            return self._clock.now() + wait
        except ModelError:
            # Only the user can mend it, and new settings or the next conversation bring Kith back here.
            pass
        return None

    async def _arm_for_idleness(self) -> None:
        """An earlier time stands, and the job then sets the next, so most turns cause no write."""
        if await self._threads(_UNRECORDED | (_TALKED & self._parts.gateway.connected)):
            await self._arm(self._clock.now() + IDLE_AFTER)

    async def _arm(self, at: datetime | None) -> None:
        def is_needed(tx: Transaction) -> bool:
            return at is not None and not ((armed := upkeep.next_run(tx, REVIEW)) and armed <= at)

        def arm(tx: Transaction) -> None:
            if at and is_needed(tx):
                upkeep.arm(tx, REVIEW, "Look over idle conversations", at=at, now=self._clock.now())

        if await self._database.read(is_needed):
            await self._database.record(arm)

    def _resting(self) -> ColumnElement[bool]:
        return (conversations.c.state != "open") | (conversations.c.last_at <= self._clock.now() - IDLE_AFTER)

    async def _threads(self, *where: ColumnElement[bool]) -> list[Thread]:
        return await self._database.read(lambda tx: turn_store.threads(tx, *where))


def _offers(tx: Transaction) -> list[Message]:
    return [message for message in inbox.about(tx, REVIEW.job) if message.live]
