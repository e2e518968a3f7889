"""The made-up user. They do only what anyone can do through a window or a command."""

import random
from collections.abc import Awaitable, Callable, Iterator
from datetime import date, time
from functools import partial

from app.engine import Engine
from resources import character

Act = Callable[[], Awaitable[object]]
Step = tuple[time, Act]

SEED = 7
AWAY, WEEKEND_AWAY = 0.03, 0.35
MORNING, EVENING = time(7), time(17)
"""Visits are what takes time, so the morning's is left out before they take up running."""
RUN_DAYS, DESK_DAYS, TIDY_DAY, PLANTS_DAY = range(5), (0, 1, 3), 4, 6
RUNNING_DAYS, HABIT_DAYS = 18, 15
"""For so many last days they run, and snooze the run, so that the offer to move it is waiting at the end."""
PROJECT_DAYS, MEMORY_EVERY, DESK_WEEKS = 20, 7, 6
WEEKS = ("good", "good", "fun", "kind", "fun", "rough", "brisk", "fun", "good", "brisk", "fun", "kind", "good", "fun")
RATINGS = {"good": (9, 10), "rough": (3, 4), "kind": (8, 9)}
USUAL_RATINGS = (6, 8)


class User:
    def __init__(self, engine: Engine, days: int) -> None:
        self._engine, self._days = engine, days
        self._pick = random.Random(SEED)
        self._table = character("sample_user")
        self._script: dict[str, list[str]] = self._table["script"]
        self._memories = list(self._script["memories"])
        self._open: list[str] = []
        self._run = self._vitamins = self._plants = ""

    async def arrive(self) -> None:
        await self._engine.identities.interview(self._table["interview"])
        self._vitamins = await self._remind("every day at 5pm to take vitamin D")
        self._plants = await self._remind("every Sunday at 5pm to water the plants")

    async def plan_ahead(self) -> None:
        for text in ("in 3 hours to stretch", "tomorrow at 11am to send the slides", "in 5 days to book the train"):
            await self._remind(text)

    async def add_people(self) -> None:
        book = self._engine.people.book
        for name, details in self._table["people"].items():
            person = await book.add(name, **{key: value for key, value in details.items() if key != "days_ago"})
            for days in details.get("days_ago", ()):
                await book.contact(person.id, f"{days} days ago")

    def day(self, day: date, number: int) -> list[Step]:
        """`number` counts from the day of the interview."""
        left, weekend = self._days - number, day.weekday() not in RUN_DAYS
        if number > 1 and left > 7 and self._pick.random() < (WEEKEND_AWAY if weekend else AWAY):
            return []
        week = WEEKS[(number + (day.weekday() - number) % 7) // 7 % len(WEEKS)]
        steps = [*self._morning(day, left), *self._evening(day, week), *self._talk(number, week)]
        at_the_desk = day.weekday() in DESK_DAYS and (left <= RUNNING_DAYS or number // 7 % DESK_WEEKS == 1)
        return sorted([*steps, *(self._work(number) if at_the_desk else ())], key=lambda step: step[0])

    def _morning(self, day: date, left: int) -> Iterator[Step]:
        answers = self._engine.answers
        if left <= RUNNING_DAYS and not self._run:
            yield EVENING, self._take_up_running
        elif self._run and day.weekday() in RUN_DAYS:
            if left <= HABIT_DAYS:
                yield MORNING, partial(answers.snooze, self._run, "30 minutes")
                yield time(7, 30), partial(answers.done, self._run)
            else:
                yield MORNING, partial(answers.done, self._run)

    def _work(self, number: int) -> Iterator[Step]:
        projects, phases, signals = self._script["projects"], self._script["phases"], self._engine.heartbeat.signals
        project, into = divmod(number, PROJECT_DAYS)
        phase = phases[into * len(phases) // PROJECT_DAYS]
        yield MORNING, partial(signals.set_work, projects[project % len(projects)], phase)
        yield EVENING, signals.clear_work

    def _talk(self, number: int, week: str) -> Iterator[Step]:
        pick, ask = self._pick, self._engine.conversation.ask
        shares = {
            "questions": 0.9 if week == "brisk" else 0.03,
            "chatter": 0.8 if week == "brisk" else 0.15,
            "thanks": 0.65 if week in ("kind", "good") else 0.03,
            "jokes": 0.7 if week == "fun" else 0.03,
        }
        for kind, share in shares.items():
            if pick.random() < share:
                yield EVENING, partial(ask, pick.choice(self._script[kind]))
        if self._memories and number % MEMORY_EVERY == 1:
            yield EVENING, partial(ask, f"remember that {self._memories.pop(0)}")
        if pick.random() < 0.15:
            yield EVENING, partial(self._errand, pick.choice(self._script["errands"]))

    def _evening(self, day: date, week: str) -> Iterator[Step]:
        yield EVENING, partial(self._engine.answers.done, self._vitamins)
        yield EVENING, self._finish_errands
        if self._pick.random() < (0.8 if week in RATINGS else 0.2):
            rating = self._pick.randint(*RATINGS.get(week, USUAL_RATINGS))
            yield EVENING, partial(self._engine.heartbeat.signals.rate, rating)
        if day.weekday() == PLANTS_DAY:
            answers = self._engine.answers
            yield EVENING, partial(answers.skip if week in ("rough", "brisk", "kind") else answers.done, self._plants)
        if day.weekday() == TIDY_DAY:
            yield EVENING, self._engine.history.new
            yield EVENING, self._engine.messages.acknowledge_notices

    async def _remind(self, text: str) -> str:
        return (await self._engine.tasks.remind(f"remind me {text}")).task.id

    async def _take_up_running(self) -> None:
        self._run = await self._remind("every weekday at 7am to go for a run")

    async def _errand(self, errand: str) -> None:
        if change := (await self._engine.conversation.ask(f"remind me tomorrow at 5pm to {errand}")).change:
            self._open.append(change.task.id)

    async def _finish_errands(self) -> None:
        while self._open:
            await self._engine.answers.done(self._open.pop())
