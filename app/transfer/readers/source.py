"""The folder or file that is imported. Every file is found and read through here, within limits."""

import os
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path
from typing import Any

from app.base import documents
from app.base.documents import Document, json_values, read_document
from app.base.errors import BadInput
from app.base.text import MEGABYTE, decoded, printable
from app.base.zones import wall
from app.transfer.arrival import refusal
from app.transfer.readers.markdown import Entry, entries
from app.transfer.readers.secrets import REMOVED, without_secrets
from app.transfer.report import Refused
from app.when.reading import Context

MAX_MARKDOWN = 2 * MEGABYTE
MAX_MARKDOWN_LINES = 20_000
MAX_SETTINGS = documents.MAX_BYTES
MAX_RECORDS = 32 * MEGABYTE
MAX_IN_ALL = 512 * MEGABYTE
MAX_ENTRIES = 200_000
MAX_FOLDER_DEPTH = 7
MAX_YAML_VALUES = 20_000
UNCHANGED = "Nothing was changed."
LINK = "It is a link that leads out of the folder, and those are not followed. Import what it leads to by itself."
IN_BRACKETS = "It is all in brackets, like a template's placeholder. Take them off to have it imported."
# They hold programs, caches and other people's templates.
_PASSED_OVER = re.compile(
    r"node_modules|__pycache__|venv|site-packages|plugins|extensions|projects|sessions|backups?|templates?|logs|releases"
    r"|.*cache|sandbox(?:es)?|hermes-agent|file-history|shell-snapshots|todos|debug|browser|media|credentials|docs"
    r"|\.(?!claude$|openclaw$|hermes$|nanobot$).*"
)
NOTES_FOLDERS = ("memory", "memories")
_PAIS_SKILLS = ("pai", "core", "lifeos")


@dataclass(frozen=True, slots=True)
class File:
    path: Path
    name: str
    """In lower case. For a single file, what its content shows it to be."""

    @property
    def folder(self) -> Path:
        return self.path.parent


class Source:
    def __init__(self, path: Path, context: Context, advance: Callable[[], None] = lambda: None) -> None:
        """`advance` is called before each file is read, and may raise to stop the reading."""
        self.context, self._advance = context, advance
        self.programs: dict[str, None] = {}
        self.refused: dict[Refused, None] = {}
        """What was left out of the files on the way: links, secrets and lines in brackets."""
        self._room = MAX_IN_ALL
        self._links: list[File] = []
        try:
            self.whole = path.is_dir()
            self.root = path.resolve(strict=True) if self.whole else path.parent.resolve()
            if not (self.whole or path.is_file()):
                path.stat()
                raise BadInput(f"{path} is neither a folder nor a file.")
            self.files = list(self._walk()) if self.whole else [File(self.root / path.name, path.name.lower())]
        except OSError as error:
            raise BadInput(f"{error.filename or path} cannot be read: {error.strerror}.") from error

    @property
    def now(self) -> datetime:
        return self.context.now

    @property
    def today(self) -> date:
        return wall(self.context.now, self.context.zone).date()

    def named(self, pattern: str, where: Callable[[File], object] = lambda _: True) -> list[File]:
        """The files whose whole name fits, those nearest the top first. A link that would have fitted is refused."""
        fits = re.compile(pattern, re.DOTALL).fullmatch
        for link in self._links:
            if fits(link.name) and where(link):
                self._refuse(refusal("link", self.shown(link.path), LINK))
        return [each for each in self.files if fits(each.name) and where(each)]

    def shown(self, path: Path) -> str:
        return printable(path.relative_to(self.root).as_posix() if path.is_relative_to(self.root) else str(path))

    def comes_from(self, program: str) -> None:
        self.programs[program] = None

    def raw(self, file: File, limit: int) -> str:
        """With whatever secrets it holds."""
        self._advance()
        try:
            if (size := file.path.stat().st_size) <= limit:
                with file.path.open("rb") as stream:
                    size = len(data := stream.read(limit + 1))
        except OSError as error:
            raise BadInput(f"{self.shown(file.path)} cannot be read: {error.strerror}.", UNCHANGED) from error
        if size > limit:
            raise BadInput(f"{self.shown(file.path)} is larger than the limit of {limit / MEGABYTE:g} MB.", UNCHANGED)
        self._room -= size
        if self._room < 0:
            raise BadInput(f"The files hold more than {MAX_IN_ALL // MEGABYTE} MB.", "Import a part at a time.")
        if "\0" in (text := decoded(data).rstrip("\0")):
            line = text.count("\n", 0, text.index("\0")) + 1
            raise Document(self.shown(file.path)).refusal(line, "it is not text.")
        return text

    def markdown(self, file: File) -> str:
        raw = printable(self.raw(file, MAX_MARKDOWN))
        if sum(bool(line.strip()) for line in raw.split("\n")) > MAX_MARKDOWN_LINES:
            cause = f"{self.shown(file.path)} has more lines than the limit of {MAX_MARKDOWN_LINES:,}."
            raise BadInput(cause, UNCHANGED)
        text: str = self.cleaned(raw, file)
        return text

    def entries(self, file: File) -> list[Entry]:
        return self.checked(entries(self.markdown(file)), file)

    def checked(self, found: list[Entry], file: File) -> list[Entry]:
        """The same entries. The user is told of each that is left out as a placeholder and may be none."""
        for entry in found:
            if entry.doubtful and not entry.text.startswith(REMOVED):
                self._refuse(refusal("line", f"{self.shown(file.path)}: {entry.text}", IN_BRACKETS))
        return found

    def filed_under(self, folder: Path) -> tuple[str, ...]:
        """The folders from the nearest folder of notes down to this one. Empty if it is in none."""
        parts = (self.root.name, *folder.relative_to(self.root).parts)
        # PAI's MEMORY holds no notes.
        tops = [at for at, name in enumerate(parts) if name in NOTES_FOLDERS]
        return parts[tops[-1] :] if tops else ()

    def yaml(self, file: File, *, cleaned: bool = True) -> Document:
        text = self.raw(file, MAX_SETTINGS)
        document = read_document(text, name=self.shown(file.path), most=MAX_YAML_VALUES, foreign=True)
        document.data = self.cleaned(document.data, file) if cleaned else document.data
        return document

    def toml(self, file: File) -> dict[str, Any]:
        try:
            return tomllib.loads(self.raw(file, MAX_SETTINGS))
        except (ValueError, RecursionError) as error:
            cause, _, place = str(error).partition(" (at ")
            line = re.match(r"line (\d+)", place)
            cause = cause if isinstance(error, ValueError) else "it is nested too deep"
            raise Document(self.shown(file.path)).refusal(int(line[1]) if line else 0, f"{cause}.") from None

    def values(self, file: File) -> list[tuple[int, Any]]:
        """Of JSON or JSON Lines, each with its line, and with whatever secrets they hold."""
        return list(json_values(self.raw(file, MAX_RECORDS), name=self.shown(file.path)))

    def records(self, file: File, *envelopes: str) -> list[tuple[str, Any]]:
        """Each with where it stands. They may be in an array, and that under one of those names."""
        found, name = [], self.shown(file.path)
        for line, value in self.values(file):
            inside = value
            if isinstance(value, dict):
                inside = next((each or [] for key, each in value.items() if key.lower() in envelopes), None)
                inside = list(inside.values()) if isinstance(inside, dict) else inside
            if isinstance(inside, list):
                found += [(f"{name}, entry {place}", each) for place, each in enumerate(inside, 1)]
            elif value != {}:
                found.append((f"{name}, line {line}", value))
        return found

    def cleaned(self, value: Any, file: File, depth: int = 0) -> Any:
        """Without its secrets. The user is told once for each file."""
        if depth > documents.MAX_DEPTH:
            raise Document(self.shown(file.path)).refusal(0, f"it is nested deeper than {documents.MAX_DEPTH}.")
        if isinstance(value, list):
            return [self.cleaned(each, file, depth + 1) for each in value]
        if isinstance(value, dict):
            return {name: self._field(name, each, file, depth + 1) for name, each in value.items()}
        if isinstance(value, str) and (safe := without_secrets(value)) != value:
            self._tell_of_secret(file)
            return safe
        return value

    def _field(self, name: str, value: object, file: File, depth: int) -> Any:
        if value and re.search(r"(?i)(?:api.?key|token|secret|password)$", name):
            self._tell_of_secret(file)
            return REMOVED
        return self.cleaned(value, file, depth)

    def _tell_of_secret(self, file: File) -> None:
        reason = f"What looks like a key or a password was replaced by {REMOVED}. `kith secret set` stores one safely."
        self._refuse(refusal("secret", self.shown(file.path), reason))

    def _refuse(self, refused: Refused) -> None:
        self.refused[refused] = None

    def _walk(self) -> Iterator[File]:
        level, room = [self.root], MAX_ENTRIES
        for _ in range(MAX_FOLDER_DEPTH + 1):
            folders, level = level, []
            for folder in folders:
                for entry in self._entries(folder):
                    if (room := room - 1) < 0:
                        cause = f"{self.root} holds more than {MAX_ENTRIES:,} files and folders."
                        raise BadInput(cause, "Name the assistant's own folder.")
                    path = Path(entry.path)
                    if entry.is_symlink():
                        yield from self._linked(path)
                    elif entry.is_file():
                        yield File(path, entry.name.lower())
                    elif entry.is_dir() and self._is_searched(path):
                        level.append(path)
        for folder in filter(self.filed_under, level):
            reason = f"It is over {MAX_FOLDER_DEPTH} folders deep. Move its notes further up."
            self._refuse(refusal("file", self.shown(folder), reason))

    def _entries(self, folder: Path) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(folder) as entries:
                return sorted(entries, key=lambda entry: entry.name.lower())
        except PermissionError as error:
            if folder == self.root:
                raise
            self._refuse(refusal("file", self.shown(folder), f"It cannot be read: {error.strerror}."))
            return []

    def _linked(self, path: Path) -> Iterator[File]:
        target, file = Path(os.path.realpath(path)), File(path, path.name.lower())
        if target.is_relative_to(self.root):
            yield from [file] * os.path.isfile(target)  # noqa: PTH113 (this one never raises)
        elif not os.path.isdir(target):  # noqa: PTH112
            self._links.append(file)
        elif self._is_searched(path):
            self._refuse(refusal("link", self.shown(path), LINK))

    def _is_searched(self, folder: Path) -> bool:
        name, above, of_notes = folder.name.lower(), folder.parent.name.lower(), self.filed_under(folder.parent)
        if above == "skills" and not of_notes:
            return name in _PAIS_SKILLS
        # A pulse, an assistant or a folder of notes may have any name.
        freely_named = above in ("pulses", "da") or above[:1] == "@" or bool(of_notes)
        return (freely_named and not name.startswith(".")) or not _PASSED_OVER.fullmatch(name)
