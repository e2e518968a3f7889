"""Pressing a button where there is none: by a reply of one word, or by a reaction."""

import re
from collections.abc import Sequence

APPROVE, DENY = "Approve", "Deny"
# Neither "ok" nor a thumb means that a reminder is done.
_MEANS = {
    "Done": ("✅", "✔", "☑", "did it"),
    "Snooze": ("💤", "⏰", "later"),
    "Skip": ("⏭",),
    APPROVE: ("👍", "✅", "yes", "approved"),
    DENY: ("👎", "❌", "no", "denied"),
}
_VARIATION = re.compile("[\ufe0f\U0001f3fb-\U0001f3ff]")


def label_meant(said: str, labels: Sequence[str]) -> str:
    """Empty unless that is all it says."""
    word = _VARIATION.sub("", said).casefold().strip(" \n.!")
    return next((label for label in labels if word in (label.casefold(), *_MEANS.get(label, ()))), "")


def how_to_answer(labels: Sequence[str]) -> str:
    ways = (f"{_MEANS[label][0]} {label.lower()}" if label in _MEANS else label.lower() for label in labels)
    return f"React or reply: {' · '.join(ways)}"
