"""Kith's own pop-ups: one stack in a corner of the screen, which never takes the keyboard."""

import math
import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QWidget

from app.base.errors import KithError
from app.base.text import one_line
from app.delivery import channel
from app.delivery.channel import Announcement
from ui.theme.icons import MARK
from ui.theme.tokens import GRID
from ui.widgets.basic import Button, Glyph, Label, rule
from ui.widgets.floating import Floating
from ui.widgets.layout import STRETCH, at_top, clear, column, row

TITLE = "Kith pop-up"
WIDTH = 380
MARGIN = 4 * GRID
SHOWN_OF_EACH_KIND = 3
BODY_LINES = 7
LINE_WIDTH = 200
PASSING_MILLISECONDS = 7000
STEADY_SECONDS = 0.6
DISMISS_KEY = "Shift+Esc"


class Popups(Floating):
    def __init__(self, seconds: Callable[[], float] = time.monotonic) -> None:
        super().__init__(TITLE, WIDTH)
        self._seconds = seconds
        self._order: list[str] = []
        self._moved_at = -math.inf
        self.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        self.setWindowFlag(Qt.WindowType.WindowDoesNotAcceptFocus)
        self._waiting: dict[str, Announcement] = {}
        self._cards = column(gap=0)
        self.setLayout(self._cards)
        self.divert: Callable[[Announcement], None] | None = None
        """Where it is set, it takes what is said in passing."""
        shortcut = QShortcut(QKeySequence(DISMISS_KEY), self, self._dismiss)
        shortcut.setContext(Qt.ShortcutContext.ApplicationShortcut)

    def post(self, announcement: Announcement) -> None:
        if announcement.key not in self._order:
            self._waiting.pop(announcement.key, None)
        self._waiting[announcement.key] = announcement
        if not announcement.stays:
            QTimer.singleShot(PASSING_MILLISECONDS, self, partial(self._expire, announcement))
        self._arrange()

    def say(self, key: str, title: str, body: str = "", *buttons: channel.Button, stays: bool = False) -> None:
        """For a window's answer to something that the user has just done."""
        show = self.divert if self.divert and not stays else self.post
        show(Announcement(key, title, body, "", stays=stays, buttons=buttons))

    def complain(self, error: KithError) -> None:
        self.post(Announcement("error", error.title, error.remedy, "", "high", stays=True))

    def take_down(self, key: str) -> None:
        if self._waiting.pop(key, None):
            self._arrange()

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous():
            self._dismiss()
            event.ignore()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Only Wayland hands a pop-up the keyboard."""
        if event.key() == Qt.Key.Key_Escape:
            self._dismiss()

    def _dismiss(self) -> None:
        self._waiting = {key: each for key, each in self._waiting.items() if each.must_do}
        self._arrange()

    def _expire(self, announcement: Announcement) -> None:
        if self._waiting.get(announcement.key) is not announcement:
            return
        if self.underMouse():
            QTimer.singleShot(PASSING_MILLISECONDS, self, partial(self._expire, announcement))
        else:
            self.take_down(announcement.key)

    def _arrange(self) -> None:
        """The oldest is at the bottom, so a new card never moves a button from under the pointer."""
        kinds = ([key for key, each in self._waiting.items() if each.must_do == must] for must in (True, False))
        wanted = {key for kind in kinds for key in kind[-SHOWN_OF_EACH_KIND:]}
        shown = [each for key, each in reversed(self._waiting.items()) if key in wanted]
        room = self.room().adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        self._fill(shown)
        while self.height() > room.height() and len(shown) > 1:
            shown.remove(min(reversed(shown), key=lambda each: each.must_do))
            self._fill(shown)
        order = [each.key for each in reversed(shown)]
        if order[: len(self._order)] != self._order:
            self._moved_at = self._seconds()
        self._order = order
        self.move(room.right() - self.width(), room.bottom() - self.height())
        self.setVisible(bool(shown))

    def _press(self, key: str, then: Callable[[], object] | None) -> None:
        """The second half of a double click would land on whichever card has slid under the pointer."""
        if self._seconds() - self._moved_at >= STEADY_SECONDS:
            self.take_down(key)
            if then:
                then()

    def _fill(self, shown: list[Announcement]) -> None:
        clear(self._cards)
        parts: list[QWidget] = [_Card(each, partial(self._press, each.key)) for each in shown]
        if more := len(self._waiting) - len(shown):
            parts.insert(0, note := Label(f"{more:,} more will follow as you answer these", tone="muted", size="small"))
            note.setContentsMargins(4 * GRID, 2 * GRID, 4 * GRID, 2 * GRID)
        for widget in [each for part in parts for each in (rule(), part)][1:]:
            self._cards.addWidget(widget)
            widget.show()
        self.fit()


class _Card(QWidget):
    def __init__(self, announcement: Announcement, press: Callable[[Callable[[], object] | None], None]) -> None:
        super().__init__()
        self._announcement = announcement
        urgent = announcement.must_do or announcement.priority == "high"
        glyph = Glyph("alert", "danger", 6 * GRID) if urgent else Glyph(MARK, size=6 * GRID)
        # A title with nothing under it is a whole sentence.
        title = Label(announcement.title, strong=bool(announcement.body), wraps=True)
        lines = column(title, gap=1, margins=(0, 1, 0, 0))
        if body := [one_line(line, width=LINE_WIDTH) for line in announcement.body.splitlines()]:
            # The last line says when it was due.
            kept = body if len(body) <= BODY_LINES else [*body[: BODY_LINES - 2], "…", body[-1]]
            lines.addWidget(Label("\n".join(kept), tone="muted", wraps=True))
        if announcement.buttons:
            buttons = (
                Button(
                    each.label,
                    partial(press, each.press),
                    look="plain" if place or not announcement.stays else "primary",
                )
                for place, each in enumerate(announcement.buttons)
            )
            lines.addLayout(row(*buttons, STRETCH, margins=(0, 2, 0, 0)))
        layout = row(at_top(glyph), lines, gap=3, margins=(4, 3, 2, 4), grows=lines)
        if not (announcement.must_do and announcement.buttons):
            dismiss = Button("", partial(press, None), look="quiet", icon="close", name="Dismiss")
            dismiss.setToolTip(f"Dismiss ({DISMISS_KEY} in any of Kith's windows)")
            layout.addLayout(at_top(dismiss))
        self.setLayout(layout)
        # Wayland may hand the pop-up the keyboard, and a space typed for another window must not press Done.
        for each in self.findChildren(Button):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._announcement.open:
            self._announcement.open()
