"""What waits for the user's answer, as rows on Today."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QWidget

from app.base.errors import BadInput
from app.base.text import one_line
from app.conversation import replies
from app.schedule.board import Line, Section
from app.schedule.unanswered import Awaited
from app.when.reading import Context
from ui.widgets.basic import capitalised
from ui.widgets.reader import Reader
from ui.widgets.rows.model import Face, Verb
from ui.window.desk import Desk
from ui.window.opening import open_task
from ui.window.task_face import KINDS, TITLE_WIDTH
from ui.wording import distance, short_moment

SEEN, SEEN_KEYS = "Seen, not done", ("Ctrl+Shift+A",)
_ICONS = {"approval": "shield", "question": "question"}
_ON_APPROVAL = {"Once done": "If you approve", "If you skip it": "If you deny"}
_HOW = {"approval": "Enter to review", "question": "Enter to answer"}


def awaited_face(awaited: Awaited, context: Context) -> Face:
    ends = awaited.expires_at and f"open until {replies.moment(awaited.expires_at, context)}"
    rang = distance(awaited.since, context.now, to_the_second=False)
    what = f"rang {rang}" if awaited.kind == "routine" else KINDS.get(awaited.kind, awaited.kind)
    notes = (what, ends, _HOW.get(awaited.kind))
    return Face(
        key=awaited.message_id or awaited.id,
        title=one_line(awaited.text, width=TITLE_WIDTH),
        note=" · ".join(capitalised(note) for note in notes if note),
        when=short_moment(awaited.since, context),
        icon=_ICONS.get(awaited.kind, ""),
        tone="accent" if awaited.kind == "routine" else "caution",
        badge="Must do" * awaited.must_do,
    )


class Answering:
    """For any page that lists such things."""

    def __init__(self, desk: Desk, page: QWidget, show: Callable[[str], None]) -> None:
        self._desk, self._engine, self._page, self._show = desk, desk.engine, page, show

    def verbs(self, snooze: str) -> list[Verb[Awaited]]:
        """Nobody may approve what they could not read, so Space approves nothing."""

        def answer(verb: Literal["done", "skipped", "snoozed", "acknowledged"]) -> Callable[[Awaited], None]:
            return lambda each: self._desk.act(lambda: self._engine.answers.answer_message(each.message_id or "", verb))

        def is_chore(each: Awaited) -> bool:
            return each.kind in ("checkin", "followup", "routine")

        def may_rest(each: Awaited) -> bool:
            """A must-do rings until it is done, and a routine's reminder only once."""
            return each.kind in ("checkin", "followup") and not each.must_do

        def asks(each: Awaited) -> bool:
            return each.kind == "approval"

        enter = ("Return", "Enter")
        return [
            Verb("Done", "check", ("Space",), answer("done"), is_chore),
            Verb(SEEN, "preview", SEEN_KEYS, answer("acknowledged"), may_rest, inline=True),
            Verb(snooze, "snooze", ("Ctrl+S",), answer("snoozed"), lambda each: bool(each.task_id), inline=True),
            Verb("Skip this time", "skip", ("Ctrl+J",), answer("skipped"), is_chore, inline=True),
            Verb("Open its task", "edit", enter, lambda each: self.open_task(each.id), is_chore, inline=True),
            Verb("Review", "shield", enter, lambda each: self.review(each.message_id or ""), asks, inline=True),
            Verb(
                "Deny",
                "close",
                ("Del", "Ctrl+Backspace"),
                lambda each: self.decide(each.message_id or "", approve=False),
                asks,
                inline=True,
            ),
            Verb(
                "Answer",
                "chat",
                enter,
                lambda _: self._show("chat"),
                lambda each: each.kind == "question",
                inline=True,
            ),
        ]

    def open_task(self, task_id: str) -> None:
        async def open_it() -> None:
            open_task(self._desk, self._page, await self._line(task_id), self._show)

        self._desk.jobs.attempt(open_it, self._desk.complain)

    def review(self, message_id: str) -> None:
        """A task's approval comes with what it would start."""

        async def review() -> None:
            message = await self._engine.board.message(message_id)
            clauses = await self._engine.tasks.explain(message.task_id) if message.role and message.task_id else []
            note = "\n".join(
                f"{_ON_APPROVAL[each.label]}: {each.text}" for each in clauses if each.label in _ON_APPROVAL
            )
            reader = Reader(self._page, "Approval", "\n\n".join(filter(None, (message.text, note))))
            reader.offer("Deny", partial(self.decide, message_id, approve=False))
            reader.offer("Approve", partial(self.decide, message_id, approve=True))
            reader.open()

        self._desk.jobs.attempt(review, self._desk.complain)

    def decide(self, message_id: str, *, approve: bool) -> None:
        async def decide() -> None:
            message, verdict = await self._engine.board.message(message_id), "Approved" if approve else "Denied"
            if message.kind == "approval":
                approvals = self._engine.approvals
                decision = await (approvals.approve if approve else approvals.deny)(message.subject or "")
                self._desk.did(f"{verdict}. {one_line(decision.sequel.reply, width=TITLE_WIDTH)}".strip(), None)
            elif change := await self._engine.answers.answer_message(message_id, "done" if approve else "skipped"):
                self._desk.did(f"{verdict} {replies.named(change.task)}.", None)
            else:
                raise BadInput("That approval is no longer waiting for an answer.")

        self._desk.jobs.attempt(decide, self._desk.complain)

    async def _line(self, task_id: str) -> Line:
        for line in (await self._engine.board.lines(tuple(Section), ids=[task_id])).lines:
            if not line.task.built_in:
                return line
        raise BadInput("That task no longer exists.")
