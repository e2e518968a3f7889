"""A GNOME custom shortcut for quick-ask, where the hotkey itself cannot be had."""

import ast
import asyncio
import json
import os
from typing import Any

from app.base.chord import Chord, Modifier
from app.base.errors import KithError
from ui.desktop.command import command_line
from ui.desktop.keysyms import keysym_name

MEDIA_KEYS = "org.gnome.settings-daemon.plugins.media-keys"
SHORTCUT_LIST = "custom-keybindings"
OUR_PATH = "/org/gnome/settings-daemon/plugins/media-keys/custom-keybindings/kith-quick-ask/"
OUR_SHORTCUT = f"{MEDIA_KEYS}.custom-keybinding:{OUR_PATH}"
TIMEOUT_SECONDS = 10

_MODIFIERS = {Modifier.CTRL: "<Control>", Modifier.ALT: "<Alt>", Modifier.SHIFT: "<Shift>", Modifier.SUPER: "<Super>"}


def is_gnome() -> bool:
    return "GNOME" in os.environ.get("XDG_CURRENT_DESKTOP", "").upper().split(":")


async def bind_in_gnome(chord: Chord) -> None:
    """Adds Kith's shortcut beside the user's own, or brings it up to date."""
    binding = "".join(_MODIFIERS[m] for m in Modifier if m in chord.modifiers) + keysym_name(chord)
    paths = await _get(MEDIA_KEYS, SHORTCUT_LIST)
    await _set(OUR_SHORTCUT, "name", "Kith quick-ask")
    await _set(OUR_SHORTCUT, "command", _command())
    await _set(OUR_SHORTCUT, "binding", binding)
    if OUR_PATH not in paths:
        await _set(MEDIA_KEYS, SHORTCUT_LIST, [*paths, OUR_PATH])
    # gsettings reports success even when it has nowhere to save.
    if not await bound_in_gnome() or await _get(OUR_SHORTCUT, "binding") != binding:
        raise _failure("its settings did not keep the change")


async def unbind_in_gnome() -> None:
    await _set(OUR_SHORTCUT, "binding", "")


async def bound_in_gnome() -> bool:
    """Whether a key in GNOME's settings opens this installation's quick-ask."""
    try:
        return (
            OUR_PATH in await _get(MEDIA_KEYS, SHORTCUT_LIST)
            and await _get(OUR_SHORTCUT, "command") == _command()
            and await _get(OUR_SHORTCUT, "binding") != ""
        )
    except KithError:
        return False


def _command() -> str:
    return command_line("show", "quick-ask")


async def _get(schema: str, key: str) -> Any:
    """GLib writes strings and lists of them as Python does, but puts the type before an empty list."""
    return ast.literal_eval((await _gsettings("get", schema, key)).removeprefix("@as "))


async def _set(schema: str, key: str, value: str | list[str]) -> None:
    await _gsettings("set", schema, key, json.dumps(value, ensure_ascii=False))


async def _gsettings(*args: str) -> str:
    pipe = asyncio.subprocess.PIPE
    # In another locale, gsettings prints a question mark for each letter that the locale lacks.
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    try:
        process = await asyncio.create_subprocess_exec("gsettings", *args, stdout=pipe, stderr=pipe, env=environment)
    except OSError as problem:
        raise _failure(f"gsettings cannot be run ({problem.strerror})") from problem
    try:
        output, complaint = await asyncio.wait_for(process.communicate(), TIMEOUT_SECONDS)
    except TimeoutError as problem:
        process.kill()
        await process.wait()
        raise _failure("gsettings does not answer") from problem
    if process.returncode != 0:
        raise _failure(complaint.decode(errors="replace").strip())
    return output.decode(errors="replace")


def _failure(cause: str) -> KithError:
    return KithError(
        f"The shortcut could not be added to GNOME: {cause}.",
        f"Add it under Settings, Keyboard, Custom Shortcuts, with this command: {_command()}",
    )
