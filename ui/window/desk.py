"""What every page works with: the engine, and one way to act that reports back and can be undone."""

from collections import deque
from collections.abc import Awaitable, Callable

from PySide6.QtCore import QTimer

from app.base.errors import KithError
from app.conversation import replies
from app.engine import Engine
from app.schedule.change import Change
from ui.chat.changes import Changes
from ui.jobs import Job, Jobs
from ui.theme.tokens import Tone
from ui.widgets.basic import Button, Glyph, Label, Panel, key_name
from ui.widgets.layout import row

UNDO_STEPS = 50
SHOWN_MILLISECONDS = 10_000


class Outcome(Panel):
    """The bar that says what was just done."""

    def __init__(self, undo: Callable[[], None]) -> None:
        super().__init__()
        self._glyph, self.text = Glyph("done"), Label(wraps=True)
        self._undo = Button(f"Undo ({key_name('Ctrl+Z')})", undo, name="Undo")
        self._timer = QTimer(self, singleShot=True, interval=SHOWN_MILLISECONDS)
        self._timer.timeout.connect(self.hide)
        dismiss = Button("", self.hide, look="quiet", icon="close", name="Dismiss")
        self.setLayout(row(self._glyph, self.text, self._undo, dismiss, margins=(3, 2, 2, 2), grows=self.text))
        self.hide()

    def say(self, text: str, tone: Tone = "good", *, undoable: bool = False) -> None:
        """An error stays until it is dismissed."""
        self._glyph.show_as("done" if tone == "good" else "alert", tone)
        self.text.say(text)
        self._undo.setVisible(undoable)
        self.show()
        (self._timer.start if tone == "good" else self._timer.stop)()


class Desk:
    def __init__(self, engine: Engine, jobs: Jobs, changes: Changes | None = None) -> None:
        self.engine = engine
        self.jobs = jobs
        self.changes = Changes() if changes is None else changes
        self.outcome = Outcome(self.undo)
        self._done: deque[tuple[str, Job]] = deque(maxlen=UNDO_STEPS)

    def act(self, operation: Callable[[], Awaitable[Change | None]]) -> None:
        async def act() -> None:
            if change := await operation():
                self.report(change)

        self.jobs.attempt(act, self.complain)

    def report(self, change: Change) -> None:
        what = replies.changed(change, self.engine.here.context())
        if change.verb == "acknowledged":
            what = f"Seen, not done: {replies.named(change.task)}. It will not ask again, and stays in the inbox."
        self.did(what, lambda: self.engine.tasks.undo(change))

    def did(self, what: str, undo: Job | None) -> None:
        if undo:
            self._done.append((what, undo))
        self.outcome.say(what, undoable=undo is not None)

    def complain(self, error: KithError) -> None:
        self.outcome.say(str(error), "danger")

    def undo(self) -> None:
        async def undo() -> None:
            if not self._done:
                raise KithError("There is nothing to undo.")
            what, undo = self._done.pop()
            await undo()
            self.outcome.say(f"Undid this: {what}")

        self.jobs.attempt(undo, self.complain)
