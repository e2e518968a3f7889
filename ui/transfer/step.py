"""Choosing another assistant's files, seeing what they hold, and importing them."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QDir, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFileDialog, QProgressBar, QStackedWidget, QWidget

from app.base.errors import KithError
from app.base.text import counted
from app.engine import Engine
from app.transfer.places import Place
from app.transfer.report import OWN, WAITING, Report, Step, in_numbers
from ui.jobs import Jobs
from ui.transfer.preview import Preview
from ui.widgets.basic import Button, Label, capitalised, key_name, rule
from ui.widgets.controls import Picker
from ui.widgets.empty import Empty
from ui.widgets.layout import STRETCH, column, row

PROGRAMS = "a Kith export, PAI, Clawa, PA mode, OpenClaw, Hermes or nanobot"
PROMISE = "Its files are only read, and nothing is kept until you press Import."
TRUST = "I made this export myself: keep its jobs running, and its autonomy"


class ImportStep(QWidget):
    finished = Signal()

    def __init__(self, engine: Engine, jobs: Jobs, places: Sequence[Place], *, first_run: bool) -> None:
        super().__init__()
        self._engine, self._jobs, self._first_run = engine, jobs, first_run
        self._running: asyncio.Task[None] | None = None
        self._ready = self._saving = self._imported = self._looked = False
        title = "Bring your assistant with you" if first_run else "Import an export or another assistant"
        self.place = Picker({str(each.path): f"{each.source}  ·  {_short(each.path)}" for each in places})
        self.place.setAccessibleName("What to import")
        self.place.setPlaceholderText("Choose a folder or a file")
        self.place.activated.connect(lambda: self._look())
        self._choosers = (self._chooser("Folder…", "Ctrl+O", folder=True), self._chooser("File…", "Ctrl+Shift+O"))
        self.preview, self._empty, self._stack = Preview(jobs, self._complain), Empty(), QStackedWidget()
        for page in (self._empty, self.preview):
            self._stack.addWidget(page)
        self.summary, self.error = Label(strong=True, wraps=True), Label(tone="danger", wraps=True)
        self._detail, self._bar = Label(tone="muted", size="small", wraps=True), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._waits = Label(tone="muted", wraps=True)
        self.preview.chosen.connect(self._detail.say)
        self.trust = QCheckBox(TRUST)
        self.trust.clicked.connect(lambda: self._start(dry_run=True))
        self._leave = Button("Start fresh" if first_run else "Cancel", self.leave, look="quiet")
        self._next = Button("Import", self.go_on, look="primary")
        heading = column(
            Label(title, size="title", strong=True, wraps=True), Label(PROMISE, tone="muted", wraps=True), gap=1
        )
        choice = row(self.place, *self._choosers, grows=self.place)
        top = column(
            heading, choice, self.summary, self.trust, self.error, self._bar, self._waits, gap=3, margins=(3, 0)
        )
        buttons = row(self._leave, STRETCH, self._next, margins=(1, 2, 3, 2))
        detail = column(self._detail, margins=(3, 0))
        self.setLayout(column(top, self._stack, detail, rule(), buttons, gap=1, grows=self._stack))
        self.trust.hide()
        self._show_nothing(
            "download", "Move in with one step", f"Choose the folder of {PROGRAMS}, or one of its files."
        )
        self.setFocusProxy(self.place if places else self._choosers[0])

    def showEvent(self, event: QShowEvent) -> None:
        if not self._looked and self.place.currentData():
            self._look()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.go_on()
        else:
            super().keyPressEvent(event)

    def choose(self, path: str) -> None:
        if self.place.findData(path) < 0:
            self.place.addItem(_short(Path(path)), path)
        self.place.choose(path)
        self._look()

    def go_on(self) -> None:
        if self._ready:
            self._start(dry_run=False)
        elif self._imported and not self._saving:
            self.leave()

    def leave(self) -> None:
        """An import that is under way is given up, with nothing saved."""
        self.stop()
        self.finished.emit()

    def stop(self) -> None:
        if self._running:
            self._running.cancel()

    def _chooser(self, text: str, keys: str, *, folder: bool = False) -> Button:
        def choose() -> None:
            chooser = QFileDialog(self, "Import", str(Path.home()))
            chooser.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            chooser.setFileMode(QFileDialog.FileMode.Directory if folder else QFileDialog.FileMode.ExistingFile)
            # Most assistants keep their files in a hidden folder.
            chooser.setFilter(chooser.filter() | QDir.Filter.Hidden)
            chooser.fileSelected.connect(self.choose)
            chooser.open()

        button = Button(text, choose, name=f"Choose a {text.lower().rstrip('…')} ({key_name(keys)})")
        QShortcut(QKeySequence(keys), self, button.click)
        return button

    def _look(self) -> None:
        self._looked = True
        self.trust.setChecked(False)
        self.trust.hide()
        self._start(dry_run=True)

    def _start(self, *, dry_run: bool) -> None:
        path, trust = self.place.currentData(), self.trust.isChecked()

        async def run() -> None:
            report = await self._engine.imports.run(path, dry_run=dry_run, trust=trust, progress=advance)
            self._show(report, done=not dry_run)

        def advance(step: Step) -> None:
            if self._running is running and not running.done() and not running.cancelling():
                self._bar.setRange(0, step.total)
                self._bar.setValue(step.done)
                self._waits.say(f"{WAITING}, so that it is not late." * (step.doing == WAITING))

        self.stop()
        if dry_run:
            self._show_nothing("search", "Reading its files", "")
        self._settle(ready=False, saving=not dry_run)
        self._bar.setRange(0, 0)
        self._bar.show()
        running = self._running = self._jobs.attempt(run, self._complain)

    def _show(self, report: Report, *, done: bool) -> None:
        self._imported |= done
        numbers = in_numbers(each.kind for each in report.imported)
        waiting = sum(each.review for each in report.imported)
        held_back = waiting or any(each.kind == "autonomy" for each in report.refused)
        self.trust.setVisible(OWN in report.sources and not done and bool(held_back or self.trust.isChecked()))
        if not numbers:
            self.summary.say("There is nothing new to import.", "text")
        elif done:
            where = f" Look over the {counted(waiting, 'paused job')} under Tasks and Routines." * bool(waiting)
            self.summary.say(f"Imported {numbers}.{where}", "good")
        else:
            self.summary.say(f"{capitalised(numbers)}.", "text")
        if report.imported or report.refused:
            self.preview.show_report(report, done=done)
            self._stack.setCurrentWidget(self.preview)
        else:
            self._empty.say("folder", "These files are empty", "Or they hold only what their templates came with.")
        self._settle(ready=bool(numbers) and not done)
        if done:
            self._next.setFocus()

    def _show_nothing(self, icon: str, title: str, purpose: str) -> None:
        self._empty.say(icon, title, purpose)
        self._stack.setCurrentWidget(self._empty)
        for label in (self.summary, self._detail):
            label.say("")
        self._settle(ready=False)

    def _settle(self, *, ready: bool, saving: bool = False) -> None:
        self._ready, self._saving = ready, saving
        self._bar.hide()
        self._waits.say("")
        self.error.say("")
        for control in (self.trust, *self._choosers):
            control.setEnabled(not saving)
        self.place.setEnabled(not saving and self.place.count() > 0)
        onward = "Continue" if self._first_run else "Done"
        over = self._imported and not (ready or saving)
        self._next.rename(onward if over else "Import")
        self._next.setEnabled(ready or over)
        self._leave.rename("" if over else onward if self._imported else "Start fresh" if self._first_run else "Cancel")

    def _complain(self, error: KithError) -> None:
        if self._saving:
            self._settle(ready=True)
        else:
            self._show_nothing("alert", "This cannot be imported", "Mend it and choose it again, or choose another.")
        self.error.say(str(error))


def _short(path: Path) -> str:
    return str("~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path)
