"""What a good assistant sees coming in a calendar. Each thing is pointed out once."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import pairwise

from app.base.sections.day import DAYS
from app.base.text import counted
from app.base.zones import wall
from app.routines.packs.pen import Pen, Silence, Written, bullets, hours, sentence
from app.routines.packs.scene import WEEK
from app.sources.items import Event

BUSY_FROM = 3
"""Meetings in a day."""
LEAST_FOCUS = timedelta(minutes=90)
LEAST_BREAK = timedelta(minutes=10)
LONG_RUN = timedelta(hours=3)
TIME_TO_MOVE = timedelta(minutes=10)
SERIES_AGAIN = timedelta(days=28)
"""What repeats every week is pointed out no more often than this."""
DAYS_AHEAD = 3
_OCCASION = re.compile(r"\b(?:birthday|b-?day|anniversary)\b|🎂", re.IGNORECASE)
_ONLINE = re.compile(r"https?://|\b(?:zoom|teams|google meet|webex|skype|jitsi|online|phone|call)\b", re.IGNORECASE)


async def clashes(pen: Pen) -> Written:
    meetings = await _coming(pen, WEEK.days)
    lines = [
        sentence(f"{pen.moment(later.start)}: {pen.title(later)} overlaps {pen.title(first)}")
        for first, later in _overlaps(meetings)
        if pen.is_news(first.title, later.title, pen.clock(later.start), again_after=SERIES_AGAIN)
    ]
    return bullets("Clashes", lines, otherwise="no new clash in the next seven days")


async def focus_time(pen: Pen) -> Written:
    scene = pen.scene
    since = max(scene.now, scene.at(scene.today, scene.settings.day.work_start))
    until = scene.at(scene.today, scene.settings.day.work_end)
    meetings = await scene.meetings(since, until) if since < until else []
    if len(meetings) < BUSY_FROM:
        return Silence("fewer than three meetings are left in the working day")
    edges = [since, *(at for run in _runs(meetings, timedelta()) for at in _span(run)), until]
    start, end = max(zip(edges[::2], edges[1::2], strict=True), key=lambda gap: gap[1] - gap[0])
    if end - start < LEAST_FOCUS:
        return ["Today has no free stretch of an hour and a half, so leave deep work for another day."]
    return [f"Today's longest free stretch is {pen.clock(start)} to {pen.clock(end)}."]


async def no_break(pen: Pen) -> Written:
    lines = []
    for run in _runs(await _coming(pen, DAYS_AHEAD), LEAST_BREAK):
        start, end = _span(run)
        if len(run) > 1 and end - start >= LONG_RUN and pen.is_news(pen.scene.day_of(start), run[0].id):
            lines.append(sentence(f"{pen.day(start)}, {pen.clock(start)} to {pen.clock(end)}: {len(run)} meetings"))
    return bullets("No break", lines, otherwise="no new run of three hours without a break")


async def travel(pen: Pen) -> Written:
    lines = []
    for first, later in pairwise(await _coming(pen, DAYS_AHEAD)):
        tight = timedelta() <= later.start - first.end < TIME_TO_MOVE
        moves = _place(first) and _place(later) and _place(first) != _place(later)
        if tight and moves and pen.is_news(first.title, later.title, again_after=SERIES_AGAIN):
            here, there = pen.quote(first, first.location), pen.quote(later, later.location)
            lines.append(sentence(f"{pen.moment(later.start)}: from {here} to {there}, for {pen.title(later)}"))
    return bullets("No time to get there", lines, otherwise="no new meeting follows closely on one in another place")


async def odd_hours(pen: Pen) -> Written:
    scene, day = pen.scene, pen.scene.settings.day

    def is_odd(event: Event) -> bool:
        # Dinner with a friend is no news. An invitation, or a call, is someone else's choice of hour.
        invited = bool(event.guests or event.crowd or event.link)
        return invited and not day.work_start <= wall(event.start, scene.zone).time() < day.work_end

    lines = [
        sentence(f"{pen.moment(each.start)}: {pen.title(each)}")
        for each in await _coming(pen, DAYS_AHEAD)
        if is_odd(each) and pen.is_news(each.title, pen.clock(each.start), again_after=SERIES_AGAIN)
    ]
    return bullets("Outside your working hours", lines, otherwise="no new meeting is outside working hours")


async def changes(pen: Pen) -> Written:
    """It notes where each meeting stood, and compares with that the next time."""
    scene, lines = pen.scene, []
    horizon = scene.now + WEEK
    standing = {each.id: each for each in await scene.events(scene.now - WEEK, horizon + 4 * WEEK)}
    calendars = {each.id for each in await scene.parts.sources.standing(kind="calendar")}
    looked_at = max(pen.known.values(), default=None)
    stood = [key.rpartition("@") for key, at in pen.known.items() if at == looked_at and "@" in key]
    for event_id, was in sorted(((id_, datetime.fromisoformat(at)) for id_, _, at in stood), key=lambda each: each[1]):
        event = standing.get(event_id)
        if was <= scene.now or event_id.partition(":")[0] not in calendars:
            continue
        if not event:
            lines.append(sentence(f"{pen.moment(was)} is free again: that meeting is off"))
        elif event.start != was:
            lines.append(f"{pen.title(event)} has moved from {pen.moment(was)} to {pen.moment(event.start)}")
    pen.noted |= {
        "looked",
        *(f"{each.id}@{each.start.isoformat()}" for each in await scene.meetings(scene.now, horizon)),
    }
    return bullets("Changes to your calendar", lines, otherwise="no meeting of the next seven days has moved or gone")


async def occasions(pen: Pen) -> Written:
    scene = pen.scene
    lines = [
        sentence(f"{pen.day(each.start)}: {pen.title(each)}")
        for each in await scene.events(scene.midnight(1), scene.midnight(WEEK.days))
        if each.start > scene.now and _OCCASION.search(each.title) and pen.is_news(each.id)
    ]
    return bullets("In time for a card", lines, otherwise="no new birthday or anniversary in the next six days")


async def week_ahead(pen: Pen) -> Written:
    scene, days = pen.scene, defaultdict(list)
    for each in await _coming(pen, WEEK.days - 1):
        days[scene.day_of(each.start)].append(each)
    if not days:
        return Silence("there is no meeting in the next seven days")
    taken = {day: _time_in(meetings) for day, meetings in days.items()}
    busiest = max(taken, key=taken.__getitem__)
    lines = [f"{counted(sum(map(len, days.values())), 'meeting')}, {hours(sum(taken.values(), timedelta()))} in all"]
    if len(days) > 1:
        lines.append(f"The fullest day is {pen.day(scene.at(busiest))}, with {hours(taken[busiest])}")
    week = (scene.today + timedelta(ahead) for ahead in range(1, WEEK.days))
    free = [day for day in week if day not in days and DAYS[day.weekday()] in scene.settings.day.work_days]
    lines += [sentence(f"{pen.day(scene.at(day))} has no meeting") for day in free[:1]]
    return bullets("The week ahead", lines, otherwise="")


async def _coming(pen: Pen, days: int) -> list[Event]:
    """The meetings that have not begun, up to the end of the day so many days from now."""
    scene = pen.scene
    return [each for each in await scene.meetings(scene.now, scene.midnight(days + 1)) if each.start >= scene.now]


def _overlaps(meetings: Sequence[Event]) -> Iterator[tuple[Event, Event]]:
    """Each meeting that begins during another, with the one of those that lasts longest."""
    running = None
    for each in meetings:
        if running and each.start < min(running.end, each.end):
            yield running, each
        running = each if not running or each.end > running.end else running


def _runs(meetings: Sequence[Event], least_break: timedelta) -> list[list[Event]]:
    runs: list[list[Event]] = []
    for each in meetings:
        if runs and each.start - _span(runs[-1])[1] < least_break:
            runs[-1].append(each)
        else:
            runs.append([each])
    return runs


def _span(run: Sequence[Event]) -> tuple[datetime, datetime]:
    return run[0].start, max(each.end for each in run)


def _time_in(meetings: Sequence[Event]) -> timedelta:
    return sum((end - start for start, end in map(_span, _runs(meetings, timedelta()))), timedelta())


def _place(event: Event) -> str:
    """Empty for none, and for one that is online. Two rooms of one building are one place."""
    place = event.location.casefold()
    if _ONLINE.search(place):
        return ""
    return "office" if re.match(r"(?:meeting |conference )?room\b", place) else place
