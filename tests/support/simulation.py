"""A user who acts at random, on the real engine and on the model alike."""

import random
from collections import Counter
from dataclasses import replace
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from app.schedule.form import read_form
from tests.support import model
from tests.support.model import MINUTE, Days, Interval, Model, Once

ZONES = ("Europe/Berlin", "America/New_York", "Australia/Lord_Howe", "America/Santiago", "Asia/Kolkata", "UTC")
# The hours in which those zones change their clocks come up most.
HOURS = (0, 0, 1, 1, 2, 2, 2, 3, 9, 13, 23, 23)
WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
MOST_TASKS = 12
HOUR, DAY = timedelta(hours=1), timedelta(days=1)
WEIGHTS = {
    "add": 6,
    "reschedule": 2,
    "cancel": 2,
    "answer": 5,
    "snooze": 4,
    "hold_or_resume": 2,
    "cancel_and_undo": 1,
    "live": 10,
    "sleep": 4,
    "restart": 3,
    "travel": 2,
    "travel_switched_off": 1,
    "set_clock_back": 1,
}


class Simulation:
    def __init__(self, kith, seed):
        self.kith, self.random = kith, random.Random(seed)
        self.model = Model(kith.clock.now(), kith.clock.zone())
        self.steps, self.pop_ups, self.latest = Counter(), [], self.model.now
        self._compared = 0
        kith.screen.deliver = self._shown

    async def run(self, length):
        """Raises `AssertionError` at the first step after which the two differ."""
        end = self.model.now + length
        while self.model.now < end:
            [step] = self.random.choices(list(WEIGHTS), list(WEIGHTS.values()))
            self.steps[step] += 1
            await getattr(self, step)()
            self.model.wake_at(self.model.now)
            self.latest = max(self.latest, self.model.now)
            await self.kith.engine.settled()
            await self._answer_what_nags()
            await self._compare(f"After step {self.steps.total()} ({step}) at {self.model.now} in {self.model.zone}")
        found = Counter((m.text, m.due_at, m.sent_at, m.missed, m.state) for m in await self.kith.inbox())
        _same(found, Counter((r.task.name, r.due, r.sent, r.missed, r.state) for r in self.model.inbox), "The inbox")

    async def add(self):
        if len(self.model.tasks) >= MOST_TASKS:
            return await self.cancel()
        rule, form = self._schedule()
        limit = self.random.choice([None, None, None, HOUR, DAY])
        task = model.Task(f"t{self.steps.total()}", rule, limit, must_do=self.random.random() < 0.1)
        seconds = limit and int(limit.total_seconds())
        await self.kith.add(task.name, form, id=task.name, must_do=task.must_do, max_lateness_seconds=seconds)
        return self.model.add(task)

    async def reschedule(self):
        if task := self._any():
            engine, (rule, form) = self.kith.engine, self._schedule()
            schedule = read_form({"description": task.name, "schedule": form}).schedule.schedule(engine.here.context())
            await engine.tasks.edit(replace(await engine.tasks.get(task.name), schedule=schedule), reschedule=True)
            self.model.reschedule(task, rule)

    async def cancel(self):
        if task := self._any():
            await self.kith.engine.tasks.cancel(task.name)
            self.model.cancel(task)

    async def cancel_and_undo(self):
        if task := self._any():
            await self.kith.engine.tasks.undo(await self.kith.engine.tasks.cancel(task.name))

    async def answer(self, task=None):
        if task := task or self._any(lambda task: task.waiting or task.coming):
            verb, state = self.random.choice([("done", "completed"), ("skip", "skipped")])
            await getattr(self.kith.engine.answers, verb)(task.name)
            self.model.answer(task, state)

    async def snooze(self):
        if task := self._any(lambda task: task.waiting or task.coming):
            await self.kith.engine.answers.snooze(task.name)
            self.model.snooze(task)

    async def hold_or_resume(self):
        if task := self._any(lambda task: task.held):
            await self.kith.engine.tasks.resume(task.name)
            self.model.resume(task)
        elif task := self._any(lambda task: task.coming):
            await self.kith.engine.tasks.hold(task.name)
            self.model.hold(task)

    async def live(self):
        # Nobody lets a must-do nag for days.
        nagging = [self.model.due(task) for task in self.model.tasks if task.must_do and task.coming]
        end = min([self._later(), *(at + self.random.randrange(20) * MINUTE for at in nagging)])
        await self.kith.until(end)
        self.model.run_until(end)

    async def sleep(self):
        await self.kith.asleep_until(end := self._later())
        self.model.now = end

    async def restart(self):
        await self.kith.off_until(end := self._later())
        self.model.now = end

    async def travel(self):
        await self.kith.travel_to(zone := self.random.choice(ZONES))
        self.model.zone = ZoneInfo(zone)

    async def travel_switched_off(self):
        self.model.now, self.model.zone = self._later(), ZoneInfo(self.random.choice(ZONES))
        await self.kith.stop()
        self.kith.clock.jump(to=self.model.now, zone=self.model.zone)
        await self.kith.start()

    async def set_clock_back(self):
        self.model.now = min(self.model.now, self.latest - self.random.randrange(170) * MINUTE)
        await self.kith.asleep_until(self.model.now)

    def _any(self, fits=lambda task: True):
        return self.random.choice([task for task in self.model.tasks if fits(task)] or [None])

    def _later(self):
        longest = self.random.choice([3 * MINUTE, HOUR, DAY, 4 * DAY, 20 * DAY])
        return self.model.now + timedelta(seconds=self.random.randint(1, int(longest.total_seconds())))

    def _schedule(self):
        """For the model, and as a user would give it to Kith."""
        choose, now = self.random, self.model.now
        at = time(choose.choice(HOURS), choose.choice([0, 15, 30, 45]))
        match choose.choice(["instant", "wall", "interval", "cron", "cron", "rule", "monthly"]):
            case "instant":
                return Once(moment := self._later()), {"type": "once", "at": moment.isoformat()}
            case "wall":
                moment = datetime.combine((now + choose.randint(2, 40) * DAY).date(), at)
                return Once(moment), {"type": "once", "at": moment.isoformat(), "follows_zone": True}
            case "interval":
                length = choose.randint(12 * 60, 9 * 24 * 60) * MINUTE
                return Interval(now + length, length), {"type": "recurring", "every_seconds": length // MINUTE * 60}
            case "monthly":
                day = choose.choice([1, 15, 29, 31])
                return Days(at, monthday=day), {"type": "recurring", "cron": f"{at.minute} {at.hour} {day} * *"}
            case kind:
                days = tuple(sorted(choose.sample(range(1, 8), choose.choice([1, 2, 5, 7]))))
                zone = choose.choice([None, None, choose.choice(ZONES)])
                named = ",".join(WEEKDAYS[day - 1] for day in days)
                form = (
                    {"cron": f"{at.minute} {at.hour} * * {','.join(map(str, days))}"}
                    if kind == "cron"
                    else {"rrule": f"FREQ=WEEKLY;BYDAY={named};BYHOUR={at.hour};BYMINUTE={at.minute}"}
                    | {"start": "2020-01-01"}
                )
                return Days(at, days, zone=zone and ZoneInfo(zone)), {"type": "recurring", "tz": zone, **form}

    async def _shown(self, announcement):
        self.pop_ups.append((self.kith.clock.now(), announcement.title))

    async def _answer_what_nags(self):
        while task := self._any(lambda task: task.must_do and task.waiting):
            await self.answer(task)
        self.model.wake_at(self.model.now)

    async def _compare(self, when):
        new = slice(self._compared, None)
        _same(Counter(self.pop_ups[new]), Counter(self.model.pop_ups[new]), f"{when}, the screen")
        self._compared = len(self.pop_ups)
        planned = {(task.id, task.next_fire) for task in await self.kith.engine.tasks.active()}
        expected = {(task.name, self.model.due(task)) for task in self.model.tasks if task.coming or task.held}
        _same(Counter(planned), Counter(expected), f"{when}, the list")


def _same(found, expected, what):
    if found != expected:
        raise AssertionError(f"{what} lacks {list(expected - found)} and should not have {list(found - expected)}.")
