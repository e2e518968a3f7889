"""Text that can be selected, wraps anywhere it must, and is as tall as it needs to be."""

import html
import math
import re
from urllib.parse import urlsplit

from PySide6.QtCore import QEvent, QSize, Qt, QUrl
from PySide6.QtGui import (
    QCursor,
    QDesktopServices,
    QFont,
    QKeyEvent,
    QPaintEvent,
    QTextBlockFormat,
    QTextCursor,
    QTextOption,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QTextBrowser, QToolTip

from ui.theme.style import fixed_font, font, prose_sheet, tokens
from ui.theme.tokens import GRID, LINE_HEIGHT, Tone

WIDEST = 2000
ADDRESS_SHOWN = 400
_SCROLLING = (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


def may_open(address: str) -> bool:
    """Any other scheme could start a program or read a file."""
    try:
        parts = urlsplit(address)
    except ValueError:
        return False
    return bool(parts.hostname if parts.scheme in ("http", "https") else parts.scheme == "mailto" and parts.path)


def open_link(address: str) -> None:
    if may_open(address):
        # Some mail programs attach the file that such an address names.
        safe = re.sub(r"(?i)(?<=[?&])(?!subject=|body=)[^&]*&?", "", address) if address[0] in "mM" else address
        QDesktopServices.openUrl(QUrl(safe))


class Text(QTextBrowser):
    def __init__(self, name: str, *, tone: Tone = "text", face: QFont | None = None, most_height: int = 0) -> None:
        """It scrolls only past `most_height`."""
        self._source, self._rich, self._dressed_in = "", False, tokens()
        self._heights: dict[int, int] = {}
        self._most_height = most_height
        super().__init__()
        self.setObjectName("text")
        self.setProperty("tone", tone)
        self.setAccessibleName(name)
        self.setFont(face or font())
        self.setOpenLinks(False)
        self.setUndoRedoEnabled(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if most_height else Qt.FocusPolicy.ClickFocus)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if not most_height:
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance("    "))
        self.document().setDocumentMargin(0)
        self.document().setIndentWidth(6 * GRID)
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.anchorClicked.connect(_clicked)
        self.highlighted.connect(_show_address)

    def put(self, text: str) -> None:
        """Never read as markup."""
        if (text, False) != (self._source, self._rich):
            self._source, self._rich = text, False
            self._fill()

    def put_own_html(self, source: str) -> None:
        """Only for what Kith has written itself, with everything from elsewhere escaped."""
        if (source, True) != (self._source, self._rich):
            self._source, self._rich = source, True
            self._fill()
            if "<a " in source:
                self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def loadResource(self, kind: int, name: QUrl | str) -> None:
        """Nothing is ever fetched or read from a file."""

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:
            if self.document().textWidth() != width:
                self.document().setTextWidth(width)
            self._heights[width] = math.ceil(self.document().size().height())
        return min(self._heights[width], self._most_height or self._heights[width])

    def sizeHint(self) -> QSize:
        lines = () if self._rich else self._source[:WIDEST].splitlines()
        widest = max((self.fontMetrics().horizontalAdvance(line) + 2 for line in lines), default=WIDEST)
        return QSize(min(widest, WIDEST), self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(GRID, GRID)

    def paintEvent(self, event: QPaintEvent) -> None:
        # A layout may have asked about a width that it then did not give.
        if self.document().textWidth() != self.viewport().width():
            self.document().setTextWidth(self.viewport().width())
        super().paintEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self._most_height:
            super().wheelEvent(event)
        else:
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _SCROLLING and not self._most_height:
            event.ignore()
        else:
            super().keyPressEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._rich and self._dressed_in != tokens():
            self._fill()

    def _fill(self) -> None:
        if self._rich:
            self._dressed_in = tokens()
            self.document().setDefaultStyleSheet(prose_sheet(self._dressed_in))
            self.document().setHtml(self._source)
        else:
            self.document().setPlainText(self._source)
            cursor, spaced = QTextCursor(self.document()), QTextBlockFormat()
            spaced.setLineHeight(LINE_HEIGHT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
            cursor.select(QTextCursor.SelectionType.Document)
            cursor.mergeBlockFormat(spaced)
        self._heights.clear()
        self.updateGeometry()


def exact(name: str, text: str = "", *, most_height: int = 0) -> Text:
    """For code, a command or a program's output."""
    shown = Text(name, face=fixed_font(), most_height=most_height)
    shown.put(text)
    return shown


def _clicked(address: QUrl) -> None:
    open_link(bytes(address.toEncoded().data()).decode())


def _show_address(address: QUrl) -> None:
    shown = bytes(address.toEncoded().data()).decode()[:ADDRESS_SHOWN]
    QToolTip.showText(QCursor.pos(), f"<nobr>{html.escape(shown)}</nobr>" if shown else "")
