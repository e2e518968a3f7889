"""The writers by the names that pack files use. What one needs is stated here, so that no file can misstate it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from app.routines.packs.pen import Pen, Written
from app.routines.packs.writers import brief, calendar, mail, people, rhythm, tasks

Need = Literal["calendar", "mailbox", "people", "model"]


@dataclass(frozen=True, slots=True)
class Writer:
    write: Callable[[Pen], Awaitable[Written]]
    needs: tuple[Need, ...] = ()
    takes_text: bool = False
    spoken: bool = False
    """Whether it is written for the ear. The others only appear."""
    beside: tuple[str, ...] = ()
    """What these writers have said is no news for this one."""


WRITERS = {
    "habit": Writer(rhythm.habit, takes_text=True),
    "check_in": Writer(rhythm.check_in, takes_text=True),
    "morning": Writer(rhythm.morning, spoken=True),
    "night": Writer(rhythm.night, spoken=True),
    "quiet_user": Writer(rhythm.quiet_user),
    "brief": Writer(brief.brief, spoken=True),
    "unread": Writer(mail.unread, ("mailbox",), beside=("preparation",)),
    "wants_reply": Writer(mail.wants_reply, ("mailbox", "model"), takes_text=True),
    "ignored_lists": Writer(mail.ignored_lists, ("mailbox",)),
    "vip_unread": Writer(mail.vip_unread, ("mailbox",)),
    "preparation": Writer(people.preparation, ("calendar",), beside=("unread",)),
    "after_meetings": Writer(people.after_meetings, ("calendar",)),
    "due_soon": Writer(people.due_soon, ("people",)),
    "drifting": Writer(people.drifting, ("people",)),
    "clashes": Writer(calendar.clashes, ("calendar",)),
    "focus_time": Writer(calendar.focus_time, ("calendar",)),
    "no_break": Writer(calendar.no_break, ("calendar",)),
    "travel": Writer(calendar.travel, ("calendar",)),
    "odd_hours": Writer(calendar.odd_hours, ("calendar",)),
    "changes": Writer(calendar.changes, ("calendar",)),
    "occasions": Writer(calendar.occasions, ("calendar",)),
    "week_ahead": Writer(calendar.week_ahead, ("calendar",)),
    "deadlines": Writer(tasks.deadlines),
    "loose_ends": Writer(tasks.loose_ends),
    "undated": Writer(tasks.undated),
    "weekly_review": Writer(tasks.weekly_review),
}
