"""Going on with an exchange once the user has decided on what it waited for."""

from collections.abc import Callable
from dataclasses import replace

from app.autonomy.approval import Approval, Sequel
from app.base.clock import Clock
from app.base.database import Database, Transaction, new_id
from app.base.errors import BadInput, KithError
from app.conversation import calling
from app.conversation.calling import PENDING, Pending
from app.conversation.composing import Toolbox
from app.conversation.exchange import Exchange, cast_of
from app.conversation.jobs import Jobs, report
from app.conversation.loop import Loop
from app.conversation.recorder import Recorder
from app.conversation.reply import reply_of
from app.delivery import inbox
from app.delivery.message import Message
from app.llm.errors import ModelError
from app.memory import turn_store
from app.memory.turn import Turn
from app.schedule.change import Change

_REFUSALS = {"denied": "The user denied it.", "expired": "The user did not approve it in time, which is a refusal."}
RESULT_SHOWN = 2000


class Resuming:
    def __init__(
        self,
        database: Database,
        clock: Clock,
        loop: Loop,
        jobs: Jobs,
        toolbox: Toolbox,
        changed: Callable[[Change], None],
    ) -> None:
        """`changed` is told what an approved call has done to a task."""
        self._database = database
        self._clock = clock
        self._loop = loop
        self._jobs = jobs
        self._toolbox = toolbox
        self._changed = changed

    async def decided(self, approval: Approval) -> Sequel:
        pending = PENDING.validate_json(approval.payload)
        turn = await self._database.write(lambda tx: _take_up(tx, approval, pending.scene.conversation_id))
        if turn is None or approval.state != "approved":
            return Sequel("" if turn else "Its conversation has been forgotten, so nothing was done.")
        try:
            assistant, workers = await self._database.read(lambda tx: cast_of(tx, pending.scene.assistant_id))
        except BadInput as error:
            refused = replace(turn, state="failed", text=str(error), note=f"Nothing was done. {error.title}")
            await self._database.record(lambda tx: turn_store.save_turn(tx, refused))
            return Sequel(refused.note)
        exchange = Exchange(
            turn.conversation_id,
            turn.exchange,
            assistant,
            pending.purpose,
            pending.tier,
            pending.private,
            pending.allowance,
            workers,
        )
        recorder = await self._loop.go(exchange, turn, lambda each: self._carry_out(each, turn, approval, pending))
        if change := recorder.changes[-1] if recorder.changes else None:
            self._changed(change)
        reply = reply_of(exchange.conversation_id, recorder.turns.values())
        result = recorder.turns[turn.id]
        # With no word from the model, the user gets the result as it is.
        answered = result.note or any(each.role == "assistant" and each.text for each in reply.turns)
        text = reply.text if answered else f"{result.text[:RESULT_SHOWN]}\n{reply.text}".strip() or "Done."
        if exchange.unattended and not reply.approval_ids:
            await self._deliver(exchange, text, outside=any(each.outside for each in reply.turns))
        return Sequel(text, reply.cost, told=exchange.unattended, change=change, exchange=exchange.number)

    async def _carry_out(self, recorder: Recorder, turn: Turn, approval: Approval, pending: Pending) -> None:
        exchange = recorder.exchange
        if pending.allowance:
            await recorder.change(turn, state="done")
        else:
            try:
                tools = {tool.spec.name: tool for tool in await self._toolbox(exchange)}
                intent = await calling.understand(tools, pending.tool, pending.arguments, pending.scene)
                if (intent.action.title, intent.action.detail) != (approval.title, approval.detail):
                    raise BadInput("It would no longer do just what was shown.")
            except KithError as error:
                await recorder.change(turn, state="failed", text=str(error), note=f"Nothing was done. {error.title}")
                return
            await calling.perform(recorder, turn, intent)
        if await self._database.read(lambda tx: _may_go_on(tx, exchange)):
            try:
                await self._loop.converse(recorder)
            except ModelError as error:
                # The action itself is done, and must not be reported as failed.
                await recorder.end_running(state="failed", note=str(error))

    async def _deliver(self, exchange: Exchange, text: str, *, outside: bool) -> None:
        def post(tx: Transaction) -> None:
            now, asked = self._clock.now(), turn_store.turns_of(tx, exchange.conversation_id)
            message = Message(new_id(), report(exchange, text), now, now, "result", private=exchange.private)
            task_id = asked[0].task_id if asked else None
            message = replace(message, confidential=self._jobs.confidential(asked))
            inbox.post(tx, [replace(message, task_id=task_id, source="script", outside=outside)])

        await self._database.record(post)


def _take_up(tx: Transaction, approval: Approval, conversation_id: str) -> Turn | None:
    """The latest call that waited for it. A model may have asked for the same thing more than once."""
    waiting = turn_store.turns_of(tx, conversation_id, state="waiting")
    if not (asked := [turn for turn in waiting if turn.call and turn.call.approval_id == approval.id]):
        return None
    *earlier, latest = asked
    for turn in earlier:
        turn_store.save_turn(tx, replace(turn, state="refused", text="It was asked for again later."))
    refusal = _REFUSALS.get(approval.state, "")
    turn_store.save_turn(tx, latest := replace(latest, state="refused" if refusal else "running", text=refusal))
    return latest


def _may_go_on(tx: Transaction, exchange: Exchange) -> bool:
    still_waits = turn_store.turns_of(tx, exchange.conversation_id, state="waiting", exchange=exchange.number)
    return not still_waits and (exchange.unattended or turn_store.thread(tx, exchange.conversation_id).state == "open")
