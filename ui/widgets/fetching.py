"""A download on the user's word, with its size, its progress and its outcome in one place."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar

from app.base.children.link import Progress
from app.base.errors import KithError
from ui.jobs import Jobs
from ui.widgets.basic import Button, Label, Panel
from ui.widgets.layout import column, row

STEPS = 1000


@dataclass(frozen=True, slots=True)
class Wanted:
    thing: object
    name: str
    megabytes: int
    invitation: str
    fetch: Callable[[Progress], Awaitable[object]] = field(compare=False)


class Fetching(Panel):
    """Shows only while something is wanted, or on its way."""

    finished = Signal(object)
    """With the `thing`."""
    changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._wanted: Wanted | None = None
        self._running: asyncio.Task[None] | None = None
        self._text, self._bar = Label(wraps=True), QProgressBar(maximum=STEPS, textVisible=False)
        self._bar.setAccessibleName("Download")
        self._start, self._stop = Button("", self.start, look="primary", icon="download"), Button("Stop", self.stop)
        words = column(self._text, self._bar)
        self.setLayout(row(words, self._start, self._stop, gap=3, margins=3, grows=words))
        self.hide()

    @property
    def busy(self) -> bool:
        return self._running is not None

    def want(self, wanted: Wanted | None) -> None:
        self._wanted = wanted
        self._show()

    def start(self) -> None:
        async def download(wanted: Wanted) -> None:
            try:
                await wanted.fetch(lambda share: self._bar.setValue(round(share * STEPS)))
                self._wanted = None if self._wanted == wanted else self._wanted
            finally:
                if self._running is asyncio.current_task():
                    self._running = None
                self._show()
            self.finished.emit(wanted.thing)

        if (wanted := self._wanted) and not self._running:
            self._bar.setValue(0)
            self._text.say(f"Downloading {wanted.name}…", "text")
            self._running = self._jobs.attempt(lambda: download(wanted), self._complain)
            self._show()

    def stop(self) -> None:
        if running := self._running:
            # One that has not yet begun never reaches its own clean-up.
            running.cancel()
            self._running = None
            self._show()

    def _show(self) -> None:
        busy, wanted = self.busy, self._wanted
        self._bar.setVisible(busy)
        self._stop.setVisible(busy)
        self._start.rename(f"Download ({wanted.megabytes} MB)" if wanted and not busy else "")
        if wanted and not busy:
            self._text.say(wanted.invitation, "text")
        self.setVisible(busy or wanted is not None)
        self.changed.emit()

    def _complain(self, error: KithError) -> None:
        self._text.say(str(error), "danger")
        self.changed.emit()
