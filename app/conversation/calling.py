"""A tool call's way: understood, put to the gate, and then made or queued for approval."""

import json
import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

from pydantic import TypeAdapter

from app.autonomy import queue
from app.autonomy.action import Action
from app.autonomy.gate import reason_to_ask
from app.autonomy.queue import Petition
from app.base.database import Transaction
from app.base.errors import BadInput, KithError
from app.base.text import one_line, printable
from app.conversation.recorder import Recorder
from app.conversation.tools.tool import Intent, Result, Scene, Tool
from app.llm.request import Tier, ToolCall
from app.memory.turn import Call, Turn

log = logging.getLogger(__name__)

ASKER = "conversation"
MAX_ARGUMENTS = 100_000


@dataclass(frozen=True, slots=True)
class Pending:
    """An approval's payload: the call exactly as it was shown, or else an amount to spend."""

    purpose: Literal["chat", "task", "delegation"]
    tier: Tier
    private: bool
    scene: Scene
    tool: str = ""
    arguments: str = ""
    allowance: float | None = None


PENDING = TypeAdapter(Pending)


async def understand(tools: Mapping[str, Tool], name: str, arguments: str, scene: Scene) -> Intent:
    if name not in tools:
        raise BadInput(f"There is no tool named {one_line(name, width=64)!r}.", f"There are: {', '.join(tools)}.")
    return await tools[name].intend(scene, _parsed(arguments))


async def call(
    recorder: Recorder, tools: Mapping[str, Tool], wanted: ToolCall, scene: Scene, through: int | None
) -> Turn:
    """Whatever goes wrong becomes the result, for the model to read. `through` is set if outside text is in view."""
    stored = Call(wanted.id, one_line(wanted.name, width=64), wanted.arguments[:MAX_ARGUMENTS], "Use a tool")
    turn = recorder.draft("tool", call=stored, outside_through=through)
    try:
        intent = await understand(tools, wanted.name, wanted.arguments, scene)
        turn = replace(turn, call=replace(stored, title=intent.action.title, detail=intent.action.detail))
        if any(trace.says(intent.action.detail) for trace in recorder.forgotten):
            raise BadInput("The user has just had that forgotten, so it was not done.")
        if reason := reason_to_ask(intent.action, recorder.exchange.autonomy, outside=scene.outside):
            return await petition(recorder, turn, intent.action, reason, scene)
    except KithError as error:
        return await recorder.add(replace(turn, text=str(error), state="failed"))
    return await perform(recorder, await recorder.add(turn), intent)


async def petition(
    recorder: Recorder, turn: Turn, action: Action, reason: str, scene: Scene, *, allowance: float | None = None
) -> Turn:
    exchange, asked = recorder.exchange, turn.call or Call("", action.name, "", action.title, action.detail)
    pending = Pending(exchange.purpose, exchange.tier, exchange.private, scene, asked.name, asked.arguments, allowance)
    payload = PENDING.dump_json(pending).decode()
    wanted = Petition(action, reason, ASKER, payload, exchange.conversation_id, exchange.private)

    def ask(tx: Transaction) -> Turn:
        return replace(turn, state="waiting", call=replace(asked, approval_id=queue.ask(tx, wanted, turn.at).id))

    return await recorder.add_made(ask)


async def perform(recorder: Recorder, turn: Turn, intent: Intent) -> Turn:
    if intent.action.has_effect and recorder.exchange.before_effect:
        await recorder.exchange.before_effect()
    try:
        result = await intent.perform()
    except KithError as error:
        # An error may quote the page or the program that caused it.
        result = Result(str(error), failed=True, outside=not isinstance(error, BadInput))
    except Exception as error:
        log.exception("The tool %s broke", intent.action.name)
        result = Result(f"Kith met an error of its own ({type(error).__name__}).", failed=True)
    recorder.changes += [result.change] if result.change else []
    return await recorder.change(
        turn,
        text=printable(result.text),
        state="failed" if result.failed else "done",
        note=result.note,
        call=turn.call and replace(turn.call, addresses=result.addresses, sources=result.sources),
        outside_through=await recorder.outside_limit() if result.outside else turn.outside_through,
        task_id=result.task_id,
        memory_ids=result.memory_ids,
    )


def _parsed(arguments: str) -> dict[str, Any]:
    if len(arguments) > MAX_ARGUMENTS:
        raise BadInput(f"The arguments are longer than {MAX_ARGUMENTS:,} characters.")
    try:
        given = json.loads(arguments.strip() or "{}")
        json.dumps(given, ensure_ascii=False).encode()
    except (ValueError, RecursionError):
        raise BadInput("The arguments are not valid JSON.", "Call the tool again.") from None
    if not isinstance(given, dict):
        raise BadInput("The arguments must be a JSON object.", "Call the tool again.")
    return given
