"""One recording, as the user steers it and a window follows it."""

from collections.abc import Callable, Sequence
from typing import Literal

from app.voice.pauses import LONGEST_SECONDS, fell_silent, frames

TAP_SECONDS = 0.5
Stage = Literal["opening", "listening", "transcribing"]


class Take:
    def __init__(self, changed: Callable[[], object] = lambda: None, *, held: bool = False) -> None:
        """While its key is `held`, no pause ends it."""
        self.held = held
        self.stage: Stage = "opening"
        self.levels: list[float] = []
        self.note = ""
        """What is not as it was set up."""
        self._changed = changed
        self._finished = False

    @property
    def at_limit(self) -> bool:
        return len(self.levels) >= frames(LONGEST_SECONDS)

    @property
    def is_over(self) -> bool:
        return self._finished or self.at_limit or (not self.held and fell_silent(self.levels))

    def finish(self) -> None:
        self._finished = True

    def release(self) -> None:
        """After a mere tap it listens on, until the next one or a pause."""
        if self.held and len(self.levels) >= frames(TAP_SECONDS):
            self.finish()
        else:
            self.held = False

    def advance(self, stage: Stage, levels: Sequence[float] = ()) -> None:
        self.stage = stage
        self.levels += levels
        self._changed()
