"""Text as it is read aloud: without Markdown's marks, and without addresses."""

import re

from app.base.text import one_line, printable

MAX_SPOKEN_CHARACTERS = 500
# Far more than is ever spoken, and little enough that no pattern below can be slow.
_CONSIDERED = 4000
_ADDRESS = r"\b(?:[a-z][a-z0-9+]{1,15}://|www\.|mailto:)(?:\([^\s()]*\)|[.,;:!?*_`'\"]*[^\s<>().,;:!?*_`'\"])+"
_STEPS = tuple(
    (re.compile(pattern, re.MULTILINE | re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"^[ \t]*(?:```|~~~)\w*[ \t]*$|^[ \t]*[-*_=|:][-*_=|: \t]{2,}$", ""),
        (r"!?\[([^\[\]\n]*)\]\((?:[^()\n]|\([^()\n]*\))*\)", r"\1"),
        (rf"\({_ADDRESS}\)|<?{_ADDRESS}>?", ""),
        (r"^[ \t]*(?:(?:#{1,6}|[-*+•])[ \t]+|>[ \t]*)+(?:\[[ x]\][ \t]*)?", ""),
        (r"(?<![\w*])(\*{1,3}|_{1,3}|~~)(?=[^\s*])(.{1,500}?)(?<=\S)\1(?![\w*])", r"\2"),
        (r"(?<![\w*])([*_])(?=[^\s*])(.{1,500}?)(?<=\S)\1(?![\w*])", r"\2"),
        (r"`+|^[ \t]*\||\|[ \t]*$", ""),
        (r"[ \t]\|[ \t]", ", "),
        (r"[ \t]+(?=[.,;:!?](?:\s|$))", ""),
        # The end of a line is a pause, as in a list.
        (r"(?<=\w)[ \t]*\n(?=\s*\S)", ". "),
    )
)


def speakable(text: str) -> str:
    """Empty if no word is left."""
    text = printable(text[:_CONSIDERED])
    for pattern, replacement in _STEPS:
        text = pattern.sub(replacement, text)
    return one_line(text, width=MAX_SPOKEN_CHARACTERS) if re.search(r"\w", text) else ""
