"""People. An overdue cadence raises its own follow-up, so these look before it, and beside it."""

import re
from collections.abc import Sequence
from datetime import timedelta

from app.base.text import counted
from app.people.items import Attendee
from app.routines.packs.pen import Pen, Written, bullets
from app.routines.packs.scene import WEEK, arrived
from app.schedule.board import Section
from app.schedule.task import Task
from app.sources.items import Event, Mail
from app.when.wording import listed

REGULAR = timedelta(days=14)
"""Someone who is met more often than this needs no introduction, and no note afterwards."""
DRIFTED_AFTER = timedelta(days=60)
MOST_MEETINGS = 12
MOST_NOTES = 3
MOST_DRIFTED = 3
SHORTEST_NAME = 3


async def preparation(pen: Pen) -> Written:
    scene, lines = pen.scene, []
    mail = [each for each in await scene.mail(unread=True) if not each.bulk and scene.now - arrived(each) <= 2 * WEEK]
    announced = await scene.announced()
    mail = [each for each in mail if each.id not in announced]
    sections = (Section.OVERDUE, Section.TODAY, Section.UPCOMING, Section.ANYTIME)
    tasks = [line.task for each in sections for line in (await scene.tasks(each)).lines if not line.task.private]
    follow_ups = {each.follow_up_id for each in await scene.parts.people.due()}
    tasks = [each for each in tasks if each.id not in follow_ups]
    for meeting in (await scene.meetings(scene.now, scene.midnight(1)))[:MOST_MEETINGS]:
        if notes := _notes(pen, meeting, await scene.parts.people.in_event(meeting), mail, tasks):
            lines.append(f"{pen.clock(meeting.start)} {pen.title(meeting)}. {' '.join(notes[:MOST_NOTES])}")
    return bullets("Before today's meetings", lines, otherwise="nothing new is known that bears on today's meetings")


async def after_meetings(pen: Pen) -> Written:
    scene, lines = pen.scene, []
    soon_again = {
        guest.address for each in await scene.meetings(scene.now, scene.now + REGULAR) for guest in each.guests
    }
    for meeting in (await scene.meetings(scene.midnight(), scene.now))[:MOST_MEETINGS]:
        met = await scene.parts.people.in_event(meeting) if meeting.end <= scene.now else []
        seldom = [each for each in met if _is_seldom_met(pen, each) and each.address not in {"", *soon_again}]
        if names := [_name(pen, meeting, each) for each in seldom if pen.is_news(each.address, again_after=REGULAR)]:
            lines.append(f"{listed(names)}, after {pen.title(meeting)}")
    return bullets("Anything to send on?", lines, otherwise="today you met nobody whom you seldom meet")


async def due_soon(pen: Pen) -> Written:
    lines = [
        f"{pen.person(each)}, by {pen.day(each.due_at)} ({each.every})"
        for each in await pen.scene.parts.people.due(within=WEEK)
        # One that is due today gets its follow-up today.
        if each.due_at and each.due_at >= pen.scene.midnight(1) and (each.every_days or 0) > WEEK.days
    ]
    return bullets("To get in touch with this week", lines, otherwise="nobody falls due in the next seven days")


async def drifting(pen: Pen) -> Written:
    lines: list[str] = []
    for each in await pen.scene.parts.people.all():
        # Someone who was once in a meeting is no friend that is being lost.
        close = each.kind == "person" and (each.vip or each.origin == "named") and not each.every
        apart = pen.scene.now - each.last_contact if each.last_contact else timedelta()
        if close and apart >= DRIFTED_AFTER and len(lines) < MOST_DRIFTED and pen.is_news(each.id):
            lines.append(f"{pen.person(each)}, for {counted(apart.days // 7, 'week')}")
    return bullets("Out of touch", lines, otherwise="nobody else has been out of touch for two months")


def _notes(
    pen: Pen, meeting: Event, attendees: Sequence[Attendee], mail: Sequence[Mail], tasks: Sequence[Task]
) -> list[str]:
    """Each is given for one meeting only, or a daily one would bring it up every day."""
    notes, names = [], [meeting.title]
    for each in attendees:
        addresses = {each.address, *(each.person.addresses if each.person else ())}
        if each.last_met and _is_seldom_met(pen, each):
            notes.append(f"You last met {_name(pen, meeting, each)} on {pen.day(each.last_met)}.")
        if (sent := next((one for one in mail if one.address in addresses), None)) and pen.is_news(sent.id):
            notes.append(f"Unread from {pen.mail(sent)}.")
        if each.person and each.person.notes and pen.is_news(each.person.id, again_after=REGULAR):
            notes.append(
                f"Your note on {pen.person(each.person)}: {pen.quote(meeting, each.person.notes).rstrip('.')}."
            )
        names.append((each.person.name if each.person else each.name).partition(" ")[0])
    # A name counts only with its capital, or Will and May would be found everywhere.
    wanted = [re.escape(name) for name in names if len(name) >= SHORTEST_NAME]
    named = re.compile(rf"(?<!\w)(?:{'|'.join(wanted)})(?!\w)")
    related = [each for each in tasks if wanted and named.search(each.description)][:MOST_NOTES]
    return [f"On your list: {pen.task(each)}." for each in related if pen.is_news(each.id, again_after=WEEK)] + notes


def _is_seldom_met(pen: Pen, attendee: Attendee) -> bool:
    return not attendee.last_met or pen.scene.now - attendee.last_met > REGULAR


def _name(pen: Pen, meeting: Event, attendee: Attendee) -> str:
    return pen.person(attendee.person) if attendee.person else pen.quote(meeting, attendee.name or attendee.address)
