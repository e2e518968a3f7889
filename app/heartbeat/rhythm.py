"""The heartbeat's two built-in tasks, and whether there is any need for them."""

from datetime import datetime, tzinfo

from sqlalchemy import func, select

from app.base.database import Transaction
from app.base.settings import Settings
from app.heartbeat.tables import facts
from app.schedule import upkeep
from app.schedule.soon import deadlines
from app.schedule.task import Upkeep
from app.sources import work
from app.when.schedule import Recurring

REGULAR, MOMENT = Upkeep("heartbeat"), Upkeep("heartbeat", "moment")
DEADLINE_KEY = func.printf("deadline:%s:%d", deadlines.c.id, deadlines.c.deadline)
UNANNOUNCED = (
    select(deadlines.c.deadline, deadlines.c.id, DEADLINE_KEY)
    .where(DEADLINE_KEY.not_in(select(facts.c.key)))
    .order_by(deadlines.c.deadline)
)
_NEXT_DEADLINE = UNANNOUNCED.limit(1)


def next_deadline(tx: Transaction) -> datetime | None:
    """The earliest that has not been dealt with, which may be past."""
    soonest: datetime | None = tx.execute(_NEXT_DEADLINE).scalar()
    return soonest


def beats_regularly(tx: Transaction, settings: Settings) -> bool:
    """A deadline needs no rhythm, since its moment is known."""
    watched = settings.calendars or settings.mailboxes or work.current(tx)
    return settings.da.enabled and bool(watched)


def is_idle(tx: Transaction, settings: Settings) -> bool:
    """Whether there is no task, and none is needed."""
    return not (beats_regularly(tx, settings) or upkeep.next_run(tx, REGULAR) or upkeep.next_run(tx, MOMENT))


def follow(tx: Transaction, settings: Settings, now: datetime, zone: tzinfo) -> None:
    if beats_regularly(tx, settings):
        upkeep.repeat(tx, REGULAR, "Heartbeat", Recurring(cron=(settings.da.heartbeat_schedule,)), now=now, zone=zone)
    else:
        upkeep.disarm(tx, REGULAR)
    if not settings.da.enabled:
        upkeep.disarm(tx, MOMENT)


def wake_at(tx: Transaction, moment: datetime | None, now: datetime) -> None:
    if moment == upkeep.next_run(tx, MOMENT):
        return
    if moment:
        upkeep.arm(tx, MOMENT, "Heartbeat, for a meeting or whatever comes next", at=moment, now=now)
    else:
        upkeep.disarm(tx, MOMENT)


def wake_by(tx: Transaction, moment: datetime, now: datetime) -> None:
    wake_at(tx, min(moment, upkeep.next_run(tx, MOMENT) or moment), now)
