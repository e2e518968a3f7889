"""Desktop entries, the files by which a Linux desktop lists and starts programs."""

import os
import re
from pathlib import Path

from resources import ICONS
from ui.desktop.command import APP_ID, kith_command

_GENERATED = "X-Kith-Generated"
_LISTED = "Categories=Utility;\nKeywords=reminder;assistant;calendar;\nStartupWMClass=Kith"
_STRING_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


def packaged_entry(program: str) -> str:
    """For a package, which also installs the icon."""
    return _text([program], program, APP_ID, _LISTED)


def entry_text(argv: list[str], *extra_lines: str) -> str:
    return _text(argv, kith_command()[0], str(ICONS / "kith.svg"), *extra_lines)


def _text(argv: list[str], program: str, icon: str, *extra_lines: str) -> str:
    # GLib looks for the program before it turns %% back into %.
    if "%" in argv[0]:
        argv = ["env", *argv]
    lines = [
        "[Desktop Entry]",
        "Type=Application",
        "Name=Kith",
        "Comment=Your personal assistant",
        "Icon=" + _escaped(icon),
        "Exec=" + _escaped(" ".join(_quoted(argument) for argument in argv)),
        "TryExec=" + _escaped(program),
        "Terminal=false",
        *extra_lines,
    ]
    return "\n".join(lines) + "\n"


def read_entry(path: Path) -> dict[str, str]:
    """The keys of the main group."""
    unescaped = {escape: character for character, escape in _STRING_ESCAPES.items()} | {"\\s": " "}
    keys, group = {}, ""
    for line in map(str.strip, path.read_text("utf-8-sig", errors="replace").splitlines()):
        if line.startswith("["):
            group = line
        elif group == "[Desktop Entry]" and not line.startswith("#"):
            key, _, value = line.partition("=")
            keys[key.strip()] = re.sub(r"\\.", lambda found: unescaped.get(found[0], found[0]), value.strip())
    return keys


def config_folders() -> list[Path]:
    """The user's folder, then the system's."""
    return _folders("XDG_CONFIG_HOME", ".config", "XDG_CONFIG_DIRS", "/etc/xdg")


def install_launcher() -> None:
    """Lists Kith among the applications, unless a package or the user has done so."""
    folders = _folders("XDG_DATA_HOME", ".local/share", "XDG_DATA_DIRS", "/usr/local/share:/usr/share")
    own, *packaged = (folder / "applications" / f"{APP_ID}.desktop" for folder in folders)
    text = entry_text(kith_command(), _LISTED, f"{_GENERATED}=true")
    if own.exists():
        needed = _GENERATED in read_entry(own) and own.read_bytes() != text.encode()
    else:
        needed = not any(path.exists() for path in packaged)
    if needed:
        own.parent.mkdir(parents=True, exist_ok=True)
        own.write_text(text, "utf-8")


def _folders(own_variable: str, own_default: str, shared_variable: str, shared_default: str) -> list[Path]:
    own = Path(os.environ.get(own_variable, ""))
    shared = map(Path, (os.environ.get(shared_variable) or shared_default).split(":"))
    return [own if own.is_absolute() else Path.home() / own_default, *filter(Path.is_absolute, shared)]


def _quoted(argument: str) -> str:
    if re.fullmatch(r"[\w./=-]+", argument):
        return argument
    return '"' + re.sub(r'["`$\\]', r"\\\g<0>", argument).replace("%", "%%") + '"'


def _escaped(value: str) -> str:
    return value.translate(str.maketrans(_STRING_ESCAPES))
