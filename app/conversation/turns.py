"""One turn: the user says something, and Kith or its model acts and replies."""

import asyncio
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from app.base.database import Database, Transaction, new_id
from app.base.errors import BadInput
from app.base.text import printable
from app.base.work import Work
from app.conversation import replies
from app.conversation.exchange import Exchange, Watch, cast_of
from app.conversation.planning import Planner
from app.conversation.promising import sets_a_task
from app.conversation.question import Question, keep, open_question
from app.conversation.reply import Reply, reply_of
from app.conversation.requests import Plan
from app.conversation.routing import Route
from app.llm.errors import ModelError, Outage
from app.llm.gateway import Gateway
from app.memory import history, turn_store
from app.memory.history import History
from app.memory.recall.service import Recall
from app.memory.turn import Thread, Turn
from app.memory.turn_store import turns
from app.schedule.here import Here
from app.schedule.store import quotes_outside
from app.when.reading import Context

if TYPE_CHECKING:
    from app.conversation.loop import Loop

MAX_SAID = 50_000
REMINDER_WAITS_SECONDS = 20
_LOADED_LATE = ("app.conversation.resuming", "app.conversation.tools.toolbox")
# Told to connect a model, a newcomer may well paste its key here.
_A_KEY = re.compile(r"(?<![\w/-])sk[-_](?:(?:ant|proj|or)-[\w-]{20}|[A-Za-z0-9]{32})")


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
    ) -> Reply:
        """Raises `ModelError` if the model fails. The message is stored by then, and `retry` sends it again."""
        if len(text) > MAX_SAID:
            raise BadInput(f"That is {len(text):,} characters long, and the limit is {MAX_SAID:,}.", "Shorten it.")
        if not (text := printable(text).strip()):
            raise BadInput("Nothing was said.", 'Try "remind me at 5pm to stretch".')
        if _A_KEY.search(text):
            raise BadInput(
                "That looks like an API key, so it was neither stored nor sent.",
                "Keys go in Settings, under Keys, or to `kith secret set NAME`.",
            )
        context, conversation = self._here.context(), conversation or await self._conversation_with(da)
        plan, route, question = await self._planned(text, choices, conversation, context)
        if route == "model":
            return await self._work.outlasting(self._by_model(text, plan, conversation, context, watch))
        cost = 0.0
        if route == "rewording":
            plan, cost = await self._reworded(text, plan, context)
        return await self._by_kith(text, plan, question, conversation, context, cost=cost)

    async def retry(self, conversation: str | None = None) -> Reply:
        return await self.retry_watched(conversation)

    async def retry_watched(self, conversation: str | None = None, *, watch: Watch | None = None) -> Reply:
        """Goes on with the last thing that a model was asked, if that failed or was stopped. No tool runs twice."""

        def take_up(tx: Transaction) -> tuple[Exchange, Turn]:
            thread = history.still_open(tx, conversation) if conversation else turn_store.lasting(tx)
            if not (thread and (last := _unfinished(tx, thread))):
                raise BadInput("There is no failed turn to try again.")
            again = replace(last, at=self._here.context().now, text="", reasoning="", note="", state="running")
            if last.role == "assistant":
                turn_store.save_turn(tx, again)
            else:
                again = Turn(new_id(), thread.id, last.exchange, again.at, "assistant", "", "running", by_model=True)
                turn_store.add_turns(tx, [again])
            return _exchange(tx, thread, again, watch), again

        async def again() -> Reply:
            return await self._converse(*await self._database.write(take_up))

        return await self._work.outlasting(again())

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
            await self._loaded_loop()
            self._recall.warm_up()

    async def drop_question(self) -> None:
        context = self._here.context()
        if (await self._standing(None, context))[1]:
            await self._database.write(lambda tx: keep(tx, None, context.now))

    async def _loaded_loop(self) -> "Loop":
        """Its modules are many, and the window shares this thread."""
        for name in _LOADED_LATE:
            if name not in sys.modules:
                await asyncio.to_thread(import_module, name)
        return self._loop()

    async def _planned(
        self, text: str, choices: Mapping[str, str] | None, conversation: str | None, context: Context
    ) -> tuple[Plan, Route, Question | None]:
        # Until they are loaded, nothing can have been approved.
        if all(name in sys.modules for name in _LOADED_LATE) and (approved := self._loop().approved):
            self._loop().approved = None
            self._planner.model_did(*approved)
        thread, question = await self._standing(conversation, context)
        plan, route = await self._planner.plan(text, question, context, choices or {}, thread.id if thread else None)
        return plan, route, question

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
                turn_store.add_turns(tx, [asked, *stored])

        # Once something is done, a full disk must not make it look as if it had failed.
        await (self._database.record(store) if plan.act else self._database.write(store))
        asks = plan.question is not None and not plan.act
        conversation = stored[0].conversation_id if stored else conversation
        return Reply(said, change, asks, plan.options, plan.prompt, conversation, tuple(stored))

    async def _reworded(self, text: str, plan: Plan, context: Context) -> tuple[Plan, float]:
        """Kith's own question stands if the model cannot help."""
        from app.conversation.rewording import reworded

        try:
            assistant = await self._database.read(lambda tx: cast_of(tx, None)[0])
            async with asyncio.timeout(REMINDER_WAITS_SECONDS):
                better, cost = await reworded(text, context, self._gateway, assistant)
        except (ModelError, TimeoutError):
            return plan, 0.0
        return better or plan, cost

    async def _by_model(
        self, text: str, plan: Plan, conversation: str | None, context: Context, watch: Watch | None
    ) -> Reply:
        def store(tx: Transaction) -> tuple[Exchange, Turn]:
            thread = history.next_exchange(tx, conversation, context.now)
            asked = Turn(new_id(), thread.id, thread.exchanges, context.now, "user", text, by_model=True)
            reply = replace(asked, id=new_id(), role="assistant", text="", state="running")
            turn_store.add_turns(tx, [asked, reply])
            # A reminder that still lacks its time must not lapse behind a chat.
            question = open_question(tx, context.now)
            waits = replies.still_without_time(question.sentence) if question and not question.task_ids else ""
            return replace(_exchange(tx, thread, reply, watch), postscript=waits), reply

        exchange, first = await self._database.write(store, quiet=True)
        if plan.reading.asked and plan.act:
            exchange = replace(exchange, owed=lambda: self._planner.carry_out(plan, context))
        try:
            return await self._in_time(exchange, first)
        except ModelError as error:
            # A reminder that was asked for in so many words does not wait for a model, nor does a known fact.
            instead = plan if plan.reading.asked else await self._planner.from_memory(text, plan, context)
            if instead is None:
                raise
            return await self._instead(instead, first, error, context)

    async def _in_time(self, exchange: Exchange, first: Turn) -> Reply:
        await self._loaded_loop()
        try:
            async with asyncio.timeout(REMINDER_WAITS_SECONDS if exchange.owed else None):
                return await self._converse(exchange, first)
        except TimeoutError:
            raise Outage("The model took too long to answer.") from None

    async def _converse(self, exchange: Exchange, first: Turn) -> Reply:
        recorder = await (await self._loaded_loop()).go(exchange, first)
        change = recorder.changes[-1] if recorder.changes else None
        self._planner.model_did(change, self._here.context().now)
        return replace(reply_of(exchange.conversation_id, recorder.turns.values()), change=change)

    async def _instead(self, plan: Plan, failed: Turn, error: ModelError, context: Context) -> Reply:
        def so_far(tx: Transaction) -> list[Turn]:
            return turn_store.turns_of(tx, failed.conversation_id, turns.c.exchange == failed.exchange)

        stored = await self._database.read(so_far)
        if used_tools := any(turn.role == "tool" for turn in stored):
            if not plan.reading.asked or any(map(sets_a_task, stored)):
                raise error
            failed = next(turn for turn in reversed(stored) if turn.role == "assistant")
        said, change = await self._planner.carry_out(plan, context)
        note = f"I did that without the model. {error.title}"
        turn = replace(failed, text=said, state="done", note=note, memory_ids=plan.memory_ids, by_model=used_tools)

        def store(tx: Transaction) -> None:
            for asked in so_far(tx)[:1]:
                turn_store.save_turn(tx, replace(asked, by_model=used_tools))
            turn_store.save_turn(tx, replace(turn, task_id=change.task.id if change else None))
            if plan.question:
                keep(tx, plan.question, context.now)

        await self._database.record(store)
        return Reply(
            f"{said}\n\n{note}", change, bool(plan.question), conversation_id=turn.conversation_id, turns=(turn,)
        )


def _exchange(tx: Transaction, thread: Thread, first: Turn, watch: Watch | None) -> Exchange:
    assistant, workers = cast_of(tx, thread.assistant_id)
    return Exchange(thread.id, first.exchange, assistant, workers=workers, watch=watch)


def _unfinished(tx: Transaction, thread: Thread) -> Turn | None:
    said = turn_store.turns_of(tx, thread.id, turns.c.by_model, after=thread.exchanges - 50)
    return said[-1] if said and said[-1].state in ("failed", "stopped") else None
