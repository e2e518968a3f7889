"""The list of pages, with quick-ask above it and Kith's state below."""

from collections.abc import Callable, Sequence
from typing import cast

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QListView, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from ui.theme import icons
from ui.theme.style import font, tokens
from ui.theme.tokens import GRID, SMALL_RADIUS
from ui.widgets.basic import Button, Glyph, Label, Panel, key_name
from ui.widgets.layout import STRETCH, column, holding, row
from ui.widgets.rows.model import Index
from ui.window.places import Place

WIDTH, NAME_WIDTH = 50 * GRID, 22 * GRID
LOW, ROOMY = 120 * GRID, 130 * GRID
_ICON, _BADGE = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1


class Sidebar(Panel):
    def __init__(self, pages: Sequence[Place], quick_ask: Callable[[], None], menu: QMenu) -> None:
        super().__init__("side")
        self.setFixedWidth(WIDTH)
        self._model = QStandardItemModel(self)
        for page in pages:
            item = QStandardItem(page.title)
            item.setData(page.icon, _ICON)
            item.setToolTip(key_name(page.keys))
            item.setEditable(False)
            self._model.appendRow(item)
        self.places = _Places()
        self.places.setObjectName("places")
        self.places.setMouseTracking(True)
        self.places.setAccessibleName("Pages")
        self.places.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.places.setModel(self._model)
        self.places.setItemDelegate(_Place(self.places))
        self.state = Label(tone="caution", size="small", wraps=True)
        self.hotkey = Label(tone="muted", size="small")
        self.hotkey.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.more = Button("", lambda: None, look="quiet", icon="more", name="Mute, pause or quit (F10)")
        self.more.setMenu(menu)
        self._name = Label(strong=True)
        self._sample = Label(tone="caution", size="small", strong=True)
        names = column(self._name, self._sample, gap=0)
        asks = f"Quick ask ({key_name('Ctrl+K')})"
        self._mark, self._ask = (
            Glyph(icons.MARK, size=6 * GRID),
            Button("Quick ask", quick_ask, look="primary", name=asks),
        )
        self._small_ask = Button("", quick_ask, look="quiet", icon="ask", name=asks)
        self._head = row(self._mark, names, STRETCH, row(self._small_ask, self.more, gap=0))
        state = column(self.state, margins=(2, 0))
        self._hint = holding(column(self.hotkey))
        self.setLayout(
            column(self._head, self.places, state, self._ask, self._hint, margins=(3, 4, 3, 3), grows=self.places)
        )

    def show_name(self, name: str, *, sample: bool = False) -> None:
        self._sample.say("Sample data" * sample)
        self._name.setText(self._name.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, NAME_WIDTH))

    def select(self, place: int) -> None:
        self.places.setCurrentIndex(self._model.index(place, 0))

    def set_badge(self, place: int, count: int, meaning: str) -> None:
        self._model.item(place).setData(count, _BADGE)
        self._model.item(place).setAccessibleDescription(f"{count:,} {meaning}" if count else "")

    def resizeEvent(self, event: QResizeEvent) -> None:
        """In a low window the pages come before the hint, and quick-ask moves up beside the name."""
        low = self.height() < LOW
        self._head.setContentsMargins(2 * GRID, 0, 0, 0 if low else 2 * GRID)
        self._small_ask.setVisible(low)
        for each in (self._mark, self._ask):
            each.setVisible(not low)
        self._hint.setVisible(self.height() >= ROOMY)


class _Places(QListView):
    """Its rows close up until all of them show."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        line = self.fontMetrics().height()
        fitting = self.height() // self.model().rowCount()
        self.setGridSize(QSize(self.viewport().width(), max(min(fitting, line + 5 * GRID), line + GRID)))
        super().resizeEvent(event)


class _Place(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return cast(QListView, self.parent()).gridSize()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        t, area, state = tokens(), option.rect.adjusted(1, 1, -1, -1), QStyle.StateFlag
        chosen = bool(option.state & state.State_Selected)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if chosen or option.state & state.State_MouseOver:
            painter.setPen(QColor(t.accent) if option.state & state.State_HasFocus else Qt.GlobalColor.transparent)
            painter.setBrush(QColor(t.selected if chosen else t.raised))
            painter.drawRoundedRect(area, SMALL_RADIUS, SMALL_RADIUS)
        icon_area = QRect(area.left() + GRID, area.top(), 8 * GRID - 2, area.height())
        icons.draw(painter, index.data(_ICON), t.accent if chosen else t.muted, icon_area)
        words, middle = area.adjusted(10 * GRID - 1, 0, -3 * GRID, 0), Qt.AlignmentFlag.AlignVCenter
        painter.setFont(font(strong=chosen))
        painter.setPen(QColor(t.text))
        painter.drawText(words, middle, index.data())
        if count := index.data(_BADGE):
            painter.setFont(font("small", strong=True))
            painter.setPen(QColor(t.danger))
            painter.drawText(words, middle | Qt.AlignmentFlag.AlignRight, f"{count:,}")
