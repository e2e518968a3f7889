"""Putting a request together, so that it fits the model's context."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace

from app.autonomy import queue
from app.autonomy.approval import Approval
from app.base.database import Database, Transaction
from app.conversation import prompt, window
from app.conversation.exchange import Exchange
from app.conversation.marking import cut, defused, marked
from app.conversation.question import Question, open_question
from app.conversation.remembering import Remembering
from app.conversation.tools.tool import Scene, Tool
from app.conversation.window import Stored, Viewer
from app.llm.errors import TooLong
from app.llm.gateway import Gateway
from app.llm.request import Abilities, Request
from app.llm.tokens import tokens_of
from app.schedule.here import Here

MAX_OUTPUT = 4096
# A larger context would hold more, but every token is paid for again at each step.
HISTORY_TOKENS, RESULT_TOKENS, MEMORY_TOKENS = 8000, 6000, 500
LEAST_RESULT_TOKENS = 60

Toolbox = Callable[[Exchange], Awaitable[Sequence[Tool]]]
Section = Callable[[str], Awaitable[str]]
"""A few lines that a higher part adds to the prompt of the assistant with that id."""


@dataclass(frozen=True, slots=True)
class Composed:
    request: Request
    scene: Scene
    tools: dict[str, Tool]
    context: int
    outside_through: int | None
    memory_ids: tuple[str, ...]
    crowded_through: int
    """The exchanges up to this one should give way to a digest. 0 if there is room."""

    def result_tokens(self, calls: int) -> int:
        """For each of so many results, leaving as much again for later steps."""
        room = self.context - self.request.max_output - tokens_of(self.request)
        return max(min(RESULT_TOKENS, room * 2 // (3 * calls)), LEAST_RESULT_TOKENS)


class Composer:
    def __init__(
        self,
        database: Database,
        here: Here,
        gateway: Gateway,
        remembering: Remembering,
        toolbox: Toolbox,
        sections: Sequence[Section],
    ) -> None:
        self._database = database
        self._here = here
        self._gateway = gateway
        self._remembering = remembering
        self._toolbox = toolbox
        self._sections = sections

    async def compose(self, exchange: Exchange) -> Composed:
        context, able = self._here.context(), await self._gateway.abilities(exchange.tier)

        def read(tx: Transaction) -> tuple[Stored, Question | None, list[Approval]]:
            stored = window.load(tx, exchange.conversation_id, exchange.number, context.now)
            if stored.thread.kind != "main":
                return stored, None, []
            return stored, open_question(tx, context.now), queue.waiting(tx, context.now)

        stored, question, approvals = await self._database.read(read, urgent=True)
        own = [turn for turn in stored.turns if turn.exchange == exchange.number]
        scene = Scene(
            exchange.conversation_id,
            exchange.sent_at or context.now,
            next((turn.text for turn in own if turn.role == "user" and not turn.outside), ""),
            exchange.assistant_id,
            off_record=stored.thread.off_record,
            unattended=exchange.unattended,
            addresses=window.addresses(stored.turns, exchange.number),
        )
        tools = _that_fit(await self._toolbox(exchange) if able.tools else (), able)
        recalled = await self._remembering.for_prompt(scene, tokens=min(MEMORY_TOKENS, able.context // 16))
        system = prompt.standing(
            exchange.assistant.identity if exchange.assistant else None,
            await self._remembering.instructions(),
            tools=bool(tools),
            unattended=exchange.unattended,
            tokens=able.context // 6,
        )
        digest = cut(stored.thread.digest, able.context // 12)
        sections = [await section(scene.assistant_id) for section in self._sections] if scene.assistant_id else []
        contributed = [
            *(cut(defused(each), able.context // 24) for each in sections),
            marked("user_text", recalled.text),
            prompt.waited(exchange.sent_at.astimezone(context.zone)) if exchange.sent_at else "",
        ]
        now = context.now.astimezone(context.zone)
        request = Request(
            exchange.purpose,
            system,
            (),
            prompt.situation(now, question, approvals, digest, contributed),
            tuple(tool.spec for tool in tools),
            exchange.tier,
            max_output=min(MAX_OUTPUT, able.context // 5),
            # A provider wants its reasoning back with a tool's result, and none is kept for an exchange that resumes.
            reasons=exchange.tier == "smart" and not any(turn.role == "tool" for turn in own),
            assistant_id=exchange.assistant_id,
        )
        room = able.context - request.max_output - tokens_of(request)
        results = max(sum(turn.role == "tool" for turn in own), 2)
        each_result = max(min(RESULT_TOKENS, room // (results + 1)), LEAST_RESULT_TOKENS)
        viewer = Viewer(exchange.number, context.zone, self._gateway.hosted, bool(tools), each_result)
        shown = window.passages(stored, viewer)
        if (needed := shown[-1].tokens if shown else 0) > room:
            raise TooLong(
                f"That needs about {needed:,} tokens, and {able.model} has room for {max(room, 0):,}.",
                "Shorten it, or give the model a larger context.",
            )
        # Tools need room for their results, and the results of the last turn are not part of the past yet.
        past = min(HISTORY_TOKENS, (room - needed) * 2 // 3 if tools else room - needed)
        recent = sum(each.tokens for each in shown[-2:-1] if each.outside_through)
        kept = window.fitting(shown, min(room, needed + past + recent))
        return Composed(
            replace(request, messages=tuple(said for each in kept for said in each.messages)),
            scene,
            {tool.spec.name: tool for tool in tools},
            able.context,
            max(filter(None, (each.outside_through for each in kept)), default=None),
            recalled.memory_ids,
            _crowded_through(shown, past),
        )


def _that_fit(tools: Sequence[Tool], able: Abilities) -> Sequence[Tool]:
    """Kith's own come first, and so stay longest."""
    kept, room = [], able.context // 3
    for tool in tools:
        if (room := room - tokens_of(Request("", "", (), tools=(tool.spec,)))) < 0:
            break
        kept.append(tool)
    return kept


def _crowded_through(shown: Sequence[window.Passage], tokens: int) -> int:
    """A digest is made before the room is used up, and frees half of it, so that it is seldom needed."""
    settled = [each for each in shown if not each.outside_through]
    if sum(each.tokens for each in settled) <= tokens * 3 // 4 and len(shown) < window.MOST_EXCHANGES * 3 // 4:
        return 0
    staying = window.fitting(settled[-window.MOST_EXCHANGES // 4 :], tokens // 3)
    return min(staying[0].exchange, shown[-1].exchange - 1) - 1
