"""Why a pulse that is due must wait."""

from collections.abc import Sequence
from datetime import datetime, timedelta, tzinfo

from app.base.sections.desktop import Notify
from app.delivery.holding import quiet_until
from app.routines.pulses.wording import TALKING
from app.schedule.runs import Run
from app.schedule.task import Postponed, Task

LOOK_AGAIN = timedelta(seconds=15)
YIELDS = timedelta(minutes=15)
SAME_TIME = timedelta(minutes=5)


def after_quiet(hours: str, at: datetime, zone: tzinfo) -> datetime:
    return (hours and quiet_until(Notify(quiet_hours=hours), at, zone)) or at


def for_quiet(hours: str, now: datetime, zone: tzinfo) -> Postponed | None:
    end = after_quiet(hours, now, zone)
    return Postponed("it is in its quiet hours", until=end, quiet=True) if end > now else None


def for_talk(now: datetime) -> Postponed:
    return Postponed(TALKING, until=now + LOOK_AGAIN, quiet=True)


def for_specific(
    general: Task, ready_at: datetime, others: Sequence[Task], under_way: Sequence[Run], now: datetime
) -> Postponed | None:
    """It yields once for each run, and never past its own next one, so a frequent pulse cannot starve it."""
    until = min(filter(None, (ready_at + YIELDS, general.next_fire and general.next_fire - LOOK_AGAIN)))
    running = {run.task_id for run in under_way}
    for other in others:
        near = any(at and abs(at - ready_at) <= SAME_TIME for at in (other.last_fired, other.next_fire))
        if now < until and (near or other.id in running):
            return Postponed("another pulse goes first", until=until, quiet=True)
    return None
