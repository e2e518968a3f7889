"""The folder of an export, which is private, and appears whole or not at all."""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from app.base.errors import BadInput, KithError
from app.base.home import OWNER_ONLY_FOLDER, open_private
from app.base.text import MEGABYTE
from app.transfer.report import MARKER

PART_BYTES = 16 * MEGABYTE
"""A longer file of lines goes on in name.2.jsonl, so that an import can read each."""
_LITTER = (".DS_Store", "desktop.ini", "Thumbs.db")


class Folder:
    def __init__(self, root: Path, advance: Callable[[], None]) -> None:
        """`advance` is called between any two records, and may raise to stop the writing."""
        self._root, self.advance = root, advance
        self.files: list[Path] = []
        self.size = 0

    def text(self, name: str, text: str) -> None:
        self.data(name, text.encode(errors="backslashreplace"))

    def json(self, name: str, value: object) -> None:
        self.text(name, json.dumps(value, ensure_ascii=False, indent=2) + "\n")

    def lines(self, name: str, records: Iterable[object], *, even_empty: bool = False) -> int:
        names = (name if number == 1 else f"{name.removesuffix('.jsonl')}.{number}.jsonl" for number in count(1))
        part, written = bytearray(), 0
        for record in records:
            self.advance()
            if len(part) > PART_BYTES:
                self.data(next(names), part)
                part.clear()
            line = json.dumps(record, ensure_ascii=False)
            # Some programs take these for the end of a line.
            for unsafe in "\x85\u2028\u2029":
                line = line.replace(unsafe, f"\\u{ord(unsafe):04x}")
            part += f"{line}\n".encode(errors="backslashreplace")
            written += 1
        if written or even_empty:
            self.data(next(names), part)
        return written

    def data(self, name: str, data: bytes | bytearray) -> None:
        for folder in reversed(Path(name).parents[:-1]):
            (self._root / folder).mkdir(OWNER_ONLY_FOLDER, exist_ok=True)
        with open(path := self._root / name, "xb", opener=open_private) as file:
            self.size += file.write(data)
        self.files.append(path)


@contextmanager
def staged(target: Path, advance: Callable[[], None]) -> Iterator[Folder]:
    """An empty folder is filled and not replaced, since it may be a disk's top or a shell's current folder."""
    try:
        there = _is_there_and_empty(target)
        aside = Path(tempfile.mkdtemp(prefix=".kith-export-", dir=target if there else target.parent))
        try:
            yield (folder := Folder(aside, advance))
            for path in folder.files:
                advance()
                with path.open("rb+") as file:
                    os.fsync(file.fileno())
            advance()
            if there:
                _move_into(target, aside)
            else:
                aside.rename(target)
        finally:
            shutil.rmtree(aside, ignore_errors=True)
    except OSError as error:
        raise KithError(f"Kith cannot write {target}: {error.strerror}.", "Nothing was exported.") from error


def _is_there_and_empty(target: Path) -> bool:
    if not target.parent.is_dir():
        raise BadInput(f"There is no folder {target.parent}.", "Create it first.")
    if not os.path.lexists(target):
        return False
    if not target.is_dir():
        raise BadInput(f"{target} is not a folder, so it was left alone.", "Choose another name.")
    if found := next((each.name for each in target.iterdir() if each.name not in _LITTER), None):
        beside = target.parent if (target / MARKER).exists() else target
        raise BadInput(
            f"{target} holds {found}, and an export needs a folder to itself.",
            f"Name a new or empty one, such as {beside / 'kith-export'}{'-2' * (beside != target)}.",
        )
    return True


def _move_into(target: Path, aside: Path) -> None:
    """The marker goes last, so that a part is never taken for the whole."""
    if any(each != aside and each.name not in _LITTER for each in target.iterdir()):
        raise BadInput(f"Something else was put in {target} meanwhile.", "Nothing was exported.")
    with suppress(OSError):
        target.chmod(OWNER_ONLY_FOLDER)
    moved: list[Path] = []
    try:
        for each in sorted(aside.iterdir(), key=lambda each: each.name == MARKER):
            moved.append(each.rename(target / each.name))
    except OSError:
        for each in moved:
            each.rename(aside / each.name)
        raise
