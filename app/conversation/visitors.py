"""Kith's tools, lent to another program's model. Each call passes the gate as the primary assistant's would."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from app.autonomy import queue
from app.autonomy.approval import Approval, Sequel
from app.autonomy.gate import reason_to_ask
from app.autonomy.queue import Petition
from app.base.clock import Clock
from app.base.database import Database
from app.base.errors import BadInput, KithError
from app.base.text import one_line, printable
from app.conversation.calling import understand
from app.conversation.exchange import cast_of
from app.conversation.tools.tool import Scene, Tool
from app.identity.schema import Autonomy
from app.llm.request import ToolSpec

ASKER = "visitor"
NAME_WIDTH = 40


@dataclass(frozen=True, slots=True)
class Answer:
    text: str
    failed: bool = False
    outside: bool = False
    task_id: str | None = None
    approval_id: str | None = None


@dataclass(frozen=True, slots=True)
class _Pending:
    tool: str
    arguments: str
    scene: Scene


_PENDING = TypeAdapter(_Pending)


class Visitors:
    def __init__(self, database: Database, clock: Clock, tools: Sequence[Tool]) -> None:
        self._database = database
        self._clock = clock
        self._tools = {each.spec.name: each for each in tools}

    async def tools(self) -> list[ToolSpec]:
        return [each.spec for each in self._tools.values()]

    async def call(self, tool: str, arguments: dict[str, Any], *, program: str = "", outside: bool = False) -> Answer:
        """`outside` is whether an earlier answer has shown that program outside text."""
        primary, _ = await self._database.read(lambda tx: cast_of(tx, None))
        name = one_line(printable(program), width=NAME_WIDTH) or "Another program"
        scene = Scene("", self._clock.now(), "", primary.id if primary else None, outside, unattended=True, maker=name)
        pending = _Pending(tool, json.dumps(arguments), scene)
        try:
            intent = await understand(self._tools, tool, pending.arguments, scene)
            autonomy = primary.identity.autonomy if primary else Autonomy()
            if reason := reason_to_ask(intent.action, autonomy, outside=outside):
                payload = _PENDING.dump_json(pending).decode()
                petition = Petition(intent.action, f"{name} asks for it. {reason}", ASKER, payload)
                approval = await self._database.write(lambda tx: queue.ask(tx, petition, scene.at))
                text = f"Not done yet: it waits for the user's approval in Kith, and is done if they give it. {reason}"
                return Answer(text, approval_id=approval.id)
            result = await intent.perform()
        except KithError as error:
            return Answer(str(error), failed=True)
        return Answer(printable(result.text), result.failed, result.outside, result.task_id)

    async def decided(self, approval: Approval) -> Sequel:
        if approval.state != "approved":
            return Sequel()
        pending = _PENDING.validate_json(approval.payload)
        try:
            intent = await understand(self._tools, pending.tool, pending.arguments, pending.scene)
            if (intent.action.title, intent.action.detail) != (approval.title, approval.detail):
                raise BadInput("It would no longer do just what was shown.")
            result = await intent.perform()
        except KithError as error:
            return Sequel(f"Nothing was done. {error.title}")
        return Sequel(result.note or result.text)
