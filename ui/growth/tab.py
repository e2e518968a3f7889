"""A tab of the Growth page that holds one list."""

from collections.abc import Callable
from typing import Generic

from PySide6.QtWidgets import QWidget

from app.when.reading import Context
from ui.widgets.empty import Empty
from ui.widgets.rows.model import Batch, Face, Item
from ui.widgets.rows.view import Rows
from ui.window.desk import Desk
from ui.window.page import rows_or_empty

OPEN_KEYS = ("Return", "Enter")


class ListTab(QWidget, Generic[Item]):
    def __init__(
        self, name: str, desk: Desk, face_of: Callable[[Item, Context], Face], rows: type[Rows[Item]] = Rows
    ) -> None:
        super().__init__()
        self.desk, self.growth = desk, desk.engine.growth
        self.da: str | None = None
        self.empty = Empty()
        self.rows = rows(
            name, self.fetch, lambda item: face_of(item, desk.engine.here.context()), desk.jobs, desk.complain
        )
        self.body = rows_or_empty(self.rows, self.empty)
        self.setFocusProxy(self.rows)

    async def fetch(self, offset: int, limit: int) -> Batch[Item]:
        raise NotImplementedError

    async def show_for(self, da: str) -> None:
        changed, self.da = da != self.da, da
        self.rows.reload(from_the_top=changed)
