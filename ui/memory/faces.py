"""How a memory, a conversation, a promise and a strategy look in a list."""

from datetime import datetime

from app.base.text import counted, one_line
from app.base.zones import wall
from app.conversation import replies
from app.memory.memory import Category, Memory, Origin, Promise, Strategy
from app.memory.past import Listed
from app.when.reading import Context
from app.when.wording import MONTH_NAMES
from ui.theme.tokens import Tone
from ui.widgets.basic import capitalised
from ui.widgets.rows.model import Face
from ui.wording import short_moment

TITLE_WIDTH = 300
IMPORTANT = 0.75
CATEGORY_ICONS: dict[Category, str] = {
    "decisions": "signpost",
    "preferences": "heart",
    "projects": "folder",
    "facts": "memory",
}
ORIGINS: dict[Origin, str] = {
    "told": "You asked to remember it",
    "added": "Added by you",
    "edited": "Edited by you",
    "noted": "Noted in a conversation",
    "approved": "From outside text, with your approval",
    "summary": "Drawn from a conversation",
    "imported": "Imported",
}
_KINDS = {"main": "", "side": "Beside the main one", "job": "A scheduled job", "imported": "Imported"}
_PROMISES: dict[str, tuple[str, Tone]] = {
    "open": ("", "muted"),
    "fulfilled": ("done", "good"),
    "dropped": ("skip", "muted"),
}


def memory_face(memory: Memory, context: Context) -> Face:
    why = "" if memory.rationale in memory.text else f"Why: {one_line(memory.rationale, width=TITLE_WIDTH)}"
    notes = (
        why or capitalised(memory.category).removesuffix("s"),
        ORIGINS[memory.origin],
        how_often(memory) if memory.mentions > 1 else "",
        "Important" if memory.importance >= IMPORTANT else "",
        f"{capitalised(memory.assistant_id)}'s own" if memory.assistant_id else "",
    )
    return Face(
        memory.id,
        one_line(memory.text, width=TITLE_WIDTH),
        _joined(*notes),
        short_day(memory.at, context),
        CATEGORY_ICONS[memory.category],
        "accent" if memory.pinned else "muted",
    )


def version_face(memory: Memory, context: Context) -> Face:
    old = memory.superseded_by is not None
    note = _joined("Superseded" if old else "In force", ORIGINS[memory.origin])
    icon, title = "history" if old else "done", one_line(memory.text, width=TITLE_WIDTH)
    return Face(memory.id, title, note, short_day(memory.at, context), icon, "muted" if old else "accent", faded=old)


def conversation_face(listed: Listed, context: Context) -> Face:
    title = "Off the record" if listed.off_record else listed.summary or listed.opening or "Nothing is kept of it"
    state = (
        "Erased when it ends or goes idle"
        if listed.off_record
        else "Summarised"
        if listed.summarised
        else "Not summarised"
    )
    topics = ", ".join(listed.topics)
    note = _joined(
        _KINDS[listed.kind], "" if listed.kind == "job" else state, counted(listed.exchanges, "exchange"), topics
    )
    icon = "unseen" if listed.off_record else {"imported": "download", "job": "clock"}.get(listed.kind, "chat")
    goes_on = listed.ended_at is None and listed.kind in ("main", "side")
    tone: Tone = "accent" if goes_on else "muted"
    return Face(
        listed.id, one_line(title, width=TITLE_WIDTH), note, _span(listed, context, goes_on=goes_on), icon, tone
    )


def own_face(item: Promise | Strategy, context: Context) -> Face:
    when = short_day(item.at, context)
    if isinstance(item, Strategy):
        title = f"{capitalised(item.situation)}: {item.approach}"
        note = _joined(capitalised(item.outcome), f"Rated {item.rating} of 10" if item.rating else "")
        return Face(item.id, title, note, when, "bulb")
    icon, tone = _PROMISES[item.state]
    note = {"fulfilled": "Fulfilled", "dropped": "Its reminder was cancelled"}.get(item.state, "No deadline")
    if item.state == "open" and item.deadline:
        note = _joined(f"Due {replies.moment(item.deadline, context)}", "" if item.task_id else "No reminder is set")
    return Face(item.id, capitalised(item.text), note, when, icon, tone, faded=item.state != "open")


def how_often(memory: Memory) -> str:
    return "Told " + {1: "once", 2: "twice"}.get(memory.mentions, f"{memory.mentions:,} times")


def short_day(at: datetime, context: Context) -> str:
    day, today = wall(at, context.zone).date(), wall(context.now, context.zone).date()
    dated = f"{day.day} {MONTH_NAMES[day.month - 1][:3]}" + f" {day.year}" * (day.year != today.year)
    return {0: "Today", 1: "Yesterday"}.get((today - day).days, dated)


def _span(listed: Listed, context: Context, *, goes_on: bool) -> str:
    start, end = listed.started_at, listed.ended_at or listed.last_at
    first, last = short_day(start, context), short_day(end, context)
    if goes_on:
        return f"Since {short_moment(start, context) if first == 'Today' else first.replace('Yes', 'yes')}"
    times = dict.fromkeys(f"{wall(at, context.zone):%H:%M}" for at in (start, end))
    return f"{first}, " + "\u2013".join(times) if first == last else f"{first} \u2013 {last}"


def _joined(*notes: str) -> str:
    return " · ".join(filter(None, notes))
