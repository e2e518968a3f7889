"""The hotkey on macOS: Carbon's hot keys, which need no accessibility permission."""

import asyncio
from collections.abc import Callable

from app.base.chord import CHARACTER_KEYS, Chord, Modifier
from app.base.errors import Unavailable
from ui.desktop.focus import Activation

EXCLUSIVE = 1
ALREADY_EXISTS = -9878
_PROBE_ID = (int.from_bytes(b"Kith", "big"), 0)

# The names of constants in `quickmachotkey.constants`. A key code is a place on a US keyboard.
MODIFIER_NAMES = {
    Modifier.CTRL: "controlKey",
    Modifier.ALT: "optionKey",
    Modifier.SHIFT: "shiftKey",
    Modifier.SUPER: "cmdKey",
}
_KEY_NAMES = {
    **{arrow: f"{arrow}Arrow" for arrow in ("Left", "Right", "Up", "Down")},
    "Enter": "Return",
    "Backspace": "Delete",
    "Delete": "ForwardDelete",
    "Insert": "Help",
    "`": "Grave",
    "-": "Minus",
    "=": "Equal",
    "[": "LeftBracket",
    "]": "RightBracket",
    "\\": "Backslash",
    ";": "Semicolon",
    "'": "Quote",
    ",": "Comma",
    ".": "Period",
    "/": "Slash",
}


def key_name(key: str) -> str:
    return ("kVK_ANSI_" if key in CHARACTER_KEYS else "kVK_") + _KEY_NAMES.get(key, key)


def bind(chord: Chord, on_press: Callable[[Activation], None]) -> Callable[[], None]:
    from quickmachotkey import constants, mask, quickHotKey

    key = getattr(constants, key_name(chord.key))
    modifiers = mask(*(getattr(constants, MODIFIER_NAMES[modifier]) for modifier in chord.modifiers))
    _check_free(chord, key, modifiers)
    loop = asyncio.get_running_loop()

    def pressed() -> None:
        loop.call_soon(on_press, Activation())

    release: Callable[[], None] = quickHotKey(virtualKey=key, modifierMask=modifiers)(pressed).unregister
    return release


def _check_free(chord: Chord, key: int, modifiers: int) -> None:
    """quickmachotkey drops the status of its registration, so a trial one has to tell whether it will work."""
    from quickmachotkey import _MinimalHIToolbox as carbon

    target = carbon.GetEventDispatcherTarget()
    status, trial = carbon.RegisterEventHotKey(key, modifiers, _PROBE_ID, target, EXCLUSIVE, None)
    if status == ALREADY_EXISTS:
        raise Unavailable(f"Another program has already taken {chord}.", "Choose another hotkey.")
    if status != 0:
        raise Unavailable(f"macOS refused {chord} (error {status}).", "Choose a hotkey with Ctrl or Cmd in it.")
    carbon.UnregisterEventHotKey(trial)
