"""The interview as a window: one question at a time, and nothing saved before Finish."""

from PySide6.QtCore import QSize, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QProgressBar, QStackedWidget, QWidget

from app.base.errors import KithError
from app.engine import Engine
from app.identity.identities import Outset
from app.identity.interview import DEPTHS, PHASES, Depth, Interview, Question
from app.identity.schema import Identity
from ui.identity.download import Download
from ui.identity.farewell import Farewell
from ui.identity.model_step import ModelStep
from ui.identity.routines_step import RoutinesStep
from ui.identity.steps import Step, VoiceStep, step_for
from ui.jobs import Jobs
from ui.theme.icons import MARK
from ui.theme.tokens import GRID
from ui.transfer.offer import import_step
from ui.widgets.basic import Button, Glyph, Label, rule
from ui.widgets.form import pane
from ui.widgets.layout import STRETCH, column, holding, row

TITLE = "Meet your assistant"
SIZE = QSize(640, 570)
DEEPER = {"standard": "Shape it further", "deep": "Two more questions"}


class Wizard(QDialog):
    saved = Signal()

    def __init__(self, engine: Engine, jobs: Jobs, outset: Outset, *, da: str | None) -> None:
        """`da` names the assistant that is updated. With None, the interview makes the first one."""
        super().__init__()
        self._engine, self._jobs, self._da = engine, jobs, da
        self.talk = Interview(outset.identity, outset.preset)
        self._depth: Depth = "quick"
        self._place = 0
        self._steps: dict[str, Step] = {}
        self._aside: ModelStep | None = None
        self._interrupted: QWidget | None = None
        """The page that the model's step, or the offer of routines, stands in front of."""
        self._routines: RoutinesStep | None = None
        self._panes: dict[str, QWidget] = {}
        self._saving = self._cancelled = False
        self.farewell: Farewell | None = None
        """There is one once the answers are saved."""
        self.setWindowTitle(TITLE)
        self.resize(SIZE.boundedTo(self.screen().availableSize()))

        self._caption, self._bar = Label(tone="muted", size="small"), QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._stack, self.error = QStackedWidget(), Label(tone="danger", wraps=True)
        self._cancel, self._back = Button("Cancel", self._give_up, look="quiet"), Button("Back", self._go_back)
        self._deeper, self._next = Button("", self._go_deeper), Button("", self._go_on, look="primary")
        self._next.setDefault(True)
        self._skip = Button("Not now", self._leave_aside)
        progress = column(self._caption, self._bar, gap=1)
        self._heading = holding(row(Glyph(MARK, size=9 * GRID), progress, gap=3, margins=(3, 0), grows=progress))
        body = column(
            self._heading, self._stack, column(self.error, margins=(3, 0)), margins=(4, 5, 4, 1), grows=self._stack
        )
        buttons = row(self._cancel, STRETCH, self._back, self._deeper, self._skip, self._next, margins=(5, 3, 7, 3))
        self._footer = holding(column(rule(), buttons, gap=0))
        self.setLayout(column(body, self._footer, gap=0, grows=body))
        self._skip.hide()
        for keys, press in (("Ctrl+Return", self._go_on), ("Alt+Left", self._go_back)):
            QShortcut(QKeySequence(keys), self, press)
        self._show_step()
        self.importing = import_step(engine, jobs) if da is None and engine.registry.primary is None else None
        """The page that comes first if another assistant's files are on this machine, until the user goes on."""
        if self.importing:
            self.importing.finished.connect(self._after_import)
            self._stack.setCurrentIndex(self._stack.addWidget(self.importing))
            self.importing.setFocus()
            for gone in (self._heading, self._footer):
                gone.hide()

    @property
    def step(self) -> Step:
        return self._steps[self._questions()[self._place].key]

    def reject(self) -> None:
        """As in quick-ask, Esc keeps the draft. A voice goes on downloading only for an assistant that was saved."""
        if not self.farewell and (download := self._download()):
            download.stop()
        self._leave_aside()
        self.step.leave()
        super().reject()

    def resumes(self, da: str | None) -> bool:
        return self.isVisible() or (da == self._da and not (self.farewell or self._cancelled))

    def _give_up(self) -> None:
        self._cancelled = True
        self.reject()

    def _download(self) -> Download | None:
        return next((step.voices.download for step in self._steps.values() if isinstance(step, VoiceStep)), None)

    def _questions(self) -> list[Question]:
        return list(self.talk.questions(self._depth))

    def _show_step(self) -> None:
        question = self._questions()[self._place]
        if question.key not in self._steps:
            step = self._steps[question.key] = step_for(question, self.talk, self._engine, self._jobs)
            step.answered.connect(self._show_position)
            step.model_wanted.connect(self._offer_model)
            self._stack.addWidget(self._panes.setdefault(question.key, pane(step)))
        self._stack.setCurrentWidget(self._panes[question.key])
        self.step.enter()
        self.step.setFocus()
        self._show_position()

    def _show_position(self) -> None:
        questions = self._questions()
        last = self._place == len(questions) - 1
        self._caption.setText(f"{PHASES[questions[self._place].depth]} · {self._place + 1} of {len(questions)}")
        self._bar.setRange(0, len(questions))
        self._bar.setValue(self._place + 1)
        self._back.setVisible(self._place > 0)
        self._deeper.rename(DEEPER.get(self._next_depth() or "", "") if last else "")
        self._next.rename(self.step.first or ("Finish" if last else "Next"))
        self.error.say("")

    def _after_import(self) -> None:
        self.importing = None
        for back in (self._heading, self._footer):
            back.show()
        if arrived := self._engine.registry.primary:
            self._finish(arrived)
        else:
            self._show_step()

    def _offer_model(self) -> None:
        if self._aside is None:
            self._aside = ModelStep(self._engine, self._jobs)
            self._aside.form.connected.connect(self._leave_aside)
            self._stack.addWidget(self._aside.page)
        self.step.leave()
        self._interrupt(self._aside.page, "Not now")
        self._aside.form.setFocus()

    def _offer_routines(self) -> None:
        if self._routines is None:
            self._routines = RoutinesStep(self._engine, self._jobs, self._complain)
            self._stack.addWidget(self._routines.page)
        self._interrupt(self._routines.page, "Continue")
        next(iter(self._routines.boxes.values()), self._skip).setFocus()

    def _interrupt(self, page: QWidget, way_back: str) -> None:
        self._interrupted = self._stack.currentWidget()
        self._stack.setCurrentWidget(page)
        for gone in (self._cancel, self._back, self._deeper, self._next):
            gone.hide()
        self._skip.rename(way_back)

    def _leave_aside(self) -> None:
        if not self._interrupted:
            return
        self._stack.setCurrentWidget(self._interrupted)
        self._interrupted = None
        if self._aside and not self._engine.gateway.connected:
            self._aside.form.stop()
        self._skip.hide()
        if self.farewell:
            self.farewell.show_model()
            self._next.show()
            self._next.setFocus()
        else:
            self._cancel.show()
            self._show_step()

    def _next_depth(self) -> Depth | None:
        return next(iter(DEPTHS[DEPTHS.index(self._depth) + 1 :]), None)

    def _go_back(self) -> None:
        if self._interrupted:
            self._leave_aside()
        elif self._place and not (self.farewell or self._saving) and self.step.usable:
            self.step.leave()
            self._place -= 1
            self._show_step()

    def _go_deeper(self) -> None:
        if self.step.usable and (depth := self._next_depth()):
            self._depth = depth
            self._go_on()
            self._show_position()

    def _go_on(self) -> None:
        if self.importing:
            self.importing.go_on()
        elif self._interrupted:
            self._leave_aside()
        elif self.farewell:
            self.accept()
        elif self._saving or not self.step.usable:
            return
        elif self.step.first:
            self.step.do_first()
        elif self._place < len(self._questions()) - 1:
            self.step.leave()
            self._place += 1
            self._show_step()
        else:
            self.step.leave()
            self._saving = True
            self._jobs.attempt(self._save, self._complain)

    async def _save(self) -> None:
        try:
            # One that was made by command meanwhile is built on, not replaced.
            update = self._da is not None or self._engine.registry.primary is not None
            identity = await self._engine.identities.interview(self.talk.given, da=self._da, update=update)
        finally:
            self._saving = False
        self._finish(identity)

    def _finish(self, identity: Identity) -> None:
        self.farewell = Farewell(
            self._engine,
            self._jobs,
            self._complain,
            identity,
            self._download(),
            offer_model=self._offer_model,
            offer_routines=self._offer_routines,
        )
        self.saved.emit()
        self._stack.setCurrentIndex(self._stack.addWidget(self.farewell.page))
        for gone in (self._heading, self._cancel, self._back, self._deeper):
            gone.hide()
        self._next.rename("Done")
        self.farewell.show_model()
        QWidget.setTabOrder(self.farewell.model, self._next)
        self._next.setFocus()

    def _complain(self, error: KithError) -> None:
        self.error.say(str(error))
