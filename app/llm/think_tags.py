"""Tells a model's reasoning from its answer, where it writes both as one text."""

import re

from app.llm.request import Delta

_OPENING = ("<think>", "<thinking>", "[THINK]")
_CLOSING = ("</think>", "</thinking>", "[/THINK]")
_CLOSES = re.compile("|".join(map(re.escape, _CLOSING)))


class ThinkTags:
    """Only a tag at the very start opens. Some chat templates write that one themselves: `opened` is for those."""

    def __init__(self, *, opened: bool = False) -> None:
        self._opened = opened
        self._state = "start"
        self._held = ""
        self._tagged = False

    @property
    def untagged(self) -> bool:
        """Whether the text had no tag that counted."""
        return not self._tagged

    def feed(self, piece: str) -> list[Delta]:
        self._held += piece
        found = []
        if self._state == "start":
            self._begin()
        if self._state == "reasoning":
            found.append(Delta("reasoning", self._reasoning()))
        if self._state == "gap" and (rest := self._held.lstrip()):
            self._state, self._held = "text", rest
        if self._state == "text":
            found.append(Delta("text", self._held))
            self._held = ""
        return [delta for delta in found if delta.text]

    def end(self) -> list[Delta]:
        held, self._held = self._held, ""
        return [Delta("reasoning" if self._state == "reasoning" else "text", held)] if held.strip() else []

    def _begin(self) -> None:
        start = self._held.lstrip()
        if tag := next((tag for tag in _OPENING if start.startswith(tag)), None):
            self._state, self._held, self._tagged = "reasoning", start.removeprefix(tag), True
        elif not any(tag.startswith(start) for tag in _OPENING):
            self._state, self._held = "reasoning" if self._opened else "text", start

    def _reasoning(self) -> str:
        held = self._held
        if closing := _CLOSES.search(held):
            self._state, self._held, self._tagged = "gap", held[closing.end() :], True
            return held[: closing.start()]
        ends = range(max(0, len(held) - max(map(len, _CLOSING))), len(held))
        cut = next((at for at in ends if any(tag.startswith(held[at:]) for tag in _CLOSING)), len(held))
        self._held = held[cut:]
        return held[:cut]


def closed_only(text: str) -> tuple[str, str] | None:
    """The reasoning and the answer of a text that has just the closing tag, and does not merely speak of one."""
    closing = _CLOSES.search(text)
    if closing is None or any(tag in text for tag in _OPENING) or text[: closing.start()].count("`") % 2:
        return None
    return text[: closing.start()], text[closing.end() :]
