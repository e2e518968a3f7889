"""What Whisper writes, as one would have typed it."""

import re

from app.base.text import printable

_STEPS = tuple(
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        # It learnt from subtitles, which name sounds: [Music], (coughs), *sighs*.
        (r"\[[^\]]*\]|^\s*\([^)]*\)|\*[^*]*\*|[♪♫]", " "),
        (r"\s+", " "),
        # The one way of its own to write a time that the grammar does not read.
        (r"(?<=\bat )(1[0-2]|[1-9]), ([0-5]\d)\b", r"\1:\2"),
    )
)


def tidied(text: str) -> str:
    """Empty if no word is left. A lone sentence loses its full stop, so that more can be said or typed after it."""
    text = printable(text)
    for pattern, replacement in _STEPS:
        text = pattern.sub(replacement, text)
    text = text.strip()
    if not re.search(r"[.!?] [A-Z]|\.\w\.$", text):
        text = text.rstrip(".…")
    return text if re.search(r"\w", text) else ""
