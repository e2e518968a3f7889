"""What an import takes and gives, and how far the indexes are."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple


class Line(NamedTuple):
    """A turn from a file. Its ids follow from what it says, so that it is known when it comes again."""

    id: str
    conversation_id: str
    at: datetime
    speaker: str
    text: str
    ref: str | None


def in_parts(lines: Sequence[Line], *, most: int, characters: int) -> Iterator[Sequence[Line]]:
    start, room = 0, characters
    for place, line in enumerate(lines, 1):
        room -= len(line.text)
        if room <= 0 or place - start == most or place == len(lines):
            yield lines[start:place]
            start, room = place, characters


@dataclass(frozen=True, slots=True)
class State:
    embeddings: Literal["local", "provider", "off"]
    """The setting."""
    model: str | None
    """None while words alone are searched."""
    downloaded: bool
    """Whether the built-in model is on this machine."""
    embedded: int
    total: int
    indexing: bool
    problem: str | None


@dataclass(frozen=True, slots=True)
class Embedded:
    """Published as embedding goes on, and with a total of 0 when it ends."""

    done: int
    total: int
