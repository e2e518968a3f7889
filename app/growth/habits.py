"""What the user keeps doing with one reminder: moving it, putting it off or skipping it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta, tzinfo
from statistics import median_low

from app.base.database import Transaction
from app.base.text import quoted
from app.base.zones import wall
from app.growth.proposal import Finding
from app.schedule import habits, store
from app.schedule.habits import Act
from app.schedule.task import Task
from app.when.fires import own_zone
from app.when.schedule import Recurring

LOOKS_BACK, LATELY = timedelta(days=28), timedelta(days=7)
FEWEST_DAYS = 4
MOSTLY, SELDOM = 0.6, 0.3
ALIKE_MINUTES, ROUNDED_TO = 15, 5
LAST_MINUTE = 24 * 60 - ROUNDED_TO
MOST_TASKS = 5


@dataclass(frozen=True, slots=True)
class Move:
    """A reminder that rings at one time, and is moved to another on most days."""

    task: Task
    old: time
    new: time
    evidence: str


def noticed(
    tx: Transaction, user: str, known: Collection[str], now: datetime, zone: tzinfo
) -> Iterator[Finding | Move]:
    """`known` are the keys of the opinions that are held."""
    answers: defaultdict[str, list[Act]] = defaultdict(list)
    for act in habits.acts(tx, now - LOOKS_BACK, now + timedelta(seconds=1)):
        if act.name and act.verb != "added":
            answers[act.task_id].append(act)
    avoided = {task_id: sum(act.verb != "done" for act in acts) for task_id, acts in answers.items()}
    likely = sorted((each for each in avoided if avoided[each] >= FEWEST_DAYS), key=lambda each: -avoided[each])
    held = [key.split(":")[1] for key in known if key.startswith(("moves:", "snoozes:", "skips:"))]
    for task in store.having(tx, "id", [*likely[:MOST_TASKS], *held]):
        lately = any(act.at >= now - LATELY for act in answers[task.id])
        if lately and task.status == "active" and isinstance(task.schedule, Recurring):
            rung, since = habits.rings(tx, task.id, now - LOOKS_BACK)
            acts = [act for act in answers[task.id] if act.at >= since]
            if rung >= FEWEST_DAYS:
                yield from _of_task(task, acts, rung, user, known, now, zone, own_zone(task.schedule, zone))


def _of_task(
    task: Task,
    acts: Sequence[Act],
    rung: int,
    user: str,
    known: Collection[str],
    now: datetime,
    zone: tzinfo,
    own: tzinfo,
) -> Iterator[Finding | Move]:
    name = quoted(task.description)
    # The last snooze of a day says where it ended up.
    snoozes = {wall(act.at, own).date(): act.until for act in acts if act.verb == "snoozed"}
    ends = [_minute(at.time()) for day, until in snoozes.items() if until and (at := wall(until, own)).date() == day]
    skips = sum(act.verb == "skipped" for act in acts)

    def judged(key: str, belief: str, verb: str, times: int) -> Iterator[Finding]:
        holds = times >= FEWEST_DAYS and times >= MOSTLY * rung
        if holds or times <= SELDOM * rung:
            evidence = f"It rang {rung} times, and was {verb} on {min(times, rung)} of them."
            yield Finding(key, name.strip("“”"), f"{user} {belief}.", evidence, holds, task.id)

    def moves(minute: int) -> Iterator[Finding]:
        times, to = sum(abs(end - minute) <= ALIKE_MINUTES for end in ends), _time(minute)
        return judged(
            f"moves:{task.id}:{minute}", f"usually moves {name} to {to:%H:%M}", f"moved to about {to:%H:%M}", times
        )

    old = habits.clock_time(task, now, zone)
    minutes = [int(key.split(":")[2]) for key in known if key.startswith(f"moves:{task.id}:")]
    usual = min(round(median_low(ends) / ROUNDED_TO) * ROUNDED_TO, LAST_MINUTE) if ends and old else None
    if usual is not None and all(abs(usual - each) > ALIKE_MINUTES for each in minutes):
        minutes.append(usual)
    moved = False
    for minute in minutes:
        for finding in moves(minute):
            yield finding
            if finding.holds and old and minute > _minute(old):
                moved = True
                yield Move(task, old, _time(minute), finding.evidence)
    if not moved:
        yield from judged(f"snoozes:{task.id}", f"usually puts off {name}", "snoozed", len(snoozes))
    yield from judged(f"skips:{task.id}", f"usually skips {name}", "skipped", skips)


def _minute(clock: time) -> int:
    return clock.hour * 60 + clock.minute


def _time(minute: int) -> time:
    return time(*divmod(minute, 60))
