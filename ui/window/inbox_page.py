"""Everything that Kith has said unprompted, and what became of it."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QApplication

from app.base.text import counted, one_line
from app.conversation import replies
from app.delivery.holding import of_meeting
from app.delivery.message import Message
from app.heartbeat.service import can_join, can_quiet
from app.voice.spoken import speakable
from app.when.reading import Context
from app.when.wording import listed
from ui.heartbeat.routes import channel, route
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
_TITLES = {"approval": "Approval", "result": "Result"}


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

    def turn_to(self, tab: str) -> None:
        """Takes the id of a message to explain, as from a notification's "Why?"."""
        self._explain(tab)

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

        done = Verb("Done", "check", ("Space",), answer("done"), lambda each: _waits(each) or each.state == "expired")
        details = Verb[Message]("Show in full", "more", ("Return", "Enter"), self._show, inline=True)
        verbs = [
            done,
            Verb("Snooze", "snooze", ("Ctrl+S",), answer("snoozed"), _waits, inline=True),
            Verb("Skip", "skip", ("Ctrl+J",), answer("skipped"), _waits, inline=True),
            Verb("Not done after all", "history", ("Ctrl+R",), reopen, _was_answered, inline=True),
            Verb("Join", "video", ("Ctrl+G",), self._join, can_join, inline=True),
            # Nobody may approve what they could not read, and a row has room for one line.
            Verb("Review", "shield", ("Ctrl+Return",), self._show, _asks, inline=True),
            Verb("Deny", "close", ("Delete",), partial(self._decide, approve=False), _asks, inline=True),
            Verb("Less like this", "muted", ("Ctrl+L",), self._less, can_quiet, inline=True),
            Verb[Message]("Why?", "question", ("Ctrl+I",), lambda each: self._explain(each.id), inline=True),
            details,
            Verb[Message]("Copy", "tasks", ("Ctrl+C",), lambda each: QApplication.clipboard().setText(each.text)),
        ]
        self.rows.offer(verbs, tick=done, opens=details)

    def _show(self, message: Message) -> None:
        title = _TITLES.get(message.kind, "Message")
        reader = Reader(self, title, message.text, _journey(message, self._engine.here.context()))
        reader.offer("Why?", partial(self._explain, message.id))
        if can_quiet(message):
            reader.offer("Less like this", partial(self._less, message))
        if can_join(message):
            reader.offer("Join", partial(self._join, message))
        if _asks(message):
            reader.offer("Deny", partial(self._decide, message, approve=False))
            reader.offer("Approve", partial(self._decide, message, approve=True))
        reader.open()

    def _explain(self, message_id: str) -> None:
        async def explain() -> None:
            from ui.heartbeat.report import show_why

            show_why(self._engine, await self._engine.heartbeat.explaining.why(message_id), self)

        self._desk.jobs.attempt(explain, self._desk.complain)

    def _join(self, message: Message) -> None:
        self._desk.jobs.attempt(lambda: self._engine.heartbeat.join(message.id), self._desk.complain)

    def _less(self, message: Message) -> None:
        async def less() -> None:
            from app.heartbeat.quieting import in_a_sentence

            quieting = self._engine.heartbeat.quieting
            added = await quieting.less_like(message.id)
            self._desk.did(in_a_sentence(added), lambda: quieting.undo_all([each.id for each in added]))

        self._desk.jobs.attempt(less, self._desk.complain)

    def _decide(self, message: Message, *, approve: bool) -> None:
        async def decide() -> None:
            approvals = self._engine.approvals
            decision = await (approvals.approve if approve else approvals.deny)(message.subject or "")
            reply = one_line(decision.sequel.reply, width=TITLE_WIDTH)
            self._desk.did(f"{'Approved' if approve else 'Denied'}. {reply}".strip(), None)

        self._desk.jobs.attempt(decide, self._desk.complain)


def _journey(message: Message, context: Context) -> str:
    times = f"Due {replies.moment(message.due_at, context)}, sent {replies.moment(message.sent_at, context)}."
    link = [f"Join opens {message.link}"] * can_join(message)
    return "\n".join([*link, times, *map(route, message.deliveries)])


def _asks(message: Message) -> bool:
    return message.kind == "approval" and message.live


def _was_answered(message: Message) -> bool:
    return message.kind == "reminder" and message.state in ("completed", "skipped")


def _waits(message: Message) -> bool:
    return message.kind == "reminder" and message.live


def _face(message: Message, context: Context) -> Face:
    state, icon, tone = _standing(message, context)
    missed = f"missed: it was due {replies.moment(message.due_at, context)}" if message.missed else ""
    reached = [channel(each) for each in message.deliveries if each.status == "delivered"]
    failed = [
        f"{channel(each)} {each.status}" for each in message.deliveries if each.status in ("failed", "unavailable")
    ]
    title, _, rest = message.text.partition("\n") if message.kind == "nudge" else (message.text, "", "")
    if message.kind == "result":
        # A model writes Markdown.
        title = speakable(title) or title
    notes = (missed, state, f"by {listed(reached)}" if reached else "", *failed)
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
        return f"snoozed until {replies.moment(message.ring_again_at, context)}", "", "muted"
    if message.kind == "nudge":
        icon = _NUDGE_ICONS.get((message.subject or "").partition(":")[0], "bell")
        over = "over, moved or cancelled" if of_meeting(message) and message.state == "expired" else ""
        return ("new", icon, "accent") if message.live else (over, icon, "muted")
    if message.kind == "result":
        return ("new", "chat", "accent") if message.live else ("", "chat", "muted")
    if _asks(message):
        return "waiting for your approval", "shield", "caution"
    if message.live:
        return ("waiting for you", "", "danger") if message.kind == "reminder" else ("new", "bell", "accent")
    state, icon = (_CLOSED | _DECIDED if message.kind == "approval" else _CLOSED)[message.state]
    answered = message.closed_at if message.state in ("completed", "skipped") else None
    return f"{state} {replies.moment(answered, context)}" if answered else state, icon, "muted"
