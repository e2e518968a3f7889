"""The turns that a model answers, and what Kith does for them when it fails."""

import asyncio
import sys
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING

from app.base.database import Database, Transaction, new_id
from app.base.errors import BadInput
from app.conversation import replies
from app.conversation.arrival import Arrival
from app.conversation.exchange import Exchange, Watch, cast_of
from app.conversation.planning import Planner
from app.conversation.promising import sets_a_task
from app.conversation.question import Question, keep
from app.conversation.reply import Reply, reply_of
from app.conversation.requests import Plan
from app.llm.errors import ModelError, Outage
from app.llm.gateway import Gateway
from app.memory import history, turn_store
from app.memory.turn import Thread, Turn
from app.schedule.here import Here
from app.schedule.task import Active
from app.when.reading import Context

if TYPE_CHECKING:
    from app.conversation.loop import Loop

REMINDER_WAITS_SECONDS = 20
_LOADED_LATE = ("app.conversation.resuming", "app.conversation.tools.toolbox")


class ModelTurns:
    def __init__(
        self, database: Database, here: Here, gateway: Gateway, planner: Planner, loop: "Callable[[], Loop]"
    ) -> None:
        self._database = database
        self._here = here
        self._gateway = gateway
        self._planner = planner
        self._loop = loop

    async def loaded_loop(self) -> "Loop":
        """Its modules are many, and the window shares this thread."""
        for name in _LOADED_LATE:
            if name not in sys.modules:
                await asyncio.to_thread(import_module, name)
        return self._loop()

    async def retry(self, conversation: str | None, watch: Watch | None) -> Reply:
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

        return await self._converse(*await self._database.write(take_up))

    async def reworded(self, text: str, plan: Plan, context: Context) -> tuple[Plan, float]:
        """Kith's own question stands if the model cannot help."""
        from app.conversation.rewording import reworded

        try:
            assistant = await self._database.read(lambda tx: cast_of(tx, None)[0])
            async with asyncio.timeout(REMINDER_WAITS_SECONDS):
                better, cost = await reworded(text, context, self._gateway, assistant)
        except (ModelError, TimeoutError):
            return plan, 0.0
        return better or plan, cost

    async def answer(
        self,
        text: str,
        plan: Plan,
        question: Question | None,
        conversation: str | None,
        context: Context,
        watch: Watch | None,
        arrival: Arrival | None,
    ) -> Reply:
        def store(tx: Transaction) -> tuple[Exchange, Turn]:
            thread = history.next_exchange(tx, conversation, context.now)
            asked = Turn(new_id(), thread.id, thread.exchanges, context.now, "user", text, by_model=True)
            reply = replace(asked, id=new_id(), role="assistant", text="", state="running")
            turn_store.add_turns(tx, [replace(asked, via=arrival.via if arrival else None), reply])
            tx.emit(Active(said=True))
            return _exchange(tx, thread, reply, watch), reply

        exchange, first = await self._database.write(store, quiet=True)
        # A reminder that still lacks its time must not lapse behind a chat.
        waits = replies.still_without_time(question.sentence) if question and not question.task_ids else ""
        exchange = replace(exchange, postscript=waits, sent_at=arrival.waited_since(context.now) if arrival else None)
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
        await self.loaded_loop()
        try:
            async with asyncio.timeout(REMINDER_WAITS_SECONDS if exchange.owed else None):
                return await self._converse(exchange, first)
        except TimeoutError:
            raise Outage("The model took too long to answer.") from None

    async def _converse(self, exchange: Exchange, first: Turn) -> Reply:
        recorder = await (await self.loaded_loop()).go(exchange, first)
        change = recorder.changes[-1] if recorder.changes else None
        self._planner.model_did(change, self._here.context().now)
        return replace(reply_of(exchange.conversation_id, recorder.turns.values()), change=change)

    async def _instead(self, plan: Plan, failed: Turn, error: ModelError, context: Context) -> Reply:
        def so_far(tx: Transaction) -> list[Turn]:
            return turn_store.turns_of(tx, failed.conversation_id, exchange=failed.exchange)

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
    said = turn_store.turns_of(tx, thread.id, after=thread.exchanges - 50, by_model=True)
    return said[-1] if said and said[-1].state in ("failed", "stopped") else None
