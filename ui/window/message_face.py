"""A message as a row: what it said, how it stands, and where it went."""

from app.base.text import one_line, quoted
from app.conversation import replies
from app.delivery.holding import of_meeting
from app.delivery.message import DESKTOP, POPUP, TERMINAL, VOICE, Delivery, Message
from app.schedule.task import Notify, Task
from app.voice.spoken import speakable
from app.when.reading import Context
from app.when.wording import listed
from ui.heartbeat.routes import channel
from ui.theme.tokens import Tone
from ui.widgets.basic import capitalised
from ui.widgets.rows.model import Face
from ui.window.task_face import KINDS
from ui.wording import channel_name, short_moment

TITLE_WIDTH = 300
DETAIL_WIDTH = 60
_CLOSED = {
    "completed": ("done", "done"),
    "skipped": ("skipped", "skip"),
    "expired": ("never answered", "history"),
    "acknowledged": ("", "bell"),
}
_DECIDED = {
    "completed": ("approved", "done"),
    "skipped": ("denied", "close"),
    "expired": ("expired, which counts as a refusal", "history"),
}
_NUDGE_ICONS = {"meeting": "calendar", "mail": "mail", "work": "tasks", "deadline": "clock"}
_HERE = (DESKTOP, POPUP, TERMINAL, VOICE)
_UNDELIVERED = {"failed": "failed", "unavailable": "unavailable", "pending": "on its way"}


def asks(message: Message) -> bool:
    return _is_an_approval(message) and message.live


def was_seen(message: Message) -> bool:
    """A plain reminder is acknowledged only by getting a new time."""
    return message.kind == "reminder" and message.state == "acknowledged" and message.role is not None


def job_of(message: Message, task: Task | None) -> str:
    """The name of the task that wrote it, unless its text says so."""
    if not task or isinstance(task.action, Notify) or message.kind not in ("result", "notice", "reminder"):
        return ""
    return "" if message.text.startswith(quoted(task.description)) else quoted(task.description)


def _is_an_approval(message: Message) -> bool:
    return "approval" in (message.kind, message.role)


def _way(delivery: Delivery) -> str:
    return channel_name(channel(delivery))


def message_face(message: Message, task: Task | None, context: Context) -> Face:
    state, icon, tone = _standing(message, context)
    missed = f"missed: it was due {replies.moment(message.due_at, context)}" if message.missed else ""
    reached = [_way(each) for each in message.deliveries if each.status == "delivered"]
    failed = [
        f"{_way(each)} {_UNDELIVERED[each.status]}"
        for each in message.deliveries
        if each.status in _UNDELIVERED and (each.status != "pending" or each.channel not in _HERE)
    ]
    title, _, rest = message.text.partition("\n") if message.kind == "nudge" else (message.text, "", "")
    if message.kind == "result":
        # A model writes Markdown.
        title = speakable(title) or title
    job, kind = job_of(message, task), "" if _is_an_approval(message) else KINDS.get(message.role or "", "")
    again = f"rang {message.rung + 1} times" if message.rung and not message.must_do else ""
    notes = (f"from {job}" if job else kind, missed, state, again, f"by {listed(reached)}" if reached else "", *failed)
    return Face(
        key=message.id,
        title=one_line(title, width=TITLE_WIDTH),
        note=" · ".join(
            filter(None, (one_line(rest.removeprefix("• "), width=DETAIL_WIDTH), *map(capitalised, notes)))
        ),
        when=short_moment(message.sent_at, context),
        icon=icon,
        tone=tone,
        badge="Must do" if message.must_do and message.live else "",
        faded=not message.live,
    )


def _standing(message: Message, context: Context) -> tuple[str, str, Tone]:
    if message.state == "snoozed" and message.ring_again_at:
        return f"snoozed until {replies.moment(message.ring_again_at, context)}", "shield" * asks(message), "muted"
    if message.kind == "nudge":
        icon = _NUDGE_ICONS.get((message.subject or "").partition(":")[0], "bell")
        over = "over, moved or cancelled" if of_meeting(message) and message.state == "expired" else ""
        return ("new", icon, "accent") if message.live else (over, icon, "muted")
    if message.kind == "result":
        return ("new", "chat", "accent") if message.live else ("", "chat", "muted")
    if was_seen(message):
        return "seen, not done", "preview", "muted"
    if asks(message):
        return "waiting for your approval", "shield", "caution"
    if message.live:
        return ("waiting for you", "", "danger") if message.kind == "reminder" else ("new", "bell", "accent")
    state, icon = (_CLOSED | _DECIDED if _is_an_approval(message) else _CLOSED)[message.state]
    answered = message.closed_at if message.state in ("completed", "skipped") else None
    return f"{state} {replies.moment(answered, context)}" if answered else state, icon, "muted"
