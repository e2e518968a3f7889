"""The steps of a reply: words with their reasoning, and the use of a tool."""

import math
import time
from collections.abc import Callable, Mapping
from typing import TypeVar, cast

from PySide6.QtCore import QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QColor, QHideEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from app.autonomy.approval import Approval
from app.base.text import one_line, unmasked
from app.memory.turn import State, Turn
from ui.chat.actions import Actions
from ui.chat.approval import ApprovalCard
from ui.chat.markdown import Markdown
from ui.theme.style import font, tokens
from ui.theme.tokens import GRID, Tone
from ui.widgets.basic import Button, Glyph, Label, Look, Panel, literal
from ui.widgets.keyed import Keyed
from ui.widgets.layout import at_top, column, row
from ui.widgets.text import Text, exact

Part = TypeVar("Part", bound=QWidget)

UNFOLDED_HEIGHT = 60 * GRID
FRAME_MILLISECONDS = 80
_STATES: dict[State, tuple[str, str, Tone]] = {
    "running": ("Running", "clock", "accent"),
    "waiting": ("Waiting", "shield", "caution"),
    "done": ("", "done", "good"),
    "refused": ("Not done", "skip", "muted"),
    "failed": ("Failed", "alert", "danger"),
    "stopped": ("Stopped", "stop", "muted"),
}


class Dots(QWidget):
    """Says that a reply is on its way. It moves only while it is in view."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedSize(9 * GRID, 5 * GRID)
        self.setAccessibleName("Working")
        self._frames = QTimer(self, interval=FRAME_MILLISECONDS)
        self._frames.timeout.connect(self.update)

    def showEvent(self, event: QShowEvent) -> None:
        self._frames.start()

    def hideEvent(self, event: QHideEvent) -> None:
        self._frames.stop()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(tokens().accent))
            for place in range(3):
                painter.setOpacity(0.6 + 0.35 * math.sin(time.monotonic() * 5 - place))
                painter.drawEllipse(QPointF(GRID + place * 2.5 * GRID, self.height() / 2), 3, 3)


class Line(Button):
    """A quiet button whose words give way where there is no room."""

    def __init__(self, press: Callable[[], object], icon: str, *, look: Look = "line") -> None:
        super().__init__("", press, look=look, icon=icon)
        self.setFont(font("small" if look == "line" else "body"))
        self._words = ""

    def say(self, words: str) -> None:
        self._words = words
        self.setAccessibleName(words)
        self._elide()

    def minimumSizeHint(self) -> QSize:
        return QSize(GRID, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._elide()

    def _elide(self) -> None:
        room = self.width() - 9 * GRID
        self.setText(literal(self.fontMetrics().elidedText(self._words, Qt.TextElideMode.ElideRight, room)))


class Fold(QWidget):
    """A line that opens on a text, which is laid out only then."""

    def __init__(self, make: Callable[[], Text], *beside: QWidget) -> None:
        super().__init__()
        self.line, self._make, self._content = Line(self._toggle, "folded"), make, ""
        self._text: Text | None = None
        self._inside, self._card = column(margins=(3, 2)), Panel()
        self._card.setLayout(self._inside)
        self.setLayout(column(row(*beside, self.line, gap=0, grows=self.line), self._card, gap=1))
        self._card.hide()

    def say(self, title: str, content: str) -> None:
        self.line.say(title)
        self._content = content
        if self._text and not self._card.isHidden():
            place = self._text.verticalScrollBar().value()
            self._text.put(content)
            self._text.verticalScrollBar().setValue(place)

    def _toggle(self) -> None:
        if self._text is None:
            self._text = self._make()
            self._inside.addWidget(self._text)
        self._text.put(self._content)
        self._card.setHidden(not self._card.isHidden())
        self.line.show_as("folded" if self._card.isHidden() else "unfolded")


class Step(Keyed[QWidget]):
    """One turn of the assistant or of a tool. Each of its parts is built when it is first needed."""

    def __init__(self, actions: Actions) -> None:
        super().__init__(gap=1)
        self._actions = actions
        self._shown: tuple[Turn, Approval | None] | None = None

    def show_turn(self, turn: Turn, waiting: Mapping[str, Approval]) -> None:
        approval = waiting.get(turn.call.approval_id or "") if turn.call and turn.state == "waiting" else None
        if approval:
            self.keep([approval.id])
            self._part(approval.id, ApprovalCard, lambda: ApprovalCard(approval, self._actions)).refresh()
        elif (turn, approval) != self._shown:
            (self._show_call if turn.role == "tool" else self._show_words)(turn)
        self._shown = turn, approval

    def _show_words(self, turn: Turn) -> None:
        running, note = turn.state == "running", turn.note or "Stopped" * (turn.state == "stopped")
        parts = {"speaker": turn.speaker, "reasoning": turn.reasoning, "text": turn.text.strip()}
        parts |= {"dots": "yes" * (running and not turn.text.strip()), "note": note}
        self.keep([name for name, wanted in parts.items() if wanted])
        if turn.speaker:
            self.at("speaker", lambda: Label(one_line(turn.speaker or "", width=40), tone="muted", size="small"))
        if turn.reasoning:
            self._part("reasoning", Fold, lambda: Fold(_reasoning)).say(
                "Thinking…" if parts["dots"] else "Reasoning", turn.reasoning
            )
        if parts["text"] and turn.by_model:
            self._part("text", Markdown, Markdown).put(turn.text, growing=running)
        elif parts["text"]:
            self._part("text", Text, lambda: Text("Reply")).put(turn.text)
        if parts["dots"]:
            self.at("dots", Dots)
        if note:
            self._part("note", Note, Note).say(note, failed=turn.state == "failed")

    def _show_call(self, turn: Turn) -> None:
        self.keep(["call", *["note"] * bool(turn.note)])
        self._part("call", _Call, _Call).show_turn(turn)
        if turn.note:
            self._part("note", Note, Note).say(turn.note, failed=turn.state == "failed")

    def _part(self, key: str, kind: type[Part], make: Callable[[], Part]) -> Part:
        if key in self.shown and not isinstance(self.shown[key], kind):
            self.drop(key)
        return cast(Part, self.at(key, make))


class Note(Panel):
    """Kith's own words, which no model can imitate, as Markdown has no such card."""

    def __init__(self) -> None:
        super().__init__("note")
        self._glyph, self._text = Glyph("bell"), Label(size="small", wraps=True)
        self.setAccessibleName("A note from Kith")
        self.setLayout(row(at_top(self._glyph), self._text, margins=(2, 1), grows=self._text))

    def say(self, text: str, *, failed: bool) -> None:
        self._glyph.show_as("alert" if failed else "info", "danger" if failed else "muted")
        self._text.say(text, "danger" if failed else "text")


class _Call(Fold):
    def __init__(self) -> None:
        glyph = Glyph("clock", size=4 * GRID)
        super().__init__(lambda: exact("The call and its result", most_height=UNFOLDED_HEIGHT), glyph)
        self._glyph = glyph

    def show_turn(self, turn: Turn) -> None:
        state, icon, tone = _STATES[turn.state]
        title, detail = (turn.call.title, unmasked(turn.call.detail)) if turn.call else ("Use a tool", "")
        self._glyph.show_as(icon, tone)
        line = " · ".join(filter(None, (title, state, one_line(detail, width=160))))
        self.say(line, "\n\n".join(filter(None, (detail, turn.text))) or "There is no result yet.")


def _reasoning() -> Text:
    return Text("Reasoning", tone="muted", face=font("small"), most_height=UNFOLDED_HEIGHT)
