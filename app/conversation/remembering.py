"""Memory's part in a conversation."""

import re
from dataclasses import replace

from app.base.errors import BadInput
from app.conversation.forget_requests import ForgetRequests
from app.conversation.last_said import last_said
from app.conversation.memory_phrases import Phrase, is_question, phrase_in
from app.conversation.prompt_memory import Recalled, recalled
from app.conversation.recollecting import Recollecting, quote, saying
from app.conversation.requests import Plan
from app.conversation.tools.memory import OFF_THE_RECORD, memory_tools
from app.conversation.tools.tool import Scene, Tool
from app.memory import turn_store
from app.memory.keeping import drafted
from app.memory.listening import REMEMBERED
from app.memory.memories import Memories
from app.memory.recall.service import Recall
from app.when.read import read
from app.when.reading import MAX_TEXT, Context, Reading

WHAT_TO_REMEMBER = "What should I remember? Try “remember that my passport is in the blue folder”."
NOT_KNOWN = "I remember nothing about that. To tell me, say “remember that …”."
_ABOUT_ONES_OWN = re.compile(
    r"\W*wh(?:ere|at|o|ich)\S* (?:(?:is|are|was) )?(?:my|our) |\W*where did (?:i|we) ", re.IGNORECASE
)
NO_RING = "It will not ring; for that, say “remind me”."


class Remembering:
    def __init__(self, memories: Memories, recall: Recall) -> None:
        self._memories, self._parts = memories, memories.parts
        self._recollecting = Recollecting(memories.parts.database, recall)
        self._forget_requests = ForgetRequests(memories)
        self._tools: list[Tool] = []

    async def command(self, text: str, context: Context, conversation_id: str | None) -> Plan | None:
        """For "remember that ..." and "forget that". Asked before the sentence is read as a reminder."""
        match phrase := phrase_in(text, context, name=self._parts.registry.name):
            case None:
                return await self._mistaken_for_a_listing(text, context)
            case Phrase("remember" | "remember that"):
                return await self._remembering(phrase.subject, context, conversation_id)
            case Phrase("list"):
                return await self._recollecting.listing(phrase.subject, context)
            case Phrase("promises"):
                return await self._recollecting.promises(phrase.subject, context)
            case Phrase("recall"):
                reading = read(text[:MAX_TEXT], context)
                if self._parts.gateway.connected and reading.kind == "none" and not reading.request:
                    return None
                found = await self._recollecting.answer(phrase.subject, context)
                return found or (None if reading.request else saying(NOT_KNOWN))
            case Phrase("purge"):
                return await self._forget_requests.purging()
        return await self._forget_requests.plan(phrase, text, context, conversation_id)

    async def answer(self, text: str, context: Context) -> Plan | None:
        """With no model: what is remembered that answers a question. Asked when nothing else understood it."""
        name = self._parts.registry.name
        if (phrase := phrase_in(text, context, name=name)) and phrase.verb == "recall":
            return await self._recollecting.answer(phrase.subject, context)
        if not is_question(text, name=name):
            return None
        found = await self._recollecting.answer(text, context)
        if found or self._parts.gateway.connected or not _ABOUT_ONES_OWN.match(text):
            return found
        return None if read(text[:MAX_TEXT], context).request else saying(NOT_KNOWN)

    async def instructions(self) -> str:
        """The user's standing instructions."""
        return await self._memories.keeping.instructions()

    async def for_prompt(self, scene: Scene, *, tokens: int) -> Recalled:
        """What bears on `scene.said`, and the assistant's own promises and strategies. Never outside text."""
        return await recalled(self._parts, scene, tokens=tokens)

    def tools(self) -> list[Tool]:
        self._tools = self._tools or memory_tools(self._memories)
        return self._tools

    async def _remembering(self, text: str, context: Context, conversation_id: str | None) -> Plan | None:
        database, source = self._parts.database, None
        if conversation_id and (await database.read(lambda tx: turn_store.thread(tx, conversation_id))).off_record:
            return saying(OFF_THE_RECORD)
        if not text:
            last = await database.read(lambda tx: last_said(tx, conversation_id, context.now))
            source = None if last.made or last.about_a_task else last.said
            if last.made:
                return saying(f"{REMEMBERED} {quote(last.made[0].text)}.", [last.made[0].id])
            if not source or source.outside or is_question(source.text) or len(source.text) > MAX_TEXT:
                # What the model said may be meant, and it has the tool for that.
                return None if source and source.by_model else saying(WHAT_TO_REMEMBER)
            text = source.text
        try:
            draft = replace(drafted(_capitalised(text), "told", context.now), conversation_id=conversation_id)
        except BadInput as error:
            return saying(str(error))
        draft = replace(draft, turn_id=source.id) if source else draft
        placed = await self._memories.keeping.foresee(draft)

        async def remember() -> None:
            await self._memories.keeping.keep(draft, exchange=source.exchange if source else None)

        what = quote(placed.memory.text) + "".join(f", in place of {quote(old.text)}" for old in placed.replaced[:1])
        timed = bool(read(f"remind me {text}"[:MAX_TEXT], context).spans) and any(map(str.isdigit, text))
        notes = ["I knew that already."] * placed.known + [NO_RING] * timed
        return Plan(
            Reading("none"),
            " ".join([f"Remember {what}.", *notes]),
            remember,
            outcome=" ".join([f"{REMEMBERED} {what}.", *notes]),
            memory_ids=(placed.memory.id, *(old.id for old in placed.replaced[:1])),
        )

    async def _mistaken_for_a_listing(self, text: str, context: Context) -> Plan | None:
        """Such as "what room is the budget meeting in?", which the grammar takes to ask for the whole diary."""
        if self._parts.gateway.connected or not is_question(text):
            return None
        request = read(text[:MAX_TEXT], context).request
        return await self._recollecting.named_in(text, context) if request and request.verb == "list" else None


def _capitalised(text: str) -> str:
    """Not "iPhone", nor an address."""
    first = text.split()[0]
    return text[0].upper() + text[1:] if first.replace("'", "").isalpha() and first.islower() else text
