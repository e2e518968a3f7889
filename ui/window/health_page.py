"""Whether each part works, and how to mend one that does not."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QScrollArea, QWidget

from app.base.errors import KithError
from app.base.health import Check
from app.base.text import counted
from ui.desktop.autostart import set_start_at_login, starts_at_login
from ui.theme.tokens import Tone
from ui.widgets.basic import Button, Glyph, Label, Panel, capitalised, rule
from ui.widgets.layout import STRETCH, at_top, clear, column, holding, row
from ui.window.desk import Desk
from ui.window.page import Page

_LOOKS: dict[str, tuple[str, Tone]] = {
    "failed": ("alert", "danger"),
    "warning": ("alert", "caution"),
    "ok": ("done", "good"),
}
TRIAL = "This is how a message from Kith arrives."
WHY_AT_LOGIN = (
    "Kith rings only while it runs and the computer is awake. Started at login, it also comes back after a crash."
)


class HealthPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__("Health", "health")
        self._desk = desk
        self._check = desk.jobs.repeatable(self._show_checks, desk.complain)
        self._checks = column(gap=0)
        self.at_login = QCheckBox("Start Kith at login")
        self.at_login.clicked.connect(self._set_at_login)
        login = Panel()
        login.setLayout(column(self.at_login, Label(WHY_AT_LOGIN, tone="muted", size="small", wraps=True), margins=3))
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setAccessibleName("Checks")
        self._scroller.setWidget(holding(column(login, self._checks, STRETCH, margins=(3, 3, 3, 0))))
        trial = Button(
            "Send a test", lambda: desk.jobs.attempt(lambda: desk.engine.messages.notify(TRIAL), desk.complain)
        )
        QShortcut(QKeySequence.StandardKey.Refresh, self, self._check)
        self.lay_out(self._scroller, trial, Button("Check again", self._check))

    def opened(self) -> None:
        self._scroller.setFocus()
        self._check()

    async def _show_checks(self) -> None:
        self.at_login.setChecked(starts_at_login())
        self.subtitle.setText("Checking…")
        checks = await self._desk.engine.health.check()
        clear(self._checks)
        ranked = sorted(checks, key=lambda check: list(_LOOKS).index(check.status))
        for widget in [each for check in ranked for each in (rule(), _line(check))][1:]:
            self._checks.addWidget(widget)
        troubled = sum(check.status != "ok" for check in checks)
        self.subtitle.setText(f"{counted(troubled, 'thing')} to look at" if troubled else "Everything works")

    def _set_at_login(self, on: bool) -> None:
        try:
            set_start_at_login(on)
        except KithError as error:
            self._desk.complain(error)
        self.at_login.setChecked(starts_at_login())


def _line(check: Check) -> QWidget:
    words = column(Label(capitalised(check.name), strong=True), _copyable(check.detail, "muted"), gap=0)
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
