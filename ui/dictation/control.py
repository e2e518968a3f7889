"""One field's dictation. Until it is first used it is a button and an empty place, and loads nothing."""

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from app.base.errors import KithError
from app.engine import Engine
from ui.jobs import Jobs
from ui.widgets.basic import Button, key_name
from ui.widgets.layout import Margins, column

if TYPE_CHECKING:
    from app.voice.take import Take
    from ui.dictation.strip import Strip

KEYS = "Ctrl+M"
NO_WORDS = "No words were heard."
NO_SOUND = "The microphone is silent. Check that it is not muted, or choose another under Settings, Voice."


class Dictation(QWidget):
    began = Signal()
    heard = Signal(str)
    changed = Signal()
    """Its height, or whether it is under way."""

    def __init__(self, engine: Engine, jobs: Jobs, *, margins: Margins) -> None:
        super().__init__()
        self._engine, self._jobs = engine, jobs
        self.take: Take | None = None
        """From the press until the words are there."""
        self.spoken = False
        """Whether the draft was dictated, at least in part."""
        self._job: asyncio.Task[None] | None = None
        self.button = Button("", self.press, look="quiet", icon="microphone", name=f"Dictate ({key_name(KEYS)})")
        self.button.setObjectName("round")
        self._column = column(margins=margins)
        self.setLayout(self._column)
        self.hide()

    @cached_property
    def strip(self) -> "Strip":
        from ui.dictation.strip import Strip

        strip = Strip(self._engine.hearing, self._jobs)
        self._column.addWidget(strip)
        strip.show()
        strip.changed.connect(self._show)
        ready = f"Ready. Press {key_name(KEYS)} and speak."
        strip.download.finished.connect(lambda: strip.remark(ready, "good"))
        return strip

    def press(self, *, held: bool = False) -> None:
        """Starts, or finishes. If the key is `held`, `release` will tell when it no longer is."""
        from app.voice.take import Take

        if self.take:
            self.take.finish()
            return
        self.strip.offer(found := self._engine.hearing.readiness())
        if found.ready:
            take = self.take = Take(lambda: self._follow(take), held=held)
            self.began.emit()
            self._follow(take)
            self._job = self._jobs.attempt(lambda: self._listen(take), self._complain)

    def release(self) -> None:
        if self.take and self.take.held:
            self.take.release()

    def cancel(self) -> bool:
        """Returns whether there was a take to discard."""
        if not (self.take and self._job):
            return False
        self._job.cancel()
        self._end()
        return True

    def dismiss(self) -> None:
        """Takes down what was said about the last try."""
        if not (self.isHidden() or self.take):
            self.strip.offer(None)

    def follow_draft(self, text: str) -> None:
        """One letter is what is left when the user types over all of it."""
        self.spoken = self.spoken and len(text) > 1

    def hideEvent(self, event: QHideEvent) -> None:
        """It never listens out of sight. What has been said to the end still becomes a draft."""
        if self.take and self.take.stage != "transcribing":
            self.cancel()

    async def _listen(self, take: "Take") -> None:
        from app.voice.pauses import LONGEST_SECONDS

        engine = self._engine
        try:
            text = await engine.hearing.listen(take, engine.voices, engine.home.lock("speech"))
        finally:
            if self.take is take:
                self._end()
        if text:
            self.heard.emit(text)
            self.spoken = True
        cut = f"Kith listens for {LONGEST_SECONDS} seconds at a time." if take.at_limit else ""
        lacking = "" if text else NO_WORDS if any(take.levels) or not take.levels else NO_SOUND
        self.strip.remark(" ".join(filter(None, (lacking, cut, take.note))))

    def _follow(self, take: "Take") -> None:
        if self.take is take:
            self.strip.show_take(take)

    def _end(self) -> None:
        self.take = self._job = None
        self.strip.end_take()

    def _show(self) -> None:
        self.button.show_as(*(("stop", "danger") if self.take else ("microphone", "muted")))
        name = f"{'Finish dictating' if self.take else 'Dictate'} ({key_name(KEYS)})"
        self.button.setAccessibleName(name)
        self.button.setToolTip(name)
        self.setVisible(not self.strip.is_empty)
        self.changed.emit()

    def _complain(self, error: KithError) -> None:
        self.strip.remark(str(error), "danger")


def joined(before: str, text: str, after: str) -> str:
    """The text with the spaces that it needs between those two."""
    return " " * bool(before[-1:].strip()) + text + " " * after[:1].isalnum()
