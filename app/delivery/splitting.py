"""Cutting a long text into messages that a service accepts."""

from bisect import bisect_right
from collections.abc import Callable

BREAKS = ("\n\n", "\n", ". ", " ")
"""The best place to cut comes first."""


def utf8_bytes(text: str) -> int:
    return len(text.encode(errors="replace"))


def utf16_units(text: str) -> int:
    return len(text.encode("utf-16-le", errors="replace")) // 2


def split(text: str, limit: int, *, size: Callable[[str], int] = len) -> list[str]:
    """Only the white space at a cut is lost. `size` counts as the service does, and at least one for a character."""
    parts, rest = [], text.strip()
    while rest:
        head = _longest_start(rest, limit, size)
        if len(head) < len(rest):
            cuts = (place + len(mark) for mark in BREAKS if (place := head.rfind(mark)) >= len(head) // 2)
            head = head[: next(cuts, len(head))]
        parts.append(head.rstrip())
        rest = rest[len(head) :].lstrip()
    return parts


def _longest_start(text: str, limit: int, size: Callable[[str], int]) -> str:
    return text[: max(1, bisect_right(range(1, min(limit, len(text)) + 1), limit, key=lambda end: size(text[:end])))]
