"""Sentences about the watch list, which need no model."""

import re
from typing import TYPE_CHECKING

from app.base.text import one_line, quoted
from app.heartbeat.wishes import spoken_wish, wish_in, words_of
from app.when.reading import Reading
from app.when.wording import listed

if TYPE_CHECKING:
    from app.conversation.requests import Plan
    from app.heartbeat.watching import Watches

LONGEST_SENTENCE = 200
_POLITE = re.compile(r"^(?:(?:hey|ok|okay|please|(?:can|could|will|would) you)[ ,]+)+", re.IGNORECASE)
_TELL = r"(?:please )?(?:(?:tell|notify|alert|ping|warn|nudge|remind) me|let me know|give me a shout)"
_IF = r"(?:if|when|whenever|once|as soon as|the moment)"
_REQUESTS = tuple(
    re.compile(form, re.IGNORECASE)
    for form in (
        rf"{_TELL},? {_IF} (.+)",
        rf"{_IF} (.+?),? (?:then )?{_TELL}",
        r"(?:watch(?: out)?|look out|keep an eye out) for (.+)",
    )
)
_STOP = re.compile(rf"(?:stop watching(?: for)?|(?:stop telling|don't tell|do not tell) me {_IF}) (.+)", re.IGNORECASE)
_LIST = re.compile(
    r"what are you watching(?: for)?|(?:(?:show|list|what's on|what is on)(?: me)? )?my watch ?list", re.IGNORECASE
)


def without_request(text: str) -> str:
    """Gives "the landlord writes" for "Tell me if the landlord writes.", and other words as they are."""
    plain = _plain(text)
    return next((found[1] for form in _REQUESTS if (found := form.fullmatch(plain))), plain)


async def plan_for(text: str, watches: "Watches") -> "Plan | None":
    from app.conversation.requests import Plan

    if len(text) > LONGEST_SENTENCE:
        return None
    plain, reading = _plain(text), Reading("none")
    if (wanted := without_request(text)) != plain and (wish := spoken_wish(wanted)):

        async def add() -> None:
            await watches.add(wanted)

        how = watches.how(wish)
        return Plan(reading, f"Add {quoted(wanted)} to your watch list. {how}", add, outcome=_added(wanted, how))
    if _LIST.fullmatch(plain):
        entries = [quoted(each.text) for each in await watches.all()]
        empty = "Your watch list is empty. Try “tell me if the landlord writes”."
        return Plan(reading, f"Your watch list has {listed(entries)}." if entries else empty)
    if stop := _STOP.fullmatch(plain):
        named = wish_in(stop[1])
        words = words_of(f"{named.sender} {named.topic}") or words_of(stop[1])
        if words and (meant := [each for each in await watches.all() if words <= words_of(each.text)]):

            async def remove() -> None:
                for each in meant:
                    await watches.remove(each.id)

            names = listed(quoted(each.text) for each in meant)
            return Plan(
                reading, f"Take {names} off your watch list.", remove, outcome=f"Took {names} off your watch list."
            )
    return None


def _added(wanted: str, how: str) -> str:
    return f"Added {quoted(wanted)} to your watch list. {how}"


def _plain(text: str) -> str:
    return _POLITE.sub("", one_line(text).replace("\u2019", "'")).rstrip(" .!?").removesuffix(" please").rstrip(",")
