"""A scrolling column that follows its end while the user is there, and otherwise holds still."""

import shiboken6
from PySide6.QtCore import QEvent, QObject, QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QScrollArea, QWidget

from ui.theme.tokens import GRID
from ui.widgets.basic import Button
from ui.widgets.keyed import Keyed
from ui.widgets.layout import STRETCH, column, holding, row

READING_WIDTH = 190 * GRID
AT_THE_END = 4 * GRID


class Feed(QScrollArea):
    reached_top = Signal()
    reached_end = Signal()
    grown = Signal()

    def __init__(self) -> None:
        self.following, self._placing = True, False
        self._anchor: tuple[QWidget, int] | None = None
        self.entries = Keyed[QWidget](gap=2)
        self.earlier = Button("Show earlier", lambda: self.reached_top.emit(), look="quiet")
        self.later = Button("Show later", lambda: self.reached_end.emit(), look="quiet")
        ends = [row(STRETCH, each, STRETCH) for each in (self.earlier, self.later)]
        self._content = holding(column(ends[0], self.entries, ends[1], STRETCH, gap=0, margins=(0, 2)))
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Conversation")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would wrap every line anew.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setWidget(self._content)
        self._content.setAutoFillBackground(False)
        self.to_end = Button("", self.follow, icon="down", name="Go to the latest")
        self.to_end.setObjectName("round")
        self.to_end.setParent(self)
        for each in (self.earlier, self.later, self.to_end):
            each.hide()
        self.verticalScrollBar().rangeChanged.connect(self._place)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)

    @property
    def needed_height(self) -> int:
        return self._content.heightForWidth(self.viewport().width())

    def follow(self) -> None:
        self.following, self._anchor = True, None
        self._place()

    def hold(self, widget: QWidget, below_top: int = 2 * GRID) -> None:
        """Keeps it there, whatever comes or grows around it."""
        self.following, self._anchor = False, (widget, below_top)
        self._place()

    def hold_still(self) -> None:
        top = self.verticalScrollBar().value()
        in_view = [each for each in self.entries.shown.values() if self._top_of(each) + each.height() > top]
        # A caption of the time may go when the page before it comes.
        if first := min((each for each in in_view if each.layout()), key=self._top_of, default=None):
            self.following, self._anchor = False, (first, self._top_of(first) - top)

    def turn_page(self, pages: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + pages * bar.pageStep() * 9 // 10)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.grown.emit()
        return super().eventFilter(watched, event)

    def viewportEvent(self, event: QEvent) -> bool:
        handled = super().viewportEvent(event)
        if event.type() == QEvent.Type.LayoutRequest:
            self._place()
        return handled

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = max(self.width() - READING_WIDTH, 0) // 2
        self._content.setContentsMargins(spare, 0, spare, 0)
        super().resizeEvent(event)
        self._place()

    def _top_of(self, widget: QWidget) -> int:
        return widget.mapTo(self._content, QPoint()).y()

    def _place(self) -> None:
        bar, self._placing = self.verticalScrollBar(), True
        if self.following:
            bar.setValue(bar.maximum())
        elif self._anchor and shiboken6.isValid(self._anchor[0]):
            bar.setValue(self._top_of(self._anchor[0]) - self._anchor[1])
        else:
            bar.setValue(bar.value())
        self._placing = False
        bar.setEnabled(bar.maximum() > 0)
        self._offer_the_end()

    def _scrolled(self, value: int) -> None:
        if self._placing:
            return
        at_the_end = value >= self.verticalScrollBar().maximum() - AT_THE_END
        self.hold_still()
        self.following = at_the_end and self.later.isHidden()
        self._offer_the_end()
        if at_the_end and not self.later.isHidden():
            self.reached_end.emit()
        elif value == 0 and not self.earlier.isHidden():
            self.reached_top.emit()

    def _offer_the_end(self) -> None:
        bar, size = self.verticalScrollBar(), self.to_end.sizeHint()
        self.to_end.setVisible(bar.value() < bar.maximum() - AT_THE_END or not self.later.isHidden())
        self.to_end.move((self.width() - size.width()) // 2, self.height() - size.height() - 2 * GRID)
