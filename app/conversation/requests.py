"""Requests about the tasks that there already are: which task is meant, and what would be done to it."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta

from app.base.text import one_line
from app.base.zones import instant, wall
from app.conversation import replies
from app.conversation.picking import MOST_TIMED, due_then, is_a_time, picked
from app.conversation.question import Question
from app.schedule.agenda import Agenda
from app.schedule.answers import Answers
from app.schedule.board import Board, Line, Section
from app.schedule.change import Change
from app.schedule.task import Task
from app.schedule.tasks import Tasks
from app.when.matching import best_matches, stems
from app.when.read import read_days, read_time
from app.when.reading import Context, Reading, Request
from app.when.schedule import Once, Recurring
from app.when.summary import length_in_words

CURRENT = tuple(section for section in Section if section != Section.HISTORY)
MOST_CANDIDATES = 2000
MOST_OFFERED = 9
RECENT = timedelta(minutes=10)
RINGS_RECALLED = 100
_EVERYTHING = re.compile(r"all|everything|all of them|them all", re.IGNORECASE)
_ONE_OCCASION = re.compile(r"\b(?:today|tonight|tomorrow|this|next)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Plan:
    """What Kith makes of a sentence. Working it out changes nothing."""

    reading: Reading
    text: str
    """What will be done, or else the whole reply."""
    act: Callable[[], Awaitable[Change]] | None = None
    question: Question | None = None
    greets: bool = False
    options: tuple[str, ...] = ()
    """A label for each answer on offer. Its number, counted from 1, gives that answer."""
    prompt: str = ""
    """Where there are options, the question without them."""


@dataclass(frozen=True, slots=True)
class Asked:
    sentence: str
    reading: Reading
    request: Request
    context: Context
    choices: Mapping[str, str]


class Requests:
    def __init__(self, tasks: Tasks, answers: Answers, board: Board, agenda: Agenda) -> None:
        self._tasks = tasks
        self._answers = answers
        self._board = board
        self._agenda = agenda

    async def plan(self, asked: Asked) -> Plan:
        if asked.request.verb == "list":
            return Plan(asked.reading, await self._listing(asked))
        if _EVERYTHING.fullmatch(asked.request.subject):
            return Plan(asked.reading, "I take reminders one at a time, so nothing was changed. Name the one you mean.")
        if meant := await self._meant(asked):
            return await self._one_of(meant, asked)
        request = asked.request
        when = request.time if request.verb in ("cancel", "skip") and request.time not in request.subject else ""
        subject = one_line(f"{request.subject} {when}", width=80)
        cause = f"No reminder matches “{subject}”" if subject else "No reminder is waiting"
        return Plan(asked.reading, f"{cause}." if request.verb == "check" else f"{cause}, so nothing was changed.")

    async def answered(self, asked: Asked, task_ids: Sequence[str], reply: str) -> Plan | None:
        """None if the reply does not answer the question."""
        current = {line.task.id: line for line in (await self._board.lines(tuple(Section), ids=task_ids)).lines}
        offered = [current.get(task_id) for task_id in task_ids]
        if len(offered) == 1:
            if offered[0] is None or not is_a_time(reply, asked.context):
                return None
            return await self._about(offered[0], replace(asked, request=replace(asked.request, time=reply)))
        left = picked(reply, offered, asked.context)
        return await self._one_of(left, asked) if left else None

    async def _one_of(self, meant: Sequence[Line], asked: Asked) -> Plan:
        if len(meant) == 1:
            return await self._about(meant[0], asked)
        offered = meant[:MOST_OFFERED]
        question = Question(asked.sentence, tuple(line.task.id for line in offered))
        options = tuple(replies.brief(line, asked.context) for line in offered)
        text = replies.numbered(replies.WHICH, options, len(meant))
        return Plan(asked.reading, text, question=question, options=options, prompt=replies.WHICH)

    async def _listing(self, asked: Asked) -> str:
        context, request = asked.context, asked.request
        if not (days := read_days(request.time, context) if request.time else None):
            return replies.listing(await self._board.lines(CURRENT, limit=replies.MOST_LISTED), context)
        since, until = (
            instant(datetime.combine(day, time.min), context.zone) for day in (days[0], days[1] + timedelta(1))
        )
        since = context.now if since < context.now < until else since
        items = await self._agenda.between(since, until, limit=replies.MOST_LISTED + 1)
        return replies.agenda(items, request.time, context)

    async def _meant(self, asked: Asked) -> list[Line]:
        request = asked.request
        if not request.subject:
            return await self._unnamed(asked)
        found = await self._named(request.subject, CURRENT)
        if request.verb == "check":
            return found or (await self._named(request.subject, (Section.HISTORY,)))[:1]
        if not found:
            return await self._named_by_time(asked)
        if request.time and request.verb in ("cancel", "skip"):
            return due_then(request.time, found, asked.context) or [line for line in found if _repeats(line)]
        ringing = [line for line in found if line.section == Section.OVERDUE]
        return ringing if ringing and request.verb in ("done", "snooze", "skip") else found

    async def _named(self, subject: str, sections: Sequence[Section]) -> list[Line]:
        lines = (await self._board.lines(sections, any_of=stems(subject), limit=MOST_CANDIDATES)).lines
        return [lines[place] for place in best_matches(subject, [each.task.description for each in lines])]

    async def _named_by_time(self, asked: Asked) -> list[Line]:
        """As in "cancel my 2:30 reminder"."""
        subject = asked.request.subject
        if asked.request.verb == "done" or not is_a_time(subject, asked.context):
            return []
        return due_then(subject, (await self._board.lines(CURRENT, limit=MOST_TIMED)).lines, asked.context)

    async def _unnamed(self, asked: Asked) -> list[Line]:
        """With no name, it is what has just rung or been saved; failing that, whatever is overdue."""
        lines = (await self._board.lines(CURRENT, limit=MOST_CANDIDATES)).lines
        overdue = [line for line in lines if line.section == Section.OVERDUE]
        if asked.request.verb in ("cancel", "move"):
            among = list(lines)
        else:
            among = overdue or [line for line in lines if line.snoozed]
        recent = [line for line in among if asked.context.now - line.task.changed_at <= RECENT]
        latest = max((line.task.changed_at for line in recent), default=None)
        # The user's own last change is what "it" means, unless something has rung since.
        own = [line for line in recent if line.task.changed_at == latest != line.task.last_fired]
        return own or recent or among

    async def _about(self, line: Line, asked: Asked) -> Plan:
        task, name, reading = line.task, replies.named(line.task), asked.reading
        standing = replies.standing(line, asked.context)
        verb, when = asked.request.verb, asked.request.time
        if verb == "cancel" and _repeats(line) and _ONE_OCCASION.search(when):
            verb = "skip"
        match verb:
            case "check":
                return Plan(reading, await self._whether_done(task, asked))
            case "cancel":
                return Plan(reading, f"Cancel {name} ({standing})", lambda: self._tasks.cancel(task.id))
            case "done":
                return Plan(reading, f"Mark {name} done ({standing})", lambda: self._answers.did(task.id))
            case "skip" if when and not due_then(when, [line], asked.context):
                return Plan(reading, f"Only the next {name} can be skipped ({standing}), so nothing was changed.")
            case "skip":
                return Plan(reading, f"Skip {name} ({standing})", lambda: self._answers.skip(task.id))
            case "snooze":
                return self._snooze(line, asked)
        return self._move(line, asked)

    async def _whether_done(self, task: Task, asked: Asked) -> str:
        context, rung = asked.context, await self._board.occurrences(task.id, limit=RINGS_RECALLED)
        days = read_days(asked.request.time, context) if asked.request.time else None
        if days and days[1] < wall(context.now, context.zone).date():
            then = [each for each in reversed(rung) if days[0] <= wall(each.due_at, context.zone).date() <= days[1]]
            return replies.how_it_went(task, then, context)
        return replies.whether_done(task, next(iter(rung), None), context)

    def _snooze(self, line: Line, asked: Asked) -> Plan:
        task, words, text = line.task, asked.request.time, f"Snooze {replies.named(line.task)}"
        timed = read_time(words, asked.context, asked.choices) if words else None
        if timed is None or timed.length:
            length = f" for {length_in_words(timed.length)}" if timed and timed.length else ""
            return Plan(asked.reading, text + length, lambda: self._answers.snooze(task.id, words))
        if not isinstance(timed.schedule, Once):
            asking = "A snooze needs a single time. Until when?" if timed.schedule else timed.summary
            return Plan(asked.reading, asking, question=Question(asked.sentence, (task.id,)))
        reading, until = replace(asked.reading, assumed=timed.assumed), timed.next[0]
        return Plan(reading, f"{text} until {timed.summary}", lambda: self._answers.move_once(task.id, until))

    def _move(self, line: Line, asked: Asked) -> Plan:
        task, name, words = line.task, replies.named(line.task), asked.request.time
        timed = read_time(words, asked.context, asked.choices, like=line.at) if words else None
        if timed is None or timed.schedule is None:
            asking = timed.summary if timed else f"To when should I move {name}?"
            return Plan(asked.reading, asking, question=Question(asked.sentence, (task.id,)))
        reading, schedule = replace(asked.reading, assumed=timed.assumed), timed.schedule
        if timed.length and line.at:
            schedule = Once(max(line.at, asked.context.now) + timed.length)
        if _repeats(line) and isinstance(schedule, Once):
            until = instant(schedule.at, asked.context.zone) if timed.length else timed.next[0]
            text = f"Move the next {name} to {replies.moment(until, asked.context)}; the rest stay"
            return Plan(reading, text, lambda: self._answers.move_once(task.id, until))
        moved = replace(task, schedule=schedule, deadline=timed.deadline or task.deadline)
        text = f"Move {name} to {replies.schedule_of(moved, asked.context)}"
        return Plan(reading, text, lambda: self._tasks.edit(moved, reschedule=True))


def _repeats(line: Line) -> bool:
    return isinstance(line.task.schedule, Recurring)
