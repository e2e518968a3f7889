"""The hotkey of push-to-talk."""

from collections.abc import Callable

from app.base.chord import parse_chord
from app.base.sample import is_sample
from app.base.sections.microphone import USUAL_HOTKEY
from app.engine import Engine
from ui.desktop.focus import Activation
from ui.desktop.hotkey import bind_hotkey
from ui.desktop.hotkey.purpose import TALK
from ui.quick_key import QuickKey


class TalkKey(QuickKey):
    """It is never left to GNOME's settings, where the user can bind `kith listen`."""

    does = "starts dictation"

    def __init__(self, engine: Engine, on_release: Callable[[], None]) -> None:
        super().__init__("")
        self._engine, self._on_release = engine, on_release

    @property
    def due(self) -> str:
        """The usual key is not taken from other programs, nor a Wayland user asked for it, until it is of use."""
        name = self._engine.settings.now.microphone.hotkey
        if is_sample(self._engine.home):
            return ""
        return name if name != USUAL_HOTKEY or self._engine.hearing.readiness().ready else ""

    async def start(self, on_press: Callable[[Activation], None]) -> None:
        self._on_press = on_press
        await self.keep_up()

    async def keep_up(self) -> None:
        if (due := self.due) != self._wanted:
            await self.follow(due)

    async def check(self) -> str:
        waits = self._engine.settings.now.microphone.hotkey and not self.due
        return "None until dictation is set up." if waits else await super().check()

    async def _take(self, name: str) -> Callable[[], None] | None:
        return await bind_hotkey(parse_chord(name), self._pressed, self._on_release, TALK) if name else None
