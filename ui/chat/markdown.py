"""A model's reply as it streams: prose, and code on cards with a button to copy it."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication, QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from app.base.text import one_line
from ui.chat.markup import INDENT, Growing, Piece, pieces_of
from ui.widgets.basic import Button, Label, Panel
from ui.widgets.keyed import Keyed
from ui.widgets.layout import STRETCH, column, row
from ui.widgets.text import Text, exact

SLICE_SECONDS = 0.015
COPIED_MILLISECONDS = 1500


class CopyButton(Button):
    def __init__(self, name: str, text: Callable[[], str]) -> None:
        super().__init__("", self._copy, look="tool", icon="copy", name=name)
        self._text = text

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self._text())
        self.show_as("done", "good")
        QTimer.singleShot(COPIED_MILLISECONDS, self, partial(self.show_as, "copy"))


class _Prose(Text):
    def __init__(self) -> None:
        super().__init__("Reply")

    def show_piece(self, piece: Piece) -> None:
        self.put_own_html(piece.source)


class _Code(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._source, self._language, self._text, card = "", Label(tone="muted", size="small"), exact("Code"), Panel()
        head = row(self._language, STRETCH, CopyButton("Copy the code", lambda: self._source))
        card.setLayout(column(head, column(self._text, margins=(0, 0, 2, 0)), gap=0, margins=(3, 1, 1, 2)))
        self.setLayout(row(card))

    def show_piece(self, piece: Piece) -> None:
        self._source = piece.source
        self.setContentsMargins(piece.depth * INDENT, 0, 0, 0)
        self._language.setText(one_line(piece.language or "", width=20))
        self._text.put(piece.source)


class Markdown(Keyed[_Prose | _Code]):
    def __init__(self) -> None:
        super().__init__(gap=2)
        self._growing = Growing()
        self._wanted: list[Piece] = []
        self._unread: str | None = None
        self._drawn: dict[int, Piece] = {}
        self._behind = False
        self._rest = QTimer(self, singleShot=True, interval=1)
        self._rest.timeout.connect(self._draw)

    def put(self, text: str, *, growing: bool = False) -> None:
        """A finished text that may define a link is read whole, as the link may be used far from there."""
        if growing or "]:" not in text:
            self._unread = text
        else:
            self._want(pieces_of(text))
        self._draw()

    @property
    def is_drawing(self) -> bool:
        return self._rest.isActive()

    def showEvent(self, event: QShowEvent) -> None:
        if self._behind:
            self._rest.start()

    def hideEvent(self, event: QHideEvent) -> None:
        """What is added out of view would all be laid out at once, when it comes back."""
        self._rest.stop()

    def _want(self, pieces: list[Piece]) -> None:
        self._wanted, self._unread = pieces, None
        self.keep([(place, piece.language is None) for place, piece in enumerate(pieces)])

    def _go_on_later(self) -> None:
        self._behind = True
        if self.isVisible():
            self._rest.start()

    def _draw(self) -> None:
        """A long reply takes several turns of the loop, to read and then to draw."""
        if self._unread is not None:
            if self._growing.read_ahead(self._unread):
                self._go_on_later()
                return
            self._want(self._growing.pieces(self._unread))
        until, self._behind = time.monotonic() + SLICE_SECONDS, False
        for place, piece in enumerate(self._wanted):
            key = (place, piece.language is None)
            if key not in self.shown or self._drawn.get(place) != piece:
                self.at(key, _Prose if piece.language is None else _Code).show_piece(piece)
                self._drawn[place] = piece
                if time.monotonic() > until:
                    self._go_on_later()
                    return
