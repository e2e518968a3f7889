"""Fetching a voice on the user's word, with its progress and its outcome in one place."""

import asyncio

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar

from app.base.errors import KithError
from app.voice.voices import Offered, Voices
from ui.jobs import Jobs
from ui.widgets.basic import Button, Label, Panel
from ui.widgets.layout import column, row

STEPS = 1000


class Download(Panel):
    """Shows only while the chosen voice is missing, or one is on its way."""

    finished = Signal(object)

    def __init__(self, voices: Voices, jobs: Jobs) -> None:
        super().__init__()
        self._voices, self._jobs = voices, jobs
        self._wanted: Offered | None = None
        self._running: asyncio.Task[None] | None = None
        self._text, self._bar = Label(wraps=True), QProgressBar(maximum=STEPS, textVisible=False)
        self._bar.setAccessibleName("Download")
        self._start, self._stop = Button("", self.start, look="primary", icon="download"), Button("Stop", self.stop)
        words = column(self._text, self._bar)
        self.setLayout(row(words, self._start, self._stop, gap=3, margins=3, grows=words))
        self.hide()

    def offer(self, voice: Offered | None) -> None:
        self._wanted = voice if voice and not voice.ready else None
        self._show()

    def start(self) -> None:
        async def download(voice: Offered) -> None:
            try:
                await self._voices.download(voice.id, lambda share: self._bar.setValue(round(share * STEPS)))
                self._wanted = None if self._wanted == voice else self._wanted
            finally:
                self._running = None
                self._show()
            self.finished.emit(voice)

        if (voice := self._wanted) and not self._running:
            self._bar.setValue(0)
            self._text.say(f"Downloading {voice.name}…", "text")
            self._running = self._jobs.attempt(lambda: download(voice), self._complain)
            self._show()

    def stop(self) -> None:
        if running := self._running:
            # One that has not yet begun never reaches its own clean-up.
            running.cancel()
            self._running = None
            self._show()

    def _show(self) -> None:
        busy, voice = self._running is not None, self._wanted
        self._bar.setVisible(busy)
        self._stop.setVisible(busy)
        self._start.rename(f"Download ({voice.megabytes} MB)" if voice and not busy else "")
        if voice and not busy:
            self._text.say(f"Download {voice.name} from Hugging Face. Until then, another voice speaks.", "text")
        self.setVisible(busy or voice is not None)

    def _complain(self, error: KithError) -> None:
        self._text.say(str(error), "danger")
