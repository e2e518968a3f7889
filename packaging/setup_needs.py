"""What Kith and its tests need from a Linux system, how to tell that it is there, and which package brings it.

On macOS and Windows the wheels and the system have everything.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from setup_checkout import ROOT, SetupError

DESKTOP_SCRIPT = ROOT / "tests" / "support" / "desktop"

Purpose = Literal["set-up", "windows", "speech", "tests"]


class Packages(NamedTuple):
    """One package's name under each installer; empty where there is none."""

    apt: str
    dnf: str = ""
    pacman: str = ""
    zypper: str = ""


class Need(NamedTuple):
    name: str
    purpose: Purpose
    packages: Packages
    present: Callable[[], bool]


# What Qt's core, widgets and xcb plugin link against and its wheel does not bring. A test compares it with the wheel.
QT_LIBRARIES = {
    "libEGL.so.1": Packages("libegl1", "libglvnd-egl", "libglvnd", "Mesa-libEGL1"),
    "libGL.so.1": Packages("libgl1", "libglvnd-glx", "libglvnd", "Mesa-libGL1"),
    "libX11.so.6": Packages("libx11-6", "libX11", "libx11", "libX11-6"),
    "libX11-xcb.so.1": Packages("libx11-xcb1", "libX11-xcb", "libx11", "libX11-xcb1"),
    "libdbus-1.so.3": Packages("libdbus-1-3", "dbus-libs", "dbus", "libdbus-1-3"),
    "libfontconfig.so.1": Packages("libfontconfig1", "fontconfig", "fontconfig", "fontconfig"),
    "libfreetype.so.6": Packages("libfreetype6", "freetype", "freetype2", "libfreetype6"),
    "libglib-2.0.so.0": Packages("libglib2.0-0", "glib2", "glib2", "libglib-2_0-0"),
    "libgthread-2.0.so.0": Packages("libglib2.0-0", "glib2", "glib2", "libgthread-2_0-0"),
    "libxcb.so.1": Packages("libxcb1", "libxcb", "libxcb", "libxcb1"),
    "libxcb-cursor.so.0": Packages("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor", "libxcb-cursor0"),
    "libxcb-icccm.so.4": Packages("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm", "libxcb-icccm4"),
    "libxcb-image.so.0": Packages("libxcb-image0", "xcb-util-image", "xcb-util-image", "libxcb-image0"),
    "libxcb-keysyms.so.1": Packages("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms", "libxcb-keysyms1"),
    "libxcb-randr.so.0": Packages("libxcb-randr0", "libxcb", "libxcb", "libxcb-randr0"),
    "libxcb-render.so.0": Packages("libxcb-render0", "libxcb", "libxcb", "libxcb-render0"),
    "libxcb-render-util.so.0": Packages(
        "libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil", "libxcb-render-util0"
    ),
    "libxcb-shape.so.0": Packages("libxcb-shape0", "libxcb", "libxcb", "libxcb-shape0"),
    "libxcb-shm.so.0": Packages("libxcb-shm0", "libxcb", "libxcb", "libxcb-shm0"),
    "libxcb-sync.so.1": Packages("libxcb-sync1", "libxcb", "libxcb", "libxcb-sync1"),
    "libxcb-util.so.1": Packages("libxcb-util1", "xcb-util", "xcb-util", "libxcb-util1"),
    "libxcb-xfixes.so.0": Packages("libxcb-xfixes0", "libxcb", "libxcb", "libxcb-xfixes0"),
    "libxcb-xkb.so.1": Packages("libxcb-xkb1", "libxcb", "libxcb", "libxcb-xkb1"),
    "libxkbcommon.so.0": Packages("libxkbcommon0", "libxkbcommon", "libxkbcommon", "libxkbcommon0"),
    "libxkbcommon-x11.so.0": Packages(
        "libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11", "libxkbcommon-x11-0"
    ),
}
WAYLAND_LIBRARIES = {
    "libwayland-client.so.0": Packages("libwayland-client0", "libwayland-client", "wayland", "libwayland-client0"),
    "libwayland-cursor.so.0": Packages("libwayland-cursor0", "libwayland-cursor", "wayland", "libwayland-cursor0"),
    "libwayland-egl.so.1": Packages("libwayland-egl1", "libwayland-egl", "wayland", "libwayland-egl1"),
}


def for_kith() -> list[Need]:
    if sys.platform != "linux":
        return []
    libraries = QT_LIBRARIES | (WAYLAND_LIBRARIES if os.environ.get("WAYLAND_DISPLAY") else {})
    font = Packages("fonts-dejavu-core", "dejavu-sans-fonts", "ttf-dejavu", "dejavu-fonts")
    return [
        *(library(name, "windows", packages) for name, packages in libraries.items()),
        Need("a font", "windows", font, _has_font),
        library("libportaudio.so.2", "speech", Packages("libportaudio2", "portaudio", "portaudio", "libportaudio2")),
        program("espeak-ng", "speech"),
    ]


def for_tests() -> list[Need]:
    """Add here what a test needs. The test desktop keeps its own list, in its script."""
    if sys.platform != "linux":
        return []
    return [
        *(program(name, "tests") for name in ("git", "curl", "jq")),
        Need("libfaketime", "tests", _everywhere("libfaketime"), _has_faketime),
        program("gsettings", "tests", Packages("libglib2.0-bin", "glib2", "glib2", "glib2-tools")),
        program("desktop-file-validate", "tests", _everywhere("desktop-file-utils")),
        program("setxkbmap", "tests", Packages("x11-xkb-utils", "setxkbmap", "xorg-setxkbmap", "setxkbmap")),
        debian_package("gnome-settings-daemon-common"),
        debian_package("dovecot-imapd"),
        *(debian_package(name) for name in desktop_packages()),
    ]


def missing(needs: list[Need]) -> list[Need]:
    return [need for need in needs if not need.present()]


def library(name: str, purpose: Purpose, packages: Packages) -> Need:
    return Need(name, purpose, packages, lambda: _loads(name))


def program(name: str, purpose: Purpose, packages: Packages | None = None) -> Need:
    return Need(name, purpose, packages or _everywhere(name), lambda: on_path(name))


def debian_package(name: str) -> Need:
    """Something for the tests that is known only by Debian's name for it."""
    return Need(name, "tests", Packages(name), lambda: _debian_has(name))


def desktop_packages() -> list[str]:
    lines = DESKTOP_SCRIPT.read_text("utf-8").splitlines()
    start = lines.index("packages=(")
    return [name for line in lines[start + 1 : lines.index(")", start)] for name in line.partition("#")[0].split()]


def on_path(name: str) -> bool:
    return any(os.access(Path(folder, name), os.X_OK) for folder in os.get_exec_path())


def _everywhere(name: str) -> Packages:
    return Packages(name, name, name, name)


def _loads(name: str) -> bool:
    """Asks the loader itself, so that LD_LIBRARY_PATH and a library's own needs count."""
    try:
        import ctypes

        ctypes.CDLL(name)
    except ImportError as error:
        raise SetupError("This Python was built without ctypes. Use one that was built with libffi.") from error
    except OSError:
        return False
    return True


def _has_font() -> bool:
    shared = os.environ.get("XDG_DATA_DIRS", "").split(":")
    folders = [Path(data, "fonts") for data in ("/usr/share", "/usr/local/share", "~/.local/share", *shared) if data]
    return any(
        name.lower().endswith((".ttf", ".otf", ".ttc"))
        for folder in (*folders, Path("~/.fonts"))
        for _, _, names in os.walk(os.path.expanduser(folder))  # noqa: PTH111 (Path raises if there is no home)
        for name in names
    )


def _has_faketime() -> bool:
    patterns = ("lib*/*faketime/libfaketime*.so.1", "lib/*/faketime/libfaketime*.so.1")
    return any(any(Path("/usr").glob(pattern)) for pattern in patterns)


def _debian_has(package: str) -> bool:
    import subprocess

    if not on_path("dpkg-query"):
        # There is no telling on other systems. The desktop's script checks for its programs, and its tests skip.
        return True
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", package]
    return b"installed" in subprocess.run(query, capture_output=True, stdin=subprocess.DEVNULL).stdout.split()
