"""The export as a window of its own."""

import asyncio
from collections import Counter
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit, QProgressBar, QWidget

from app.base.errors import KithError
from app.base.text import counted
from app.engine import Engine
from app.transfer.report import Exported, Step, in_numbers
from ui.jobs import Jobs
from ui.widgets.basic import Button, Label, key_name, rule
from ui.widgets.layout import STRETCH, column, row

WIDTH, HEIGHT = 560, 300
PROMISE = (
    "Your assistants, tasks, conversations, memories, people and routines, as plain files in a folder of their own. "
    "Any Kith can import them."
)
PRIVACY = "Keys, passwords and accounts stay here. The files are not encrypted, so keep them somewhere private."


class ExportDialog(QDialog):
    def __init__(self, engine: Engine, jobs: Jobs, parent: QWidget | None) -> None:
        super().__init__(parent)
        self._engine, self._jobs = engine, jobs
        self._running: asyncio.Task[None] | None = None
        self._exported: Exported | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Export")
        self.resize(WIDTH, HEIGHT)
        self.place = QLineEdit()
        self.place.setAccessibleName("The folder to export to")
        self._choose = Button("Choose…", self._ask_where, name=f"Choose where ({key_name('Ctrl+O')})")
        QShortcut(QKeySequence("Ctrl+O"), self, self._choose.click)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self.status, self._detail = Label(wraps=True), Label(PRIVACY, tone="muted", size="small", wraps=True)
        self._leave = Button("Cancel", self._cancel_or_open, look="quiet")
        self._next = Button("Export", self.go_on, look="primary")
        title = Label("Export everything", size="title", strong=True)
        heading = column(title, Label(PROMISE, tone="muted", wraps=True), gap=1)
        choice = row(self.place, self._choose, grows=self.place)
        top = column(heading, choice, self._bar, self.status, self._detail, gap=3, margins=(3, 0))
        buttons = row(self._leave, STRETCH, self._next, margins=(1, 2, 3, 2))
        self.setLayout(column(top, STRETCH, rule(), buttons, gap=1, margins=(4, 5, 4, 1)))
        self.finished.connect(self._stop)
        documents = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation))
        self.choose(str(documents if documents.is_absolute() and documents.is_dir() else Path.home()))
        self._settle(busy=False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._next.click()
        else:
            super().keyPressEvent(event)

    def choose(self, parent: str) -> None:
        self.place.setText(str(self._engine.exports.new_folder_in(Path(parent))))

    def go_on(self) -> None:
        async def run() -> None:
            typed = self.place.text().strip()
            path = str(Path.home()) + typed[1:] if typed.startswith(("~/", "~\\")) else typed
            self._show(await self._engine.exports.run(path, progress=advance))

        def advance(step: Step) -> None:
            if not (running.done() or running.cancelling()):
                self._bar.setRange(0, step.total)
                self._bar.setValue(step.done)
                self.status.say(f"{step.doing}…", "muted")

        if self._exported:
            self.accept()
            return
        self._bar.setRange(0, 0)
        self._settle(busy=True)
        running = self._running = self._jobs.attempt(run, self._complain)

    def _ask_where(self) -> None:
        chooser = QFileDialog(self, "Export into a new folder in", str(Path(self.place.text()).parent))
        chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        chooser.setFileMode(QFileDialog.FileMode.Directory)
        chooser.fileSelected.connect(self.choose)
        chooser.open()

    def _cancel_or_open(self) -> None:
        if self._exported:
            QDesktopServices.openUrl(QUrl.fromLocalFile(self._exported.folder))
        else:
            self.reject()

    def _stop(self) -> None:
        if self._running:
            self._running.cancel()

    def _show(self, exported: Exported) -> None:
        self._exported = exported
        self._settle(busy=False)
        self.status.say(f"Exported {in_numbers(Counter(exported.counts).elements()) or 'an empty home'}.", "good")
        if left := exported.left_out:
            self._detail.say(f"{counted(len(left), 'file')} stayed behind, such as {left[0].name}. {left[0].reason}")
        self._leave.rename("Open the folder")
        self._next.rename("Done")
        self._next.setFocus()

    def _settle(self, *, busy: bool) -> None:
        self._bar.setVisible(busy)
        self.status.say("")
        self._next.setEnabled(not busy)
        self.place.setReadOnly(busy or bool(self._exported))
        self._choose.setEnabled(not self.place.isReadOnly())

    def _complain(self, error: KithError) -> None:
        self._settle(busy=False)
        self.status.say(str(error), "danger")
