"""The hotkey on X11: a grab on the root window, so the server reports this one key and keeps it from other windows."""

import asyncio
import logging
from collections.abc import Callable
from typing import Any

from Xlib import XK, X, error
from Xlib.display import Display

from app.base.chord import Chord, Modifier
from app.base.errors import Unavailable
from ui.desktop.focus import Activation
from ui.desktop.keysyms import keysym_name

log = logging.getLogger(__name__)

# A held key repeats as a release and a press that bear the same time, give or take a tick.
REPEAT_GAP_MS = 1
# A key's first four symbols are its plain and shifted ones in two layouts. Later ones need AltGr.
PLAIN_AND_SHIFTED = 4

_MODIFIER_KEYS = {Modifier.CTRL: "Control", Modifier.ALT: "Alt", Modifier.SHIFT: "Shift", Modifier.SUPER: "Super"}

_Grab = tuple[int, int]
"""A key code and the exact state of the modifiers."""


def bind(chord: Chord, on_press: Callable[[Activation], None], on_release: Callable[[], None]) -> Callable[[], None]:
    try:
        server = Display()
    except (error.DisplayError, error.ConnectionClosedError) as problem:
        raise Unavailable(f"Kith cannot reach the X server to ask for {chord} ({problem}).") from problem
    try:
        return _Hotkey(server, chord, on_press, on_release).release
    except Unavailable:
        server.close()
        raise


class _Hotkey:
    def __init__(
        self, server: Display, chord: Chord, on_press: Callable[[Activation], None], on_release: Callable[[], None]
    ) -> None:
        self._server = server
        self._chord = chord
        self._on_press, self._on_release = on_press, on_release
        self._grabs: set[_Grab] = set()
        self._released_at: int | None = None
        self._hold(_grabs_for(chord, server))

        self._loop = asyncio.get_running_loop()
        self._socket: int | None = server.fileno()
        self._loop.add_reader(server.fileno(), self._read)
        # Events that came with the replies above have already left the socket.
        self._loop.call_soon(self._read)

    def release(self) -> None:
        if self._socket is None:
            return
        self._stop_reading()
        try:
            # Closing alone would free the key too, but perhaps after the next request for it.
            self._hold(set())
            self._server.close()
        except error.ConnectionClosedError:
            log.info("The X server had already gone.")

    def _stop_reading(self) -> None:
        if self._socket is not None:
            self._loop.remove_reader(self._socket)
            self._socket = None

    def _hold(self, wanted: set[_Grab]) -> None:
        """Changes to these grabs, or to none of them."""
        root = self._server.screen().root
        refusal = error.CatchError(error.BadAccess)
        for code, state in wanted - self._grabs:
            root.grab_key(code, state, False, X.GrabModeAsync, X.GrabModeAsync, onerror=refusal)
        self._server.sync()

        kept = self._grabs if refusal.get_error() else wanted
        for code, state in (self._grabs | wanted) - kept:
            root.ungrab_key(code, state)
        self._server.sync()
        self._grabs = kept
        if refusal.get_error():
            raise Unavailable(f"Another program has already taken {self._chord}.", "Choose another hotkey.")

    def _read(self) -> None:
        try:
            while self._socket is not None and self._server.pending_events():
                self._handle(self._server.next_event())
        except error.ConnectionClosedError:
            log.warning("The X server has gone, and the hotkey with it.")
            self._stop_reading()

    def _handle(self, event: Any) -> None:
        if event.type == X.MappingNotify:
            self._follow_layout(event)
        # While the hotkey is down, every other key is reported here too.
        elif event.type in (X.KeyPress, X.KeyRelease) and any(event.detail == code for code, _ in self._grabs):
            if event.type == X.KeyRelease:
                self._released_at = event.time
                if not self._is_down(event.detail):
                    self._loop.call_soon(self._on_release)
            elif self._released_at is None or abs(event.time - self._released_at) > REPEAT_GAP_MS:
                self._loop.call_soon(self._on_press, Activation())

    def _is_down(self, code: int) -> bool:
        """It still is after the release that is half of a repeat."""
        return bool(self._server.query_keymap()[code // 8] >> code % 8 & 1)

    def _follow_layout(self, event: Any) -> None:
        self._server.refresh_keyboard_mapping(event)
        try:
            wanted = _grabs_for(self._chord, self._server)
            if wanted != self._grabs:
                self._hold(wanted)
        except Unavailable as reason:
            log.info("The hotkey stays on the key where it was. %s", reason.title)


def _grabs_for(chord: Chord, server: Display) -> set[_Grab]:
    """A grab matches one exact state, so each combination of Caps, Num and Scroll Lock needs its own."""
    modifier_rows = server.get_modifier_mapping()

    def places(name: str) -> list[tuple[int, int]]:
        return list(server.keysym_to_keycodes(XK.string_to_keysym(name)))

    def mask(*names: str) -> int:
        codes = {code for name in names for code, _ in places(name)}
        return next((1 << bit for bit, row in enumerate(modifier_rows) if codes.intersection(row)), 0)

    def missing(key: str) -> Unavailable:
        return Unavailable(f"Your keyboard layout has no {key} key for {chord}.", "Choose another hotkey.")

    reachable = [(code, level) for code, level in places(keysym_name(chord)) if level < PLAIN_AND_SHIFTED]
    if not reachable:
        raise missing(chord.key)
    code, level = reachable[0]

    held = X.ShiftMask if level % 2 else 0
    for modifier in chord.modifiers:
        name = _MODIFIER_KEYS[modifier]
        if not (bit := mask(f"{name}_L", f"{name}_R")):
            raise missing(modifier)
        held |= bit

    states = {held}
    for lock in (X.LockMask, mask("Num_Lock"), mask("Scroll_Lock")):
        states |= {state | lock for state in states}
    return {(code, state) for state in states}
