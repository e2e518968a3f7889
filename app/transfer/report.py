"""What an import and an export tell. Scripts rely on these field names."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

NAME_WIDTH = 200
CAME_BEFORE = "It was imported before."
HERE_ALREADY = "It is here already."
WAITING = "Waiting for a reminder to ring first"
OWN = "Kith"
"""The source of an export."""
MARKER = "kith-export.json"
KINDS = {
    "assistant": ("assistant", "assistants"),
    "user": ("name of yours", "names of yours"),
    "task": ("task", "tasks"),
    "pulse": ("pulse", "pulses"),
    "routine": ("routine", "routines"),
    "person": ("person", "people"),
    "checklist": ("checklist entry", "checklist entries"),
    "instruction": ("instruction", "instructions"),
    "memory": ("memory", "memories"),
    "conversation": ("conversation", "conversations"),
    "opinion": ("opinion", "opinions"),
    "diary": ("diary entry", "diary entries"),
    "growth": ("growth event", "growth events"),
    "promise": ("promise", "promises"),
    "strategy": ("strategy", "strategies"),
    "work": ("piece of work", "pieces of work"),
    "quieted": ("quieted subject", "quieted subjects"),
    "message": ("message", "messages"),
}
"""In the order in which they are shown."""


@dataclass(frozen=True, slots=True)
class Imported:
    kind: str
    name: str
    note: str = ""
    """How it differs from what it was, if it does."""
    review: bool = False
    """Whether it is paused until the user has looked at it."""


@dataclass(frozen=True, slots=True)
class Refused:
    kind: str
    name: str
    reason: str


@dataclass(frozen=True, slots=True)
class Report:
    sources: tuple[str, ...]
    imported: tuple[Imported, ...]
    refused: tuple[Refused, ...]


@dataclass(frozen=True, slots=True)
class Exported:
    folder: str
    format: int
    files: int
    bytes: int
    counts: Mapping[str, int]
    """By kind."""
    left_out: tuple[Refused, ...]


@dataclass(frozen=True, slots=True)
class Step:
    """How far it is."""

    doing: str
    done: int
    total: int


def in_numbers(kinds: Iterable[str]) -> str:
    """Such as "1 assistant, your name, 12 memories"."""
    said = []
    for kind, number in Counter(kinds).items():
        noun = KINDS.get(kind, (kind, f"{kind}s"))[number != 1]
        said.append("your name" if kind == "user" else f"{number:,} {noun}")
    return ", ".join(said)
