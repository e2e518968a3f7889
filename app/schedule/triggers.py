"""What starts a task other than the clock: events, and the user's waking."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from app.base import journal
from app.base.clock import Clock
from app.base.database import Database, Transaction
from app.base.errors import BadInput
from app.base.events import Events
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.text import printable
from app.base.work import Work
from app.delivery import inbox
from app.schedule import cues, runs, store
from app.schedule.closing import recheck
from app.schedule.runner import Runner
from app.schedule.task import Active, Task

__all__ = ["Triggers", "awaited", "happened", "last_active", "recheck"]

MAX_PAYLOAD = 4000
MAX_KEY = 500
REST = timedelta(hours=3)
"""Activity is waking only after so long without any."""
NOTED_EVERY = timedelta(minutes=5)


@dataclass(frozen=True, slots=True)
class Happened:
    event: str
    tasks: tuple[str, ...]
    """The ids of those that it starts."""
    repeated: bool


def awaited(tx: Transaction, name: str) -> bool:
    """Whether the event would start a task or complete one."""
    if store.listening(tx, store.EVENT + name):
        return True
    if not (cues.in_use(tx) and inbox.followed(tx)):
        return False
    from app.schedule.checks import awaited_events

    return name in awaited_events(tx)


def happened(
    tx: Transaction, name: str, *, now: datetime, payload: str = "", outside: bool = False, key: str = ""
) -> list[str]:
    """Gives the ids of the tasks that it starts. A key that has been seen starts none."""
    return list(_happened(tx, name, now, printable(payload).strip()[:MAX_PAYLOAD], outside, key).tasks)


def last_active(tx: Transaction) -> datetime | None:
    """It is noted only while a task that is not plain is active, or waits for an answer."""
    return cues.last_time(tx, cues.ACTIVE)


def _happened(tx: Transaction, name: str, now: datetime, payload: str, outside: bool, key: str) -> Happened:
    if not awaited(tx, name):
        return Happened(name, (), repeated=False)
    if key and not cues.is_new(tx, store.EVENT + name, key, now):
        return Happened(name, (), repeated=True)
    cues.note(tx, store.EVENT + name, now)
    recheck(tx, now)
    cue = cues.Cue("", now, f"the event {name} happened", payload, outside and bool(payload))
    listening = store.listening(tx, store.EVENT + name)
    started = tuple(task.id for task in listening if cues.give(tx, cue._replace(task_id=task.id), now))
    return Happened(name, started, repeated=False)


class Triggers:
    def __init__(
        self,
        *,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        runner: Runner,
        work: Work,
    ) -> None:
        self._database = database
        self._clock = clock
        self._settings = runner.settings = settings
        self._work = work
        self._seen: datetime | None = None
        self._noted: datetime | None = None
        events.subscribe(Active, lambda event: self.active(said=event.said))
        events.subscribe(SettingsChanged, self._follow_settings)

    async def start(self) -> None:
        """The settings may have been changed while Kith was off, or the tasks may be those of a backup."""
        if await self._database.read(self._realigned):
            await self._database.record(lambda tx: store.save(tx, self._realigned(tx)))

    def active(self, *, said: bool = False) -> None:
        """The user is at the machine, or has said something to Kith."""
        now = self._clock.now()
        before, self._seen = self._seen, now
        if said or not (self._noted and timedelta() <= now - self._noted < NOTED_EVERY):
            self._noted = now
            self._work.spawn(self._note(now, before, said=said))

    async def event(self, name: str, *, payload: str = "", key: str = "") -> Happened:
        """A script may pass on anything, so the payload counts as outside text."""
        try:
            name = cues.event_name(name)
        except ValueError as error:
            raise BadInput(f"{name[:40]!r} will not do: {error}") from None
        for what, text, limit in (("text", payload, MAX_PAYLOAD), ("key", key, MAX_KEY)):
            if len(text) > limit:
                raise BadInput(f"The {what} has {len(text):,} characters, and the limit is {limit:,}.")
        payload = printable(payload).strip()
        return await self._database.write(lambda tx: _happened(tx, name, self._clock.now(), payload, True, key))

    def _follow_settings(self, change: SettingsChanged) -> None:
        if change.before.day != change.after.day:
            self._work.spawn(self.start())

    def _realigned(self, tx: Transaction) -> list[Task]:
        if not (daily := store.having(tx, "listens", [store.THE_DAY])):
            return []
        from app.schedule.days import realigned

        now, zone, day = self._clock.now(), self._clock.zone(), self._settings.now.day
        after = (realigned(task, day, now=now, zone=zone, taken=runs.taken_ahead(tx, task.id, now)) for task in daily)
        return [task for task, before in zip(after, daily, strict=True) if task != before]

    async def _note(self, now: datetime, before: datetime | None, *, said: bool) -> None:
        def note(tx: Transaction) -> None:
            last = before or last_active(tx)
            cues.note(tx, cues.ACTIVE, now)
            if not last or abs(now - last) >= REST:
                self._wake(tx, now)
            if said:
                cues.note(tx, cues.SAID, now)
                recheck(tx, now)

        if await self._database.read(lambda tx: cues.any_active(tx) or bool(inbox.followed(tx))):
            await self._database.record(note)
        else:
            self._noted = None

    def _wake(self, tx: Transaction, now: datetime) -> None:
        from app.schedule.days import woken

        for task in store.listening(tx, store.THE_DAY):
            if (early := woken(task, self._settings.now.day, now=now, zone=self._clock.zone())) != task:
                store.save(tx, [early])
                journal.record(tx, journal.Entry(now, "brought forward", task.id, "you were up early", early.next_fire))
