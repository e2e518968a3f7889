"""The model of one tier, and its price."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from app.base.errors import BadInput
from app.base.sections.model import MAX_NAME
from app.llm.wording import amount_from
from ui.settings.tab import note
from ui.widgets.controls import Picker
from ui.widgets.form import Field, side_by_side
from ui.widgets.layout import STRETCH, column, holding

SHOWN_AT_ONCE = 12


class TierField(QWidget):
    chosen = Signal()

    def __init__(self, use: str) -> None:
        """`use` is what the model is for, in the middle of a sentence."""
        super().__init__()
        self.box = Picker({})
        self.box.setLineEdit(line := QLineEdit(maxLength=MAX_NAME))
        self._line = line
        line.setObjectName("bare")
        self.box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.box.setMaxVisibleItems(SHOWN_AT_ONCE)
        if completer := self.box.completer():
            completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self.box.currentTextChanged.connect(self.chosen)
        self.field, self.price = Field(f"For {use}", self.box), note("")
        self._lines = QLineEdit(placeholderText="$"), QLineEdit(placeholderText="$")
        self._amounts = [Field(f"Price {way}", each) for way, each in zip(("in", "out"), self._lines, strict=True)]
        for way, each in zip(("in", "out"), self._lines, strict=True):
            each.setAccessibleName(f"Price {way} for {use}")
        self._own = holding(side_by_side(*self._amounts))
        self.setLayout(column(self.field, self.price, self._own, STRETCH, gap=1))

    @property
    def model(self) -> str:
        return self.box.currentText().strip()

    def fill(self, model: str, usual: str, price: tuple[float, float] | None) -> None:
        self.box.clear()
        self.box.setEditText(model)
        self._line.setPlaceholderText(usual)
        for place, line in enumerate(self._lines):
            line.setText(f"{price[place]:f}".rstrip("0").rstrip(".") if price else "")
            self._amounts[place].complain("")

    def offer(self, models: Sequence[str]) -> None:
        chosen = self.model
        self.box.clear()
        self.box.addItems(models)
        self.box.setCurrentIndex(self.box.findText(chosen))
        self.box.setEditText(chosen)

    def ask_price(self, asked: bool, *, focus: bool = False) -> None:
        self._own.setVisible(asked)
        if focus:
            self._lines[0].setFocus()

    def own_price(self) -> tuple[float, float] | None:
        """Raises `BadInput`, and shows it beside the amount."""
        for field in self._amounts:
            field.complain("")
        if self._own.isHidden() or not any(line.text().strip() for line in self._lines):
            return None
        amounts = []
        for line, field in zip(self._lines, self._amounts, strict=True):
            try:
                amounts.append(amount_from(line.text()))
            except BadInput as error:
                field.complain(error.title)
                raise BadInput("A price cannot be read.") from None
        return amounts[0], amounts[1]
