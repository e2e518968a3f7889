"""Finding an export, and reading its files so that every error names its place."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from app.base.errors import BadInput
from app.base.sheets import Record
from app.transfer.leaving import layout
from app.transfer.readers.source import UNCHANGED, File, Source
from app.transfer.report import MARKER

Value = TypeVar("Value")
_PART = re.compile(r"(.*)\.(\d{1,6})\.jsonl")


class Files:
    def __init__(self, source: Source, marker: File) -> None:
        self.source, self._parts = source, defaultdict[str, list[tuple[int, File]]](list)
        self._root, self._unread = marker.folder, set[File]()
        for file in source.named(".*", lambda each: each.path.is_relative_to(marker.folder)):
            part = _PART.fullmatch(name := self.name_of(file).lower())
            self._parts[f"{part[1]}.jsonl" if part else name].append((int(part[2]) if part else 1, file))
            self._unread.add(file)

    def name_of(self, file: File) -> str:
        return file.path.relative_to(self._root).as_posix()

    def parts(self, name: str) -> list[File]:
        """Whatever its letter case. Empty for a file that was deleted, which leaves out what it held."""
        found = [file for _, file in sorted(self._parts.get(name.lower(), ()), key=lambda each: each[0])]
        self._unread.difference_update(found)
        return found

    def under(self, folder: str) -> list[File]:
        return [file for name in list(self._parts) if name.startswith(f"{folder}/") for file in self.parts(name)]

    def unread(self) -> list[str]:
        return sorted(map(self.name_of, self._unread))

    def whole(self, name: str, read: Callable[[Any], Value]) -> Value | None:
        """Of a file that holds one value."""
        for file in self.parts(name):
            if name.endswith(".yaml"):
                data = self.source.yaml(file, cleaned=False).data
            elif len(values := self.source.values(file)) > 1:
                raise BadInput(f"{self.source.shown(file.path)}, line {values[1][0]}: more follows its end.", UNCHANGED)
            else:
                data = values[0][1] if values else None
            return located(self.source.shown(file.path), read, data)
        return None

    def each(
        self, name: str, read: Callable[[Record], Value], names: layout.Names | None = None, *, under: str = ""
    ) -> Iterator[Value]:
        """`read` gets each record, with its fields named as the columns are."""
        columns = {given: column for column, given in (names or {}).items()}
        for file in self.parts(name):
            for where, record in self._records(file, under):
                if not isinstance(record, dict):
                    raise BadInput(f"{where}: it should be an object with fields.", UNCHANGED)
                fields = {columns.get(key := given.strip().lower(), key): each for given, each in record.items()}
                try:
                    yield located(where, read, fields)
                except BadInput as error:
                    title = error.title
                    for given, column in columns.items():
                        title = title.replace(f'"{column}"', f'"{given}"')
                    raise BadInput(title, error.remedy) from None

    def _records(self, file: File, under: str) -> list[tuple[str, Any]]:
        if not file.name.endswith(".yaml"):
            return self.source.records(file, under)
        document = self.source.yaml(file, cleaned=False)
        listed = document.data.get(under, document.data) if isinstance(document.data, dict) else document.data
        if not isinstance(listed, list | None):
            raise document.refusal(0, f'it should have a list under "{under}".')
        lines = (document.lines.get((under, str(place)), 1) for place in range(len(listed or ())))
        return [(f"{document.name}, line {line}", each) for line, each in zip(lines, listed or (), strict=True)]


def located(where: str, read: Callable[[Any], Value], data: object) -> Value:
    try:
        return read(data)
    except BadInput as error:
        raise BadInput(f"{where}: {error.title}", f"{error.remedy or ''} {UNCHANGED}".strip()) from None


def markers(source: Source) -> list[File]:
    return source.named(re.escape(MARKER))
