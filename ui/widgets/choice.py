"""A question that must be answered before Kith goes on."""

import asyncio
from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Glyph, Label
from ui.widgets.layout import STRETCH, at_top, column, row

WIDTH = 520


async def choose(title: str, question: str, detail: str, *answers: str, parent: QWidget | None = None) -> str:
    """The last answer is the one for Enter. Closing the dialog gives ""."""
    dialog, chosen = QDialog(parent), asyncio.get_running_loop().create_future()

    def settle(answer: str) -> None:
        if not chosen.done():
            chosen.set_result(answer)

    buttons = [
        Button(each, partial(settle, each), look="primary" if each == answers[-1] else "plain") for each in answers
    ]
    words = column(Label(question, strong=True, wraps=True), Label(detail, tone="muted", wraps=True), STRETCH)
    said = row(at_top(Glyph("alert", "caution", 7 * GRID)), words, gap=4, grows=words)
    dialog.setLayout(column(said, row(STRETCH, *buttons), gap=4, margins=5))
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(WIDTH)
    dialog.rejected.connect(partial(settle, ""))

    buttons[-1].setFocus()
    dialog.open()
    try:
        return str(await chosen)
    finally:
        dialog.hide()
        dialog.deleteLater()
