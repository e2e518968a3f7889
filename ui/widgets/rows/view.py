"""The list itself: loading, selection, the pointer and the keys."""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Generic

from PySide6.QtCore import QEvent, QModelIndex, QPoint, QRect, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QContextMenuEvent,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
)
from PySide6.QtWidgets import QHeaderView, QMenu, QStyledItemDelegate, QStyleOptionViewItem, QTableView, QToolTip

from ui.jobs import Complain, Jobs
from ui.theme.icons import icon
from ui.theme.style import tokens
from ui.widgets.basic import key_name, literal
from ui.widgets.rows import painting
from ui.widgets.rows.model import BATCH, Batch, Face, Index, Item, RowsModel, Verb

Fetch = Callable[[int, int], Awaitable[Batch[Item]]]
"""Takes how many items to pass over, and how many to give."""
NOWHERE = QPoint(-1, -1)


# A table, because a list view asks its model about every row whenever their number changes.
class Rows(QTableView, Generic[Item]):
    loaded = Signal()

    def __init__(
        self, name: str, fetch: Fetch[Item], face_of: Callable[[Item], Face], jobs: Jobs, complain: Complain
    ) -> None:
        super().__init__()
        self._fetch = fetch
        self._verbs: Sequence[Verb[Item]] = ()
        self._tick: Verb[Item] | None = None
        self._open: Verb[Item] | None = None
        self._pointer = NOWHERE
        self._stale = self._rewind = self._by_keyboard = False
        self._left_at = 0
        self._entering = False
        self._load = jobs.repeatable(self._load_visible, complain)
        self.content = RowsModel(face_of)
        self.setModel(self.content)
        self.setItemDelegate(_Delegate(self))
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(painting.row_height())
        self.verticalHeader().hide()

    def offer(self, verbs: Sequence[Verb[Item]], *, tick: Verb[Item] | None = None, opens: Verb[Item]) -> None:
        """`tick` is what a click on the ring does, and `opens` what a double click does.

        Verbs for different kinds of item may have the same keys.
        """
        self._verbs, self._tick, self._open = verbs, tick, opens
        for verb in {each.keys: each for each in verbs}.values():
            action = QAction(literal(verb.label), self)
            action.setShortcuts([QKeySequence(keys) for keys in verb.keys])
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            action.setAutoRepeat(False)
            action.triggered.connect(partial(self._use_on_current, verb))
            self.addAction(action)

    def reload(self, *, from_the_top: bool = False) -> None:
        self._stale, self._rewind = True, self._rewind or from_the_top
        self._load()

    def enter(self) -> None:
        """Takes the keyboard, on the first row of what is there once any reload has ended."""
        self.setFocus()
        self._by_keyboard = self._entering = True
        self.reload()

    def _near(self, row: int) -> QModelIndex:
        row = min(row, self.content.rowCount() - 1)
        return self.content.index(row + 1 if row >= 0 and self.content.heading(row) else row)

    def paint_row(self, painter: QPainter, area: QRect, row: int) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if heading := self.content.heading(row):
            painting.paint_heading(painter, area, heading)
        elif face := self.content.face(row):
            current, hovered = row == self.currentIndex().row(), area.contains(self._pointer)
            focused = current and self.hasFocus() and self._by_keyboard
            painting.paint_background(painter, area, current=current, focused=focused, hovered=hovered)
            buttons = [verb.icon for verb in self._inline(row)] if hovered else []
            spot = self._spot(self._pointer) if hovered else None
            painting.paint_face(painter, area, face, buttons, spot[0] if spot else None)
        elif not self.content.holds(self.content.batch_at(row)):
            self._load()

    def moveCursor(self, action: QTableView.CursorAction, modifiers: Qt.KeyboardModifier) -> QModelIndex:
        self._by_keyboard = True
        ends = {self.CursorAction.MoveHome: 0, self.CursorAction.MoveEnd: self.content.rowCount() - 1}
        if action in ends or not self.currentIndex().isValid():
            return self._near(ends.get(action, self._left_at))
        return self._near(super().moveCursor(action, modifiers).row())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.text().isalnum():
            event.ignore()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt would read every row."""

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() in (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason):
            self._by_keyboard = True
            if not self.currentIndex().isValid():
                self.setCurrentIndex(self._near(self._left_at))
        self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position().toPoint())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._by_keyboard = False
        point = event.position().toPoint()
        if event.button() == Qt.MouseButton.LeftButton and (spot := self._spot(point)):
            self._use(spot[1], self.rowAt(point.y()))
        else:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On a button it does nothing, since another task has by now moved under the pointer."""
        point = event.position().toPoint()
        if self._open and not self._spot(point):
            self._use(self._open, self.rowAt(point.y()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (item := self.content.item(self.currentIndex().row())) is None:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for verb in filter(lambda each: each.fits(item), self._verbs):
            text = f"{literal(verb.label)}\t{key_name(verb.keys[0])}"
            menu.addAction(icon(verb.icon, tokens().muted), text, partial(verb.act, item))
        menu.popup(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(NOWHERE)
        elif isinstance(event, QHelpEvent):
            spot = self._spot(event.pos())
            QToolTip.showText(event.globalPos(), f"{spot[1].label} ({key_name(spot[1].keys[0])})" if spot else "", self)
            return True
        return super().viewportEvent(event)

    async def _load_visible(self) -> None:
        stale, rewind = self._stale, self._rewind
        self._stale = self._rewind = False
        wanted = sorted({0} if rewind else set(map(self.content.batch_at, self._visible_rows())))
        if stale:
            self._replace({number: await self._fetch(number * BATCH, BATCH) for number in wanted}, rewind=rewind)
            return
        for number in wanted:
            if not self.content.holds(number):
                self.content.extend(number, await self._fetch(number * BATCH, BATCH))
                self.viewport().update()

    def _visible_rows(self) -> range:
        first = max(self.rowAt(0), 0)
        return range(first, first + self.viewport().height() // painting.row_height() + 2)

    def _replace(self, batches: dict[int, Batch[Item]], *, rewind: bool) -> None:
        """The selection stays on its item, so that a key never lands on one that slid into its place unasked."""
        row, scrolled = self.currentIndex().row(), self.verticalScrollBar().value()
        before = self.content.face(row)
        self.content.replace(batches)
        self.updateGeometries()
        self.verticalScrollBar().setValue(0 if rewind else scrolled)
        self._left_at = 0 if rewind else row if before else self._left_at
        if self._entering and not self._stale:
            self._entering = False
            self.setCurrentIndex(self._near(0))
        elif before and not rewind:
            rows = (
                each for each in self._visible_rows() if (face := self.content.face(each)) and face.key == before.key
            )
            row = next(rows, -1)
            self.setAutoScroll(False)
            self.setCurrentIndex(self.content.index(row))
            self.setAutoScroll(True)
        self.loaded.emit()

    def _inline(self, row: int) -> list[Verb[Item]]:
        item = self.content.item(row)
        return [verb for verb in self._verbs if verb.inline and item is not None and verb.fits(item)]

    def _spot(self, point: QPoint) -> tuple[QRect, Verb[Item]] | None:
        index = self.indexAt(point)
        area, verbs, face = self.visualRect(index), self._inline(index.row()), self.content.face(index.row())
        spots = list(zip(painting.button_areas(area, len(verbs)), verbs, strict=True))
        if self._tick and face and not face.icon:
            spots.append((painting.tick_area(area), self._tick))
        return next((spot for spot in spots if spot[0].contains(point)), None)

    def _point_at(self, point: QPoint) -> None:
        for each in (self._pointer, point):
            self.update(self.indexAt(each))
        self._pointer = point

    def _use_on_current(self, verb: Verb[Item]) -> None:
        self._use(verb, self.currentIndex().row())

    def _use(self, verb: Verb[Item], row: int) -> None:
        if (item := self.content.item(row)) is None:
            return
        if fitting := [each for each in (verb, *self._verbs) if each.keys == verb.keys and each.fits(item)]:
            if self._tick and verb.keys == self._tick.keys:
                # Or a second press would drop the next ring too. An arrow key comes back to this place.
                self._left_at = row
                self.setCurrentIndex(QModelIndex())
            fitting[0].act(item)


class _Delegate(QStyledItemDelegate):
    def __init__(self, rows: Rows[Item]) -> None:
        super().__init__(rows)
        self._paint_row = rows.paint_row

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        self._paint_row(painter, option.rect, index.row())
