"""Requests about the tasks that there already are: which task is meant, and what would be done to it."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from typing import Literal

from app.base.errors import BadInput
from app.base.text import one_line
from app.base.zones import instant, wall
from app.conversation import replies
from app.conversation.finding import has_rung, meant, repeats
from app.conversation.picking import due_then, is_a_time, is_for_good, picked
from app.conversation.question import Question
from app.schedule.agenda import Agenda
from app.schedule.answers import Answers
from app.schedule.board import CURRENT, Board, Line, Section
from app.schedule.change import Change
from app.schedule.task import Task
from app.schedule.tasks import Tasks
from app.sources.service import Sources
from app.when.lengths import Length
from app.when.read import read_days, read_shift, read_time
from app.when.reading import Context, Reading, Request
from app.when.schedule import Daily, Once, Recurring
from app.when.summary import length_in_words

MOST_OFFERED = 9
RINGS_RECALLED = 100
_EVERYTHING = re.compile(r"all|everything|all of them|them all", re.IGNORECASE)
_ONE_OCCASION = re.compile(r"\b(?:today|tonight|tomorrow|this|next)\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Plan:
    """What Kith makes of a sentence. Working it out changes nothing."""

    reading: Reading
    text: str
    """What will be done, or else the whole reply."""
    act: Callable[[], Awaitable[Change | None]] | None = None
    question: Question | None = None
    greets: bool = False
    options: tuple[str, ...] = ()
    """A label for each answer on offer. Its number, counted from 1, gives that answer."""
    prompt: str = ""
    """Where there are options, the question without them."""
    note: str = ""
    """What going ahead would lose. `text` ends with it."""
    outcome: str = ""
    """Added to the reply once it is done; all of the reply where `act` gives no change."""
    memory_ids: tuple[str, ...] = ()
    """The memories that the reply quotes, or that `act` makes."""
    unrecorded: bool = False
    """Whether the exchange must stay out of the history, as when it names what is to be forgotten."""
    outside: bool = False
    """Whether the reply quotes outside text."""
    unread: bool = False
    """Whether Kith made nothing of the sentence."""
    unmatched: bool = False
    """Whether it reads as a request about a task, and there is no such task."""
    for_model: bool = False
    """Whether a model will be asked. The rest is then what Kith would have done by itself."""


@dataclass(frozen=True, slots=True)
class Asked:
    sentence: str
    reading: Reading
    request: Request
    context: Context
    choices: Mapping[str, str]


class Requests:
    def __init__(self, tasks: Tasks, answers: Answers, board: Board, agenda: Agenda, sources: Sources) -> None:
        self._sources = sources
        self._tasks = tasks
        self._answers = answers
        self._board = board
        self._agenda = agenda

    async def plan(self, asked: Asked) -> Plan:
        request = asked.request
        if request.verb == "list":
            return await self._listing(asked)
        if _EVERYTHING.fullmatch(request.subject):
            return Plan(asked.reading, "I take reminders one at a time, so nothing was changed. Name the one you mean.")
        if request.verb == "pause" and not request.subject:
            return Plan(asked.reading, "Name the reminder to pause, as in “pause the gym”. Nothing was changed.")
        if request.verb in ("pause", "resume") and request.time:
            return Plan(asked.reading, replies.NO_TIMED_PAUSE)
        if found := await meant(request, self._board, asked.context):
            if request.verb == "find":
                return Plan(asked.reading, replies.found(found, asked.context))
            return await self._one_of(found, asked)
        if request.in_passing:
            return Plan(Reading("none"), replies.WHAT_I_CAN_DO, unread=True)
        ends = request.verb in ("cancel", "dismiss", "skip")
        when = request.time if ends and request.time not in request.subject else ""
        subject = one_line(f"{request.subject} {when}", width=80)
        state = "paused" if request.verb == "resume" else "waiting"
        cause = f"No reminder matches “{subject}”" if subject else f"No reminder is {state}"
        only_asks = request.verb in ("check", "find")
        return Plan(asked.reading, f"{cause}." if only_asks else f"{cause}, so nothing was changed.", unmatched=True)

    async def again(self, asked: Asked) -> Plan | None:
        """The snooze of what has rung. None where nothing has, and the words are a new reminder."""
        rung = list(filter(has_rung, await meant(asked.request, self._board, asked.context)))
        return await self._one_of(rung, asked) if rung else None

    async def undoing(self, change: Change, reading: Reading, context: Context) -> Plan:
        lines = (await self._board.lines(tuple(Section), ids=[change.task.id])).lines
        if [line.task for line in lines] != [change.task]:
            name = replies.named(change.task)
            return Plan(reading, f"That can no longer be undone, as {name} has rung or changed since.")
        what = replies.what_is_undone(change, context)
        return Plan(reading, f"Undo {what}", lambda: self._tasks.undo(change), outcome=f"Undid {what}.")

    async def left_open(self, change: Change) -> str:
        """An answer closes one ring, and a repeat may have more."""
        if change.verb not in ("done", "skipped") or not isinstance(change.task.schedule, Recurring | Daily):
            return ""
        rung = await self._board.occurrences(change.task.id, limit=RINGS_RECALLED)
        return replies.still_open(sum(message.live for message in rung))

    async def answered(self, asked: Asked, task_ids: Sequence[str], reply: str) -> Plan | None:
        """None if the reply does not answer the question."""
        current = {line.task.id: line for line in (await self._board.lines(tuple(Section), ids=task_ids)).lines}
        offered = [current.get(task_id) for task_id in task_ids]
        if len(offered) == 1 and asked.request.verb in ("cancel", "dismiss"):
            if offered[0] is None or (for_good := is_for_good(reply)) is None:
                return None
            request = replace(asked.request, verb="cancel" if for_good else "skip", for_good=for_good)
            return await self._about(offered[0], replace(asked, request=request))
        if len(offered) == 1:
            if offered[0] is None or not is_a_time(reply, asked.context):
                return None
            return await self._about(offered[0], replace(asked, request=replace(asked.request, time=reply)))
        left = picked(reply, offered, asked.context)
        return await self._one_of(left, asked) if left else None

    async def _one_of(self, lines: Sequence[Line], asked: Asked) -> Plan:
        if len(lines) == 1:
            return await self._about(lines[0], asked)
        offered = lines[:MOST_OFFERED]
        question = Question(asked.sentence, tuple(line.task.id for line in offered))
        options = tuple(replies.brief(line, asked.context) for line in offered)
        text = replies.numbered(replies.WHICH, options, len(lines))
        return Plan(asked.reading, text, question=question, options=options, prompt=replies.WHICH)

    async def _listing(self, asked: Asked) -> Plan:
        context, request = asked.context, asked.request
        if not (days := read_days(request.time, context) if request.time else None):
            found = await self._board.lines(CURRENT, limit=replies.MOST_LISTED)
            return Plan(asked.reading, replies.listing(found, context))
        since, until = (
            instant(datetime.combine(day, time.min), context.zone) for day in (days[0], days[1] + timedelta(1))
        )
        since = context.now if since < context.now < until else since
        items = await self._agenda.between(since, until, limit=replies.MOST_LISTED + 1)
        failing = [each.name for each in await self._sources.standing(kind="calendar") if each.failure]
        text = "\n".join([replies.agenda(items, request.time, context), *map(replies.may_lack, failing)])
        return Plan(asked.reading, text, outside=any(item.source == "calendar" for item in items))

    async def _about(self, line: Line, asked: Asked) -> Plan:
        task, name, reading = line.task, replies.named(line.task), asked.reading
        standing = replies.standing(line, asked.context)
        verb, when = asked.request.verb, asked.request.time
        if verb in ("cancel", "dismiss"):
            if not (ending := _how_it_ends(line, asked.request)):
                return _once_or_for_good(line, asked)
            verb = ending
        match verb:
            case "check":
                return Plan(reading, await self._whether_done(task, asked))
            case "cancel":
                scope = f"for good; it repeats {replies.schedule_of(task, asked.context)}" if repeats(line) else ""
                return Plan(reading, f"Cancel {name} {scope or f'({standing})'}", lambda: self._tasks.cancel(task.id))
            case "pause" | "resume":
                return self._pause_or_resume(line, asked)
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

    def _pause_or_resume(self, line: Line, asked: Asked) -> Plan:
        task, name, paused = line.task, replies.named(line.task), line.task.status == "paused"
        schedule = replies.schedule_of(task, asked.context)
        if asked.request.verb == "resume" and paused:
            return Plan(asked.reading, f"Resume {name} ({schedule})", lambda: self._tasks.resume(task.id))
        if asked.request.verb == "pause" and task.status == "active":
            text = f"Pause {name} ({schedule}) until you resume it"
            outcome = "It has no new ring until you resume it."
            return Plan(asked.reading, text, lambda: self._tasks.hold(task.id), outcome=outcome)
        state = "is paused already" if paused else "has rung already" if task.ended else "is not paused"
        return Plan(asked.reading, f"{name} {state}, so nothing was changed.")

    def _snooze(self, line: Line, asked: Asked) -> Plan:
        task, words, text = line.task, asked.request.time, f"Snooze {replies.named(line.task)}"
        timed = read_time(words, asked.context, asked.choices) if words else None
        if timed is None or timed.length:
            length = f" for {length_in_words(timed.length)}" if timed and timed.length else ""
            if timed and timed.length and line.at:
                length += _warning(line, line.at + timed.length, asked.context)
            return Plan(asked.reading, text + length, lambda: self._answers.snooze(task.id, words))
        if not isinstance(timed.schedule, Once):
            asking = "A snooze needs a single time. Until when?" if timed.schedule else timed.summary
            return Plan(asked.reading, asking, question=Question(asked.sentence, (task.id,)))
        reading, until = replace(asked.reading, assumed=timed.assumed), timed.next[0]
        text += f" until {timed.summary}{_warning(line, until, asked.context)}"
        return Plan(reading, text, lambda: self._answers.snooze_until(task.id, until))

    def _move(self, line: Line, asked: Asked) -> Plan:
        task, name, words = line.task, replies.named(line.task), asked.request.time
        if line.at and (shift := read_shift(words)):
            words = _shifted(line.at, shift, asked.context)
        timed = read_time(words, asked.context, asked.choices, like=line.at) if words else None
        if timed is None or timed.schedule is None:
            asking = timed.summary if timed else f"To when should I move {name}?"
            return Plan(asked.reading, asking, question=Question(asked.sentence, (task.id,)))
        reading, schedule = replace(asked.reading, assumed=timed.assumed), timed.schedule
        if timed.length and line.at:
            schedule = Once(max(line.at, asked.context.now) + timed.length)
        if repeats(line) and isinstance(schedule, Once):
            until = instant(schedule.at, asked.context.zone) if timed.length else timed.next[0]
            if between := replies.passed(line, until, asked.context):
                text = (
                    f"{name} rings again {replies.moment(between, asked.context)}, before that, so nothing was moved."
                )
                return Plan(
                    reading, f"{text} Skip one ring and add a reminder, or snooze it to leave out all until then."
                )
            text = f"Move the next {name} to {replies.moment(until, asked.context)}; the rest stay"
            return Plan(reading, text, lambda: self._answers.move_once(task.id, until))
        moved = replace(task, schedule=schedule, deadline=timed.deadline or task.deadline)
        text = f"Move {name} to {replies.schedule_of(moved, asked.context)}"
        if repeats(line):
            text += f"; it now repeats {replies.schedule_of(task, asked.context)}, and that ends"
        return Plan(reading, text, lambda: self._tasks.edit(moved, reschedule=True))


def _how_it_ends(line: Line, request: Request) -> Literal["cancel", "skip"] | None:
    """A repeat ends only when it is cancelled by name alone, or for good. None where that has to be asked."""
    if request.verb == "dismiss" and has_rung(line) and not request.time:
        return "skip"
    if request.for_good or not repeats(line):
        return "cancel"
    if _ONE_OCCASION.search(request.time):
        return "skip"
    return "cancel" if request.verb == "cancel" and request.subject and not request.time else None


def _once_or_for_good(line: Line, asked: Asked) -> Plan:
    schedule = replies.schedule_of(line.task, asked.context)
    prompt = f"{replies.named(line.task)} repeats {schedule}. Cancel it this time, or for good?"
    question, options = Question(asked.sentence, (line.task.id,)), replies.ONCE_OR_FOR_GOOD
    return Plan(asked.reading, replies.numbered(prompt, options), question=question, options=options, prompt=prompt)


def _shifted(at: datetime, shift: Length, context: Context) -> str:
    """In words, so that a time in the past is asked about like any other."""
    try:
        moved = instant(shift.after(wall(at, context.zone)), context.zone) + timedelta(seconds=shift.seconds)
        return wall(moved, context.zone).isoformat(timespec="seconds")
    except (OverflowError, ValueError):
        raise BadInput("That moves it off the calendar.", "Give the new day instead.") from None


def _warning(line: Line, until: datetime, context: Context) -> str:
    return f".{said}" if (said := replies.left_out(replies.passed(line, until, context), context)) else ""
