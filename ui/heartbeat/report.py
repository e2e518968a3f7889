"""A dialog that says what Kith decided and why: the answer to "Why?" and to "Check now"."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLayout, QWidget

from app.base.errors import KithError
from app.base.text import one_line
from app.conversation import replies
from app.engine import Engine
from app.heartbeat.explaining import Why
from app.heartbeat.wording import DECIDERS, cost_in_words, glance
from ui.heartbeat.routes import route
from ui.theme.tokens import GRID, Tone
from ui.widgets.basic import Button, Glyph, Label, Panel
from ui.widgets.bounded import Bounded
from ui.widgets.layout import STRETCH, at_top, clear, column, holding, row
from ui.wording import short_moment

WIDTH = 520
TALLEST = 640
QUOTED_LINES = 6
LINE_WIDTH = 300


class Report(QDialog):
    def __init__(self, engine: Engine, title: str, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(WIDTH)
        self._engine = engine
        self._parts = column(gap=4)
        self._body = Bounded(column(self._parts, STRETCH, gap=0, margins=(5, 5, 5, 0)))
        self._verdict = Label(tone="muted", size="small", wraps=True)
        close = Button("Close", self.accept)
        close.setDefault(True)
        foot = row(self._verdict, close, margins=(5, 4, 5, 5), grows=self._verdict)
        self.setLayout(column(self._body, foot, gap=0, grows=self._body))
        close.setFocus()

    def explain(self, why: Why) -> None:
        context = self._engine.here.context()
        when = f" {replies.moment(why.at, context)}" if why.at else ""
        history = [
            f"{short_moment(each.at, context, today_is='Today')}: {', '.join(filter(None, (each.kind, each.reason)))}"
            for each in why.history
        ]
        self._show(
            _heading("question", "accent", f"Why Kith {'spoke' if why.message else 'kept quiet'}{when}", why.reason),
            _quote(why.message),
            _section("Facts", why.facts),
            _section("How things stood", glance(why.context) if why.context else []),
            _section("History", history),
            _section("Delivery", [route(each) for each in why.deliveries]),
            verdict=f"{DECIDERS[why.decided_by]} · {cost_in_words(why.cost)}",
        )

    def wait(self) -> None:
        self._show(_heading("clock", "muted", "Checking…", "Kith is asking your calendars and mailboxes."))

    async def check(self) -> None:
        """It may be closed meanwhile, which stops nothing."""
        try:
            beat = await self._engine.heartbeat.run()
        except KithError as error:
            self._show(_heading("alert", "danger", error.title, error.remedy))
            return
        if beat.message:
            heading = _heading("bell", "accent", "Something needs you", beat.reason)
        elif beat.context["stale_sources"] or not self._engine.settings.now.da.enabled:
            heading = _heading("alert", "caution", "Kith could not check everything", beat.reason)
        elif beat.facts and beat.decided_by == "rule":
            # Something is new, and was held, skipped or not judged. That is no "all clear".
            heading = _heading("muted", "muted", "Kith kept quiet", beat.reason)
        else:
            heading = _heading("done", "good", "Nothing to announce", beat.reason)
        facts = _section("New", () if beat.message else beat.facts)
        verdict = f"{DECIDERS[beat.decided_by]} · {cost_in_words(beat.cost)}"
        self._show(
            heading, _quote(beat.message), facts, _section("How things stand", glance(beat.context)), verdict=verdict
        )

    def _show(self, *parts: QLayout | None, verdict: str = "") -> None:
        clear(self._parts)
        for part in (holding(each) for each in parts if each is not None):
            self._parts.addWidget(part)
            part.show()
        self._verdict.setText(verdict)
        self.resize(max(self.width(), WIDTH) if self.isVisible() else WIDTH, self.height())
        self.resize(self.width(), self._body.window_height(min(TALLEST, self.screen().availableGeometry().height())))


def show_why(engine: Engine, why: Why, parent: QWidget) -> None:
    report = Report(engine, "Why?", parent)
    report.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    report.explain(why)
    report.open()


def _heading(icon: str, tone: Tone, title: str, reason: str) -> QLayout:
    words = column(Label(title, strong=True, wraps=True), _line(reason), STRETCH, gap=1)
    return row(at_top(Glyph(icon, tone, 6 * GRID)), words, gap=3, grows=words)


def _quote(message: str | None) -> QLayout | None:
    if not message:
        return None
    lines = [one_line(line, width=LINE_WIDTH) for line in message.splitlines() if line.strip()]
    card = Panel()
    card.setLayout(column(_line("\n".join(lines[:QUOTED_LINES] + ["…"] * (len(lines) > QUOTED_LINES))), margins=3))
    return column(card)


def _section(title: str, lines: Sequence[str]) -> QLayout | None:
    shown = [_line(one_line(line, width=2 * LINE_WIDTH)) for line in lines]
    return column(Label(title, tone="muted", size="small"), *shown, gap=1) if lines else None


def _line(text: str) -> Label:
    label = Label(text, wraps=True)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return label
