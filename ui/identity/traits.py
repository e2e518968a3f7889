"""The twelve traits as sliders, and a line in the voice that they make."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QWidget

from app.identity.manner import sample_line
from app.identity.schema import TRAITS, Identity
from ui.theme.icons import MARK
from ui.theme.tokens import GRID
from ui.widgets.basic import Glyph, Label, Panel
from ui.widgets.controls import Slider
from ui.widgets.layout import row

# The three that shape the assistant's own words come first.
HEARD = ("formality", "warmth", "playfulness")


class Sample(Panel):
    def __init__(self) -> None:
        super().__init__()
        self.line = Label(wraps=True)
        self.line.setMinimumHeight(2 * self.line.fontMetrics().lineSpacing())
        self.setLayout(row(Glyph(MARK, size=7 * GRID), self.line, gap=3, margins=3, grows=self.line))

    def show_for(self, identity: Identity) -> None:
        self.line.say(f"“{sample_line(identity)}”")


class TraitSliders(QWidget):
    moved = Signal(str, int)

    def __init__(self) -> None:
        super().__init__()
        self.sliders: dict[str, Slider] = {}
        self._loading = False
        grid, half = QGridLayout(self), len(TRAITS) // 2
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(2 * GRID)
        grid.setColumnMinimumWidth(3, 6 * GRID)
        for place, trait in enumerate(dict.fromkeys(HEARD + TRAITS)):
            slider = self.sliders[trait] = Slider(trait.capitalize(), 0, 100)
            score = Label("0", tone="muted", size="small")
            score.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            score.setFixedWidth(score.fontMetrics().horizontalAdvance("100") + 2)
            slider.valueChanged.connect(partial(self._changed, trait, score))
            for across, widget in enumerate((Label(trait.capitalize()), slider, score)):
                grid.addWidget(widget, place % half, 4 * (place // half) + across)

    def load(self, scores: Mapping[str, int]) -> None:
        self._loading = True
        for trait, slider in self.sliders.items():
            slider.setValue(scores[trait])
        self._loading = False

    def scores(self) -> dict[str, int]:
        return {trait: slider.value() for trait, slider in self.sliders.items()}

    def _changed(self, trait: str, score: Label, value: int) -> None:
        score.setText(str(value))
        if not self._loading:
            self.moved.emit(trait, value)
