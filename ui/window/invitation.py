"""The offer of the interview, while there is no assistant."""

from collections.abc import Callable

from ui.theme.icons import MARK
from ui.theme.tokens import GRID
from ui.told import Told
from ui.widgets.basic import Button, Glyph, Label, Panel
from ui.widgets.layout import column, row

HINT = "interview"


class Invitation(Panel):
    def __init__(self, told: Told, begin: Callable[[], None]) -> None:
        super().__init__()
        self._told = told
        why = Label("Five questions give it a name, a character and a voice.", tone="muted", wraps=True)
        words = column(Label("Meet your assistant", strong=True), why, gap=0)
        buttons = (
            Button("Begin", begin, look="primary"),
            Button("", self._dismiss, look="quiet", icon="close", name="Not now"),
        )
        self.setLayout(row(Glyph(MARK, size=9 * GRID), words, *buttons, gap=3, margins=(4, 3, 2, 3), grows=words))
        self.hide()

    def offer(self, fitting: bool) -> None:
        self.setVisible(fitting and HINT not in self._told)

    def _dismiss(self) -> None:
        self._told.add(HINT)
        self.hide()
