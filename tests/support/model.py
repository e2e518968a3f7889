"""What should ring and when, from the promises in docs/reliability.md alone. It shares no code with Kith.

A time with no offset is on the wall, wherever the user is.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from itertools import count, takewhile
from zoneinfo import ZoneInfo

MINUTE = timedelta(minutes=1)
SNOOZE, NAG = 10 * MINUTE, 5 * MINUTE


def instant(moment, zone):
    """A time that the clocks skip becomes the first that they show again. One that they repeat counts once."""
    if moment.tzinfo:
        return moment
    while (at := moment.replace(tzinfo=zone).astimezone(UTC)).astimezone(zone).replace(tzinfo=None) != moment:
        moment += MINUTE
    return at


@dataclass(frozen=True)
class Once:
    at: datetime

    def times(self, after, zone):
        return [self.at] if instant(self.at, zone) > after else []


@dataclass(frozen=True)
class Interval:
    start: datetime
    length: timedelta

    def times(self, after, zone):
        return (self.start + n * self.length for n in count(max(0, (after - self.start) // self.length + 1)))


@dataclass(frozen=True)
class Days:
    at: time
    weekdays: tuple[int, ...] = ()
    """Monday is 1."""
    monthday: int | None = None
    zone: ZoneInfo | None = None

    def times(self, after, zone):
        for n in count(-2):
            day = after.date() + timedelta(days=n)
            if day.isoweekday() in self.weekdays or day.day == self.monthday:
                moment = datetime.combine(day, self.at)
                if (at := instant(moment, self.zone or zone)) > after:
                    yield at if self.zone else moment


@dataclass
class Reminder:
    task: "Task"
    due: datetime
    sent: datetime
    missed: bool
    state: str = "open"
    again: datetime | None = None


@dataclass(eq=False)
class Task:
    name: str
    rule: Once | Interval | Days
    limit: timedelta | None = None
    must_do: bool = False
    coming: datetime | None = None
    held: bool = False
    spent: set[datetime] = field(default_factory=set)
    waiting: list[Reminder] = field(default_factory=list)


class Model:
    def __init__(self, now, zone):
        self.now, self.zone = now, zone
        self.tasks, self.inbox, self.pop_ups = [], [], []

    def add(self, task):
        self.tasks.append(task)
        self._plan(task, self.now)

    def reschedule(self, task, rule):
        if isinstance(task.rule, Once):
            self._close(task, "acknowledged")
        task.rule, task.held, task.spent = rule, False, {at for at in task.spent if at < self.now}
        self._plan(task, self.now)

    def cancel(self, task):
        self._close(task, "skipped")
        self.tasks.remove(task)

    def hold(self, task):
        task.held, task.coming = True, None

    def resume(self, task):
        task.held = False
        self._plan(task, datetime.min.replace(tzinfo=UTC) if isinstance(task.rule, Once) else self.now)

    def answer(self, task, state):
        if reminder := self._latest(task):
            self._close(task, state, [reminder])
        else:
            task.spent.add(due := self.due(task))
            self._plan(task, due)

    def snooze(self, task):
        if reminder := self._latest(task):
            reminder.state, reminder.again = "snoozed", self.now + SNOOZE
            return
        task.spent.add(due := self.due(task))
        task.coming = due + SNOOZE
        task.spent.discard(task.coming)
        if isinstance(task.rule, Once):
            task.rule = Once(task.coming)

    def due(self, task):
        return task.coming and instant(task.coming, self.zone)

    def run_until(self, end):
        while (soonest := min(self._alarms(), default=None)) and soonest <= end:
            self.wake_at(soonest)
        self.now = end

    def wake_at(self, now):
        self.now = now
        rings = [ring for task in self.tasks if task.coming and self.due(task) <= now for ring in self._fire(task)]
        for reminder in [each for task in self.tasks for each in task.waiting if each.again and each.again <= now]:
            rings.append((reminder.task, now - reminder.again > MINUTE))
            reminder.state, reminder.again = "open", now + NAG if reminder.task.must_do else None
        late = [task.name for task, is_late in rings if is_late and not task.must_do]
        titles = [task.name for task, is_late in rings if task.must_do or not is_late]
        titles += late if len(late) <= 3 else [f"While you were away: {len(late)} reminders"]
        self.pop_ups += [(now, title) for title in titles]
        self.tasks = [task for task in self.tasks if task.coming or task.held or task.waiting]

    def _fire(self, task):
        first = self.due(task)
        later = (instant(moment, self.zone) for moment in self._unspent(task, first))
        *_, due = first, *takewhile(lambda at: at <= self.now, later)
        task.spent.add(due)
        self._plan(task, self.now)
        if task.limit and not task.must_do and self.now - due > task.limit:
            return []
        if not task.must_do:
            self._close(task, "expired", [each for each in task.waiting if each.state == "open"])
        reminder = Reminder(task, due, self.now, missed=self.now - first > MINUTE)
        reminder.again = self.now + NAG if task.must_do else None
        task.waiting.append(reminder)
        self.inbox.append(reminder)
        return [(task, reminder.missed)]

    def _alarms(self):
        for task in self.tasks:
            yield from filter(None, [self.due(task), *(reminder.again for reminder in task.waiting)])

    def _unspent(self, task, after):
        return (at for at in task.rule.times(after, self.zone) if instant(at, self.zone) not in task.spent)

    def _plan(self, task, after):
        task.coming = next(self._unspent(task, after), None)

    def _latest(self, task):
        return next(reversed([each for each in task.waiting if each.state == "open"] or task.waiting), None)

    def _close(self, task, state, reminders=None):
        for reminder in list(task.waiting if reminders is None else reminders):
            reminder.state, reminder.again = state, None
            task.waiting.remove(reminder)
