"""Labels, buttons and icons in the theme's terms. The text that they are given is never read as markup."""

import re
from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QWidget

from ui.theme import icons
from ui.theme.style import font, tokens
from ui.theme.tokens import GRID, ICON, WHITE, Size, Tone

Look = Literal["plain", "primary", "quiet", "choice", "option", "tool", "line"]
Surface = Literal["card", "option", "side", "rule", "bubble", "note", "well", "asking", "composer"]
_LONG_WORD = re.compile(r"(?:(?!-[^\W\d_])\S){32}(?=\S)")
"""A hyphen before a letter ends a word, since Qt wraps there."""


def literal(text: str) -> str:
    """For a button or a menu, where & would mark a shortcut."""
    return text.replace("&", "&&")


def key_name(keys: str) -> str:
    """As this platform writes it."""
    return QKeySequence(keys).toString(QKeySequence.SequenceFormat.NativeText)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Sets a property that the style sheet selects by."""
    widget.setProperty(name, value)
    widget.style().unpolish(widget)
    widget.style().polish(widget)


class Label(QLabel):
    def __init__(
        self, text: str = "", *, tone: Tone = "text", size: Size = "body", strong: bool = False, wraps: bool = False
    ) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setFont(font(size, strong=strong))
        self.setWordWrap(wraps)
        self.setProperty("tone", tone)
        self._put(text)

    def say(self, text: str, tone: Tone | None = None) -> None:
        """With nothing to say it takes no room."""
        self._put(text)
        self.setVisible(bool(text))
        if tone and tone != self.property("tone"):
            restyle(self, "tone", tone)

    def _put(self, text: str) -> None:
        # Qt wraps only between words, and would widen the window to fit an address.
        self.setText(_LONG_WORD.sub("\\g<0>\u200b", text) if self.wordWrap() else text)


class Button(QPushButton):
    def __init__(
        self, text: str, press: Callable[[], object], *, look: Look = "plain", icon: str = "", name: str = ""
    ) -> None:
        """One with no text needs a `name`."""
        self._icon = icon
        self._tone: Tone = "muted"
        super().__init__(literal(text))
        self.setProperty("look", look)
        self.setAutoDefault(False)
        # The ring is for those who came by keyboard.
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(name or text)
        self.setToolTip(name)
        self.clicked.connect(lambda: press())
        self._tint()

    def rename(self, text: str) -> None:
        """With no text it takes no room."""
        self.setText(literal(text))
        self.setAccessibleName(text)
        self.setVisible(bool(text))

    def show_as(self, icon: str, tone: Tone = "muted") -> None:
        if (icon, tone) != (self._icon, self._tone):
            self._icon, self._tone = icon, tone
            self._tint()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt would pass Enter on to the dialog's default button, such as Finish."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.StyleChange, QEvent.Type.EnabledChange):
            self._tint()
        super().changeEvent(event)

    def _tint(self) -> None:
        if self._icon:
            look = self.property("look")
            size = 4 * GRID if look in ("tool", "line") else ICON
            self.setIcon(
                icons.icon(
                    self._icon, WHITE if look == "primary" and self.isEnabled() else tokens().tone(self._tone), size
                )
            )
            self.setIconSize(QSize(size, size))


class Glyph(QWidget):
    def __init__(self, name: str, tone: Tone = "muted", size: int = ICON) -> None:
        super().__init__()
        self.setFixedSize(size, size)
        self.show_as(name, tone)

    def show_as(self, name: str, tone: Tone) -> None:
        self._name, self._tone = name, tone
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = tokens().fill if self._name == icons.MARK else tokens().tone(self._tone)
        with QPainter(self) as painter:
            icons.draw(painter, self._name, colour, self.rect(), self.width())


class Panel(QFrame):
    def __init__(self, look: Surface = "card") -> None:
        super().__init__()
        self.setObjectName(look)


def rule() -> Panel:
    line = Panel("rule")
    line.setFixedHeight(1)
    return line


def key_cap(name: str) -> Label:
    cap = Label(name, tone="muted", size="small")
    cap.setObjectName("key")
    cap.setFixedHeight(cap.fontMetrics().height() + GRID)
    return cap
