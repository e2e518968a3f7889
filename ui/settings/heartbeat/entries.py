"""A short list in a card, with a button on each entry."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from PySide6.QtWidgets import QWidget

from ui.settings.tab import note
from ui.theme.tokens import Tone
from ui.widgets.basic import Button, Glyph, Label, Panel, rule
from ui.widgets.layout import clear, column, holding, row


@dataclass(frozen=True, slots=True)
class Entry:
    key: str
    icon: str
    title: str
    detail: str
    name: str
    """The button's, for a screen reader."""
    press: Callable[[], object] = field(compare=False)
    tone: Tone = "muted"


class Entries(QWidget):
    def __init__(self, verb: str, empty: str, after: QWidget) -> None:
        """The keyboard goes to `after` when the button that had it is gone."""
        super().__init__()
        self._verb, self._after = verb, after
        self._shown: Sequence[Entry] = ()
        self._buttons: dict[str, Button] = {}
        self._empty, self._card, self._rows = note(empty), Panel(), column(gap=0)
        self._card.setLayout(self._rows)
        self.setLayout(column(self._empty, self._card, gap=0))
        self._card.hide()

    def show_entries(self, entries: Sequence[Entry]) -> None:
        if entries == self._shown:
            return
        focused = next((key for key, button in self._buttons.items() if button.hasFocus()), None)
        self._shown, self._buttons = entries, {}
        clear(self._rows)
        for place, entry in enumerate(entries):
            button = self._buttons[entry.key] = Button(self._verb, entry.press, look="quiet", name=entry.name)
            words = column(Label(entry.title, wraps=True), note(entry.detail), gap=0)
            line = holding(row(Glyph(entry.icon, entry.tone), words, button, gap=3, margins=(3, 2, 2, 2), grows=words))
            for widget in (rule(), line) if place else (line,):
                self._rows.addWidget(widget)
                widget.show()
        self._card.setVisible(bool(entries))
        self._empty.setHidden(bool(entries))
        if focused:
            self._buttons.get(focused, self._after).setFocus()
