"""Choosing which of a server's tools the model is offered."""

from collections.abc import Collection, Sequence

from PySide6.QtWidgets import QCheckBox, QWidget

from app.base.errors import BadInput
from app.base.text import one_line
from app.conversation.mcp.standing import Shown
from ui.settings.tab import note
from ui.widgets.basic import Button, Label, literal
from ui.widgets.layout import clear, column, holding, row

NAME_WIDTH = 50
ABOUT_WIDTH = 80
COST = "The model reads about each ticked tool with every message."


class ToolChoice(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._boxes: dict[str, QCheckBox] = {}
        self._list = column(gap=1)
        cost = note(COST)
        self._turn = Button("All or none", self._all_or_none, look="quiet")
        self.setLayout(column(row(cost, self._turn, grows=cost), self._list))
        self.hide()

    def offer(self, tools: Sequence[Shown], chosen: Collection[str]) -> None:
        """With none of them `chosen`, all are."""
        clear(self._list)
        everything = not any(each.name in chosen for each in tools)
        self._boxes = {each.name: QCheckBox(literal(one_line(each.name, width=NAME_WIDTH))) for each in tools}
        previous: QWidget = self._turn
        for tool, box in zip(tools, self._boxes.values(), strict=True):
            box.setChecked(everything or tool.name in chosen)
            box.setAccessibleName(f"Offer {one_line(tool.name)}")
            box.setAccessibleDescription(tool.description)
            about = Label(one_line(tool.description, width=ABOUT_WIDTH), tone="muted", size="small", wraps=True)
            self._list.addWidget(line := holding(row(box, about, grows=about)))
            line.show()
            self.setTabOrder(previous, box)
            previous = box
        widest = max((box.sizeHint().width() for box in self._boxes.values()), default=0)
        for box in self._boxes.values():
            box.setMinimumWidth(widest)
        self.setVisible(bool(tools))

    def ticked(self) -> list[str]:
        return [name for name, box in self._boxes.items() if box.isChecked()]

    def as_setting(self) -> list[str]:
        """Empty for all, so that those which the server gains later are offered too."""
        if self._boxes and not self.ticked():
            raise BadInput("Tick at least one tool.", "To use none, switch the server off in the list.")
        return self.ticked() if len(self.ticked()) < len(self._boxes) else []

    def _all_or_none(self) -> None:
        on = len(self.ticked()) < len(self._boxes)
        for box in self._boxes.values():
            box.setChecked(on)
