"""Talking in a room with other people.

This is all that a shared room can reach. It is given no memory, task, source, opinion or tool and stores nothing, so
no wording can make it tell, do or keep anything.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from app.base.database import Database
from app.base.text import one_line, printable
from app.conversation import prompt
from app.conversation.exchange import cast_of
from app.conversation.marking import cut, defused, marked
from app.conversation.requests import Plan
from app.conversation.routing import route_of
from app.llm.gateway import Gateway
from app.llm.request import Request, Said
from app.llm.tokens import tokens_in
from app.schedule.here import Here
from app.when.read import read
from app.when.reading import MAX_TEXT

MAX_OUTPUT, LINE_TOKENS, ROOM_TOKENS = 1024, 1000, 3000


@dataclass(frozen=True, slots=True)
class Line:
    role: Literal["owner", "other", "assistant"]
    text: str
    speaker: str = ""


class Company:
    def __init__(self, database: Database, here: Here, gateway: Gateway) -> None:
        self._database = database
        self._here = here
        self._gateway = gateway

    @property
    def can_talk(self) -> bool:
        return self._gateway.connected

    def is_private(self, text: str) -> bool:
        """Whether it asks for a reminder, or for the list. By its words alone, so the answer gives nothing away."""
        reading = read(text[:MAX_TEXT], self._here.context())
        if reading.request:
            return reading.request.verb == "list" and route_of(text, Plan(reading, "")) == "kith"
        return reading.asked

    async def answer(self, lines: Sequence[Line]) -> str:
        """To the last of them, which is the owner's."""
        assistant = await self._database.read(lambda tx: cast_of(tx, None)[0])
        context = (await self._gateway.abilities("smart")).context
        request = Request(
            "chat",
            prompt.in_company(assistant.identity if assistant else None),
            _latest(lines, min(ROOM_TOKENS, context // 2)),
            tier="smart",
            max_output=min(MAX_OUTPUT, context // 5),
            assistant_id=assistant.id if assistant else None,
            ceiling=assistant.identity.autonomy.cost_ceiling_per_action if assistant else None,
        )
        return printable((await self._gateway.complete(request)).text).strip()


def _latest(lines: Sequence[Line], tokens: int) -> tuple[Said, ...]:
    kept: list[Said] = []
    for line in reversed(lines):
        text = cut(line.text, min(LINE_TOKENS, tokens) if not kept else LINE_TOKENS)
        if (tokens := tokens - tokens_in(text)) < 0 and kept:
            break
        if line.role == "other":
            kept.append(Said("user", marked("outside", f"{one_line(line.speaker, width=40)}: {text}")))
        else:
            kept.append(Said("assistant" if line.role == "assistant" else "user", defused(text)))
    while kept[-1].role == "assistant":
        kept.pop()
    return tuple(reversed(kept))
