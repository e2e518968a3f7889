"""Which memory a "forget" means. It cannot be undone, so on any doubt nothing is forgotten."""

from collections.abc import Sequence

from app.base.database import Transaction
from app.base.text import counted
from app.conversation import replies
from app.conversation.finding import meant
from app.conversation.last_said import last_said
from app.conversation.memory_phrases import Phrase, topic_of
from app.conversation.recollecting import quote
from app.conversation.requests import Plan
from app.memory import shelf, turn_store
from app.memory.memories import Memories
from app.memory.memory import Memory
from app.memory.turn import Turn
from app.memory.words import gist, telling
from app.schedule.board import Board
from app.when.read import read
from app.when.reading import MAX_TEXT, Context, Reading
from app.when.wording import listed

MOST_AT_ONCE, MOST_OFFERED = 20, 5
EXCHANGES_SEARCHED, MOST_TURNS = 100, 3
NOTHING = "Nothing was forgotten."
TOO_MUCH = (
    "That cannot be undone, so I do not do it on a sentence. Use the Memory page, `kith memory forget ID` or "
    f"`kith history forget ID`. {NOTHING}"
)
_OF_ANY_SUBJECT = telling("thing stuff part bit fact keep put")


class ForgetRequests:
    def __init__(self, memories: Memories) -> None:
        self._memories, self._database = memories, memories.parts.database
        self._board = Board(self._database, memories.parts.clock)

    async def plan(self, phrase: Phrase, text: str, context: Context, conversation_id: str | None) -> Plan | None:
        """None where it is about a task, or only a way of saying "never mind"."""
        if phrase.verb == "forget everything":
            return _declining(TOO_MUCH)
        if phrase.verb in ("forget that", "forget it"):
            return await self._that(phrase, context, conversation_id)
        found, said = await self._database.read(lambda tx: _matching(tx, phrase, conversation_id))
        request = None if phrase.explicit else read(text[:MAX_TEXT], context).request
        tasks = await meant(request, self._board, context) if request else []
        if not found:
            return await self._unremembered(phrase, said, is_task=bool(tasks))
        if tasks:
            return _declining(
                f"That could be the reminder {replies.named(tasks[0].task)} or the memory {quote(found[0].text)}, so "
                f"nothing was changed. Say “cancel the reminder …” or “forget memory {found[0].id}”."
            )
        if phrase.verb == "forget all about" and len(found) <= MOST_AT_ONCE:
            return await self._forgetting(found)
        exact = [each for each in found if phrase.subject == each.id or gist(phrase.subject) == gist(each.text)]
        if len(exact) == 1 or (len(found) == 1 and (phrase.explicit or _is_about(found[0], phrase.subject))):
            return await self._forgetting(exact or found)
        return _asking(found)

    async def purging(self) -> Plan:
        if not (backups := await self._memories.forgetting.backups()):
            return _declining("There are no backups.")

        async def purge() -> None:
            await self._memories.forgetting.purge_backups()

        what = f"{counted(backups, 'backup')} with one fresh one"
        return Plan(Reading("none"), f"Replace {what}", purge, outcome=f"Replaced {what}.")

    async def _that(self, phrase: Phrase, context: Context, conversation_id: str | None) -> Plan | None:
        last = await self._database.read(lambda tx: last_said(tx, conversation_id, context.now))
        if last.about_a_task and not (phrase.explicit and last.made):
            return _declining(f"That was a reminder, and “cancel that” ends it. {NOTHING}") if phrase.explicit else None
        if last.made:
            return await self._forgetting(last.made)
        if last.forgot:
            return _declining("That is forgotten already. Name anything else that I should forget.")
        if last.quoted or last.quotes_more:
            if len(last.quoted) == 1 and not last.quotes_more and phrase.verb == "forget that":
                return await self._forgetting(last.quoted)
            return _asking(last.quoted) if last.quoted else _declining(f"Say “forget what I said about …”. {NOTHING}")
        if last.said and (phrase.explicit or (phrase.verb == "forget that" and _was_talk(last.said, context))):
            return await self._forgetting([last.said])
        if last.said and last.said.by_model:
            return _declining("All right. Nothing was changed.")
        return _declining(f"I cannot tell what you mean. {NOTHING}") if phrase.explicit else None

    async def _unremembered(self, phrase: Phrase, said: Sequence[Turn], *, is_task: bool) -> Plan | None:
        """It may have been said in passing, and not be summarised yet."""
        if phrase.explicit and 0 < len(said) <= MOST_TURNS:
            return await self._forgetting(said)
        if phrase.explicit and said:
            return _declining(f"You spoke of that many times. The Memory page can forget the conversation. {NOTHING}")
        if is_task or (self._memories.parts.gateway.connected and not phrase.explicit):
            return None
        return _declining(f"No memory {'' if phrase.explicit else 'or reminder '}matches that, so nothing was changed.")

    async def _forgetting(self, gone: Sequence[Memory | Turn]) -> Plan:

        async def forget() -> None:
            await self._memories.forgetting.these([each.id for each in gone])

        named = listed(quote(each.text) for each in gone)
        versions = [await self._memories.keeping.history(each.id) for each in gone if isinstance(each, Memory)]
        if older := sum(len(its) - 1 for its in versions if its[0] in gone):
            named += f", with {counted(older, 'older version')}"
        outcome = f"Forgotten: {named}."
        if backups := await self._memories.forgetting.backups():
            outcome += f" {counted(backups, 'backup')} may still hold it; say “purge the backups” to replace them."
        return Plan(Reading("none"), f"Forget for good: {named}.", forget, outcome=outcome, unrecorded=True)


def _declining(text: str) -> Plan:
    return Plan(Reading("none"), text, unrecorded=True)


def _was_talk(said: Turn, context: Context) -> bool:
    """After a look at the reminders, "that" is one of them."""
    return said.by_model or ((reading := read(said.text[:MAX_TEXT], context)).kind == "none" and not reading.request)


def _asking(found: Sequence[Memory]) -> Plan:
    lines = [f"• {quote(each.text)}: say “forget memory {each.id}”" for each in found[:MOST_OFFERED]]
    more = ["The Memory page has the rest."] * (len(found) > MOST_OFFERED)
    return _declining("\n".join(["I am not sure what you mean, so nothing was forgotten.", *lines, *more]))


def _matching(tx: Transaction, phrase: Phrase, conversation_id: str | None) -> tuple[list[Memory], list[Turn]]:
    """Every word that matters must be in it."""
    if by_id := shelf.fetch(tx, shelf.among([phrase.subject])):
        return by_id, []
    if not (words := telling(phrase.subject) - _OF_ANY_SUBJECT):
        return [], []
    found = shelf.sharing(tx, words, least=len(words), limit=MOST_AT_ONCE + 1)
    if found or not (conversation_id and phrase.explicit):
        return found, []
    since = turn_store.thread(tx, conversation_id).exchanges - EXCHANGES_SEARCHED
    mine = turn_store.turns_of(tx, conversation_id, after=since, role="user")
    return [], [turn for turn in mine if words <= telling(turn.text)]


def _is_about(memory: Memory, subject: str) -> bool:
    """The passport in "my passport is in the blue folder", but not "blue"."""
    words, topic = telling(subject) - _OF_ANY_SUBJECT, topic_of(memory.text)
    names_it = bool(topic) and (topic <= words or (len(words) > 1 and words <= topic))
    return names_it or 2 * len(words) >= len(telling(memory.text))
