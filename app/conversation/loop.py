"""The loop of one exchange: ask the model, make its calls, and ask again, for a bounded number of steps."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial
from weakref import WeakValueDictionary

from app.autonomy.action import Action
from app.base.clock import Clock
from app.base.database import Database
from app.base.errors import KithError
from app.base.events import Events
from app.base.text import printable
from app.base.work import Work
from app.conversation import calling, window
from app.conversation.composing import Composed, Composer
from app.conversation.digest import digest
from app.conversation.exchange import Exchange
from app.conversation.promising import NONE_WAS_SET, promises_a_reminder, sets_a_task
from app.conversation.recorder import Recorder
from app.llm.errors import OverCeiling
from app.llm.gateway import Gateway
from app.llm.request import Answer, Said
from app.llm.wording import dollars
from app.memory.erasure import Erasing
from app.memory.turn import Turn

MAX_STEPS, MAX_CALLS_IN_A_STEP = 8, 8
SHORT_OUTPUT = 1024
OUT_OF_STEPS = f"I stopped after {MAX_STEPS} steps. Say “go on” if you want more."
_ENDINGS = {"length": "The reply reached its limit of length.", "refusal": "The model declined to answer that."}
SAID_NOTHING = "The model gave an empty reply."

Job = Callable[[Recorder], Awaitable[None]]


class Loop:
    def __init__(
        self, database: Database, clock: Clock, events: Events, gateway: Gateway, composer: Composer, work: Work
    ) -> None:
        self._database = database
        self._clock = clock
        self._events = events
        self._gateway = gateway
        self._composer = composer
        self._work = work
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        self._under_way: dict[Recorder, asyncio.Task[None]] = {}
        events.subscribe(Erasing, self._erasing)

    @property
    def busy(self) -> bool:
        """Whether the user is waiting for a reply."""
        return any(not each.exchange.unattended for each in self._under_way)

    def live(self, conversation_id: str) -> list[Turn]:
        """What is running, with the text that has been streamed so far."""
        return [turn for each in self._of(conversation_id) for turn in each.turns.values() if turn.state == "running"]

    def stop(self, conversation_id: str, exchange: int | None) -> bool:
        """That exchange, or all. Whether anything was under way."""
        found = [each for each in self._of(conversation_id) if exchange in (None, each.exchange.number)]
        for recorder in found:
            self._under_way[recorder].cancel()
        return bool(found)

    async def go(self, exchange: Exchange, first: Turn | None, job: Job | None = None) -> Recorder:
        """One at a time in a conversation. However it ends, no turn stays running, and a stop is no error."""
        recorder = Recorder(self._database, self._clock, self._events, exchange)
        lock = self._locks.setdefault(exchange.conversation_id, asyncio.Lock())

        async def in_its_turn() -> None:
            async with lock:
                await (job(recorder) if job else self.converse(recorder, first))

        self._under_way[recorder] = running = asyncio.ensure_future(in_its_turn())
        try:
            if first:
                recorder.adopt(first)
            await running
        except asyncio.CancelledError:
            await recorder.end_running(state="stopped")
            if (caller := asyncio.current_task()) and caller.cancelling():
                raise
        except Exception as error:
            own = f"Kith met an error of its own ({type(error).__name__})."
            await recorder.end_running(state="failed", note=str(error) if isinstance(error, KithError) else own)
            raise
        finally:
            del self._under_way[recorder]
        return recorder

    async def converse(self, recorder: Recorder, reply: Turn | None = None) -> None:
        """Goes on from whatever is stored of the exchange. `reply` is its first turn, if that is stored already."""
        exchange = recorder.exchange
        reply = reply or await recorder.add(recorder.draft("assistant"))
        composed = await self._composer.compose(exchange)
        for step in range(1, MAX_STEPS + 1):
            if not (following := await self._step(recorder, reply, composed, last=step == MAX_STEPS)):
                break
            composed = following
            reply = await recorder.add(recorder.draft("assistant", outside_through=composed.outside_through))
        if composed.crowded_through > 0:
            self._work.spawn(digest(self._database, self._gateway, exchange, composed.crowded_through))

    async def _step(self, recorder: Recorder, reply: Turn, composed: Composed, *, last: bool) -> Composed | None:
        """What to ask next, or None if the exchange is over or waits."""
        # Flagged before the first word, since a stop or a crash may keep what was streamed.
        recorder.turns[reply.id] = replace(reply, outside_through=composed.outside_through)
        if not (answer := await self._ask(recorder, reply, composed)):
            return None
        calls = () if answer.stop in _ENDINGS or last else answer.calls[:MAX_CALLS_IN_A_STEP]
        note = "" if calls else await _made_good(recorder) or _closing_note(recorder, answer)
        await recorder.change(
            reply,
            text=printable(answer.text).strip(),
            reasoning=printable(answer.reasoning).strip(),
            state="done",
            cost=answer.cost,
            memory_ids=() if calls else composed.memory_ids,
            note=note,
        )
        if not calls:
            return None
        # The calls of one step were all written before any of their results was seen.
        through = composed.outside_through
        scene = replace(composed.scene, outside=through is not None)
        made = [await calling.call(recorder, composed.tools, call, scene, through) for call in calls]
        if any(turn.state == "waiting" for turn in made):
            return None
        said = Said("assistant", answer.text, calls, replay=answer.replay if calls == answer.calls else None)
        return _with_results(composed, said, made)

    async def _ask(self, recorder: Recorder, reply: Turn, composed: Composed) -> Answer | None:
        """The ceiling is for the exchange as a whole. None if going on needs the user's approval."""
        exchange, on_delta = recorder.exchange, partial(recorder.stream, reply)
        ceiling = exchange.autonomy.cost_ceiling_per_action
        spent = sum(turn.cost for turn in recorder.turns.values())
        request = replace(composed.request, ceiling=max((exchange.allowance or ceiling) - spent, 0))
        try:
            return await self._gateway.complete(request, on_delta)
        except OverCeiling as refusal:
            needed = refusal.worst_case
        try:
            return await self._gateway.complete(
                replace(request, max_output=min(SHORT_OUTPUT, request.max_output)), on_delta
            )
        except OverCeiling:
            # A little more than the worst case, as the prompt will have grown by the time it is approved.
            allowance = math.ceil(needed * 125) / 100
        await recorder.change(reply, state="done")
        action = Action("spend", "Spend more on this reply", f"Up to {dollars(allowance)}", ("financial_action",))
        reason = f"It could cost more than the ceiling of {dollars(ceiling)} for one action."
        await calling.petition(recorder, recorder.draft("tool"), action, reason, composed.scene, allowance=allowance)
        return None

    def _erasing(self, erasing: Erasing) -> None:
        for recorder in self._under_way:
            recorder.forgotten.add(erasing.trace)

    def _of(self, conversation_id: str) -> list[Recorder]:
        return [each for each in self._under_way if each.exchange.conversation_id == conversation_id]


def _with_results(composed: Composed, said: Said, made: list[Turn]) -> Composed:
    asked = replace(composed, request=replace(composed.request, messages=(*composed.request.messages, said)))
    results = Said("user", results=tuple(window.result_of(turn, asked.result_tokens(len(made))) for turn in made))
    found = frozenset(address for turn in made if turn.call for address in turn.call.addresses)
    limits = (composed.outside_through, *(turn.outside_through for turn in made))
    return replace(
        composed,
        request=replace(composed.request, messages=(*asked.request.messages, results)),
        scene=replace(composed.scene, addresses=composed.scene.addresses | found),
        outside_through=max(filter(None, limits), default=None),
    )


async def _made_good(recorder: Recorder) -> str:
    if not recorder.exchange.owed or any(map(sets_a_task, recorder.turns.values())):
        return ""
    said, change = await recorder.exchange.owed()
    recorder.changes += [change] if change else []
    return said


def _closing_note(recorder: Recorder, answer: Answer) -> str:
    if answer.stop in _ENDINGS:
        return _ENDINGS[answer.stop]
    if answer.calls:
        return OUT_OF_STEPS
    used = [turn.call.name for turn in recorder.turns.values() if turn.call and turn.state == "done"]
    if not (answer.text.strip() or used):
        return SAID_NOTHING
    knows = any(name in ("create_task", "list_tasks", "delegate") for name in used)
    if not knows and promises_a_reminder(answer.text):
        return NONE_WAS_SET
    return "" if recorder.changes else recorder.exchange.postscript
