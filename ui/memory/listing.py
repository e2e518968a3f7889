"""A tab of the Memory page that is one list."""

from collections.abc import Callable
from typing import Generic

from PySide6.QtWidgets import QWidget

from app.base.text import one_line
from app.when.reading import Context
from ui.widgets.basic import Button
from ui.widgets.empty import Empty
from ui.widgets.layout import Part, column
from ui.widgets.rows.model import Batch, Face, Item
from ui.widgets.rows.view import Rows
from ui.window.desk import Desk
from ui.window.page import rows_or_empty

FORGET_KEYS = ("Del", "Ctrl+Backspace")
OPEN_KEYS = ("Return", "Enter")


class Listing(QWidget, Generic[Item]):
    def __init__(
        self,
        name: str,
        desk: Desk,
        show: Callable[[str], None],
        face_of: Callable[[Item, Context], Face],
        first_step: Button | None = None,
    ) -> None:
        super().__init__()
        self.desk, self.memories, self.go = desk, desk.engine.memories, show
        self.words = self.count = ""
        """What is searched for, and how much there is."""
        self.empty = Empty(first_step)
        self.rows = Rows(
            name, self.fetch, lambda item: face_of(item, desk.engine.here.context()), desk.jobs, desk.complain
        )
        self.setFocusProxy(self.rows)

    def lay_out(self, *above: Part) -> None:
        body = rows_or_empty(self.rows, self.empty)
        self.setLayout(column(*above, body, gap=1, margins=(0, 2, 0, 0), grows=body))

    async def fetch(self, offset: int, limit: int) -> Batch[Item]:
        raise NotImplementedError

    def search(self, words: str) -> None:
        changed, self.words = words != self.words, words
        self.rows.reload(from_the_top=changed)

    def describe(self, total: int, count: str, icon: str, title: str, purpose: str) -> None:
        """The last three are for when there is nothing."""
        self.count = f"{total:,} found" if self.words else count
        if self.words:
            self.empty.say(
                "search", f"Nothing holds “{one_line(self.words, width=60)}”", "Try fewer words.", offers=False
            )
        else:
            self.empty.say(icon, title, purpose)
