"""What the steps of one import share: its transaction, the record of earlier imports, and what is to be told."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from hashlib import sha256
from pathlib import Path
from typing import Any

from sqlalchemy import insert, select

from app.base.database import Transaction
from app.identity.store import Assistant
from app.transfer.arrival import Item, Value
from app.transfer.report import CAME_BEFORE, Imported, Refused
from app.transfer.tables import imported

TWICE = "It is there twice, and was taken once."


@dataclass(slots=True)
class Writing:
    tx: Transaction
    now: datetime
    zone: tzinfo
    pulses: Path
    trust: bool
    """Whether the user has asked for autonomy and jobs to stay as the files have them."""
    advance: Callable[[], None]
    assistants: dict[str, Assistant | None] = field(default_factory=dict)
    """By a character's `ref`, the one that it became, now or in an earlier import. None if there is no such one."""
    files: dict[Path, dict[str, str]] = field(default_factory=dict)
    """The folders to create if all goes well, with the text of each file in them."""
    imported: list[Imported] = field(default_factory=list)
    refused: list[Refused] = field(default_factory=list)
    _before: dict[str, str | None] = field(init=False)
    _new: dict[str, str | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._before = {key: assistant_id for key, assistant_id in self.tx.execute(select(imported))}  # noqa: C416

    def fresh(self, items: Iterable[Item[Value]], *, within: str = "") -> Iterator[Item[Value]]:
        """Refuses those that have come before. `within` tells one assistant's from another's."""
        for item in items:
            if self.came_before(item, within=within):
                self.refuse(item, CAME_BEFORE)
            elif self.was_taken(item, within=within):
                self.refuse(item, TWICE)
            else:
                yield item

    def came_before(self, item: Item[Any], *, within: str = "") -> bool:
        return any(key in self._before for key in _keys(item, within))

    def was_taken(self, item: Item[Any], *, within: str = "") -> bool:
        """In this import."""
        return any(key in self._new for key in _keys(item, within))

    def became(self, item: Item[Any]) -> str | None:
        """The id of the assistant that an earlier import made of it, unless that one has been removed."""
        return next(filter(None, map(self._before.get, item.keys)), None)

    def keep(self, item: Item[Any], *notes: str, name: str = "", review: bool = False, within: str = "") -> None:
        self.remember(item, within=within)
        self.imported.append(
            Imported(item.kind, name or item.name, " ".join(filter(None, (item.note, *notes))), review)
        )
        self.advance()

    def remember(self, item: Item[Any], *, within: str = "", assistant_id: str | None = None) -> None:
        """So that it does not come again."""
        self._new |= {key: assistant_id for key in _keys(item, within) if key not in self._before}

    def refuse(self, item: Item[Any], reason: str) -> None:
        self.refused.append(item.refused(reason))
        self.advance()

    def close(self) -> None:
        rows = [{"key": key, "assistant_id": assistant_id} for key, assistant_id in self._new.items()]
        self.tx.execute_many(insert(imported), rows)


def _keys(item: Item[Any], within: str) -> Iterable[str]:
    return (sha256(f"{within} {key}".encode()).hexdigest()[:32] for key in item.keys) if within else item.keys
