"""What an item writes with. Every name goes through it, so that the text is flagged by what it really quotes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from app.base.text import one_line
from app.base.zones import wall
from app.people.items import Person
from app.routines.packs.scene import Scene
from app.schedule.task import Task
from app.sources.digest import digest
from app.sources.items import Event, Mail
from app.when.wording import WEEKDAY_NAMES, day_in_words

NAME_WIDTH = 70
MOST_LINES = 6
REMEMBERED = timedelta(days=90)


@dataclass(frozen=True, slots=True)
class Silence:
    reason: str
    """For the log, so in Kith's words only."""


Written = list[str] | Silence


@dataclass(slots=True)
class Pen:
    scene: Scene
    words: str
    """The item's own, from its pack."""
    task_id: str
    since: datetime
    """When the item was switched on."""
    known: Mapping[str, datetime]
    """What it has noted on earlier runs, and when."""
    repeats: bool = False
    """A preview shows what was said before, too."""
    noted: set[str] = field(default_factory=set)
    outside: bool = False
    confidential: bool = False

    def is_news(self, *about: object, again_after: timedelta = REMEMBERED) -> bool:
        """True once, and then not until so much time has passed."""
        key = digest(*about)
        told = None if self.repeats else self.known.get(key)
        if key in self.noted or (told and self.scene.now - told < again_after):
            return False
        self.noted.add(key)
        return True

    def quote(self, source: Event | Mail, text: str) -> str:
        self.outside = True
        self.confidential |= not source.hosted_model
        return one_line(text, width=NAME_WIDTH)

    def title(self, event: Event) -> str:
        return self.quote(event, event.title) or "an event with no title"

    def mail(self, mail: Mail) -> str:
        return f"{self.quote(mail, mail.sender)}: {self.quote(mail, mail.subject) or 'no subject'}"

    def task(self, task: Task) -> str:
        if task.private:
            return "a private task"
        self.outside |= task.outside
        return f"“{one_line(task.description, width=NAME_WIDTH)}”"

    def person(self, person: Person) -> str:
        if person.outside:
            # Which calendar gave the name is not known.
            self.outside = True
            self.confidential |= not all(each.hosted_model for each in self.scene.settings.calendars)
        return one_line(person.name, width=NAME_WIDTH)

    def clock(self, at: datetime) -> str:
        return f"{wall(at, self.scene.zone):%H:%M}"

    def day(self, at: datetime) -> str:
        day, today = self.scene.day_of(at), self.scene.today
        return WEEKDAY_NAMES[day.weekday()] if 1 < abs((day - today).days) < 7 else day_in_words(day, today)

    def moment(self, at: datetime) -> str:
        return f"{self.day(at)} at {self.clock(at)}"


def bullets(heading: str, lines: Sequence[str], *, otherwise: str) -> Written:
    if not lines:
        return Silence(otherwise)
    shown = (
        lines if len(lines) <= MOST_LINES else [*lines[: MOST_LINES - 1], f"and {len(lines) - MOST_LINES + 1:,} more"]
    )
    return [heading, *(f"• {line}" for line in shown)]


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def hours(length: timedelta) -> str:
    """To the half hour, from an hour on."""
    minutes = round(length / timedelta(minutes=1))
    if minutes < 60:
        return f"{minutes} minutes"
    whole, half = divmod(round(minutes / 30), 2)
    return f"{whole}{'½' * half} hour{'s' * bool(whole > 1 or half)}"
