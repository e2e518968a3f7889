"""A list of voices to hear and choose from."""

import asyncio
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from app.base.errors import KithError
from app.base.text import one_line
from app.engine import Engine
from app.identity.schema import Provider, Voice
from app.identity.voice_names import voice_name
from app.voice.voices import Offered
from ui.identity.download import Download
from ui.jobs import Jobs
from ui.widgets.basic import Button, Label
from ui.widgets.controls import Option, Options
from ui.widgets.layout import column

MOST_SHOWN = 8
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
        self._playing: asyncio.Task[None] | None = None
        self.value = ""
        self.options = Options("Voices")
        self.options.chosen.connect(self._choose)
        self.download = Download(engine.voices, jobs)
        self.download.finished.connect(self._arrived)
        self.note = Label(tone="muted", size="small", wraps=True)
        self.search = QLineEdit()
        self.search.setAccessibleName("Search the voices")
        self.search.textChanged.connect(self._show_cards)
        self._list = jobs.repeatable(self._list_voices, self._complain)
        self.setLayout(column(self.download, self.note, self.search, self.options))
        self.search.hide()
        self.setFocusProxy(self.options)

    def show_voices(self, providers: Sequence[Provider], value: str) -> None:
        self._providers, self.value = providers, value
        self.note.say("Looking for voices…", "muted")
        self._list()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._playing:
            self._playing.cancel()

    async def _list_voices(self) -> None:
        """A provider that fails does not hide the others."""
        offered, problem = [], ""
        for provider in self._providers:
            try:
                offered += await self._voices.offered(provider)
            except KithError as error:
                problem = str(error)
        self._offered = {voice_name(each.provider, each.id): each for each in offered}
        self.search.setPlaceholderText(f"Search all {len(offered):,} voices")
        self.search.setVisible(len(offered) > MOST_SHOWN)
        self.note.say(problem, "danger")
        self.download.offer(self._offered.get(self._in_force()))
        self._show_cards()

    def _show_cards(self) -> None:
        """The chosen one is always among them."""
        chosen, words = self._in_force(), self.search.text().casefold().split() if self.search.isVisible() else []
        texts = {name: f"{name} {each.name} {each.detail}".casefold() for name, each in self._offered.items()}
        shown = {chosen, *[name for name, text in texts.items() if all(word in text for word in words)][:MOST_SHOWN]}
        cards = [self._card(name, each) for name, each in self._offered.items() if name in shown]
        if chosen not in self._offered and ":" in chosen:
            cards.append(Option(chosen, one_line(chosen, width=40), "Your choice, which is not on offer now"))
        focus = self.window().focusWidget()
        focused = focus is self.options or (focus is not None and self.options.isAncestorOf(focus))
        self.options.fill(cards, chosen)
        if focused:
            self.options.setFocus()

    def _in_force(self) -> str:
        return next((name for name, each in self._offered.items() if self.value in (name, each.provider)), self.value)

    def _card(self, name: str, voice: Offered) -> Option:
        label, detail = one_line(voice.name, width=30), one_line(voice.detail, width=120)
        if not voice.ready:
            return Option(name, label, f"{detail} · {voice.megabytes} MB to download")
        return Option(
            name, label, detail, "", Button("Play", partial(self._play, voice), icon="play", name=f"Play {name}")
        )

    def _choose(self, name: str) -> None:
        self.value = name
        self.download.offer(self._offered.get(name))
        self.chosen.emit(name)

    def _arrived(self, voice: Offered) -> None:
        self._list()
        if self.window().isVisible():
            self._play(voice)

    def _play(self, voice: Offered) -> None:
        settings, text = self._audition()
        settings = settings.model_copy(update={"voice_id": voice.id})
        self.note.say("")
        self._playing = self._jobs.attempt(lambda: self._voices.preview(voice.provider, settings, text), self._complain)

    def _complain(self, error: KithError) -> None:
        self.note.say(str(error), "danger")
