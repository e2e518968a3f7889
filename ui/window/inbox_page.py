"""Everything that Kith has said unprompted, and what became of it."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtWidgets import QApplication

from app.base.text import counted, one_line
from app.conversation import replies
from app.delivery.message import DESKTOP, POPUP, TERMINAL, VOICE, Delivery, Message
from app.when.reading import Context
from app.when.wording import listed
from ui.theme.tokens import Tone
from ui.widgets.basic import capitalised
from ui.widgets.empty import Empty
from ui.widgets.reader import Reader
from ui.widgets.rows.model import Batch, Face, Group, Verb
from ui.widgets.rows.view import Rows
from ui.window.desk import Desk
from ui.window.page import Page, rows_or_empty
from ui.wording import short_moment

TITLE_WIDTH = 300
_CHANNELS = {DESKTOP: "notification", POPUP: "pop-up", TERMINAL: "terminal", VOICE: "speech"}
_CLOSED = {
    "completed": ("done", "done"),
    "skipped": ("skipped", "skip"),
    "expired": ("never answered", "history"),
    "acknowledged": ("", "bell"),
}


class InboxPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__("Inbox")
        self._desk, self._engine = desk, desk.engine
        self.rows = Rows(
            "Inbox", self._fetch, lambda each: _face(each, desk.engine.here.context()), desk.jobs, desk.complain
        )
        empty = Empty()
        empty.say(
            "inbox",
            "Kith has said nothing yet",
            "Each reminder is kept here as it rings, so that none can slip by unseen.",
        )
        self._offer_verbs()
        self.lay_out(rows_or_empty(self.rows, empty))

    def opened(self) -> None:
        self.refresh()
        self.rows.setFocus()

    def refresh(self) -> None:
        self.rows.reload()

    def left(self) -> None:
        """Notices have now been seen. Reminders still wait for their answer."""
        self._desk.jobs.attempt(self._engine.messages.acknowledge_notices, self._desk.complain)

    async def _fetch(self, offset: int, limit: int) -> Batch[Message]:
        total, messages = await self._engine.messages.page(offset=offset, limit=limit)
        self.subtitle.setText(counted(total, "message"))
        return Batch([Group("", total)], messages)

    def _offer_verbs(self) -> None:
        def answer(verb: Literal["done", "skipped", "snoozed"]) -> Callable[[Message], None]:
            return lambda message: self._desk.act(lambda: self._engine.answers.answer_message(message.id, verb))

        def reopen(message: Message) -> None:
            self._desk.act(lambda: self._engine.answers.reopen(message.id))

        def show(message: Message) -> None:
            Reader(self, "Message", message.text, _journey(message, self._engine.here.context())).open()

        done = Verb("Done", "check", ("Space",), answer("done"), lambda each: _waits(each) or each.state == "expired")
        details = Verb[Message]("Show in full", "more", ("Return", "Enter"), show, inline=True)
        verbs = [
            done,
            Verb("Snooze", "snooze", ("Ctrl+S",), answer("snoozed"), _waits, inline=True),
            Verb("Skip", "skip", ("Ctrl+J",), answer("skipped"), _waits, inline=True),
            Verb("Not done after all", "history", ("Ctrl+R",), reopen, _was_answered, inline=True),
            details,
            Verb[Message]("Copy", "tasks", ("Ctrl+C",), lambda each: QApplication.clipboard().setText(each.text)),
        ]
        self.rows.offer(verbs, tick=done, opens=details)


def _journey(message: Message, context: Context) -> str:
    times = f"Due {replies.moment(message.due_at, context)}, sent {replies.moment(message.sent_at, context)}."
    routes = (f"{capitalised(_channel(each))}: {each.status}. {each.detail}" for each in message.deliveries)
    return "\n".join([times, *routes])


def _was_answered(message: Message) -> bool:
    return message.kind == "reminder" and message.state in ("completed", "skipped")


def _waits(message: Message) -> bool:
    return message.kind == "reminder" and message.live


def _face(message: Message, context: Context) -> Face:
    state, icon, tone = _standing(message, context)
    missed = f"missed: it was due {replies.moment(message.due_at, context)}" if message.missed else ""
    reached = [_channel(each) for each in message.deliveries if each.status == "delivered"]
    failed = [
        f"{_channel(each)} {each.status}" for each in message.deliveries if each.status in ("failed", "unavailable")
    ]
    notes = (missed, state, f"by {listed(reached)}" if reached else "", *failed)
    return Face(
        key=message.id,
        title=one_line(message.text, width=TITLE_WIDTH),
        note=" · ".join(capitalised(note) for note in notes if note),
        when=short_moment(message.sent_at, context),
        icon=icon,
        tone=tone,
        badge="Must do" if message.must_do and message.live else "",
        faded=not message.live,
    )


def _standing(message: Message, context: Context) -> tuple[str, str, Tone]:
    if message.state == "snoozed" and message.ring_again_at:
        return f"snoozed until {replies.moment(message.ring_again_at, context)}", "", "muted"
    if message.live:
        return ("waiting for you", "", "danger") if message.kind == "reminder" else ("new", "bell", "accent")
    state, icon = _CLOSED[message.state]
    answered = message.closed_at if message.state in ("completed", "skipped") else None
    return f"{state} {replies.moment(answered, context)}" if answered else state, icon, "muted"


def _channel(delivery: Delivery) -> str:
    return _CHANNELS.get(delivery.channel, delivery.channel)
