"""The character in the assistant's own few words. Errors and status never pass through here."""

import zlib
from dataclasses import dataclass
from datetime import time
from functools import cache
from typing import Any

from app.identity.schema import Identity
from resources import character

REGISTERS = ("very_casual", "casual", "plain", "formal", "very_formal")
NAMES_FROM, KIND_FROM, PLAYFUL_FROM, NEVER_EXCLAIMS_FROM = 50, 75, 55, 60
AFTERNOON, EVENING = time(12), time(18)
SAMPLE = "water the plants."


@dataclass(frozen=True, slots=True)
class Nudge:
    """What stands before and after the user's own words, which are never altered."""

    lead: str
    close: str = ""

    def around(self, text: str) -> str:
        stop = "" if text.rstrip()[-1:] in ".!?…" else "."
        return f"{self.lead}: {text}{stop} {self.close}" if self.close else f"{self.lead}: {text}"


def greeting(identity: Identity, clock: time, *, occasion: str = "") -> str:
    """The same occasion gets the same words."""
    traits, part = (
        identity.personality.traits,
        "morning" if clock < AFTERNOON else "afternoon" if clock < EVENING else "evening",
    )
    opening = _addressed(identity, _line(identity, "greeting", occasion).format(part=part))
    mark = "!" if traits.playfulness >= PLAYFUL_FROM and traits.formality < NEVER_EXCLAIMS_FROM else "."
    return f"{opening}{mark} {_closing(identity, 'greeting', occasion)}".strip()


def nudge(identity: Identity, *, again: bool = False, occasion: str = "") -> Nudge:
    lead = _line(identity, "again" if again else "lead", occasion)
    return Nudge(_addressed(identity, lead), _closing(identity, "nudge", occasion))


def remark(identity: Identity, *, meeting: bool, occasion: str = "") -> Nudge:
    """For what the assistant has noticed by itself. It has no closing line, as the news may be bad."""
    return Nudge(_addressed(identity, _line(identity, "meeting" if meeting else "noticed", occasion)))


def tone(identity: Identity) -> str:
    """The character in two or three words, for a model that gets no more of it."""
    traits = identity.personality.traits
    moods = {"warm": traits.warmth >= NAMES_FROM, "playful": traits.playfulness >= PLAYFUL_FROM}
    return ", ".join([_register(identity).replace("_", " "), *(mood for mood, holds in moods.items() if holds)])


def sample_line(identity: Identity) -> str:
    unaddressed = Nudge(_line(identity, "lead", ""), _closing(identity, "nudge", ""))
    return f"{greeting(identity, time(9))} {unaddressed.around(SAMPLE)}"


def _addressed(identity: Identity, words: str) -> str:
    name = identity.relationship.principal
    return f"{words}, {name}" if name and identity.personality.traits.warmth >= NAMES_FROM else words


def _closing(identity: Identity, what: str, occasion: str) -> str:
    """One line at most, since it is heard many times a day."""
    traits = identity.personality.traits
    margins = {"playful": traits.playfulness - PLAYFUL_FROM, "kind": traits.warmth - KIND_FROM}
    if not (moods := [mood for mood, margin in margins.items() if margin >= 0]):
        return ""
    # A character that is both greets kindly and nudges playfully.
    return _line(identity, f"{moods[-1 if what == 'greeting' else 0]}_{what}", occasion)


def _line(identity: Identity, kind: str, occasion: str) -> str:
    lines = _phrases()[_register(identity)][kind]
    return str(lines[zlib.crc32(occasion.encode()) % len(lines)])


def _register(identity: Identity) -> str:
    return REGISTERS[min(identity.personality.traits.formality, 99) * len(REGISTERS) // 100]


@cache
def _phrases() -> dict[str, Any]:
    return character("phrases")
