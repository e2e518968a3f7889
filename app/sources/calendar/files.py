"""A calendar that is a file, or a folder of them."""

import os
import stat
from pathlib import Path

from app.base.errors import KithError
from app.base.text import MEGABYTE, one_line
from app.sources.calendar.rows import Read, View

MAX_BYTES = 32 * MEGABYTE
MAX_FILES = 20_000
MAX_DEPTH = 3
_ENDINGS = (".ics", ".ical", ".icalendar")


def stamps_in(path: str) -> dict[str, str]:
    """What changes when a file does, for each file. Opens none of them."""
    try:
        found = Path(path).stat()
        if stat.S_ISREG(found.st_mode):
            return {path: _stamp(found)}
        stamps: dict[str, str] = {}
        _look_into(path, stamps, MAX_DEPTH)
    except (OSError, ValueError) as error:
        raise KithError(_unreadable(path, error), "Check the path.") from None
    return stamps


def read_files(packed: bytes | None, path: str, stamps: dict[str, str], view: View) -> Read:
    """In a folder, a file that cannot be read costs only itself, and its last good reading stays."""
    from app.sources.calendar.reading import Copy

    copy = Copy.unpacked(packed)
    copy.keep_only(stamps)
    for name, stamp in sorted(stamps.items()):
        if copy.stamps.get(name) != stamp:
            try:
                copy.put(name, _contents(Path(name)), called=one_line(Path(name).name))
            except KithError as error:
                if name == path:
                    raise
                copy.problems[name] = error.title
            copy.stamps[name] = stamp
    read = copy.read(view)
    return read if stamps else Read([], warnings=("The folder holds no .ics file.",), copy=read.copy)


def _look_into(folder: str, stamps: dict[str, str], depth: int) -> None:
    with os.scandir(folder) as listing:
        for each in listing:
            if each.name.startswith("."):
                continue
            if each.name.lower().endswith(_ENDINGS) and each.is_file():
                stamps[each.path] = _stamp(each.stat())
            elif depth and each.is_dir() and os.access(each.path, os.R_OK):
                _look_into(each.path, stamps, depth - 1)
            if len(stamps) > MAX_FILES:
                raise KithError(f"The folder holds more than the limit of {MAX_FILES:,} calendar files.")


def _stamp(found: os.stat_result) -> str:
    return f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns}"


def _contents(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise KithError(_unreadable(str(path), error)) from None
    if len(data) > MAX_BYTES:
        raise KithError(f"{path.name} is larger than the limit of {MAX_BYTES / MEGABYTE:g} MB.")
    return data


def _unreadable(path: str, error: Exception) -> str:
    return one_line(f"{path} cannot be read: {getattr(error, 'strerror', None) or 'it is no path'}.")
