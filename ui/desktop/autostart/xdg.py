"""Start at login on Linux: a desktop entry in an autostart folder."""

import shutil
from pathlib import Path

from ui.desktop.command import kith_command, with_home
from ui.desktop.desktop_entry import config_folders, entry_text, read_entry


def is_on(name: str) -> bool:
    path = next((path for path in _places(name) if path.exists()), None)
    if path is None:
        return False
    entry = read_entry(path)
    switched_off = entry.get("Hidden") == "true" or entry.get("X-GNOME-Autostart-enabled") == "false"
    uninstalled = "TryExec" in entry and not shutil.which(entry["TryExec"])
    return "Exec" in entry and not switched_off and not uninstalled


def turn_on(name: str) -> None:
    _write(name)


def turn_off(name: str) -> None:
    own, *system_wide = _places(name)
    if any(path.exists() for path in system_wide):
        _write(name, "Hidden=true")
    else:
        own.unlink(missing_ok=True)


def _write(name: str, *extra_lines: str) -> None:
    own = _places(name)[0]
    own.parent.mkdir(parents=True, exist_ok=True)
    own.write_text(entry_text(with_home(kith_command("keep-alive")), *extra_lines), "utf-8")


def _places(name: str) -> list[Path]:
    """The first that exists is the one that counts."""
    return [folder / "autostart" / f"{name}.desktop" for folder in config_folders()]
