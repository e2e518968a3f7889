"""The morning brief. It is spoken, so it is made of whole sentences, and names less when the day is full."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from app.people.items import Person
from app.routines.packs.pen import Pen, Silence, Written, sentence
from app.routines.packs.scene import WEEK, arrived
from app.routines.packs.writers.aloud import clock, number, so_many, some, stopped
from app.schedule.board import Line, Section
from app.schedule.task import Notify, Task
from app.sources.items import Event, Kind, Mail
from app.when.wording import listed

LONGEST = 400
"""Characters. With a greeting before it, that is all that a voice reads of one message."""
MOST_NAMED = 4
NEW_MAIL = timedelta(days=1)
FRESHLY_OVERDUE = timedelta(days=2)
_SOURCES: tuple[Kind, ...] = ("calendar", "mailbox")


@dataclass(frozen=True, slots=True)
class _Day:
    meetings: list[Event]
    all_day: list[Event]
    deadlines: list[Task]
    reminders: list[Line]
    left_over: list[Line]
    mail: list[Mail]
    people: list[Person]
    unread_sources: list[str]


async def brief(pen: Pen) -> Written:
    day = await _gathered(pen)
    for named in range(MOST_NAMED, -1, -1):
        parts = (_calendar(pen, day, named), _tasks(pen, day, named), _others(pen, day, named))
        lines = [" ".join(stopped(sentence(each)) for each in part) for part in parts if part]
        if sum(map(len, lines)) <= LONGEST:
            break
    return lines or Silence("there is no event, reminder, new mail or person to mention")


async def _gathered(pen: Pen) -> _Day:
    scene = pen.scene
    events, deadlines = await scene.events(scene.now, scene.midnight(1)), await scene.deadlines(scene.midnight(1))
    owed = await scene.parts.people.due()
    said_apart = {task.id for task in deadlines} | {each.follow_up_id for each in owed}

    async def reminders(section: Section) -> list[Line]:
        lines = (await scene.tasks(section)).lines
        return [each for each in lines if isinstance(each.task.action, Notify) and each.task.id not in said_apart]

    # What has waited longer was mentioned on other mornings, and a missed deadline is the heartbeat's to say.
    left_over = [
        each
        for each in await reminders(Section.OVERDUE)
        if each.at and scene.midnight() - FRESHLY_OVERDUE <= each.at < scene.midnight() and not each.task.deadline
    ]
    return _Day(
        [each for each in events if each.is_meeting],
        [each for each in events if each.all_day and each.day == scene.today],
        deadlines,
        await reminders(Section.TODAY),
        left_over,
        [each for each in await scene.mail(unread=True) if not each.bulk and scene.now - arrived(each) <= NEW_MAIL],
        [each for each in owed if pen.is_news(each.id, again_after=WEEK)],
        [kind for kind in _SOURCES if await scene.is_stale(kind)],
    )


def _calendar(pen: Pen, day: _Day, named: int) -> list[str]:
    said, zone, meetings = [], pen.scene.zone, day.meetings
    timed = [f"{pen.title(each)} at {clock(each.start, zone)}" for each in meetings[:named]]
    many = f"you have {so_many(len(meetings), 'meeting')} today"
    if meetings and len(timed) == len(meetings):
        said.append(f"{many}: {listed(timed)}")
    elif meetings:
        first = f"with {timed[0]}" if timed else f"at {clock(meetings[0].start, zone)}"
        said.append(f"{many}, starting {first} and ending at {clock(max(each.end for each in meetings), zone)}")
    if names := [pen.title(each) for each in day.all_day[:named]]:
        said.append(f"{'also on' if meetings else 'on'} the calendar today: {some(names, len(day.all_day))}")
    return said


def _tasks(pen: Pen, day: _Day, named: int) -> list[str]:
    said, zone = [], pen.scene.zone
    if day.deadlines:
        said.append(_counted("deadline", "today", [pen.task(each) for each in day.deadlines[:named]], day.deadlines))
    if day.reminders:
        timed = [f"{pen.task(each.task)} at {clock(each.at, zone)}" for each in day.reminders[:named] if each.at]
        said.append(_counted("reminder", "to come", timed, day.reminders))
    if day.left_over:
        names = [pen.task(each.task) for each in day.left_over[:named]]
        said.append(_counted("reminder", "still open", names, day.left_over))
    return said


def _counted(noun: str, state: str, names: Sequence[str], every: Sequence[object]) -> str:
    many = f"{so_many(len(every), noun)} {'is' if len(every) == 1 else 'are'} {state}"
    if not names:
        return many
    return f"{many}: {listed(names)}" if len(names) == len(every) else f"{many}, starting with {names[0]}"


def _others(pen: Pen, day: _Day, named: int) -> list[str]:
    said = []
    if day.mail:
        # The heartbeat gives a VIP's name and subject.
        vips = sum(each.vip for each in day.mail)
        whose = f"{', ' + number(vips) if vips < len(day.mail) else ''} from {'a VIP' if vips == 1 else 'VIPs'}"
        said.append(f"you have {so_many(len(day.mail), 'new mail')}{whose * bool(vips)}")
    if day.people:
        names = [pen.person(each) for each in day.people[: max(named, 1)]]
        said.append(f"it is time to get in touch with {some(names, len(day.people))}")
    if day.unread_sources:
        said.append(f"I could not check your {listed(day.unread_sources)}, so I may be missing something")
    return said
