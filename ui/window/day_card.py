"""Today's events, on a card above the tasks. They have no ring, since there is nothing to tick."""

from datetime import datetime, time, timedelta

from PySide6.QtCore import QEvent, QRectF, Qt, QUrl, Signal
from PySide6.QtGui import QColor, QDesktopServices, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QWidget

from app.base.errors import KithError
from app.base.text import quoted
from app.base.zones import instant, wall
from app.conversation import replies
from app.sources.items import Event, Standing
from app.when.reading import Context
from ui.theme.style import font, tokens
from ui.theme.tokens import GRID, Size, Tone
from ui.widgets.basic import Button, Label, Panel, key_name, restyle
from ui.widgets.layout import STRETCH, column, holding, needed_height, row
from ui.window.desk import Desk
from ui.window.event_face import EventFace, event_face

SHOWN = 4
MOST_SHOWN = 100
JOIN_KEYS, ALL_KEYS = "Ctrl+Shift+J", "Ctrl+E"
AROUND, LEAST = 14 * GRID, 13 * GRID


class _Line(Label):
    """Ends in … where it has no more room."""

    def __init__(self, size: Size = "body") -> None:
        super().__init__(size=size)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(tokens().tone(self.property("tone"))))
            fitted = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            left = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignAbsolute | Qt.AlignmentFlag.AlignVCenter
            painter.drawText(self.rect(), left, fitted)


class _Bar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.tone: Tone = "accent"
        self.setFixedWidth(3)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(tokens().outline if self.tone == "muted" else tokens().tone(self.tone)))
            painter.drawRoundedRect(QRectF(self.rect()), 1.5, 1.5)


class EventRow(QWidget):
    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(parent)
        self._desk, self._link = desk, ""
        self._start, self._end = Label(size="small"), Label(size="small", tone="muted")
        self._bar, self._title, self._note = _Bar(), _Line(), _Line("small")
        self.join = Button("Join", self._join, icon="video")
        self._start.setFixedSize(
            self._start.fontMetrics().horizontalAdvance("All day") + GRID, self.fontMetrics().height()
        )
        times, words = (column(*each, gap=0) for each in ((self._start, self._end), (self._title, self._note)))
        self.setLayout(row(times, self._bar, words, self.join, gap=3, grows=words))

    def show_face(self, face: EventFace) -> None:
        self._link, self._bar.tone = face.link, face.tone
        self._start.say(face.start, "muted" if face.over else "text")
        self._end.say(face.end)
        self._title.say(face.title, "muted" if face.over else "text")
        self._note.say(face.note, "muted")
        self._bar.update()
        self.join.setVisible(bool(face.link))
        self.join.setAccessibleName(f"Join {face.title}")
        self.join.setToolTip(f"Opens {QUrl(face.link).host()}" + f" ({key_name(JOIN_KEYS)})" * face.imminent)
        if self.join.property("look") != (look := "primary" if face.imminent else "plain"):
            restyle(self.join, "look", look)
            self.join.changeEvent(QEvent(QEvent.Type.StyleChange))
        self.setAccessibleName(str(face))

    def _join(self) -> None:
        if not QDesktopServices.openUrl(QUrl(self._link)):
            self._desk.complain(KithError("No browser could be opened.", f"The meeting is at {self._link}"))


class DayCard(QWidget):
    loaded = Signal()

    def __init__(self, desk: Desk, page: QWidget) -> None:
        super().__init__(page)
        self._desk, self._page, self._rows = desk, page, list[EventRow]()
        self._faces: list[EventFace] = []
        self._all = self._wanted = False
        self.refresh = desk.jobs.repeatable(self._load, desk.complain)
        self._more = Button("", self._toggle, look="quiet")
        self._more.setToolTip(key_name(ALL_KEYS))
        self._more.setFont(font("small"))
        self._count, self._trouble = Label(tone="muted"), Label(tone="caution", size="small", wraps=True)
        self._list = column(gap=3)
        self._inside = holding(column(self._list, self._trouble, STRETCH, gap=3, margins=(3, 2)))
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(self._inside)
        for each in (self._inside, self._scroller.viewport()):
            each.setAutoFillBackground(False)
        card = Panel()
        card.setLayout(column(self._scroller, margins=(0, 1)))
        heading = row(Label("Calendar", strong=True), self._count, STRETCH, self._more)
        heading.addStrut(8 * GRID)
        self.setLayout(column(heading, card, gap=1, margins=(3, 2, 3, 0)))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setAccessibleName("Today's events")
        QShortcut(QKeySequence(JOIN_KEYS), page, self._join_next)
        QShortcut(QKeySequence(ALL_KEYS), page, self._toggle)
        self.hide()

    def offer(self, wanted: bool) -> None:
        self._wanted = wanted
        self.refresh()

    def fit(self, room: int) -> int:
        """Scrolls if it must. Returns the height that it takes."""
        needed = needed_height(self._inside, self._page.width() - 8 * GRID)
        self._scroller.setFixedHeight(height := min(needed, max(room - AROUND, LEAST)))
        return 0 if self.isHidden() else height + AROUND

    async def _load(self) -> None:
        sources, context = self._desk.engine.sources, self._desk.engine.here.context()
        today = datetime.combine(wall(context.now, context.zone).date(), time())
        since, until = (instant(today + timedelta(days), context.zone) for days in (0, 1))
        events = await sources.events(since, until) if self._wanted else []
        failing = [each for each in await sources.standing(kind="calendar") if each.failure and self._wanted]
        self._show(events, context)
        self._trouble.say("\n".join(_trouble(each, context) for each in failing))
        self.setVisible(bool(events or failing))
        self.loaded.emit()

    def _show(self, events: list[Event], context: Context) -> None:
        """Rows are used again, so that the keyboard stays where it is while the minutes pass."""
        coming = [each for each in events if each.end >= context.now]
        # Days that are all birthdays and holidays must not push the next meeting out of sight.
        first = {each.id for each in sorted(coming, key=lambda each: each.all_day)[:SHOWN]}
        fewer = events if len(events) <= SHOWN else [each for each in coming if each.id in first] or events[-1:]
        shown = events[:MOST_SHOWN] if self._all else fewer
        while len(self._rows) < len(shown):
            self._rows.append(EventRow(self._desk, self._inside))
            self._list.addWidget(self._rows[-1])
        several = len({each.source_id for each in events}) > 1
        self._faces = [event_face(each, context, with_source=several) for each in shown]
        for place, each in enumerate(self._rows):
            each.setVisible(place < len(shown))
            if place < len(shown):
                each.show_face(self._faces[place])
        self._count.say(f"{len(events):,}" if events else "")
        self._more.rename("" if len(fewer) == len(events) else "Show fewer" if self._all else "Show all")

    def _toggle(self) -> None:
        self._all = not self._all
        self.refresh()

    def _join_next(self) -> None:
        joinable = [(face, each) for face, each in zip(self._faces, self._rows, strict=False) if face.link]
        # Of two meetings back to back, the one that is about to begin.
        if found := [each for face, each in joinable if face.imminent][-1:] or [each for _, each in joinable]:
            found[0].join.click()


def _trouble(calendar: Standing, context: Context) -> str:
    read = f"It was last read {replies.moment(calendar.last_success, context)}." if calendar.last_success else ""
    return f"{quoted(calendar.name)} cannot be read, so events may be missing. {read}".strip()
