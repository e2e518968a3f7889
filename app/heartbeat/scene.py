"""How things stand: what the sources last said, and what the database holds."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from app.base.database import Transaction
from app.base.settings import Settings
from app.delivery import inbox
from app.delivery.holding import quiet_until
from app.delivery.quiet import quiet_at
from app.heartbeat import facts, nudge, quieting, rhythm, store, watching
from app.heartbeat.facts import Fact
from app.heartbeat.nudge import Nudge
from app.heartbeat.parts import Parts
from app.heartbeat.quieting import Quieted
from app.schedule import store as tasks
from app.schedule.soon import deadlines
from app.sources import work
from app.sources.items import Event, Mail, Standing

AHEAD = timedelta(hours=2)
NEWS_FOR, JUDGED_FOR = timedelta(days=7), timedelta(days=2)
"""How long unread mail can wait to be announced, as over a long weekend, and to be judged."""
MOST_DEADLINES = 500


@dataclass(frozen=True, slots=True)
class Outside:
    now: datetime
    zone: tzinfo
    settings: Settings
    events: list[Event]
    mail: list[Mail]
    """What is unread and new."""
    standing: list[Standing]

    @property
    def lead(self) -> timedelta:
        return timedelta(minutes=self.settings.da.meeting_lead_minutes)

    @property
    def stale(self) -> Mapping[str, Standing]:
        return {each.id: each for each in self.standing if each.stale}


@dataclass(frozen=True, slots=True)
class Scene:
    outside: Outside
    true: list[Fact]
    new: list[Fact]
    """Those that have not been dealt with. Mail waits while its mailbox is out of date: it may have been read."""
    self_ringing: frozenset[str]
    """The keys of the missed deadlines whose tasks speak for themselves."""
    quieted: list[Quieted]
    later: list[Nudge]
    showing: list[Nudge]
    next_deadline: datetime | None
    paused: bool
    paused_until: datetime | None
    quiet_until: datetime | None
    room: int
    """How many more nudges the day allows."""


async def look_outside(parts: Parts) -> Outside:
    now, settings, sources = parts.clock.now(), parts.settings.now, parts.sources
    ahead = AHEAD + timedelta(minutes=settings.da.meeting_lead_minutes)
    events = await sources.events(now - facts.STILL_JOINABLE, now + ahead)
    mail = await sources.mail(unread=True, backlog=False, seen_since=now - NEWS_FOR)
    return Outside(now, parts.clock.zone(), settings, events, mail, await sources.standing())


def scene_of(tx: Transaction, outside: Outside) -> Scene:
    now, zone, stale = outside.now, outside.zone, outside.stale
    near = [each for each in outside.events if facts.is_near(each, now, outside.lead)]
    true = [facts.of_meeting(each, now, zone, outside.lead, unchecked=each.source_id in stale) for each in near]
    true += _of_mail(tx, outside)
    if (current := work.current(tx)) and (stalled := facts.of_work(current, now, zone)):
        true.append(stalled)
    missed, self_ringing = _of_deadlines(tx, now, zone)
    true += missed
    taken = store.taken(tx, [each.key for each in true], now)
    unconfirmed = {f"mail:{each.id}" for each in outside.mail if each.source_id in stale}
    new = {each.key: each for each in true if each.key not in taken}
    quiet = quiet_at(tx, now)
    return Scene(
        outside,
        true,
        [each for key, each in new.items() if key not in unconfirmed],
        self_ringing,
        quieting.everything(tx) if new else [],
        nudge.in_state(tx, "later"),
        nudge.in_state(tx, "showing"),
        tx.execute(rhythm.UNANNOUNCED.where(deadlines.c.deadline > now).limit(1)).scalar(),
        quiet.paused,
        quiet.paused_until,
        quiet_until(outside.settings.notify, now, zone),
        nudge.room_today(tx, outside.settings.da.nudges_per_day, now, zone),
    )


def _of_mail(tx: Transaction, outside: Outside) -> list[Fact]:
    if not outside.mail:
        return []
    wishes = list(watching.wishes(tx).values())
    return [
        fact
        for each in outside.mail
        if (fact := facts.of_mail(each, wishes))
        if fact.rule or each.seen_at >= outside.now - JUDGED_FOR
    ]


def _of_deadlines(tx: Transaction, now: datetime, zone: tzinfo) -> tuple[list[Fact], frozenset[str]]:
    rows = tx.execute(rhythm.UNANNOUNCED.where(deadlines.c.deadline <= now).limit(MOST_DEADLINES))
    keys = {task_id: key for _, task_id, key in rows}
    late = sorted(tasks.having(tx, "id", list(keys)), key=lambda task: task.deadline or now)
    rings: dict[str | None, list[datetime]] = {}
    for each in inbox.live_reminders(tx, list(keys)):
        rings.setdefault(each.task_id, []).extend(filter(None, [each.ring_again_at]))
    ringing = frozenset(keys[task.id] for task in late if facts.rings_by_itself(task, rings.get(task.id, []), now))
    return [facts.of_deadline(keys[task.id], task, now, zone) for task in late], ringing
