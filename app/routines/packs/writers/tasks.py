"""The user's own tasks: what is coming, what has been left, and how the week went."""

from collections import Counter
from datetime import timedelta

from app.base.text import counted
from app.routines.packs.pen import Pen, Written, bullets, hours, sentence
from app.routines.packs.scene import WEEK
from app.routines.packs.writers.rhythm import habit_rings
from app.schedule.board import Section
from app.sources.items import LONGEST_MEETING
from app.when.schedule import Manual
from app.when.wording import listed

DAYS_AHEAD = 3
LOOSE_AFTER = timedelta(days=3)
FORGOTTEN_AFTER = timedelta(days=14)
RAISED_AGAIN = timedelta(days=27)
MOST_RAISED = 3


async def deadlines(pen: Pen) -> Written:
    scene = pen.scene
    lines = [
        sentence(f"{pen.day(task.deadline)}: {pen.task(task)}")
        for task in await scene.deadlines(scene.midnight(DAYS_AHEAD + 1))
        if task.deadline and task.deadline >= scene.midnight(1) and pen.is_news(task.id, task.deadline)
    ]
    return bullets("Deadlines ahead", lines, otherwise="no new deadline in the next three days")


async def loose_ends(pen: Pen) -> Written:
    lines = [
        sentence(f"{pen.task(each.task)}, since {pen.day(each.at)}")
        for each in (await pen.scene.tasks(Section.OVERDUE)).lines
        if each.at and pen.scene.now - each.at >= LOOSE_AFTER
    ]
    return bullets("To do, move or drop", lines, otherwise="nothing has been overdue for three days")


async def undated(pen: Pen) -> Written:
    lines: list[str] = []
    for task in (each.task for each in (await pen.scene.tasks(Section.ANYTIME)).lines):
        age = pen.scene.now - task.created_at
        # One that waits for an event or another task has its time.
        waits = task.deadline or type(task.schedule) is not Manual
        if (
            not waits
            and age >= FORGOTTEN_AFTER
            and len(lines) < MOST_RAISED
            and pen.is_news(task.id, again_after=RAISED_AGAIN)
        ):
            lines.append(sentence(f"{pen.task(task)}, for {counted(age.days // 7, 'week')}"))
    return bullets("Waiting for a date", lines, otherwise="no further task has had no date for two weeks")


async def weekly_review(pen: Pen) -> Written:
    scene, lines = pen.scene, []
    since = scene.midnight(1 - WEEK.days)
    acts = Counter(each.verb for each in await scene.acts(since))
    if answers := [f"{acts[verb]:,} {verb}" for verb in ("done", "skipped", "snoozed") if acts[verb]]:
        lines.append(f"Reminders: {listed(answers)}")
    past = await scene.parts.agenda.between(since, scene.now) if scene.settings.calendars else []
    lengths = [each.until - each.at for each in past if each.source == "calendar" and each.until and not each.all_day]
    if lengths := [each for each in lengths if each <= LONGEST_MEETING]:
        lines.append(f"Calendar: {counted(len(lengths), 'event')}, {hours(sum(lengths, timedelta()))} in all")
    if rung := await scene.parts.database.read(lambda tx: habit_rings(tx, since)):
        kept = {task.description: sum(each.state == "completed" for each in rings) for task, rings in rung}
        perfect = [task.description.lower() for task, rings in rung if kept[task.description] == len(rings)]
        total = f"Habits: {sum(kept.values()):,} of {sum(len(rings) for _, rings in rung):,} kept"
        names = listed(perfect) if 0 < len(perfect) <= MOST_RAISED else f"{len(perfect)} of the {len(rung)}"
        lines.append(total + (f", and you never missed {names}" if 0 < len(perfect) < len(rung) else ""))
    return bullets("Your week", lines, otherwise="the week had no answered reminder, event or habit")
