"""The pulses on disk: `pulses/<id>/` for the primary, and `pulses/@<worker>/<id>/` for a worker."""

import errno
import os
import re
import stat
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from app.base.errors import BadInput, KithError
from app.base.home import OWNER_ONLY_FOLDER, open_private
from app.base.text import decoded, printable, quoted

PULSE = "PULSE.md"
AGENTS = "AGENTS.md"
NOTES = "NOTES.md"
RESULTS = "results"
STARTERS = ("check-in", "weekly-review")
"""The ids of those that come with Kith."""
OWNER_MARK = "@"
MAX_FILE = 2**18
MAX_ID = 100
_WIDE = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")
_RESERVED = re.compile(r"con|prn|aux|nul|com\d|lpt\d", re.IGNORECASE)


class Place(NamedTuple):
    id: str
    owner: str = ""
    """A worker's id or name, as its folder has it. Empty for the primary."""

    @property
    def name(self) -> str:
        """A folder named "scout:news" must not be taken for a pulse of Scout's."""
        return ":".join(part.replace(":", "%3A") for part in (self.owner, self.id) if part)

    def folder(self, root: Path) -> Path:
        return root / f"{OWNER_MARK}{self.owner}" / self.id if self.owner else root / self.id


def places(root: Path) -> Iterator[Place]:
    """Every folder that may hold a pulse, the primary's first."""
    yield from (Place(name) for name in _folders(root) if not name.startswith(OWNER_MARK))
    for owner in owners(root):
        # One worker's folder that cannot be read must not stop the other pulses.
        with suppress(OSError):
            yield from (Place(name, owner) for name in _folders(root / f"{OWNER_MARK}{owner}"))


def owners(root: Path) -> list[str]:
    return [name[1:] for name in _folders(root) if name.startswith(OWNER_MARK) and name != OWNER_MARK]


def _folders(parent: Path) -> list[str]:
    try:
        names = [each.name for each in parent.iterdir()]
    except (FileNotFoundError, NotADirectoryError):
        return []
    return sorted(name for name in names if not name.startswith("."))


def is_fit(name: str) -> bool:
    """Whether it can be an id: one part of a path, which `owner:id` and a terminal can carry."""
    unfit = re.search(r"[/\\:\n\t]|^[.@\s]|\s$", name) or printable(name) != unicodedata.normalize("NFC", name)
    return 0 < len(name) <= MAX_ID and not unfit


def free_place(root: Path, title: str, owner: str = "") -> Place:
    """Named after the title, and not taken."""
    stem = "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower()))[:40].strip("-") or "pulse"
    stem += "-pulse" * bool(_RESERVED.fullmatch(stem))
    wanted = (Place(stem if number == 1 else f"{stem}-{number}", owner) for number in count(1))
    return next(each for each in wanted if each.name not in STARTERS and not os.path.lexists(each.folder(root)))


def create(root: Path, place: Place, text: str, *, agents: str = "") -> Path:
    """Returns the new pulse's folder. One that is there already is never replaced."""
    if unfit := [name for name in (place.id, *filter(None, [place.owner])) if not is_fit(name)]:
        raise BadInput(f"{quoted(unfit[0])} cannot name a pulse's folder.", "Use letters, digits and dashes.")
    folder = place.folder(root)
    try:
        for each in (root, folder.parent, folder):
            each.mkdir(OWNER_ONLY_FOLDER, exist_ok=True)
    except OSError as error:
        raise KithError(f"Kith cannot create {folder}: {error.strerror}.") from error
    if os.path.lexists(folder / PULSE):
        raise BadInput(f"There is a pulse {quoted(place.name)} already.")
    if agents:
        write(folder / AGENTS, agents.encode())
    write(folder / PULSE, text.encode())
    return folder


def read(path: Path) -> str | None:
    data = read_bytes(path)
    return None if data is None else decoded(data)


def edit(path: Path, change: Callable[[str], str]) -> None:
    """Keeps the encoding, its mark and the line ends. `change` may add nothing but ASCII."""
    data = read_bytes(path) or b""
    # What is not UTF-8 goes through as the bytes that it is.
    wide = (name for name in _WIDE if data.startswith(("\ufeff".encode(name), "--".encode(name))))
    encoding = next(wide, "utf-8")
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    try:
        changed = change(data.decode(encoding, errors)).encode(encoding, errors)
    except UnicodeError:
        raise BadInput(f"{path.name} is in no encoding that Kith can keep.", "Save it as UTF-8.") from None
    if changed != data:
        write(path, changed)


def read_bytes(path: Path) -> bytes | None:
    """None if it is not there. A link is not followed, since what it leads to would be sent to a model."""
    try:
        found = path.lstat()
        if not stat.S_ISREG(found.st_mode):
            what = "a link, which Kith does not follow" if stat.S_ISLNK(found.st_mode) else "not a file"
            raise BadInput(f"{path.name} is {what}.", "Put the file itself there. The pulse's folder may be a link.")
        with path.open("rb") as file:
            data = file.read(MAX_FILE + 1)
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR):
            return None
        raise BadInput(f"{path.name} cannot be read: {error.strerror}.") from error
    if len(data) > MAX_FILE:
        raise BadInput(f"{path.name} is larger than the limit of {MAX_FILE // 1024} KB.", "Shorten it.")
    return data


def write(path: Path, data: bytes) -> None:
    """In one step, and never through a link. A file that is there keeps its permissions."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.unlink(missing_ok=True)
        with open(draft, "xb", opener=open_private) as file:
            file.write(data)
        if path.is_file() and not path.is_symlink():
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        draft.replace(path)
    except OSError as error:
        if os.path.lexists(draft):
            draft.unlink()
        raise KithError(f"Kith cannot write {path}: {error.strerror}.") from error
