"""Whether there is a display. Qt would end the whole process on finding none."""

import os
import socket
import sys
from pathlib import Path


def lacking() -> str:
    """Why no window can be shown, or "" if one can."""
    if sys.platform == "linux" and os.environ.get("QT_QPA_PLATFORM") not in ("offscreen", "minimal"):
        named = os.environ.get("WAYLAND_DISPLAY") or os.environ.get("DISPLAY")
        if not named:
            return "There is no display."
        if (sockets := _local_sockets()) and not any(map(_answers, sockets)):
            return f"There is no display at {named}."
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        return f"Qt cannot be loaded ({error})."
    return ""


def display_identity() -> object:
    """A value that differs for each run of the local display server, and is None while there is none."""
    for address in _local_sockets():
        if not address.startswith("\0") and _answers(address):
            found = Path(address).stat()
            return found.st_ino, found.st_mtime_ns
    return None


def _local_sockets() -> list[str]:
    """Empty for a display on another machine, as under `ssh -X`."""
    sockets = []
    if wayland := os.environ.get("WAYLAND_DISPLAY"):
        sockets.append(str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), wayland)))
    host, _, number = os.environ.get("DISPLAY", "").partition(":")
    if number and not host:
        path = f"/tmp/.X11-unix/X{number.partition('.')[0]}"
        # A sandbox may see only the abstract socket.
        sockets += [path, f"\0{path}"]
    return sockets


def _answers(address: str) -> bool:
    """A killed server leaves its socket behind, so the file alone proves nothing."""
    if sys.platform == "win32":
        return False
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(address) == 0
