"""A scrolling column that follows its end while the user is there, and otherwise holds still.

Only the entries in and near the view have widgets, so its cost does not depend on its length.
"""

import asyncio
from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from ui.jobs import Complain, Jobs
from ui.theme.tokens import GRID
from ui.widgets.basic import Button

READING_WIDTH = 190 * GRID
GAP = 2 * GRID
AT_THE_END = 4 * GRID
GUESSED_HEIGHT, END_HEIGHT = 40 * GRID, 10 * GRID
BUILT_WITHIN, KEPT_WITHIN = 0.5, 1.5
"""Heights of the view, above and below it."""
BREATH_SECONDS = 0.001


@dataclass(slots=True)
class _Slot:
    height: int
    top: int = 0
    widget: QWidget | None = None


class Feed(QAbstractScrollArea):
    reached_top = Signal()
    reached_end = Signal()
    grown = Signal()

    def __init__(self, jobs: Jobs, complain: Complain) -> None:
        self._placing = True
        super().__init__()
        self.following, self.needed_height = True, 0
        self._slots: dict[Hashable, _Slot] = {}
        self._pinned: Collection[Hashable] = ()
        self._anchor: tuple[Hashable, int] | None = None
        self._build_soon = jobs.repeatable(self.build, complain)
        self.setObjectName("feed")
        self.setAccessibleName("Conversation")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        # A bar that came and went would wrap every line anew.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(6 * GRID)
        self.earlier = Button("Show earlier", self.reached_top.emit, look="quiet")
        self.later = Button("Show later", self.reached_end.emit, look="quiet")
        self.to_end = Button("", self.follow, icon="down", name="Go to the latest")
        self.to_end.setObjectName("round")
        for each, parent in ((self.earlier, self.viewport()), (self.later, self.viewport()), (self.to_end, self)):
            each.setParent(parent)
            each.hide()
        self._placing = False

    @property
    def is_empty(self) -> bool:
        return not self._slots

    @property
    def built(self) -> dict[Hashable, QWidget]:
        return {key: slot.widget for key, slot in self._slots.items() if slot.widget}

    def make(self, key: Hashable) -> QWidget:
        """The entry's widget, filled, as a child of the viewport."""
        raise NotImplementedError

    def lasts(self, key: Hashable) -> bool:
        """Whether the entry stays when others come before it."""
        raise NotImplementedError

    def set_entries(self, keys: Sequence[Hashable], pinned: Collection[Hashable] = ()) -> None:
        """Those that are `pinned` have a widget wherever they are."""
        before, self._pinned = self._slots, pinned
        self._slots = {key: before.pop(key, _Slot(GUESSED_HEIGHT if self.lasts(key) else 3 * GAP)) for key in keys}
        for slot in before.values():
            _release(slot)
        self._place()

    async def build(self) -> None:
        """One at a time, and the window goes on in between."""
        while wanted := self._unbuilt():
            self._slots[wanted[0]].widget = widget = self.make(wanted[0])
            widget.ensurePolished()
            self._place()
            widget.show()
            await asyncio.sleep(BREATH_SECONDS)
        self._place()

    def follow(self) -> None:
        self.following, self._anchor = True, None
        self._place()

    def hold(self, key: Hashable, below_top: int = GAP) -> None:
        """Keeps that entry there, whatever comes or grows around it."""
        self.following, self._anchor = False, (key, below_top)
        self._place()

    def hold_still(self) -> None:
        top = self.verticalScrollBar().value()
        below = [(key, slot) for key, slot in self._slots.items() if slot.top + slot.height > top and self.lasts(key)]
        # A height that is only guessed will change.
        firm = [(key, slot) for key, slot in below if slot.widget and not self._distance(slot)]
        for key, slot in (firm if firm and top else below)[:1]:
            self.following, self._anchor = False, (key, slot.top - top)

    def reveal(self, part: QWidget) -> None:
        top = part.mapTo(self.viewport(), QPoint()).y()
        for key, entry in self.built.items():
            if entry.isAncestorOf(part) and not 0 <= top <= self.viewport().height() - part.height():
                self.hold(key, GAP - part.mapTo(entry, QPoint()).y())

    def turn_page(self, pages: int) -> None:
        bar = self.verticalScrollBar()
        bar.setValue(bar.value() + pages * bar.pageStep() * 9 // 10)

    def focusNextPrevChild(self, forward: bool) -> bool:
        moved, focused = super().focusNextPrevChild(forward), self.window().focusWidget()
        if focused and self.viewport().isAncestorOf(focused):
            self.reveal(focused)
        return moved

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._place()
            return True
        return super().viewportEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place()

    def showEvent(self, event: QShowEvent) -> None:
        self._place()

    def scrollContentsBy(self, across: int, down: int) -> None:
        if self._placing:
            return
        bar = self.verticalScrollBar()
        at_the_top, at_the_end = bar.value() == 0, bar.value() >= bar.maximum() - AT_THE_END and down < 0
        self.hold_still()
        self.following = at_the_end and self.later.isHidden()
        self._place()
        if at_the_end and not self.later.isHidden():
            self.reached_end.emit()
        elif at_the_top and not self.earlier.isHidden():
            self.reached_top.emit()

    def _distance(self, slot: _Slot) -> float:
        """From the view, in heights of it."""
        top, height = self.verticalScrollBar().value(), max(self.viewport().height(), 1)
        return max(top - slot.top - slot.height, slot.top - top - height, 0) / height

    def _unbuilt(self) -> list[Hashable]:
        """The nearest first."""
        far = {key: self._distance(slot) for key, slot in self._slots.items() if not slot.widget}
        wanted = [key for key, distance in far.items() if distance <= BUILT_WITHIN or key in self._pinned]
        return sorted(reversed(wanted) if self.following else wanted, key=far.__getitem__)

    def _place(self) -> None:
        if self._placing:
            return
        self._placing = True
        bar, view, before = self.verticalScrollBar(), self.viewport(), self.needed_height
        spare = max(self.width() - READING_WIDTH, 0) // 2
        self._measure(width := view.width() - 2 * spare)
        bar.setRange(0, max(self.needed_height - view.height(), 0))
        bar.setPageStep(view.height())
        bar.setEnabled(bar.maximum() > 0)
        if self.following:
            bar.setValue(bar.maximum())
        elif self._anchor and self._anchor[0] in self._slots:
            bar.setValue(self._slots[self._anchor[0]].top - self._anchor[1])
        for key, slot in self._slots.items():
            if slot.widget:
                slot.widget.setGeometry(spare, slot.top - bar.value(), width, slot.height)
                in_use = key in self._pinned or slot.widget.isAncestorOf(self.window().focusWidget() or self)
                if self._distance(slot) > KEPT_WITHIN and not in_use:
                    _release(slot)
        self._place_buttons()
        self._placing = False
        if self._unbuilt():
            self._build_soon()
        if self.needed_height != before:
            self.grown.emit()

    def _measure(self, width: int) -> None:
        top = GAP + END_HEIGHT * (not self.earlier.isHidden())
        for slot in self._slots.values():
            if widget := slot.widget:
                slot.height = widget.heightForWidth(width) if widget.hasHeightForWidth() else widget.sizeHint().height()
            slot.top, top = top, top + slot.height + GAP
        self.needed_height = top + END_HEIGHT * (not self.later.isHidden())

    def _place_buttons(self) -> None:
        bar = self.verticalScrollBar()
        self.to_end.setVisible(bar.value() < bar.maximum() - AT_THE_END or not self.later.isHidden())
        for button, top in (
            (self.earlier, GAP - bar.value()),
            (self.later, self.needed_height - END_HEIGHT - bar.value()),
            (self.to_end, self.height() - END_HEIGHT),
        ):
            button.resize(button.sizeHint())
            button.move((self.width() - button.width()) // 2, top)


def _release(slot: _Slot) -> None:
    if slot.widget:
        slot.widget.hide()
        slot.widget.deleteLater()
        slot.widget = None
