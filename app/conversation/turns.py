"""One turn: the user says something, and Kith or its model acts and replies."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING

from app.base.database import Database, Transaction, new_id
from app.base.errors import BadInput
from app.base.text import printable
from app.base.work import Work
from app.conversation.arrival import Arrival, only_asks
from app.conversation.company import Company
from app.conversation.exchange import Watch, cast_of
from app.conversation.model_turns import ModelTurns
from app.conversation.planning import Planner, Reversible
from app.conversation.question import Question, keep, open_question
from app.conversation.reply import Reply
from app.conversation.requests import Plan
from app.conversation.routing import Route
from app.llm.gateway import Gateway
from app.memory import history, turn_store
from app.memory.history import History
from app.memory.recall.service import Recall
from app.memory.turn import Thread, Turn
from app.schedule.change import Change
from app.schedule.here import Here
from app.schedule.store import quotes_outside
from app.schedule.task import Active
from app.when.reading import Context

if TYPE_CHECKING:
    from app.conversation.loop import Loop

MAX_SAID = 50_000
# Told to connect a model or a chat app, a newcomer may well paste its key here.
_A_KEY = re.compile(
    r"(?<![\w/-])(?:sk[-_](?:(?:ant|proj|or)-[\w-]{20}|[A-Za-z0-9]{32})|\d{6,}:AA[\w-]{30}|syt_[A-Za-z0-9]+_[A-Za-z]{20}_)"
)


def accepted(text: str) -> str:
    """As it may be stored. Raises `BadInput` for what may not."""
    if len(text) > MAX_SAID:
        raise BadInput(f"That is {len(text):,} characters long, and the limit is {MAX_SAID:,}.", "Shorten it.")
    if not (text := printable(text).strip()):
        raise BadInput("Nothing was said.", 'Try "remind me at 5pm to stretch".')
    if _A_KEY.search(text):
        raise BadInput(
            "That looks like an API key, so it was neither stored nor sent.",
            "Keys go in Settings, under Keys, or to `kith secret set NAME`.",
        )
    return text


class Conversation:
    """`conversation` names one beside the lasting one, wherever a method takes it."""

    def __init__(
        self,
        database: Database,
        here: Here,
        gateway: Gateway,
        history: History,
        recall: Recall,
        planner: Planner,
        loop: "Callable[[], Loop]",
        work: Work,
    ) -> None:
        self._database = database
        self._here = here
        self._gateway = gateway
        self._history = history
        self._recall = recall
        self._planner = planner
        self._loop = loop
        self._work = work
        self._model = ModelTurns(database, here, gateway, planner, loop)
        self.company = Company(database, here, gateway)

    async def preview(self, text: str, choices: Mapping[str, str] | None = None) -> Plan:
        """What `ask` would do. `choices` overrule the reading's assumptions."""
        return (await self._planned(text, choices, None, self._here.context()))[0]

    async def ask(
        self,
        text: str,
        choices: Mapping[str, str] | None = None,
        *,
        conversation: str | None = None,
        da: str | None = None,
    ) -> Reply:
        return await self.ask_watched(text, choices, conversation=conversation, da=da)

    async def ask_watched(
        self,
        text: str,
        choices: Mapping[str, str] | None = None,
        *,
        conversation: str | None = None,
        da: str | None = None,
        watch: Watch | None = None,
        arrival: Arrival | None = None,
    ) -> Reply:
        """Raises `ModelError` if the model fails. The message is stored by then, and `retry` sends it again."""
        text = accepted(text)
        context, conversation = self._here.context(), conversation or await self._conversation_with(da)
        sent_at = arrival.waited_since(context.now) if arrival else None
        plan, route, question = await self._planned(text, choices, conversation, context, sent_at)
        if route == "model":
            answering = self._model.answer(text, plan, question, conversation, context, watch, arrival)
            return await self._work.outlasting(answering)
        cost = 0.0
        if route == "rewording":
            plan, cost = await self._model.reworded(text, plan, replace(context, now=sent_at or context.now))
        return await self._by_kith(
            text, plan, question, conversation, context, cost=cost, via=arrival.via if arrival else None
        )

    async def retry(self, conversation: str | None = None) -> Reply:
        return await self.retry_watched(conversation)

    async def retry_watched(self, conversation: str | None = None, *, watch: Watch | None = None) -> Reply:
        """Goes on with the last thing that a model was asked, if that failed or was stopped. No tool runs twice."""
        return await self._work.outlasting(self._model.retry(conversation, watch))

    async def stop(self, conversation: str | None = None, exchange: int | None = None) -> bool:
        """Whether a reply was under way. What has arrived of it is kept."""
        wanted = conversation or ((thread := await self._history.current()) and thread.id)
        return self._loop().stop(wanted, exchange) if wanted else False

    def live(self, conversation_id: str) -> list[Turn]:
        """The turns that are running in this process, with the text that has been streamed so far."""
        return self._loop().live(conversation_id) if self._gateway.connected else []

    async def warm_up(self) -> None:
        """For when the user starts to type."""
        if self._gateway.connected:
            await self._gateway.warm_up()
            await self._model.loaded_loop()
            self._recall.warm_up()

    def approved(self, change: Change) -> None:
        """So that "undo" takes back what an approval has just done."""
        self._planner.model_did(change, self._here.context().now)

    async def take_back(self, undoing: Plan) -> str:
        """Carries out a reply's `undoing`, and says so."""
        return await self._planner.take_back(undoing, self._here.context())

    async def drop_question(self) -> None:
        context = self._here.context()
        if (await self._standing(None, context))[1]:
            await self._database.write(lambda tx: keep(tx, None, context.now))

    async def _planned(
        self,
        text: str,
        choices: Mapping[str, str] | None,
        conversation: str | None,
        context: Context,
        sent_at: datetime | None = None,
    ) -> tuple[Plan, Route, Question | None]:
        """A message that has waited is read as of when it was sent."""
        thread, question = await self._standing(conversation, context)
        then = replace(context, now=sent_at or context.now)
        plan, route = await self._planner.plan(text, question, then, choices or {}, thread.id if thread else None)
        if sent_at and only_asks(plan.reading.request):
            return await self._planned(text, choices, conversation, context)
        return self._planner.after_waiting(plan, sent_at, context) if sent_at else plan, route, question

    async def _standing(self, conversation: str | None, context: Context) -> tuple[Thread | None, Question | None]:
        def read(tx: Transaction) -> tuple[Thread | None, Question | None]:
            thread = history.still_open(tx, conversation) if conversation else turn_store.lasting(tx)
            return thread, open_question(tx, context.now)

        return await self._database.read(read, urgent=True)

    async def _conversation_with(self, da: str | None) -> str | None:
        assistant = (await self._database.read(lambda tx: cast_of(tx, da)))[0] if da else None
        if assistant is None or assistant.role == "primary":
            return None
        return (await self._history.with_assistant(assistant.id)).id

    async def _by_kith(
        self,
        text: str,
        plan: Plan,
        question: Question | None,
        conversation: str | None,
        context: Context,
        *,
        cost: float,
        via: str | None,
    ) -> Reply:
        said, change = await self._planner.carry_out(plan, context)
        stored: list[Turn] = []

        def store(tx: Transaction) -> None:
            if question or plan.question:
                keep(tx, plan.question, context.now)
            if not plan.unrecorded:
                thread = history.next_exchange(tx, conversation, context.now)
                asked = Turn(new_id(), thread.id, thread.exchanges, context.now, "user", text)
                answer = replace(asked, id=new_id(), role="assistant", text=said, cost=cost, memory_ids=plan.memory_ids)
                through = thread.exchanges + 1 if plan.outside or quotes_outside(tx, said) else None
                stored[:] = [replace(answer, task_id=change.task.id if change else None, outside_through=through)]
                turn_store.add_turns(tx, [replace(asked, via=via), *stored])
                tx.emit(Active(said=True))

        # Once something is done, a full disk must not make it look as if it had failed.
        await (self._database.record(store) if plan.act else self._database.write(store))
        asks = plan.question is not None and not plan.act
        conversation = stored[0].conversation_id if stored else conversation
        undoing = plan.undoing if isinstance(plan, Reversible) else None
        return Reply(said, change, asks, plan.options, plan.prompt, conversation, tuple(stored), undoing)
