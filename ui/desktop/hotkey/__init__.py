"""The global hotkey. Each platform's module has a `bind`, which raises `Unavailable` with the reason."""

import os
import sys
from collections.abc import Callable

from app.base.chord import Chord
from app.base.errors import Unavailable
from ui.desktop.command import command_line
from ui.desktop.focus import Activation
from ui.desktop.hotkey.purpose import QUICK_ASK, Purpose

TELLS_OF_RELEASE = sys.platform not in ("win32", "darwin")


async def bind_hotkey(
    chord: Chord,
    on_press: Callable[[Activation], None],
    on_release: Callable[[], None] = lambda: None,
    purpose: Purpose = QUICK_ASK,
) -> Callable[[], None]:
    """Returns the function that releases the hotkey.

    On Wayland this lasts as long as the desktop's consent dialog stays open, and cancelling it withdraws the request.
    """
    try:
        return await _bind(chord, on_press, on_release, purpose)
    except Unavailable as reason:
        remedy = f"Bind this command to a key in your desktop's keyboard settings: {command_line(*purpose.command)}"
        raise Unavailable(reason.title, f"{reason.remedy} {remedy}".strip()) from reason


async def _bind(
    chord: Chord, on_press: Callable[[Activation], None], on_release: Callable[[], None], purpose: Purpose
) -> Callable[[], None]:
    if sys.platform == "win32":
        from ui.desktop.hotkey import windows

        return windows.bind(chord, on_press)
    elif sys.platform == "darwin":  # noqa: RET505 (mypy skips another platform's code only within one statement)
        from ui.desktop.hotkey import macos

        return macos.bind(chord, on_press)
    elif os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland":
        # XWayland would grant a grab, but hears keys only while one of its own windows has the focus.
        from ui.desktop.hotkey import portal

        return await portal.bind(chord, on_press, on_release, purpose)
    else:
        from ui.desktop.hotkey import x11

        return x11.bind(chord, on_press, on_release)
