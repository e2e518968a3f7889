"""The hotkey of quick-ask, and how it stands."""

import logging
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from app.base.chord import parse_chord
from app.base.errors import KithError, Unavailable
from app.base.health import Caution
from ui.desktop.focus import Activation
from ui.desktop.gnome import bind_in_gnome, bound_in_gnome, is_gnome, unbind_in_gnome
from ui.desktop.hotkey import bind_hotkey

log = logging.getLogger(__name__)


class QuickKey(QObject):
    changed = Signal()
    does = "opens quick-ask"

    def __init__(self, name: str, talk: "QuickKey | None" = None) -> None:
        """With an empty name the user wants no hotkey. `talk` is that of dictation, which settings show too."""
        super().__init__()
        self.name, self.talk = name, talk
        self.problem: Unavailable | None = None
        """Why the hotkey of the settings cannot be had. `name` is then the one before it, if that still works."""
        self.recorder: Callable[[], None] | None = None
        """While it is set, a press goes to it and opens nothing."""
        self._on_press: Callable[[Activation], None] | None = None
        self._release: Callable[[], None] | None = None
        self._gnomes = False
        self._wanted = name
        self._requests = 0

    @property
    def works(self) -> bool:
        return self._gnomes or self._release is not None

    async def bind(self, on_press: Callable[[Activation], None]) -> None:
        self._on_press = on_press
        self._gnomes = bool(self.name) and is_gnome() and await bound_in_gnome()
        await self.follow(self._wanted)

    async def follow(self, name: str) -> None:
        """As `switch_to`, for a hotkey that is already in the settings: a refusal becomes the `problem`."""
        self._wanted = name
        if not self.works:
            self.name = name
        try:
            await self.switch_to(name)
        except KithError as problem:
            log.warning("No hotkey: %s", problem)
            self.problem = Unavailable(problem.title, problem.remedy)
            self.changed.emit()

    async def switch_to(self, name: str) -> None:
        """Raises `KithError` if the desktop refuses, and the old hotkey then works on."""
        request = self._requests = self._requests + 1
        if not (self.works and name == self.name):
            release = await self._take(name)
            # A desktop's dialog may stay open while the user chooses yet another hotkey.
            if request != self._requests:
                if release:
                    release()
                return
            self._let_go()
            self._release = release
        self.name, self._wanted, self.problem = name, name, None
        self.changed.emit()

    async def leave_to_gnome(self) -> None:
        await bind_in_gnome(parse_chord(self._wanted))
        self._let_go()
        self.name, self._gnomes, self.problem = self._wanted, True, None
        self.changed.emit()

    def release(self) -> None:
        self._requests += 1
        self._let_go()

    async def _take(self, name: str) -> Callable[[], None] | None:
        if not self._gnomes:
            return await bind_hotkey(parse_chord(name), self._pressed) if name else None
        if name:
            await bind_in_gnome(parse_chord(name))
        else:
            await unbind_in_gnome()
            self._gnomes = False
        return None

    def _let_go(self) -> None:
        if self._release:
            self._release()
            self._release = None

    def _pressed(self, activation: Activation) -> None:
        if self.recorder:
            self.recorder()
        elif self._on_press:
            self._on_press(activation)

    async def check(self) -> str:
        if self.problem:
            raise self.problem
        if not self.name:
            return "Turned off in the settings."
        if not self.works:
            raise Caution(f"The desktop has not yet granted {self.name}.", "Answer its dialog, if one is open.")
        return "A shortcut in GNOME's settings opens quick-ask." if self._gnomes else f"{self.name} {self.does}."
