"""What is asked of a calendar, and what it answers. The engine needs these without the code that reads one."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from app.sources.items import Part

UNTITLED = "Untitled event"
MAX_TEXT = 300
MAX_WARNINGS = 20


class Span(NamedTuple):
    since: datetime
    until: datetime


class Row(NamedTuple):
    """An instance as it is stored."""

    key: str
    starts: int
    ends: int
    day: str | None
    title: str
    location: str
    link: str | None
    free: bool
    guests: str
    """A JSON list of addresses with their names, or empty."""
    part: Part


@dataclass(frozen=True, slots=True)
class View:
    """All that decides, besides the documents, which instances a calendar has."""

    span: Span
    zone: str
    addresses: frozenset[str]


@dataclass(frozen=True, slots=True)
class Read:
    rows: list[Row]
    title: str = ""
    entries: int = 0
    warnings: tuple[str, ...] = ()
    copy: bytes | None = None


def few(warnings: list[str]) -> tuple[str, ...]:
    different = list(dict.fromkeys(warnings))
    more = len(different) - MAX_WARNINGS
    return (*different[:MAX_WARNINGS], *[f"And {more:,} more."] * (more > 0))
