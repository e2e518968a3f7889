"""Whether each part works, and how to mend one that does not."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QScrollArea, QWidget

from app.base.health import Check
from app.base.text import counted
from ui.theme.tokens import Tone
from ui.widgets.basic import Button, Glyph, Label, capitalised, rule
from ui.widgets.layout import STRETCH, at_top, clear, column, holding, row
from ui.window.desk import Desk
from ui.window.page import Page

_LOOKS: dict[str, tuple[str, Tone]] = {
    "failed": ("alert", "danger"),
    "warning": ("alert", "caution"),
    "ok": ("done", "good"),
}
_TITLES = {"mcp": "MCP servers", "sources": "Accounts"}
TRIAL = "This is how a message from Kith arrives."


class HealthPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__("Health")
        self._desk = desk
        self._check = desk.jobs.repeatable(self._show_checks, desk.complain)
        self._checks = column(gap=0)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setAccessibleName("Checks")
        self._scroller.setWidget(holding(column(self._checks, STRETCH, margins=(3, 3, 3, 0))))
        trial = Button(
            "Send a test", lambda: desk.jobs.attempt(lambda: desk.engine.messages.notify(TRIAL), desk.complain)
        )
        QShortcut(QKeySequence.StandardKey.Refresh, self, self._check)
        self.lay_out(self._scroller, trial, Button("Check again", self._check))

    def opened(self) -> None:
        self._scroller.setFocus()
        self._check()

    async def _show_checks(self) -> None:
        self.subtitle.setText("Checking…")
        health = self._desk.engine.health
        # A server that does not answer must not leave the page blank.
        if not self._checks.count():
            self._list(await health.check(thorough=False))
        self._list(checks := await health.check())
        troubled = sum(check.status != "ok" for check in checks)
        self.subtitle.setText(f"{counted(troubled, 'thing')} to look at" if troubled else "Everything works")

    def _list(self, checks: list[Check]) -> None:
        clear(self._checks)
        ranked = sorted(checks, key=lambda check: list(_LOOKS).index(check.status))
        for widget in [each for check in ranked for each in (rule(), _line(check))][1:]:
            self._checks.addWidget(widget)


def _line(check: Check) -> QWidget:
    title = _TITLES.get(check.name) or capitalised(check.name)
    words = column(Label(title, strong=True), _copyable(check.detail, "muted"), gap=0)
    if check.remedy:
        words.addWidget(_copyable(check.remedy, "text"))
    return holding(row(at_top(Glyph(*_LOOKS[check.status])), words, gap=3, margins=(1, 2), grows=words))


def _copyable(text: str, tone: Tone) -> Label:
    label = Label(tone=tone, size="small", wraps=True)
    # As it is, since a remedy may hold a command to paste.
    label.setText(text)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    label.setMinimumWidth(1)
    return label
