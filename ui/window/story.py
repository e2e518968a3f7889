"""What a task does besides ringing, and what has happened to it, in plain words."""

import shiboken6
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QWidget

from app.base.journal import Entry
from app.base.text import one_line
from app.schedule.plan import repeats
from app.schedule.streaks import Streak
from app.schedule.task import Task
from app.when.reading import Context
from ui.theme.style import font
from ui.theme.tokens import GRID, Tone
from ui.widgets.basic import Button, Label, capitalised, key_name, rule
from ui.widgets.layout import STRETCH, column, holding, row
from ui.widgets.reader import Reader
from ui.window.desk import Desk
from ui.window.task_face import held_back
from ui.wording import short_moment

LOG_LINES, MOST_LOG_LINES = 5, 500
LOG_KEYS = "Ctrl+L"
NAME_WIDTH = 34 * GRID
_HAPPENED = {
    "retried": "rang again",
    "escalated": "rang again",
    "acknowledged": "seen, not done",
    "silent": "said nothing",
}
_TONES: dict[str, Tone] = {"failed": "danger", "held": "caution", "expired": "caution", "missed": "caution"}


class Story(QWidget):
    loaded = Signal()

    def __init__(self, desk: Desk, task: Task, *, without: tuple[str, ...] = ()) -> None:
        """`without` has the labels of the clauses that its window shows in another way."""
        super().__init__()
        self._desk, self._task, self._without = desk, task, without
        self._clauses, self._log = _table(), _table()
        self._rules = holding(column(_heading("Follow-through"), self._clauses, rule(), gap=2))
        self._streak = Label(tone="good", size="small", strong=True)
        self._all = Button("", self._show_all, look="quiet")
        self._all.setFont(font("small"))
        self._all.setToolTip(key_name(LOG_KEYS))
        QShortcut(QKeySequence(LOG_KEYS), self, self._show_all)
        activity = row(_heading("Activity"), self._streak, STRETCH, self._all, gap=3)
        self.setLayout(column(rule(), self._rules, column(activity, self._log, gap=1), gap=3))
        self._rules.hide()
        self._all.hide()
        desk.jobs.attempt(self._load, desk.complain)

    async def _load(self) -> None:
        tasks, task = self._desk.engine.tasks, self._task
        clauses = [each for each in await tasks.explain(task.id) if each.label not in self._without]
        entries, streak = await tasks.log(task.id, limit=LOG_LINES + 1), await tasks.streak(task.id)
        if not shiboken6.isValid(self):
            return
        for clause in clauses:
            _add(self._clauses, clause.label, clause.text)
        context = self._desk.engine.here.context()
        for entry in entries[:LOG_LINES]:
            at = short_moment(entry.at, context, today_is="Today")
            _add(self._log, at, happened(entry, context), _TONES.get(entry.kind, "text"))
        self._rules.setVisible(bool(clauses))
        self._streak.say(_in_a_row(streak) if repeats(task.schedule) else "", "good" if streak.current else "muted")
        self._all.rename("Show all" * (len(entries) > LOG_LINES))
        self.loaded.emit()

    def _show_all(self) -> None:
        async def show() -> None:
            engine = self._desk.engine
            entries, context = await engine.tasks.log(self._task.id, limit=MOST_LOG_LINES), engine.here.context()
            lines = (
                f"{short_moment(each.at, context, today_is='Today')}  {happened(each, context)}" for each in entries
            )
            note = f"These are the latest {MOST_LOG_LINES}." * (len(entries) == MOST_LOG_LINES)
            if shiboken6.isValid(self):
                Reader(self, "Activity", "\n".join(lines), note).open()

        self._desk.jobs.attempt(show, self._desk.complain)


def happened(entry: Entry, context: Context) -> str:
    if entry.kind == "held":
        return capitalised(held_back(entry.reason))
    until = f" until {short_moment(entry.until, context)}" if entry.until and entry.kind == "snoozed" else ""
    what = _HAPPENED.get(entry.kind, entry.kind) + until
    return capitalised(": ".join(filter(None, (what, one_line(entry.reason, width=300)))))


def _in_a_row(streak: Streak) -> str:
    if streak.best < 2:
        return ""
    if not streak.current:
        return f"Best run: {streak.best:,} in a row"
    return f"{streak.current:,} in a row" + f", best {streak.best:,}" * (streak.best > streak.current)


def _heading(text: str) -> Label:
    return Label(text, size="small", strong=True)


def _table() -> QGridLayout:
    table = QGridLayout()
    table.setContentsMargins(0, 0, 0, 0)
    table.setVerticalSpacing(GRID)
    table.setColumnMinimumWidth(0, NAME_WIDTH)
    table.setColumnStretch(1, 1)
    return table


def _add(table: QGridLayout, name: str, text: str, tone: Tone = "text") -> None:
    place = table.count() // 2
    table.addWidget(label := Label(name, tone="muted", size="small"), place, 0, Qt.AlignmentFlag.AlignTop)
    table.addWidget(words := Label(text, tone=tone, size="small", wraps=True), place, 1)
    # Qt shows a new child only on the next turn of the loop, after the window has been measured.
    label.show()
    words.show()
