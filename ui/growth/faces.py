"""How an event, a diary entry and an opinion look in a row, and read in full."""

from datetime import date

from app.base.text import counted, one_line
from app.base.zones import wall
from app.growth.arithmetic import CONFIDENT
from app.growth.records import DiaryEntry, GrowthEvent, Opinion, Value
from app.identity.schema import TRAITS
from app.when.reading import Context
from ui.cost.chart import short_day
from ui.growth.colours import colour_of
from ui.theme.tokens import Tone
from ui.widgets.basic import capitalised
from ui.widgets.rows.model import Face

LONGEST_VALUE = 12
_ICONS = {"trait_adjusted": "growth", "preference_learned": "heart", "milestone": "signpost", "opinion_pruned": "erase"}
_AUTHORS = {"rules": "Kith's rules", "model": "the model", "user": "you"}
_SOURCES = {"observation": "Observed", "inference": "Concluded", "stated": "You said so"}
_MOODS: dict[str, tuple[str, Tone]] = {
    "positive": ("today", "good"),
    "neutral": ("calendar", "muted"),
    "frustrated": ("bad", "caution"),
}


def event_face(event: GrowthEvent, context: Context) -> Face:
    before, after = (_value(event, each) for each in (event.before, event.after))
    fits = event.type != "milestone" and max(len(before), len(after)) <= LONGEST_VALUE
    change = "" if not fits else f"{before} → {after}" if before and after else after or f"was {before}"
    of_trait, undone = event.type == "trait_adjusted" and event.subject in TRAITS, event.undone_at is not None
    return Face(
        event.id,
        one_line(_headline(event)),
        one_line(f"{_day(wall(event.timestamp, context.zone).date(), context)} · {event.evidence}"),
        change,
        _ICONS.get(event.type, "bulb"),
        badge="Undone" * undone,
        faded=undone,
        colour=colour_of(event.subject) if of_trait and not undone else "",
    )


def event_in_full(event: GrowthEvent, context: Context) -> str:
    values = [(name, _value(event, each)) for name, each in (("Before", event.before), ("After", event.after))]
    lines = [f"{name}: {value or 'nothing'}" for name, value in values if event.type != "milestone"]
    at = wall(event.timestamp, context.zone)
    made = f"By {_AUTHORS[event.by]}, on {_day(at.date(), context)} at {at:%H:%M}."
    undone = (
        [f"You undid it on {_day(wall(event.undone_at, context.zone).date(), context)}."] if event.undone_at else []
    )
    return "\n".join([event.details, "", *lines, f"Evidence: {event.evidence}", "", made, *undone])


def entry_face(entry: DiaryEntry, context: Context) -> Face:
    icon, tone = _MOODS[entry.mood]
    title = " ".join(entry.notable_moments) or entry.summary
    note = entry.summary if entry.notable_moments else ", ".join(entry.topics)
    return Face(
        str(entry.date), one_line(title), one_line(note), f"{entry.date:%a} {_day(entry.date, context)}", icon, tone
    )


def entry_in_full(entry: DiaryEntry) -> str:
    parts = (
        "\n".join(entry.notable_moments),
        entry.learning and f"What I learned: {entry.learning}",
        f"{entry.summary} The day felt {entry.mood}.",
        f"Topics: {', '.join(entry.topics)}" if entry.topics else "",
    )
    return "\n\n".join(filter(None, parts))


def opinion_face(opinion: Opinion, _context: Context) -> Face:
    # What a rule has observed is a whole sentence, and anything else may need its topic.
    belief = opinion.belief if opinion.source == "observation" else f"{capitalised(opinion.topic)}: {opinion.belief}"
    note = f"{_SOURCES[opinion.source]} · {opinion.evidence}"
    tone: Tone = "accent" if opinion.confidence >= CONFIDENT and not opinion.archived else "muted"
    sure = f"{opinion.confidence:.0%} sure"
    return Face(opinion.id, one_line(belief), one_line(note), sure, tone=tone, faded=opinion.archived)


def opinion_in_full(opinion: Opinion, context: Context) -> str:
    first, last = (_day(each, context) for each in (opinion.first_observed, opinion.last_confirmed))
    sure = f"{opinion.confidence:.0%} sure after {counted(opinion.evidence_count, 'sign')}."
    dates = f"First seen on {first}, and last confirmed on {last}."
    return f"{opinion.belief}\n\nEvidence: {opinion.evidence}\n\n{_SOURCES[opinion.source]}. {sure} {dates}"


def _headline(event: GrowthEvent) -> str:
    """It names the subject, unless the details do."""
    if event.type == "trait_adjusted":
        return f"{capitalised(event.subject)}: {event.details[:1].lower()}{event.details[1:]}"
    unnamed = event.type.startswith("opinion") and event.subject.casefold() not in event.details.casefold()
    return f"{capitalised(event.subject)} · {event.details}" if unnamed else event.details


def _value(event: GrowthEvent, value: Value) -> str:
    if value is None:
        return ""
    return f"{value:.0%}" if event.type.startswith("opinion") and not isinstance(value, str) else str(value)


def _day(day: date, context: Context) -> str:
    return short_day(day) + f" {day.year}" * (day.year != wall(context.now, context.zone).year)
