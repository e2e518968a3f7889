"""The frame of a day: morning, check-in and night, the habits, and noticing that the user has gone quiet."""

from datetime import datetime, timedelta

from app.base.database import Transaction
from app.base.text import counted, one_line
from app.base.zones import wall
from app.delivery import inbox
from app.delivery.message import Message
from app.identity.manner import AFTERNOON, EVENING
from app.routines.packs.pen import NAME_WIDTH, Pen, Silence, Written
from app.routines.packs.service import OWNER
from app.routines.packs.writers.aloud import calendar_day, clock, so_many, stopped
from app.schedule import owned
from app.schedule.board import Section
from app.schedule.streaks import Streak, streak
from app.schedule.task import Task
from app.when.wording import listed

HABIT = "habit"
RESTS_AFTER = timedelta(days=2)
QUIET_AFTER = timedelta(days=3)
RESTING = "While habits go unanswered, they and the spoken routines rest until you answer something or open Kith."
SHORTEST_STREAK = 2
MOST_RINGS = 100


async def morning(pen: Pen) -> Written:
    now = wall(pen.scene.now, pen.scene.zone).time()
    part = "morning" if now < AFTERNOON else "afternoon" if now < EVENING else "evening"
    return [f"{_addressed(pen, f'Good {part}')}. It is {calendar_day(pen.scene.today)}."]


async def night(pen: Pen) -> Written:
    scene = pen.scene
    done = sum(each.verb == "done" for each in await scene.acts(scene.midnight()))
    rung = await scene.parts.database.read(lambda tx: habit_rings(tx, scene.midnight()))
    kept = sum(any(each.state == "completed" for each in rings) for _, rings in rung)
    did = [f"finished {so_many(done, 'reminder')}"] * bool(done) + [f"kept {so_many(kept, 'habit')}"] * bool(kept)
    said = [f"Today you {listed(did)}."] if did else []
    tomorrow = scene.midnight(1)
    if meetings := [each for each in await scene.meetings(tomorrow, scene.midnight(2)) if each.start >= tomorrow]:
        first = meetings[0]
        said.append(stopped(f"Tomorrow's first meeting is at {clock(first.start, scene.zone)}: {pen.title(first)}"))
    return [f"{_addressed(pen, 'Good night')}.", *[" ".join(said)] * bool(said)]


async def check_in(pen: Pen) -> Written:
    if await _silent_for(pen) >= RESTS_AFTER:
        return Silence("you have not been here for two days")
    work = await pen.scene.work()
    if work and pen.is_news(work.title, again_after=QUIET_AFTER):
        return [f"How is “{one_line(work.title, width=NAME_WIDTH)}” coming along?"]
    questions = pen.words.splitlines()
    return [questions[pen.scene.today.toordinal() % len(questions)]]


async def quiet_user(pen: Pen) -> Written:
    if (silent := await _silent_for(pen)) < QUIET_AFTER:
        return Silence("you have been here in the last three days")
    if not pen.is_news(pen.scene.now - silent):
        return Silence("it has been said once since you were last here")
    overdue = (await pen.scene.tasks(Section.OVERDUE)).counts.get(Section.OVERDUE, 0)
    waiting = f"{counted(overdue, 'reminder')} {'waits' if overdue == 1 else 'wait'} under Today."
    tasks = await pen.scene.parts.database.read(lambda tx: owned.of(tx, OWNER))
    has_habits = any(HABIT in each.tags and each.status == "active" for each in tasks)
    advice = RESTING if has_habits else "If you are away, Pause in Kith's menu rests the routines."
    return [
        f"I have not heard from you for {silent.days} days.",
        f"{waiting if overdue else 'Nothing is overdue.'} {advice}",
    ]


async def habit(pen: Pen) -> Written:
    def read(tx: Transaction) -> tuple[Streak, bool]:
        return streak(tx, pen.task_id), bool(inbox.live_reminders(tx, [pen.task_id]))

    run, unanswered = await pen.scene.parts.database.read(read)
    # The last one expires only as this one is posted.
    if run.current < SHORTEST_STREAK or (unanswered and not pen.repeats):
        return [pen.words]
    best = f", and your best is {run.best:,}" if run.best > run.current else ""
    return [pen.words, f"{run.current:,} in a row so far{best}."]


def habit_rings(tx: Transaction, since: datetime) -> list[tuple[Task, list[Message]]]:
    """Each habit that has rung since then."""
    rung = (
        (task, [each for each in inbox.newest(tx, task_id=task.id, limit=MOST_RINGS) if each.due_at >= since])
        for task in owned.of(tx, OWNER)
        if HABIT in task.tags
    )
    return [(task, rings) for task, rings in rung if rings]


async def _silent_for(pen: Pen) -> timedelta:
    """Switching the item on was a sign of life too."""
    return pen.scene.now - max(pen.since, await pen.scene.last_heard() or pen.since)


def _addressed(pen: Pen, words: str) -> str:
    identity = pen.scene.parts.registry.primary
    name = identity and identity.relationship.principal
    return f"{words}, {one_line(name, width=30)}" if name else words
