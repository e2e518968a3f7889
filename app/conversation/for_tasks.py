"""What the parts above the schedule lend to tasks: context for prompts, a gate, an output, and who waits."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from app.autonomy import queue
from app.base.database import Transaction
from app.base.errors import KithError
from app.base.text import one_line, quoted
from app.conversation.question import OPEN_FOR, asked_at, open_question
from app.delivery import inbox
from app.llm.gateway import Gateway
from app.memory.memories import Memories
from app.people.service import People
from app.schedule import kinds
from app.schedule.board import Board
from app.schedule.here import Here
from app.schedule.kinds import Passage
from app.schedule.runner import Runner
from app.schedule.task import Outcome, Task
from app.schedule.unanswered import Awaited
from app.sources.items import LONGEST_MEETING
from app.sources.service import Sources

MOST_LINES = 30
CALENDAR_AHEAD = timedelta(hours=36)


def _is_free(situation: kinds.Situation, _: kinds.Params) -> bool:
    from app.sources.calendar.rows import Span
    from app.sources.calendar.store import during

    rows = (row for _, row in during(situation.tx, Span(situation.now, situation.now + timedelta(seconds=1))))
    return all(row.free or row.day or row.ends - row.starts > LONGEST_MEETING.total_seconds() for row in rows)


kinds.GATES["not_in_meeting"] = kinds.Kind(_is_free, lambda _: "you are not in a meeting")


def _open_question(tx: Transaction, now: datetime) -> list[Awaited]:
    if not (question := open_question(tx, now)):
        return []
    since = asked_at(tx)
    lacking = "What did you mean by" if question.task_ids else "What is the time for"
    return [Awaited("question", "question", f"{lacking} {quoted(question.sentence)}?", since, since + OPEN_FOR)]


def _approvals(tx: Transaction, now: datetime) -> list[Awaited]:
    return [
        Awaited(each.id, "approval", message.text, each.asked_at, each.expires_at, None, message.id, message.private)
        for each in queue.waiting(tx, now)
        for message in inbox.about(tx, each.id)[:1]
    ]


def _lines(lines: Sequence[str], *, outside: bool, confidential: bool = False) -> Passage:
    more = [f"{len(lines) - MOST_LINES} more are left out."] * (len(lines) > MOST_LINES)
    text = "\n".join([*(f"- {one_line(line, width=200)}" for line in lines[:MOST_LINES]), *more])
    return Passage(text, outside, confidential)


class ForTasks:
    """A hosted model is given only the calendars and mailboxes that it has been allowed."""

    def __init__(self, here: Here, gateway: Gateway, sources: Sources, memories: Memories, people: People) -> None:
        self._here = here
        self._gateway = gateway
        self._sources = sources
        self._memories = memories
        self._people = people

    def lend(self, runner: Runner, board: Board) -> None:
        runner.register_context("calendar", self._calendar)
        runner.register_context("mail", self._mail)
        runner.register_context("memories", self._remembered)
        runner.register_context("people", self._known)
        runner.register_output("memory", self._remember)
        board.register_waiting(_approvals)
        board.register_waiting(_open_question)

    async def _calendar(self, _: Task) -> Passage:
        now, zone = (context := self._here.context()).now, context.zone
        events = await self._sources.events(now, now + CALENDAR_AHEAD)
        shown = [each for each in events if each.hosted_model or not self._gateway.hosted]
        lines = [
            f"{each.start.astimezone(zone):%a %d %b} "
            + ("all day" if each.all_day else f"{each.start.astimezone(zone):%H:%M}-{each.end.astimezone(zone):%H:%M}")
            + f": {each.title}"
            for each in shown
        ]
        return _lines(lines, outside=True, confidential=not all(each.hosted_model for each in shown))

    async def _mail(self, _: Task) -> Passage:
        unread = [each for each in await self._sources.mail(unread=True) if each.vip or not each.bulk]
        shown = [each for each in unread if each.hosted_model or not self._gateway.hosted]
        lines = [f"{each.sender} <{each.address}>: {each.subject}" for each in shown]
        return _lines(lines, outside=True, confidential=not all(each.hosted_model for each in shown))

    async def _remembered(self, _: Task) -> Passage:
        about_user = [each for each in await self._memories.keeping.listed() if not each.assistant_id]
        about_user.sort(key=lambda memory: (memory.pinned, memory.importance), reverse=True)
        return _lines([memory.text for memory in about_user], outside=False)

    async def _known(self, task: Task) -> Passage:
        """The one whom the task is about, or else all. A name that a calendar gave stays on this machine."""
        subject = task.follow and task.follow.subject
        everyone = await self._people.all()
        met = {each.name for each in everyone if each.outside and each.kind == "organisation"}
        if self._gateway.hosted:
            named = (each for each in everyone if not each.outside)
            everyone = [replace(each, organisation=None) if each.organisation in met else each for each in named]
        meant = [each for each in everyone if subject and subject.id in (each.id, each.relationship_id)] or everyone
        lines = [
            "; ".join(filter(None, (each.name, each.organisation, each.notes, each.every and f"in touch {each.every}")))
            + "; overdue" * each.overdue
            for each in meant
        ]
        outside = any(each.outside or each.organisation in met for each in meant)
        return _lines(lines, outside=outside, confidential=outside)

    async def _remember(self, _: Task, outcome: Outcome) -> None:
        if outcome.outside or outcome.confidential:
            raise KithError("its text is from outside, which is never remembered unasked")
        await self._memories.keeping.add(outcome.text)
