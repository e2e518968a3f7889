"""What can be checked of each platform's keys without being on that platform."""

import asyncio
import ctypes
from ctypes import wintypes

import pytest

from app.base.chord import KEYS, Chord, Modifier
from ui.desktop.focus import Activation
from ui.desktop.hotkey import macos, windows
from ui.desktop.keysyms import keysym_name


def test_x11_knows_every_key_by_the_name_that_kith_gives_it():
    keysyms = pytest.importorskip("Xlib.XK")

    symbols = {key: keysyms.string_to_keysym(keysym_name(Chord(frozenset(), key))) for key in KEYS}

    assert 0 not in symbols.values()
    assert len(set(symbols.values())) == len(KEYS)
    assert all(symbol == ord(key.lower()) for key, symbol in symbols.items() if len(key) == 1)


def test_windows_has_its_own_code_for_every_key_but_punctuation():
    assert set(KEYS) - set(windows.VIRTUAL_KEYS) == set("`-=[]\\;',./")
    assert len(set(windows.VIRTUAL_KEYS.values())) == len(windows.VIRTUAL_KEYS)
    assert set(windows.MODIFIERS) == set(Modifier)


async def test_the_windows_filter_takes_only_its_own_hotkey_message():
    presses = asyncio.Queue()
    hotkey_filter = windows.HotkeyFilter(7, presses.put_nowait)
    wm_keydown = 0x0100

    def taken(kind, hotkey_id):
        message = wintypes.MSG(message=kind, wParam=hotkey_id)
        return hotkey_filter.nativeEventFilter(b"windows_generic_MSG", ctypes.addressof(message))[0]

    assert [taken(wm_keydown, 7), taken(windows.WM_HOTKEY, 8), taken(windows.WM_HOTKEY, 7)] == [False, False, True]
    assert await presses.get() == Activation()
    assert presses.empty()


def test_macos_has_its_own_name_for_every_key():
    names = {macos.key_name(key) for key in KEYS}

    assert len(names) == len(KEYS)
    assert all(name.isidentifier() for name in names)
    assert set(macos.MODIFIER_NAMES) == set(Modifier)
