"""What may be worth a word, and the rules that settle the clear cases. Pure functions."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Literal

from app.base.text import counted, one_line, quoted
from app.base.zones import wall
from app.delivery.holding import MEETING
from app.heartbeat.wishes import Wish
from app.schedule.task import Task
from app.sources.items import Event, Mail
from app.sources.work import CurrentWork
from app.when.summary import length_in_words, moment_in_words

Kind = Literal["meeting", "mail", "work", "deadline"]

STILL_JOINABLE = timedelta(minutes=15)
"""How long after its start a meeting is still announced, as after a sleep."""
STALLED_AFTER = timedelta(hours=24)
RINGS_SOON = timedelta(hours=1)
RANG_WITH_IT = timedelta(minutes=5)
TASK_WIDTH = 200


@dataclass(frozen=True, slots=True)
class Fact:
    key: str
    """Its identity, which no rewording and no counter changes."""
    kind: Kind
    text: str
    detail: str = ""
    rule: str = ""
    """Why it is worth a word. Empty where no rule says so."""
    about: str = ""
    """The sender's address or the meeting's title, by which its like can be quieted."""
    outside: bool = False
    confidential: bool = False
    link: str | None = None
    wished_at: datetime | None = None
    """When the user put its like on the watch list."""

    @property
    def line(self) -> str:
        return f"{self.text} ({self.detail})" if self.detail else self.text


def is_meeting(event: Event) -> bool:
    return not (event.free or event.all_day)


def occupies(event: Event, at: datetime) -> bool:
    return event.is_meeting and event.start <= at < event.end


def meeting_key(event: Event) -> str:
    return f"{MEETING}{event.occasion}"


def is_near(event: Event, now: datetime, lead: timedelta) -> bool:
    over = event.start < event.end <= now
    return is_meeting(event) and event.start - lead <= now <= event.start + STILL_JOINABLE and not over


def of_meeting(event: Event, now: datetime, zone: tzinfo, lead: timedelta, *, unchecked: bool) -> Fact:
    minutes, clock = round((event.start - now) / timedelta(minutes=1)), f"{wall(event.start, zone):%H:%M}"
    span = counted(abs(minutes), "minute")
    when = f"starts in {span}" if minutes > 0 else f"started {span} ago" if minutes else "starts now"
    place = event.location if event.location != event.link else ""
    doubt = "the calendar could not be checked just now" if unchecked else ""
    rule = f"A meeting is announced {length_in_words(lead)} ahead." if lead else "A meeting is announced as it starts."
    return Fact(
        meeting_key(event),
        "meeting",
        f"{event.title} {when}",
        " · ".join(filter(None, (f"{clock} to {wall(event.end, zone):%H:%M}", place, doubt))),
        rule,
        about=event.title,
        outside=True,
        confidential=not event.hosted_model,
        link=event.link,
    )


def of_mail(mail: Mail, wishes: Sequence[Wish]) -> Fact | None:
    """None for bulk mail, unless the user asked for that very sender."""
    wish = next((each for each in wishes if each.met_by(mail)), None)
    vip = mail.vip and (mail.named or not mail.bulk)
    if mail.bulk and not (wish or vip):
        return None
    rule = f"Your watch list has {quoted(wish.text)}." if wish else "The sender is one of your VIPs." if vip else ""
    return Fact(
        f"mail:{mail.id}",
        "mail",
        f"{mail.sender} wrote: {mail.subject}" if mail.subject else f"{mail.sender} wrote, with no subject",
        # Anyone can give any name.
        mail.address if mail.address != mail.sender else "",
        rule,
        about=mail.address,
        outside=True,
        confidential=not mail.hosted_model,
        wished_at=wish.since if wish else None,
    )


def work_key(work: CurrentWork) -> str:
    return f"work:{work.touched_at.timestamp():.3f}"


def of_work(work: CurrentWork, now: datetime, zone: tzinfo) -> Fact | None:
    if now - work.touched_at <= STALLED_AFTER:
        return None
    since = moment_in_words(work.touched_at, now=now, zone=zone)
    rule = "Your current work has had no update for over 24 hours."
    return Fact(work_key(work), "work", f"“{work.title}” has not moved since {since}", work.phase, rule)


def of_deadline(key: str, task: Task, now: datetime, zone: tzinfo) -> Fact:
    name = "A private task" if task.private else f"“{one_line(task.description, width=TASK_WIDTH)}”"
    due = moment_in_words(task.deadline or now, now=now, zone=zone)
    rule = "A deadline has passed, and its task is not done."
    return Fact(key, "deadline", f"{name} missed its deadline, {due}", rule=rule, outside=task.outside)


def rings_by_itself(task: Task, rings_again: Sequence[datetime], now: datetime) -> bool:
    """`rings_again` are the times of its nags and snoozes."""
    rang = task.last_fired and task.deadline and task.last_fired >= task.deadline - RANG_WITH_IT
    return bool(rang) or any(at <= now + RINGS_SOON for at in (task.next_fire, *rings_again) if at)
