"""A list of voices to hear, download and choose from."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QProgressBar, QWidget

from app.base.errors import KithError
from app.base.text import one_line
from app.engine import Engine
from app.identity.schema import Provider, Voice
from app.voice.voices import Offered
from ui.jobs import Jobs
from ui.widgets.basic import Button, Label
from ui.widgets.controls import Option, Options
from ui.widgets.layout import column, holding, row

STEPS = 1000
MOST_SHOWN = 100
NOT_READY = "Until it is downloaded, from Hugging Face, the system's voice speaks instead."
Audition = Callable[[], tuple[Voice, str]]
"""The settings to play a voice with, and what it says."""


class VoiceList(QWidget):
    """A voice is named as in `piper:en_GB-cori-high`, and a provider's usual one by the provider alone."""

    chosen = Signal(str)

    def __init__(self, engine: Engine, jobs: Jobs, audition: Audition) -> None:
        super().__init__()
        self._voices, self._jobs, self._audition = engine.voices, jobs, audition
        self._providers: Sequence[Provider] = ()
        self._offered: dict[str, Offered] = {}
        self._download: asyncio.Task[None] | None = None
        self._playing: asyncio.Task[None] | None = None
        self.value = ""
        self.options = Options("Voices")
        self.options.chosen.connect(self._choose)
        self.note = Label(tone="muted", size="small", wraps=True)
        self._bar = QProgressBar(maximum=STEPS, textVisible=False)
        self._bar.setAccessibleName("Download")
        self._progress = holding(
            row(self._bar, Button("Stop the download", self.stop_download), gap=3, grows=self._bar)
        )
        self._progress.hide()
        self._list = jobs.repeatable(self._list_voices, self._complain)
        self.setLayout(column(self.options, self._progress, self.note))
        self.setFocusProxy(self.options)

    def show_voices(self, providers: Sequence[Provider], value: str) -> None:
        self._providers, self.value = providers, value
        self.note.say("Looking for voices…", "muted")
        self._list()

    def stop_download(self) -> None:
        if self._download:
            self._download.cancel()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._playing:
            self._playing.cancel()

    async def _list_voices(self) -> None:
        """A provider that fails does not hide the others."""
        offered, problem = [], None
        for provider in self._providers:
            try:
                offered += (await self._voices.offered(provider))[:MOST_SHOWN]
            except KithError as error:
                problem = error
        focused = self.isAncestorOf(self.window().focusWidget() or self)
        self._offered = {f"{each.provider}:{each.id}".rstrip(":"): each for each in offered}
        cards = [self._card(name, each) for name, each in self._offered.items()]
        if self._in_force() not in self._offered:
            cards.append(
                Option(self.value, one_line(self.value, width=40), "The present choice, which is not on offer here")
            )
        self.options.fill(cards, self._in_force())
        if focused:
            self.options.setFocus()
        self._explain()
        if problem:
            self._complain(problem)

    def _in_force(self) -> str:
        return next((name for name, each in self._offered.items() if self.value in (name, each.provider)), self.value)

    def _card(self, name: str, voice: Offered) -> Option:
        label = one_line(voice.name, width=30)
        if voice.ready:
            button = Button("Play", partial(self._play, voice), icon="play", name=f"Play {name}")
        else:
            button = Button(
                f"Get ({voice.megabytes} MB)", partial(self._get, name), icon="download", name=f"Download {name}"
            )
        return Option(name, label, one_line(voice.detail, width=120), "", button)

    def _choose(self, name: str) -> None:
        self.value = name
        self._explain()
        self.chosen.emit(name)

    def _explain(self) -> None:
        voice = self._offered.get(self._in_force())
        self.note.say(NOT_READY if voice and not voice.ready and not self._download else "", "muted")

    def _play(self, voice: Offered) -> None:
        settings, text = self._audition()
        settings = settings.model_copy(update={"voice_id": voice.id})
        self._explain()
        self._playing = self._jobs.attempt(lambda: self._voices.preview(voice.provider, settings, text), self._complain)

    def _get(self, name: str) -> None:
        voice = self._offered[name]

        async def download() -> None:
            try:
                await self._voices.download(voice.id, lambda share: self._bar.setValue(round(share * STEPS)))
            finally:
                self._download = None
                self._progress.hide()
                self._explain()
            await self._list_voices()
            if self.isVisible():
                self._play(voice)

        if self._download is None:
            self._bar.setValue(0)
            self._progress.show()
            self._download = self._jobs.attempt(download, self._complain)
            next(card for card in self.options.cards if card.value == name).radio.click()

    def _complain(self, error: KithError) -> None:
        self.note.say(str(error), "danger")
