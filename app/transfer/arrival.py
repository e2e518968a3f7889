"""What the readers find and the writer keeps, and what the user is told of it."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from app.base.text import one_line
from app.identity.presets import PresetName
from app.identity.schema import Identity
from app.identity.store import Revision, Role
from app.memory.turn import Thread, Turn
from app.transfer.report import NAME_WIDTH, Refused

if TYPE_CHECKING:
    from app.transfer.leaving.own import Belongings

Value = TypeVar("Value")
FIRST = ""
"""In place of a character's `ref`: the first assistant that arrives or, if none does, the primary."""


@dataclass(frozen=True, slots=True)
class Character:
    ref: str
    """What stands for its id in the diary, opinions, events and pulses that arrive with it."""
    identity: Identity
    role: Role = "primary"
    """It becomes a worker where there is a primary already."""
    enabled: bool = True
    preset: PresetName = "custom"
    created_at: datetime | None = None
    source: str = ""
    """The program that it comes from, which names it if it has no name and the usual one is taken."""
    named: bool = True
    earlier: tuple[Revision, ...] = ()
    """Oldest first. The identity becomes one more revision, unless it is the last of these."""
    channels: tuple[str, ...] | None = None
    """Set for one from Kith's own export, whose `ref` is the id that it keeps if that is free."""


@dataclass(frozen=True, slots=True)
class UserName:
    text: str


@dataclass(frozen=True, slots=True)
class Instruction:
    text: str


@dataclass(frozen=True, slots=True)
class MailWatch:
    text: str


@dataclass(frozen=True, slots=True)
class Conversation:
    thread: Thread
    turns: tuple[Turn, ...]


@dataclass(frozen=True, slots=True)
class Pulse:
    id: str
    files: Mapping[str, str]
    """The text of each, by its path in the pulse's folder."""
    owner: str | None = None
    """A character's `ref`. None for the primary."""
    filed_under: str = ""
    """In Kith's own export: a worker's id or name, as the folder has it."""


@dataclass(frozen=True, slots=True)
class Item(Generic[Value]):
    kind: str
    name: str
    value: Value
    keys: tuple[str, ...]
    """It has come before if any of these has."""
    note: str = ""

    def refused(self, reason: str) -> Refused:
        return Refused(self.kind, self.name, reason)


Found = Iterator[Item[Any] | Refused]
"""What a reader gives."""


@dataclass(frozen=True, slots=True)
class Arrival:
    sources: tuple[str, ...]
    """The programs whose files these are."""
    items: tuple[Item[Any], ...]
    refused: tuple[Refused, ...] = ()
    belongings: "Belongings | None" = None
    """Set for Kith's own export."""

    def of(self, kind: type[Value]) -> list[Item[Value]]:
        return [each for each in self.items if type(each.value) is kind]


def item(kind: str, name: str, value: Value, *known_by: object, note: str = "") -> Item[Value]:
    """Each of `known_by` is enough to tell it from every other of its kind, in any folder and on any day."""
    keys = (json.dumps([kind, each], sort_keys=True, default=str) for each in known_by)
    digests = tuple(sha256(each.encode()).hexdigest()[:32] for each in keys)
    return Item(kind, one_line(name[: 4 * NAME_WIDTH], width=NAME_WIDTH), value, digests, note)


def refusal(kind: str, name: str, reason: object) -> Refused:
    return Refused(kind, one_line(name[: 4 * NAME_WIDTH], width=NAME_WIDTH), one_line(str(reason)))
