"""Controls for choosing. None changes under a wheel that is only scrolling the pane."""

from collections.abc import Mapping
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QButtonGroup, QComboBox, QPlainTextEdit, QRadioButton, QSlider, QWidget

from ui.theme.style import font
from ui.theme.tokens import GRID
from ui.widgets.basic import Label, Panel, literal, restyle
from ui.widgets.layout import clear, column, row

LEAST_LETTERS = 8


class Picker(QComboBox):
    def __init__(self, labels: Mapping[str, str]) -> None:
        """Takes the label of each value."""
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(LEAST_LETTERS)
        for value, label in labels.items():
            self.addItem(label, value)

    def choose(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QSlider):
    def __init__(self, name: str, lowest: int, highest: int) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setRange(lowest, highest)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class TextBox(QPlainTextEdit):
    def __init__(self, lines: int, placeholder: str = "") -> None:
        super().__init__(tabChangesFocus=True, placeholderText=placeholder)
        self.document().setDocumentMargin(2)
        # Lines wrap, but Qt would add a bar for a space that hangs over the edge.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 5 * GRID)


class Option(Panel):
    """A card that a click anywhere chooses."""

    def __init__(self, value: str, label: str, detail: str = "", sample: str = "", *beside: QWidget) -> None:
        super().__init__("option")
        self.value = value
        self.radio = QRadioButton(literal(label))
        self.radio.setFont(font(strong=True))
        self.radio.setAccessibleDescription(f"{detail} {sample}".strip())
        self.radio.toggled.connect(lambda on: restyle(self, "chosen", on))
        self.detail = Label(detail, tone="muted", size="small", wraps=True)
        self.below = column(gap=1, margins=(6, 0, 0, 0))
        if sample:
            self.below.addWidget(Label(f"“{sample}”", tone="accent", size="small", wraps=True))
        words = column(row(self.radio, self.detail, grows=self.detail), self.below, gap=0)
        self.setLayout(row(words, *beside, margins=(3, 2, 2, 2), grows=words))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.radio.click()
        self.radio.setFocus()


class Options(QWidget):
    chosen = Signal(str)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.cards: list[Option] = []
        self._group, self._cards = QButtonGroup(self), column()
        self._group.idClicked.connect(lambda place: self.chosen.emit(self.cards[place].value))
        self.setLayout(self._cards)

    def fill(self, cards: list[Option], value: str) -> None:
        for old in self.cards:
            self._group.removeButton(old.radio)
        before, self.cards = self.cards[-1:], cards
        clear(self._cards)
        for place, card in enumerate(cards):
            self._group.addButton(card.radio, place)
            self._cards.addWidget(card)
            card.radio.setChecked(card.value == value)
        # For the Tab key the new cards take the place of the old. Qt would put them last in the window.
        controls = [each for card in before + cards for each in card.findChildren(QAbstractButton)]
        for earlier, later in pairwise(controls):
            self.setTabOrder(earlier, later)
        if radio := self._group.checkedButton() or next((card.radio for card in cards), None):
            self.setFocusProxy(radio)
