"""What a list holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt

from ui.theme.tokens import Tone

Item = TypeVar("Item")
Index = QModelIndex | QPersistentModelIndex
BATCH = 100
BATCHES_KEPT = 8
_ROOT = QModelIndex()


@dataclass(frozen=True, slots=True)
class Group:
    title: str
    """Empty for a group with no heading."""
    count: int
    tone: Tone = "text"


@dataclass(frozen=True, slots=True)
class Batch(Generic[Item]):
    groups: Sequence[Group]
    """Of the whole list."""
    items: Sequence[Item]


@dataclass(frozen=True, slots=True)
class Face:
    """How an item looks."""

    key: str
    title: str
    note: str
    when: str
    icon: str = ""
    """Empty for a ring to tick."""
    tone: Tone = "muted"
    """Of the icon and the time."""
    badge: str = ""
    faded: bool = False
    colour: str = ""
    """Of the icon, in place of its tone."""

    def __str__(self) -> str:
        return ", ".join(filter(None, (self.title, self.badge, self.when, self.note)))


@dataclass(frozen=True)
class Verb(Generic[Item]):
    """Something that can be done to an item, by its key, its menu entry and, if it is `inline`, its icon."""

    label: str
    icon: str
    keys: tuple[str, ...]
    act: Callable[[Item], object]
    fits: Callable[[Item], bool] = lambda _: True
    inline: bool = False

    def only_for(self, kind: type[Item]) -> "Verb[Any]":
        """For a list that also holds other kinds of item."""
        return replace(self, fits=lambda item: isinstance(item, kind) and self.fits(item))


class RowsModel(QAbstractListModel, Generic[Item]):
    def __init__(self, face_of: Callable[[Item], Face]) -> None:
        super().__init__()
        self._face_of = face_of
        self._groups: Sequence[Group] = ()
        self._batches: dict[int, Sequence[Item]] = {}
        self._faces: dict[int, Face] = {}
        self._rows = 0

    def replace(self, batches: dict[int, Batch[Item]]) -> None:
        self.beginResetModel()
        self._groups = [group for group in next(reversed(batches.values())).groups if group.count]
        self._batches = {number: batch.items for number, batch in batches.items()}
        self._faces = {}
        self._rows = sum(group.count + bool(group.title) for group in self._groups)
        self.endResetModel()

    def extend(self, number: int, batch: Batch[Item]) -> None:
        self._batches[number] = batch.items
        if len(self._batches) > BATCHES_KEPT:
            del self._batches[next(iter(self._batches))]
            self._faces = {}

    def holds(self, number: int) -> bool:
        return number in self._batches

    def batch_at(self, row: int) -> int:
        return self._locate(row)[1] // BATCH

    def heading(self, row: int) -> Group | None:
        return self._locate(row)[0]

    def item(self, row: int) -> Item | None:
        heading, place = self._locate(row)
        items = self._batches.get(place // BATCH, ())
        return items[place % BATCH] if not heading and row >= 0 and place % BATCH < len(items) else None

    def face(self, row: int) -> Face | None:
        if row not in self._faces and (item := self.item(row)) is not None:
            self._faces[row] = self._face_of(item)
        return self._faces.get(row)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return self._rows

    def flags(self, index: Index) -> Qt.ItemFlag:
        usual = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        return Qt.ItemFlag.NoItemFlags if self.heading(index.row()) else usual

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        heading = self.heading(index.row())
        return heading.title if heading else str(self.face(index.row()) or "")

    def _locate(self, row: int) -> tuple[Group | None, int]:
        """The group that the row heads, if any, and how many items come before the row."""
        before = 0
        for group in self._groups:
            if group.title and row == 0:
                return group, before
            row -= bool(group.title)
            if row < group.count:
                break
            row, before = row - group.count, before + group.count
        return None, before + max(row, 0)
