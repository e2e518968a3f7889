"""What Kith itself makes of a sentence, and whether it leaves it to a model."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import partial

from app.base.errors import BadInput
from app.base.live_settings import LiveSettings
from app.base.zones import wall
from app.conversation import replies
from app.conversation.arrival import is_stale
from app.conversation.question import Question
from app.conversation.remembering import Remembering
from app.conversation.requests import Asked, Plan, Requests
from app.conversation.routing import Route, route_of
from app.identity.manner import greeting
from app.identity.registry import Registry
from app.llm.gateway import Gateway
from app.schedule.change import Change
from app.schedule.tasks import Tasks
from app.when.errand import read_errand
from app.when.read import read, read_again, read_answer, read_chore
from app.when.reading import MAX_TEXT, Context, Reading
from app.when.schedule import Once

UNDO_WITHIN = timedelta(minutes=10)
_HELLO = re.compile(r"(hi|hello|hey|hiya|howdy|good (morning|afternoon|evening|day)|who are you)( there)?[ ,.!?]*")
_YES = re.compile(
    r"(1|y|yes|yeah|yep|sure|ok|okay|right|correct|do it|save it)(,? (please|save it))?[.!]?", re.IGNORECASE
)
_NEVER_MIND = re.compile(r"(never ?mind|forget it|cancel|no|none|neither|nothing|stop)[.!]?", re.IGNORECASE)


READER = "reader"
"""Among the choices, {READER: "model"} hands any sentence to the model."""

Listener = Callable[[str, Context], Awaitable[Plan | None]]
"""A higher part that knows some sentences of its own. It is asked for previews too, so it changes nothing."""


@dataclass(frozen=True, slots=True)
class Reversible(Plan):
    """One that changes something other than a task."""

    undoing: Plan | None = None
    """What "undo" does once it has been carried out."""


class Planner:
    def __init__(
        self,
        settings: LiveSettings,
        registry: Registry,
        gateway: Gateway,
        tasks: Tasks,
        requests: Requests,
        remembering: Remembering,
        listeners: Sequence[Listener],
    ) -> None:
        self._settings = settings
        self._registry = registry
        self._gateway = gateway
        self._tasks = tasks
        self._requests = requests
        self._remembering = remembering
        self._listeners = listeners
        self._last: tuple[Change | Plan, datetime] | None = None

    async def plan(
        self, text: str, question: Question | None, context: Context, choices: Mapping[str, str], thread_id: str | None
    ) -> tuple[Plan, Route]:
        """Changes nothing. For a model's sentence the plan is what Kith would do without one."""
        connected = self._gateway.connected
        if connected and (len(text) > MAX_TEXT or choices.get(READER) == "model"):
            return Plan(Reading("none"), "", unread=True, for_model=True), "model"
        reading = (connected and read_errand(text, context, choices)) or read(text, context, choices)
        if question and (answer := await self._as_answer(text, reading, question, context, choices)):
            return answer, "kith"
        of_memory: Listener = partial(self._remembering.command, conversation_id=thread_id)
        for hear in (of_memory, *self._listeners):
            if heard := await hear(text, context):
                return _beside(question, heard, context, understood=True), "kith"
        plan = await self._afresh(text, reading, context, choices)
        if connected and (route := route_of(text, plan)) != "kith":
            return replace(plan, for_model=True), route
        remembered = await self.from_memory(text, plan, context)
        if plan.unread and not remembered:
            plan = replace(plan, text=f"{plan.text}\n{self._about_models()}")
        understood = bool(remembered or plan.reading.request or plan.greets)
        return _beside(question, remembered or plan, context, understood=understood), "kith"

    async def from_memory(self, text: str, plan: Plan, context: Context) -> Plan | None:
        return await self._remembering.answer(text, context) if plan.unread or plan.unmatched else None

    async def carry_out(self, plan: Plan, context: Context) -> tuple[str, Change | None]:
        """The reply, and what can be undone."""
        if not plan.act:
            return plan.text, None
        change = await plan.act()
        undoable = plan.undoing if isinstance(plan, Reversible) else change
        self._last = (undoable, context.now) if undoable else None
        said = [plan.outcome, plan.note]
        if change:
            change = replace(change, assumed=plan.reading.guesses)
            said = [replies.changed(change, context), await self._requests.left_open(change), *said]
        return " ".join(filter(None, said)), change

    async def take_back(self, undoing: Plan, context: Context) -> str:
        """For a button. It holds just as long as saying "undo" would do the same."""
        if self._undoable(context) is not undoing:
            raise BadInput(replies.NOTHING_TO_UNDO)
        return (await self.carry_out(undoing, context))[0]

    def _undoable(self, context: Context) -> Change | Plan | None:
        return self._last[0] if self._last and context.now - self._last[1] <= UNDO_WITHIN else None

    def after_waiting(self, plan: Plan, sent_at: datetime, context: Context) -> Plan:
        """What still holds of a plan for a message that was sent while Kith was off."""
        reading, late = plan.reading, f"Your message from {replies.moment(sent_at, context)} reached me only now"
        if (plan.act or plan.question) and is_stale(reading.request, context.now - sent_at):
            return Plan(reading, f"{late}, so I changed nothing. Say it again if it still holds.")
        if plan.act and reading.kind == "once" and reading.next[0] <= context.now:
            at_once = replace(reading, schedule=Once(context.now))
            note = f"{late}, after its time ({replies.moment(reading.next[0], context)})."
            return replace(plan, act=lambda: self._tasks.create_as_read(at_once), outcome=note)
        return plan

    def model_did(self, change: Change | None, now: datetime) -> None:
        """So that "undo" takes back what the model just did, and never an older change."""
        self._last = (change, now) if change else None

    def _about_models(self) -> str:
        model = self._settings.now.model
        return replies.MODEL_BLOCKED if model.local_only and model.provider != "none" else replies.CONNECT_A_MODEL

    async def _afresh(self, text: str, reading: Reading, context: Context, choices: Mapping[str, str]) -> Plan:
        if _HELLO.fullmatch(text.casefold().strip(" .!?").removesuffix(f" {self._registry.name.casefold()}")):
            return Plan(Reading("none"), self._greeting(context), greets=True)
        if reading.request and reading.request.verb == "undo":
            if last := self._undoable(context):
                if isinstance(last, Plan):
                    return replace(last, reading=reading)
                return await self._requests.undoing(last, reading, context)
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
        if question.proposed and _YES.fullmatch(text.strip()):
            text = question.proposed
        if _NEVER_MIND.fullmatch(text.strip()) or (question.proposed and text.strip() == "2"):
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
            return Plan(reading, replies.WHAT_I_CAN_DO, unread=True)
        if reading.schedule is None:
            return Plan(reading, reading.summary, question=Question(sentence))
        return Plan(reading, reading.summary, lambda: self._tasks.create_as_read(reading))


def _read_as_reminder(sentence: str, context: Context) -> Reading:
    reading = read(sentence, context)
    return read_chore(sentence, context) if reading.kind == "none" else reading


def _beside(question: Question | None, plan: Plan, context: Context, *, understood: bool) -> Plan:
    """For a sentence that is no answer to the open question."""
    if question and not (plan.act or plan.question):
        # A slip of the keys, or a look at the list, must not lose the reminder that waits for its time.
        said = plan.text if understood else "I could not use that, so nothing was saved."
        return replace(plan, text=f"{said}\n{replies.STILL_OPEN}", question=question)
    if question and not question.task_ids:
        waiting = _read_as_reminder(question.sentence, context).description
        # Saying the same reminder again, now with its time, loses nothing.
        if waiting.casefold() != plan.reading.description.casefold():
            note = replies.dropped(waiting)
            return replace(plan, text=f"{plan.text}\n{note}", note=note)
    return plan
