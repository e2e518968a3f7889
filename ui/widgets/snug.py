"""A part of a page that is as tall as its content up to a limit, and scrolls past that."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QScrollArea

from ui.widgets.layout import holding


class Snug(QScrollArea):
    def __init__(self, content: QLayout) -> None:
        self._most, self._content = 0, holding(content)
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(self._content)
        self._content.setAutoFillBackground(False)

    def limit(self, height: int) -> None:
        self._most = height
        self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit()
        return super().eventFilter(watched, event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        needed = self._content.heightForWidth(self.width())
        needed = needed if needed >= 0 else self._content.sizeHint().height()
        policy = Qt.ScrollBarPolicy
        self.setVerticalScrollBarPolicy(policy.ScrollBarAlwaysOn if needed > self._most else policy.ScrollBarAlwaysOff)
        self.setFixedHeight(min(needed, self._most))
