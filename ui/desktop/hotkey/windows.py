"""The hotkey on Windows: RegisterHotKey posts a message to this thread, and Qt's loop shows it to a filter."""

import asyncio
import ctypes
import itertools
import sys
from collections.abc import Callable
from ctypes import wintypes

from PySide6.QtCore import QAbstractEventDispatcher, QAbstractNativeEventFilter

from app.base.chord import CHARACTER_KEYS, FUNCTION_KEYS, Chord, Modifier
from app.base.errors import Unavailable
from ui.desktop.focus import Activation

WM_HOTKEY = 0x0312
MOD_NOREPEAT = 0x4000
ERROR_HOTKEY_ALREADY_REGISTERED = 1409
VK_F1 = 0x70

MODIFIERS = {Modifier.ALT: 0x1, Modifier.CTRL: 0x2, Modifier.SHIFT: 0x4, Modifier.SUPER: 0x8}
# Punctuation is absent: its codes depend on the layout.
VIRTUAL_KEYS = {
    **{key: ord(key) for key in CHARACTER_KEYS if key.isalnum()},
    **{key: VK_F1 + index for index, key in enumerate(FUNCTION_KEYS)},
    "Backspace": 0x08,
    "Tab": 0x09,
    "Enter": 0x0D,
    "Escape": 0x1B,
    "Space": 0x20,
    "PageUp": 0x21,
    "PageDown": 0x22,
    "End": 0x23,
    "Home": 0x24,
    "Insert": 0x2D,
    "Delete": 0x2E,
    "Left": 0x25,
    "Up": 0x26,
    "Right": 0x27,
    "Down": 0x28,
}

_ids = itertools.count(1)


class HotkeyFilter(QAbstractNativeEventFilter):
    def __init__(self, hotkey_id: int, on_press: Callable[[Activation], None]) -> None:
        super().__init__()
        self._id = hotkey_id
        self._on_press = on_press
        self._loop = asyncio.get_running_loop()

    def nativeEventFilter(self, _kind: object, address: int, /) -> tuple[bool, int]:
        message = wintypes.MSG.from_address(int(address))
        is_ours = message.message == WM_HOTKEY and message.wParam == self._id
        if is_ours:
            self._loop.call_soon(self._on_press, Activation())
        return is_ours, 0


# Qt does not own a filter, and would call into a collected one.
_installed: dict[int, HotkeyFilter] = {}

if sys.platform == "win32":
    _user32 = ctypes.WinDLL("user32", use_last_error=True)
    _user32.VkKeyScanW.argtypes = [wintypes.WCHAR]
    _user32.VkKeyScanW.restype = wintypes.SHORT

    def bind(chord: Chord, on_press: Callable[[Activation], None]) -> Callable[[], None]:
        key, modifiers = _codes(chord)
        hotkey_id = next(_ids)
        if not _user32.RegisterHotKey(None, hotkey_id, modifiers | MOD_NOREPEAT, key):
            code = ctypes.get_last_error()
            if code == ERROR_HOTKEY_ALREADY_REGISTERED:
                raise Unavailable(f"Windows or another program has already taken {chord}.", "Choose another hotkey.")
            raise Unavailable(f"Windows refused {chord}: {ctypes.FormatError(code)}")

        dispatcher = QAbstractEventDispatcher.instance()
        _installed[hotkey_id] = HotkeyFilter(hotkey_id, on_press)
        dispatcher.installNativeEventFilter(_installed[hotkey_id])

        def release() -> None:
            if hotkey_id in _installed:
                _user32.UnregisterHotKey(None, hotkey_id)
                dispatcher.removeNativeEventFilter(_installed.pop(hotkey_id))

        return release

    def _codes(chord: Chord) -> tuple[int, int]:
        modifiers = sum(MODIFIERS[modifier] for modifier in chord.modifiers)
        if chord.key in VIRTUAL_KEYS:
            return VIRTUAL_KEYS[chord.key], modifiers
        # The high byte is 0 for a plain key, 1 for a shifted one, and otherwise means AltGr or no such key.
        level, key = divmod(_user32.VkKeyScanW(chord.key), 0x100)
        if level not in (0, 1):
            raise Unavailable(f"Your keyboard layout has no {chord.key} key for {chord}.", "Choose another hotkey.")
        return key, modifiers | (MODIFIERS[Modifier.SHIFT] if level else 0)
