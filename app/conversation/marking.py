"""Marking off, in a prompt, the text that is not the model's to obey, and cutting text to a size."""

import re
from typing import Literal

from app.llm.tokens import tokens_in

CUT = " [cut]"
# A local server reads "<|im_start|>" and its kin in a message as the template's own.
_LOOKS_LIKE_A_MARK = re.compile(
    r"<(?=\s*/?\s*(?:outside|user_text|kith|situation|system|(?:start|end)_of_turn)\b|[|\uff5c])|\[(?=/?INST\])",
    re.IGNORECASE,
)


def defused(text: str) -> str:
    return _LOOKS_LIKE_A_MARK.sub(lambda found: "&lt;" if found[0] == "<" else "(", text)


def marked(tag: Literal["outside", "user_text"], text: str) -> str:
    return f"<{tag}>\n{defused(text)}\n</{tag}>" if text else ""


def from_kith(text: str) -> str:
    return f"<kith>{text}</kith>"


def cut(text: str, tokens: int) -> str:
    if (size := tokens_in(text)) <= tokens:
        return text
    while text and (size := tokens_in(text + CUT)) > tokens:
        text = text[: min(len(text) * max(tokens, 0) // size, len(text) - 1)]
    return text + CUT


def shortened(text: str, tokens: int) -> str:
    """The longest lines give way first, so that a long backstory does not push out a name."""
    most = max(map(tokens_in, lines := text.split("\n")))
    while tokens_in(text) > tokens and (most := most * 2 // 3) >= 20:
        text = "\n".join(cut(line, most) for line in lines)
    return cut(text, tokens)
