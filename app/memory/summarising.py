"""Summarising a conversation, one call at a time, from where the last summary ended."""

import asyncio
from dataclasses import dataclass, replace
from functools import partial
from importlib.resources import files

from app.base.database import Transaction
from app.base.text import one_line
from app.llm.errors import BadAnswer, NoModel, TooLong
from app.llm.request import Request, Said
from app.llm.tokens import tokens_in
from app.memory import extraction, self_memory, shelf, transcript, turn_store
from app.memory.extraction import Briefing, Findings
from app.memory.memory_store import memories
from app.memory.parts import Parts
from app.memory.transcript import Stretch
from app.memory.turn import Thread
from app.memory.turn_store import conversations
from app.memory.words import telling, without_log_lines

INSTRUCTIONS = files("resources").joinpath("prompts", "summary.md").read_text("utf-8").strip()
MOST_CONTEXT = 16_000
"""Tokens. A longer stretch is read less well, and the findings would not fit the answer."""
LEAST_STRETCH = 150
SCHEMA_TOKENS = 700
MOST_KNOWN, MOST_PROMISES = 100, 10
LONGEST_SUMMARY, MOST_TOPICS, LONGEST_TOPIC = 800, 5, 40


@dataclass(frozen=True, slots=True)
class Step:
    moved: bool = False
    """False when there was nothing left to read."""
    calls: int = 0
    remembered: int = 0
    cost: float = 0.0


class Summarising:
    def __init__(self, parts: Parts, lock: asyncio.Lock) -> None:
        """Nothing is forgotten while the lock is held."""
        self._parts, self._database, self._gateway = parts, parts.database, parts.gateway
        self._lock = lock
        self._one_at_a_time = asyncio.Lock()
        self._failures: dict[str, int] = {}

    async def step(self, conversation_id: str, *, gives_up: bool = False) -> Step:
        """Reads the next stretch. Raises `ModelError`, and the conversation then waits as it was.

        After a useless answer the next stretch is shorter. With `gives_up` a third passes it over.
        """
        async with self._one_at_a_time:
            failures = self._failures.get(conversation_id, 0)
            if not await self._pass_over_plain(conversation_id):
                return Step()
            if not self._gateway.connected:
                raise NoModel(
                    "Summarising takes a model, so the conversation waits. It can be searched meanwhile.",
                    "Connect one in Settings, under Models.",
                )
            context = min((await self._gateway.abilities("fast")).context, MOST_CONTEXT)
            room = context * 3 // 4 - tokens_in(INSTRUCTIONS) - SCHEMA_TOKENS - tokens_in(" " * LONGEST_SUMMARY)
            tokens = max(room * 3 // 4 >> min(failures, 2), LEAST_STRETCH)
            thread, stretch = await self._database.read(lambda tx: self._next(tx, conversation_id, tokens))
            try:
                step = await self._read(thread, stretch, known_tokens=room // 4, max_output=context // 4)
            except (BadAnswer, TooLong):
                self._failures[conversation_id] = failures + 1
                if not (gives_up and failures >= 2):
                    raise
                await self._database.write(lambda tx: _advance(tx, conversation_id, stretch.through))
                step = Step(moved=True, calls=1)
            self._failures.pop(conversation_id, None)
            return step

    async def _pass_over_plain(self, conversation_id: str) -> bool:
        """Reminders and commands need no model. Returns whether something after them does."""
        while True:
            thread, stretch = await self._database.read(lambda tx: self._next(tx, conversation_id, LEAST_STRETCH))
            if stretch.pages or stretch.through <= thread.summarised_through:
                return bool(stretch.pages)
            await self._database.write(partial(_advance, conversation_id=conversation_id, through=stretch.through))

    def _next(self, tx: Transaction, conversation_id: str, tokens: int) -> tuple[Thread, Stretch]:
        thread = turn_store.thread(tx, conversation_id)
        if thread.off_record or thread.kind == "job":
            return thread, Stretch(0, {}, [])
        return thread, transcript.next_stretch(tx, thread, self._parts.here.context(), tokens=tokens)

    async def _read(self, thread: Thread, stretch: Stretch, *, known_tokens: int, max_output: int) -> Step:
        step = Step(moved=True)
        for number, page in enumerate(stretch.pages, 1):
            briefing = await self._database.read(
                partial(self._briefing, conversation_id=thread.id, stretch=stretch, page=page, tokens=known_tokens)
            )
            said = Said("user", _worded(briefing, page))
            request = Request("summary", INSTRUCTIONS, (said,), max_output=max_output)
            findings, answer = await self._gateway.structured(request, Findings)
            async with self._lock:
                new = await self._keep(findings, briefing, ends=number == len(stretch.pages))
            step = replace(step, calls=number, remembered=step.remembered + (new or 0), cost=step.cost + answer.cost)
            if new is None:
                break
        return step

    def _briefing(self, tx: Transaction, conversation_id: str, stretch: Stretch, page: str, tokens: int) -> Briefing:
        promised = self_memory.promised(tx, self._parts.clock.now(), limit=MOST_KNOWN)
        still_open = [each for each in promised if each.state == "open" and not each.task_id][:MOST_PROMISES]
        tokens -= sum(tokens_in(each.text) for each in still_open)
        words, known = telling(page), []
        its_own = shelf.fetch(tx, shelf.CURRENT, memories.c.assistant_id.is_(None), limit=50 * MOST_KNOWN)
        shared = {memory: len(words & telling(memory.text)) for memory in its_own}
        for memory in sorted(filter(shared.__getitem__, shared), key=lambda each: -shared[each])[:MOST_KNOWN]:
            if (tokens := tokens - tokens_in(memory.text) - 2) < 0:
                break
            known.append(memory)
        return Briefing(turn_store.thread(tx, conversation_id), stretch, known, still_open)

    async def _keep(self, findings: Findings, briefing: Briefing, *, ends: bool) -> int | None:
        """None if something that the model was shown has been forgotten, or summarised elsewhere, meanwhile."""
        thread, stretch = briefing.thread, briefing.stretch

        def keep(tx: Transaction) -> int | None:
            if not _still_stands(tx, briefing):
                return None
            topics = (one_line(topic, width=LONGEST_TOPIC) for topic in findings.topics)
            turn_store.change_thread(
                tx,
                thread.id,
                summary=one_line(without_log_lines(findings.summary), width=LONGEST_SUMMARY) or thread.summary,
                topics=list(dict.fromkeys(filter(None, topics)))[:MOST_TOPICS] or thread.topics,
            )
            if ends:
                _advance(tx, thread.id, stretch.through)
            return extraction.keep(tx, findings, briefing, self._parts.here.context())

        return await self._database.write(keep)


def _still_stands(tx: Transaction, briefing: Briefing) -> bool:
    then, read = briefing.thread, briefing.stretch.exchanges
    threads = turn_store.threads(tx, conversations.c.id == then.id)
    stored = transcript.exchanges_of(tx, then.id, min(read), max(read))
    texts = {turn.id: turn.text for exchange in stored.values() for turn in exchange}
    return (
        [(now.summary, now.topics, now.off_record) for now in threads] == [(then.summary, then.topics, False)]
        and threads[0].summarised_through < min(read)
        and all(texts.get(turn.id) == turn.text for exchange in read.values() for turn in transcript.usable(exchange))
        and len(shelf.fetch(tx, memories.c.id.in_([each.id for each in briefing.known]))) == len(briefing.known)
    )


def _advance(tx: Transaction, conversation_id: str, through: int) -> None:
    for thread in turn_store.threads(tx, conversations.c.id == conversation_id):
        turn_store.change_thread(tx, thread.id, summarised_through=max(through, thread.summarised_through))


def _worded(briefing: Briefing, page: str) -> str:
    sections = {
        "Summary so far": briefing.thread.summary,
        "Known memories": "\n".join(f"{place}. {one_line(each.text)}" for place, each in enumerate(briefing.known, 1)),
        "Open promises": "\n".join(f"{place}. {each.text}" for place, each in enumerate(briefing.promised, 1)),
        "Conversation": page,
    }
    return "\n\n".join(f"{title}:\n{text}" for title, text in sections.items() if text)
