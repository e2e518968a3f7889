"""A column whose widgets last from one refresh to the next, so that selection, focus and folds stay as they are."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, TypeVar

from PySide6.QtWidgets import QWidget

from ui.widgets.layout import column

Shown = TypeVar("Shown", bound=QWidget)


class Keyed(QWidget, Generic[Shown]):
    def __init__(self, gap: int = 2) -> None:
        super().__init__()
        self.shown: dict[Hashable, Shown] = {}
        self._order: dict[Hashable, int] = {}
        self._column = column(gap=gap)
        self.setLayout(self._column)

    def keep(self, keys: Sequence[Hashable]) -> None:
        """Drops the others. Those that are new get their widget from `at`, in any order."""
        self._order = {key: place for place, key in enumerate(keys)}
        for key in [key for key in self.shown if key not in self._order]:
            self.drop(key)

    def drop(self, key: Hashable) -> None:
        self._column.removeWidget(gone := self.shown.pop(key))
        gone.hide()
        gone.deleteLater()

    def at(self, key: Hashable, make: Callable[[], Shown]) -> Shown:
        if key not in self.shown:
            place = sum(self._order[other] < self._order[key] for other in self.shown)
            self.shown[key] = make()
            self._column.insertWidget(place, self.shown[key])
            self.shown[key].show()
        return self.shown[key]
