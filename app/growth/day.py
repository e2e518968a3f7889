"""What happened on a day, gathered from the parts that know, and counted."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, tzinfo

from sqlalchemy import bindparam, select

from app.base.database import Transaction
from app.base.zones import instant, wall
from app.delivery import reactions
from app.growth.records import DayMood
from app.growth.tables import work_notes
from app.identity.store import Assistant
from app.memory import on_record
from app.memory.on_record import Talk
from app.schedule import habits
from app.schedule.habits import Act
from app.sources import past_ratings

SHORT_WORDS, LONG_WORDS = 8, 30
SAME_ACT_WITHIN = timedelta(minutes=2)
_THANKS = re.compile(r"\b(?:thanks?|thx|cheers|appreciate\w*)\b", re.IGNORECASE)
_LAUGHTER = re.compile(
    r"(?i)\b(?:a?(?:ha){2,}h?|(?:he){2,}|lol|lmao)\b|[:;]-?[)D](?!\w)|[\U0001f600-\U0001f60e\U0001f923]"
)
_WORK = select(*work_notes.c["at", "title", "phase"]).order_by(work_notes.c.seq)
_WORK = _WORK.where(work_notes.c.at >= bindparam("since"), work_notes.c.at < bindparam("before"))


@dataclass(slots=True)
class Day:
    date: date
    talks: list[Talk] = field(default_factory=list)
    acts: list[Act] = field(default_factory=list)
    ratings: list[int] = field(default_factory=list)
    work: dict[str, str] = field(default_factory=dict)
    """The latest phase of each title."""
    nudges: list[bool] = field(default_factory=list)
    """Whether each was dismissed."""
    hours: set[int] = field(default_factory=set)


@dataclass(frozen=True, slots=True)
class Tally:
    """A day in numbers. Patterns are found in these, and never in what was said."""

    interactions: int = 0
    messages: int = 0
    jobs: int = 0
    added: int = 0
    done: int = 0
    skipped: int = 0
    snoozed: int = 0
    nudges: int = 0
    dismissed: int = 0
    ratings: int = 0
    points: float = 0
    """The sum of the ratings."""
    talked: int = 0
    """The messages that were no commands. The next four count among these."""
    short: int = 0
    long: int = 0
    thanks: int = 0
    laughs: int = 0
    hours: Sequence[int] = field(default_factory=list)
    exchanges: Mapping[str, Sequence[int]] = field(default_factory=dict)
    """The first and the last of each conversation that words were taken from."""
    mood: DayMood | None = None
    """Set where an imported entry states it."""

    @property
    def mean_rating(self) -> float | None:
        return self.points / self.ratings if self.ratings else None


def midnight(day: date, zone: tzinfo) -> datetime:
    return instant(datetime.combine(day, time.min), zone)


def active_days(tx: Transaction, assistant: Assistant, first: date, last: date, zone: tzinfo) -> list[Day]:
    """Reminders, nudges, work and `kith rate` are the primary's. A job counts only for one in the background."""
    since, before = midnight(first, zone), midnight(last + timedelta(days=1), zone)
    days: dict[date, Day] = {}
    primary = assistant.role == "primary"

    def on(at: datetime, *, by_user: bool = True) -> Day:
        moment = wall(at, zone)
        day = days.get(moment.date()) or days.setdefault(moment.date(), Day(moment.date()))
        day.hours |= {moment.hour} if by_user else set()
        return day

    for talk in on_record.talks(tx, since, before):
        if (talk.assistant_id == assistant.id if talk.assistant_id else primary) and not (talk.job and primary):
            (day := on(talk.at, by_user=not talk.job)).talks.append(talk)
            day.ratings += talk.ratings
    if primary:
        for act in habits.acts(tx, since, before):
            on(act.at).acts.append(act)
        for at, dismissed in reactions.to_nudges(tx, since, before):
            on(at).nudges.append(dismissed)
        for given in past_ratings.given(tx, since, before):
            on(given.at).ratings.append(given.rating)
        for at, title, phase in tx.execute(_WORK, {"since": since, "before": before}):
            on(at).work[title] = phase
    return [days[each] for each in sorted(days)]


def tallied(day: Day) -> Tally:
    verbs, jobs = Counter(act.verb for act in day.acts), sum(talk.job for talk in day.talks)
    said = [talk.said for talk in day.talks if talk.said]
    lengths = [len(text.split()) for text in said]
    numbers: defaultdict[str, list[int]] = defaultdict(list)
    asked: defaultdict[str, list[datetime]] = defaultdict(list)
    for talk in day.talks:
        if talk.said:
            numbers[talk.conversation_id].append(talk.number)
        for task_id in talk.task_ids:
            asked[task_id].append(talk.at)
    by_hand = [act for act in day.acts if not any(abs(act.at - at) <= SAME_ACT_WITHIN for at in asked[act.task_id])]
    return Tally(
        interactions=len(day.talks) + len(by_hand),
        messages=len(day.talks) - jobs,
        jobs=jobs,
        added=verbs["added"],
        done=verbs["done"],
        skipped=verbs["skipped"],
        snoozed=verbs["snoozed"],
        nudges=len(day.nudges),
        dismissed=sum(day.nudges),
        ratings=len(day.ratings),
        points=sum(day.ratings),
        talked=len(said),
        short=sum(length <= SHORT_WORDS for length in lengths),
        long=sum(length >= LONG_WORDS for length in lengths),
        thanks=sum(_THANKS.search(text) is not None for text in said),
        laughs=sum(_LAUGHTER.search(text) is not None for text in said),
        hours=sorted(day.hours),
        exchanges={where: [min(each), max(each)] for where, each in numbers.items()},
    )
