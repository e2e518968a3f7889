"""Requests about the tasks that there already are: which task is meant, and what would be done to it."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta

from app.base.text import one_line
from app.base.zones import instant
from app.conversation import replies
from app.conversation.question import Question
from app.schedule.agenda import Agenda
from app.schedule.answers import Answers
from app.schedule.board import Board, Line, Section
from app.schedule.change import Change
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
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_PICK = re.compile(rf"(?:the |number |#)?(?:([1-9])(?:st|nd|rd|th)?|({'|'.join(_ORDINALS)}|last))(?: one)?[.!]?")


@dataclass(frozen=True, slots=True)
class Plan:
    """What Kith makes of a sentence. Working it out changes nothing."""

    reading: Reading
    text: str
    """What will be done, or else the whole reply."""
    act: Callable[[], Awaitable[Change]] | None = None
    question: Question | None = None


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
        meant = await self._meant(asked)
        if len(meant) == 1:
            return await self._about(meant[0], asked)
        if not meant:
            subject = one_line(asked.request.subject, width=80)
            cause = f"No reminder matches “{subject}”" if subject else "No reminder is waiting"
            return Plan(asked.reading, f"{cause}, so nothing was changed.")
        offered = meant[:MOST_OFFERED]
        question = Question(asked.sentence, tuple(line.task.id for line in offered))
        return Plan(asked.reading, replies.which(offered, len(meant), asked.context), question=question)

    async def answered(self, asked: Asked, task_ids: Sequence[str], reply: str) -> Plan | None:
        """None if the reply does not answer the question."""
        current = {line.task.id: line for line in (await self._board.lines(tuple(Section), ids=task_ids)).lines}
        if len(task_ids) == 1:
            if task_ids[0] not in current or read_time(reply, asked.context).schedule is None:
                return None
            return await self._about(current[task_ids[0]], replace(asked, request=replace(asked.request, time=reply)))
        offered = [current.get(task_id) for task_id in task_ids]
        picked = _picked(reply, offered, asked.context)
        return await self._about(picked, asked) if picked else None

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
        for sections in (CURRENT, (Section.HISTORY,)) if request.verb == "check" else (CURRENT,):
            lines = (await self._board.lines(sections, any_of=stems(request.subject), limit=MOST_CANDIDATES)).lines
            if found := [
                lines[place] for place in best_matches(request.subject, [each.task.description for each in lines])
            ]:
                ringing = [line for line in found if line.section == Section.OVERDUE]
                if sections != CURRENT:
                    return found[:1]
                return ringing if ringing and request.verb in ("done", "snooze", "skip") else found
        return []

    async def _unnamed(self, asked: Asked) -> list[Line]:
        """With no name, it is what has just rung or been saved; failing that, whatever is overdue."""
        lines = (await self._board.lines(CURRENT, limit=MOST_CANDIDATES)).lines
        overdue = [line for line in lines if line.section == Section.OVERDUE]
        if asked.request.verb in ("cancel", "move"):
            among = list(lines)
        else:
            among = overdue or [line for line in lines if line.snoozed]
        recent = [line for line in among if asked.context.now - line.task.changed_at <= RECENT]
        return recent or among

    async def _about(self, line: Line, asked: Asked) -> Plan:
        task, name, reading = line.task, replies.named(line.task), asked.reading
        standing = replies.standing(line, asked.context)
        match asked.request.verb:
            case "check":
                latest = await self._board.occurrences(task.id, limit=1)
                return Plan(reading, replies.whether_done(task, next(iter(latest), None), asked.context))
            case "cancel":
                return Plan(reading, f"Cancel {name} ({standing})", lambda: self._tasks.cancel(task.id))
            case "done":
                return Plan(reading, f"Mark {name} done ({standing})", lambda: self._answers.did(task.id))
            case "skip":
                return Plan(reading, f"Skip {name} ({standing})", lambda: self._answers.skip(task.id))
            case "snooze":
                return self._snooze(line, asked)
        return self._move(line, asked)

    def _snooze(self, line: Line, asked: Asked) -> Plan:
        task, words = line.task, asked.request.time
        text = f"Snooze {replies.named(task)}"
        if words and (timed := read_time(words, asked.context)):
            if timed.schedule is None:
                return Plan(asked.reading, timed.summary, question=Question(asked.sentence, (task.id,)))
            text += f" for {length_in_words(timed.length)}" if timed.length else f" until {timed.summary}"
        return Plan(asked.reading, text, lambda: self._answers.snooze(task.id, words))

    def _move(self, line: Line, asked: Asked) -> Plan:
        task, name, words = line.task, replies.named(line.task), asked.request.time
        timed = read_time(words, asked.context, asked.choices, like=line.at) if words else None
        if timed is None or timed.schedule is None:
            asking = timed.summary if timed else f"To when should I move {name}?"
            return Plan(asked.reading, asking, question=Question(asked.sentence, (task.id,)))
        reading, schedule = replace(asked.reading, assumed=timed.assumed), timed.schedule
        if timed.length and line.at:
            schedule = Once(max(line.at, asked.context.now) + timed.length)
        if isinstance(task.schedule, Recurring) and isinstance(schedule, Once):
            until = instant(schedule.at, asked.context.zone) if timed.length else timed.next[0]
            text = f"Move the next {name} to {replies.moment(until, asked.context)}; the rest stay"
            return Plan(reading, text, lambda: self._answers.move_once(task.id, until))
        moved = replace(task, schedule=schedule)
        text = f"Move {name} to {replies.schedule_of(moved, asked.context)}"
        return Plan(reading, text, lambda: self._tasks.edit(moved, reschedule=True))


def _picked(reply: str, offered: Sequence[Line | None], context: Context) -> Line | None:
    """By its number, its words, or its day or time."""
    reply = reply.strip().lower()
    if found := _PICK.fullmatch(reply):
        place = int(found[1]) - 1 if found[1] else -1 if found[2] == "last" else _ORDINALS.index(found[2])
        return offered[place] if place < len(offered) else None
    present = [line for line in offered if line]
    described = [f"{line.task.description} {replies.standing(line, context)}" for line in present]
    matches = best_matches(reply, described)
    return present[matches[0]] if len(matches) == 1 else None
