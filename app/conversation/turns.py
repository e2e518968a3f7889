"""One turn: the user says something, and Kith acts and replies. No model takes part."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from app.base.database import Database
from app.base.errors import BadInput
from app.base.text import printable
from app.base.zones import wall
from app.conversation import replies
from app.conversation.question import Question, keep, open_question
from app.conversation.requests import Asked, Plan, Requests
from app.identity.manner import greeting
from app.identity.registry import Registry
from app.schedule.agenda import Agenda
from app.schedule.answers import Answers
from app.schedule.board import Board
from app.schedule.change import Change
from app.schedule.here import Here
from app.schedule.tasks import Tasks
from app.when.read import read, read_again, read_answer, read_chore
from app.when.reading import Context, Reading

UNDO_WITHIN = timedelta(minutes=10)
_HELLO = re.compile(r"(hi|hello|hey|hiya|howdy|good (morning|afternoon|evening|day)|who are you)( there)?[ ,.!?]*")
_NEVER_MIND = re.compile(r"(never ?mind|forget it|cancel|no|none|neither|nothing|stop)[.!]?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    change: Change | None = None
    asks: bool = False
    options: tuple[str, ...] = ()
    """As in `Plan`, and so is `prompt`."""
    prompt: str = ""


class Conversation:
    def __init__(
        self,
        database: Database,
        here: Here,
        tasks: Tasks,
        answers: Answers,
        board: Board,
        agenda: Agenda,
        registry: Registry,
    ) -> None:
        self._registry = registry
        self._database = database
        self._here = here
        self._tasks = tasks
        self._requests = Requests(tasks, answers, board, agenda)
        self._last: tuple[Change, datetime] | None = None

    async def preview(self, text: str, choices: Mapping[str, str] | None = None) -> Plan:
        """What `ask` would do. `choices` overrule the reading's assumptions."""
        context = self._here.context()
        return await self._plan(text, await self._question(context), context, choices or {})

    async def ask(self, text: str, choices: Mapping[str, str] | None = None) -> Reply:
        if not (text := printable(text).strip()):
            raise BadInput("Nothing was said.", 'Try "remind me at 5pm to stretch".')
        context = self._here.context()
        question = await self._question(context)
        plan = await self._plan(text, question, context, choices or {})
        change = await plan.act() if plan.act else None
        if question or plan.question:
            await self._database.write(lambda tx: keep(tx, plan.question, context.now))
        if not plan.act:
            return Reply(plan.text, asks=plan.question is not None, options=plan.options, prompt=plan.prompt)
        self._last = (change, context.now) if change else None
        said = [plan.outcome, plan.note]
        if change:
            change = replace(change, assumed=plan.reading.guesses)
            said = [replies.changed(change, context), await self._requests.left_open(change), *said]
        return Reply(" ".join(filter(None, said)), change)

    async def drop_question(self) -> None:
        context = self._here.context()
        if await self._question(context):
            await self._database.write(lambda tx: keep(tx, None, context.now))

    async def _question(self, context: Context) -> Question | None:
        return await self._database.read(lambda tx: open_question(tx, context.now), urgent=True)

    async def _plan(self, text: str, question: Question | None, context: Context, choices: Mapping[str, str]) -> Plan:
        reading = read(text, context, choices)
        if question and (answer := await self._as_answer(text, reading, question, context, choices)):
            return answer
        plan = await self._afresh(text, reading, context, choices)
        if question and not (plan.act or plan.question):
            # A slip of the keys, or a look at the list, must not lose the reminder that waits for its time.
            understood = plan.reading.request or plan.greets
            said = plan.text if understood else "I could not use that, so nothing was saved."
            return replace(plan, text=f"{said}\n{replies.STILL_OPEN}", question=question)
        if question and not question.task_ids:
            waiting = _read_as_reminder(question.sentence, context).description
            # Saying the same reminder again, now with its time, loses nothing.
            if waiting.casefold() != plan.reading.description.casefold():
                note = replies.dropped(waiting)
                return replace(plan, text=f"{plan.text}\n{note}", note=note)
        return plan

    async def _afresh(self, text: str, reading: Reading, context: Context, choices: Mapping[str, str]) -> Plan:
        if _HELLO.fullmatch(text.casefold().strip(" .!?").removesuffix(f" {self._registry.name.casefold()}")):
            return Plan(Reading("none"), self._greeting(context), greets=True)
        if reading.request and reading.request.verb == "undo":
            if self._last and context.now - self._last[1] <= UNDO_WITHIN:
                return await self._requests.undoing(self._last[0], reading, context)
            return Plan(reading, replies.NOTHING_TO_UNDO)
        if reading.request:
            return await self._requests.plan(Asked(text, reading, reading.request, context, choices))
        if again := read_again(text):
            snooze = Reading("none", spans=reading.spans, request=again)
            if plan := await self._requests.again(Asked(text, snooze, again, context, choices)):
                return plan
        return self._reminder(text, read_chore(text, context) if reading.kind == "none" else reading)

    async def _as_answer(
        self, text: str, afresh: Reading, question: Question, context: Context, choices: Mapping[str, str]
    ) -> Plan | None:
        if _NEVER_MIND.fullmatch(text.strip()):
            return Plan(Reading("none"), "All right. Nothing was changed.")
        if afresh.request and afresh.request.verb == "undo":
            return Plan(afresh, "All right. Nothing was changed.")
        if not question.task_ids:
            reading = read_answer(question.sentence, text, context, choices)
            return None if reading.kind == "none" else self._reminder(question.sentence, reading)
        request = read(question.sentence, context).request or read_again(question.sentence)
        # "Cancel it for good" is both a request and an answer.
        ends_it = request and request.verb in ("cancel", "dismiss") and len(question.task_ids) == 1
        if not request or (afresh.request and not ends_it):
            return None
        asked = Asked(question.sentence, Reading("none", request=request), request, context, choices)
        return await self._requests.answered(asked, question.task_ids, text)

    def _greeting(self, context: Context) -> str:
        if not (identity := self._registry.primary):
            return "Hello. I can keep your reminders already. To give me a name and a character, run `kith interview`."
        now = wall(context.now, context.zone)
        return f"{greeting(identity, now.time(), occasion=f'{now:%F %H}')} {self._registry.name} here."

    def _reminder(self, sentence: str, reading: Reading) -> Plan:
        if reading.kind == "none":
            return Plan(reading, replies.WHAT_I_CAN_DO)
        if reading.schedule is None:
            return Plan(reading, reading.summary, question=Question(sentence))
        return Plan(reading, reading.summary, lambda: self._tasks.create_as_read(reading))


def _read_as_reminder(sentence: str, context: Context) -> Reading:
    reading = read(sentence, context)
    return read_chore(sentence, context) if reading.kind == "none" else reading
