"""Noticing a reply that promises a reminder."""

import re

from app.memory.turn import Turn

NONE_WAS_SET = "No reminder was set just now. To set one, say “remind me”, with what and when."
_PROMISE = re.compile(
    r"\bI(?:'ll| will|'m going to| am going to| shall)(?: \w+){0,3}? (?:remind|ping|nudge|notify|alert|wake) you\b"
    r"|\bI(?:'ve| have|'ll| will)?(?: just| now)? (?:set|added|created|scheduled|made|saved|put in)(?: up)?"
    r" (?:you )?(?:a|an|the|your|that)(?: \w+){0,2} (?:reminder|alarm|timer)\b"
    r"|\b(?:reminder|alarm|timer)(?:'s| is| has been)?(?: now| all)? (?:set|added|created|scheduled|saved)\b"
    r"|\byou(?:'ll| will) (?:be reminded|get a reminder)\b",
    re.IGNORECASE,
)
_HEDGE = re.compile(r"\?|\b(?:not|no|never|cannot|if you|once you|tell me|let me know|just say)\b|n't\b", re.IGNORECASE)
_BRUSHED_OFF = re.compile(
    r"\b(?:no (?:problem|worries)|(?:don't|do not) (?:worry|forget)|won't forget)\b", re.IGNORECASE
)


def promises_a_reminder(reply: str) -> bool:
    """An offer, a question and a denial are no promise."""
    sentences = re.split(r"(?<=[.!?])\s+|\n", _BRUSHED_OFF.sub("", reply.replace("\u2019", "'")))
    return any(_PROMISE.search(each) and not _HEDGE.search(each) for each in sentences)


def sets_a_task(turn: Turn) -> bool:
    """Or may yet do so."""
    return turn.call is not None and turn.call.name == "create_task" and turn.state != "failed"
