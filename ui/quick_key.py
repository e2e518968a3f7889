"""The hotkey of quick-ask, and how it stands."""

import logging
from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from app.base.chord import parse_chord
from app.base.errors import Unavailable
from app.base.health import Caution
from ui.desktop.focus import Activation
from ui.desktop.gnome import bind_in_gnome, bound_in_gnome, is_gnome
from ui.desktop.hotkey import bind_hotkey

log = logging.getLogger(__name__)


class QuickKey(QObject):
    changed = Signal()

    def __init__(self, name: str) -> None:
        """With an empty name the user wants no hotkey."""
        super().__init__()
        self.name = name
        self.problem: Unavailable | None = None
        self._release: Callable[[], None] | None = None
        self._gnomes = False

    @property
    def works(self) -> bool:
        return self._gnomes or self._release is not None

    async def bind(self, on_press: Callable[[Activation], None]) -> None:
        if not self.name:
            return
        self._gnomes = is_gnome() and await bound_in_gnome()
        try:
            self._release = None if self._gnomes else await bind_hotkey(parse_chord(self.name), on_press)
        except Unavailable as problem:
            log.warning("No hotkey: %s", problem)
            self.problem = problem
        self.changed.emit()

    async def leave_to_gnome(self) -> None:
        await bind_in_gnome(parse_chord(self.name))
        self._gnomes, self.problem = True, None
        self.changed.emit()

    def release(self) -> None:
        if self._release:
            self._release()
            self._release = None

    async def check(self) -> str:
        if self.problem:
            raise self.problem
        if not self.name:
            return "Turned off in the settings."
        if not self.works:
            raise Caution(f"The desktop has not yet granted {self.name}.", "Answer its dialog, if one is open.")
        return "A shortcut in GNOME's settings opens quick-ask." if self._gnomes else f"{self.name} opens quick-ask."
