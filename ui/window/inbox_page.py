"""Everything that Kith has said unprompted, and what became of it."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QApplication

from app.base.text import counted
from app.conversation import replies
from app.delivery.message import Message
from app.heartbeat.service import can_join, can_quiet
from app.schedule.board import Section
from app.schedule.task import Task
from app.when.reading import Context
from ui.heartbeat.routes import route
from ui.widgets.empty import Empty
from ui.widgets.reader import Reader
from ui.widgets.rows.model import Batch, Face, Group, Verb
from ui.widgets.rows.view import Rows
from ui.window.awaited import SEEN, SEEN_KEYS, Answering
from ui.window.desk import Desk
from ui.window.message_face import asks, job_of, message_face, was_seen
from ui.window.page import Page, rows_or_empty

_TITLES = {"approval": "Approval", "result": "Result"}


class InboxPage(Page):
    def __init__(self, desk: Desk, show: Callable[[str], None]) -> None:
        super().__init__("Inbox")
        self._desk, self._engine = desk, desk.engine
        self._answering = Answering(desk, self, show)
        self._tasks: dict[str | None, Task] = {}
        """Those of the messages that have been listed."""
        self.rows = Rows("Inbox", self._fetch, self._face, desk.jobs, desk.complain)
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
        ids = list({each.task_id for each in messages if each.task_id})
        lines = (await self._engine.board.lines(tuple(Section), ids=ids)).lines
        self._tasks |= {line.task.id: line.task for line in lines if not line.task.built_in}
        return Batch([Group("", total)], messages)

    def _face(self, message: Message) -> Face:
        return message_face(message, self._tasks.get(message.task_id), self._engine.here.context())

    def _offer_verbs(self) -> None:
        def answer(verb: Literal["done", "skipped", "snoozed", "acknowledged"]) -> Callable[[Message], None]:
            return lambda message: self._desk.act(lambda: self._engine.answers.answer_message(message.id, verb))

        def reopen(message: Message) -> None:
            self._desk.act(lambda: self._engine.answers.reopen(message.id))

        done = Verb("Done", "check", ("Space",), answer("done"), _can_be_done)
        details = Verb[Message]("Show in full", "more", ("Return", "Enter"), self._show, inline=True)
        verbs = [
            done,
            Verb(SEEN, "preview", SEEN_KEYS, answer("acknowledged"), _rings_again, inline=True),
            Verb("Snooze", "snooze", ("Ctrl+S",), answer("snoozed"), _waits, inline=True),
            Verb("Skip", "skip", ("Ctrl+J",), answer("skipped"), _is_a_chore, inline=True),
            Verb("Not done after all", "history", ("Ctrl+R",), reopen, _was_answered, inline=True),
            Verb("Join", "video", ("Ctrl+G",), self._join, can_join, inline=True),
            # Nobody may approve what they could not read, and a row has room for one line.
            Verb("Review", "shield", ("Ctrl+Return",), self._show, asks, inline=True),
            Verb("Deny", "close", ("Delete",), partial(self._decide, approve=False), asks, inline=True),
            Verb("Less like this", "muted", ("Ctrl+L",), self._less, can_quiet, inline=True),
            Verb[Message]("Why?", "question", ("Ctrl+I",), lambda each: self._explain(each.id), inline=True),
            details,
            Verb[Message](
                "Open its task",
                "edit",
                ("Ctrl+E",),
                lambda each: self._answering.open_task(each.task_id or ""),
                lambda each: each.task_id in self._tasks,
            ),
            Verb[Message]("Copy", "tasks", ("Ctrl+C",), lambda each: QApplication.clipboard().setText(each.text)),
        ]
        self.rows.offer(verbs, tick=done, opens=details)

    def _show(self, message: Message) -> None:
        if message.role == "approval" and asks(message):
            self._answering.review(message.id)
            return
        title = _TITLES.get(message.kind, "Message")
        if job := job_of(message, self._tasks.get(message.task_id)):
            title = f"Result of {job}"
        reader = Reader(self, title, message.text, _journey(message, self._engine.here.context()))
        reader.offer("Why?", partial(self._explain, message.id))
        if can_quiet(message):
            reader.offer("Less like this", partial(self._less, message))
        if can_join(message):
            reader.offer("Join", partial(self._join, message))
        if asks(message):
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
        self._answering.decide(message.id, approve=approve)


def _journey(message: Message, context: Context) -> str:
    times = f"Due {replies.moment(message.due_at, context)}, sent {replies.moment(message.sent_at, context)}."
    link = [f"Join opens {message.link}"] * can_join(message)
    return "\n".join([*link, times, *map(route, message.deliveries)])


def _was_answered(message: Message) -> bool:
    return message.kind == "reminder" and message.state in ("completed", "skipped")


def _waits(message: Message) -> bool:
    return message.kind == "reminder" and message.live


def _is_a_chore(message: Message) -> bool:
    return _waits(message) and message.role != "approval"


def _can_be_done(message: Message) -> bool:
    is_owed = message.live or message.state == "expired" or was_seen(message)
    return message.kind == "reminder" and message.role != "approval" and is_owed


def _rings_again(message: Message) -> bool:
    """A plain reminder rings once, so that having seen it changes nothing."""
    comes_back = message.role in ("checkin", "followup") or message.ladder is not None
    return _is_a_chore(message) and comes_back and not message.must_do
