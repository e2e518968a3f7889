"""How someone looks in a list."""

from app.base.text import counted
from app.base.zones import wall
from app.people import cadence
from app.people.items import Person
from app.when.reading import Context
from ui.theme.tokens import Tone
from ui.widgets.basic import capitalised
from ui.widgets.rows.model import Face


def person_face(person: Person, context: Context) -> Face:
    last = cadence.ago(person.last_contact, context) if person.last_contact else ""
    about = person.every or person.organisation or ("organisation" if person.kind == "organisation" else "")
    note = " · ".join(filter(None, ("VIP" * person.vip, capitalised(about)))) or next(iter(person.addresses), "")
    tone: Tone = "danger" if person.overdue else "accent" if person.vip else "muted"
    when = due_in(person, context) or last
    return Face(person.id, person.name, note, when, "star" if person.vip else person.kind, tone)


def due_in(person: Person, context: Context) -> str:
    if not person.due_at:
        return ""
    days = (wall(person.due_at, context.zone).date() - wall(context.now, context.zone).date()).days
    if days in (0, 1):
        return "due tomorrow" if days else "due today"
    return f"in {counted(days, 'day')}" if days > 0 else f"{counted(-days, 'day')} over"
