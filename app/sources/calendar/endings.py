"""Telling the tasks that wait for it that a meeting has ended. While none waits, nothing is armed or stored."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, insert, select

from app.base.database import Transaction
from app.schedule import triggers, upkeep
from app.schedule.task import Upkeep
from app.sources.calendar import store
from app.sources.calendar.rows import Span
from app.sources.items import MEETING_END, Event
from app.sources.source import Source
from app.sources.tables import meeting_ends

JOB, TITLE = Upkeep("sources", "meeting"), "Notice the end of a meeting"
STILL_NEWS = timedelta(hours=2)
"""For a laptop that was shut during the meeting."""
AHEAD = timedelta(days=1)
"""Every refresh looks again."""


@dataclass(frozen=True, slots=True)
class Step:
    waited_for: bool
    ended: list[Event]
    wake: datetime | None


def next_step(tx: Transaction, calendars: Mapping[str, Source], now: datetime) -> Step | None:
    """None if all is as it should be."""
    through: datetime | None = tx.execute(select(meeting_ends.c.told_through)).scalar()
    if not (calendars and triggers.awaited(tx, MEETING_END)):
        return Step(waited_for=False, ended=[], wake=None) if through else None
    since = max(through or now, now - STILL_NEWS)
    named = {source_id: (source, "") for source_id, source in calendars.items()}
    events = store.in_order(store.during(tx, Span(min(since, now), now + AHEAD)), named)
    meetings = sorted((each for each in events if each.is_meeting and each.end > since), key=lambda each: each.end)
    ended = [each for each in meetings if each.end <= now]
    wake = next((each.end for each in meetings if each.end > now), None)
    in_step = through and not ended and wake == upkeep.next_run(tx, JOB)
    return None if in_step else Step(waited_for=True, ended=ended, wake=wake)


def take_step(tx: Transaction, calendars: Mapping[str, Source], now: datetime) -> None:
    if not (step := next_step(tx, calendars, now)):
        return
    tx.execute(delete(meeting_ends))
    tx.execute_many(insert(meeting_ends), [{"told_through": now}] * step.waited_for)
    for each in step.ended:
        # A task may hand its event to any model.
        payload = each.title if each.hosted_model else ""
        triggers.happened(tx, MEETING_END, now=now, payload=payload, outside=bool(payload), key=each.occasion)
    if step.wake:
        upkeep.arm(tx, JOB, TITLE, at=step.wake, now=now)
    else:
        upkeep.disarm(tx, JOB)
