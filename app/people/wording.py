"""How things stand with someone, in words."""

from collections.abc import Sequence
from datetime import datetime

from app.base.zones import wall
from app.people import cadence
from app.people.items import Person
from app.when.reading import Context
from app.when.wording import day_in_words


def day_of(at: datetime, context: Context) -> str:
    return day_in_words(wall(at, context.zone).date(), wall(context.now, context.zone).date())


def on_day(at: datetime, context: Context) -> str:
    return day if (day := day_of(at, context)).islower() else f"on {day}"


def next_due(due: datetime, context: Context) -> str:
    return "A follow-up is due already." if due <= context.now else f"The next follow-up is {on_day(due, context)}."


def due_after_contact(people: Sequence[Person], at: datetime, context: Context) -> str:
    """Empty if none of them has a cadence."""
    dues = [
        cadence.due_after(max(at, each.last_contact or at), cadence.checked_cadence(each.every), context)
        for each in people
        if each.every
    ]
    return next_due(min(dues), context) if dues else ""


def last_contact(person: Person, context: Context) -> str:
    due = f" {next_due(person.due_at, context)}" if person.due_at else ""
    if not (at := person.last_contact):
        return f"No contact with {person.name} has been noted yet.{due}"
    day, ago = on_day(at, context), cadence.ago(at, context)
    verb = "last met" if at == person.last_met else "were last in touch with"
    return f"You {verb} {person.name} {day if day == ago else f'{day}, {ago}'}.{due}"


def standing(person: Person, context: Context) -> str:
    last = f"last contact {cadence.ago(person.last_contact, context)}" if person.last_contact else "no contact yet"
    due = "overdue" if person.overdue else f"due {on_day(person.due_at, context)}" if person.due_at else ""
    return f"{person.name}: {', '.join(filter(None, (person.every, last, due)))}."
