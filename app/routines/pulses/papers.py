"""What a pulse keeps in its folder. A text that was derived from outside text says so in the file itself."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from app.base.errors import BadInput, KithError
from app.base.home import OWNER_ONLY_FOLDER
from app.base.text import printable
from app.routines.pulses import folders
from app.routines.pulses.folders import AGENTS, NOTES, RESULTS

OUTSIDE = "<!-- outside -->"
CONFIDENTIAL = "<!-- all above is kept from hosted models -->"
OLD_NOTES = "NOTES.old.md"
MAX_AGENTS = 20_000
MAX_NOTE = 2000
NOTES_READ = 4000
NOTES_KEPT = 2**17
"""Bytes, beyond which the file is set aside."""
RESULTS_KEPT = 200
_RESULT = re.compile(r"\d{4}-\d\d-\d\dT\d{6}[+-]\d{4}\.md")
_MARK = re.compile(rf"(?:{OUTSIDE}|{CONFIDENTIAL})\n?")
_NAMED = "%Y-%m-%dT%H%M%S%z.md"


@dataclass(frozen=True, slots=True)
class Paper:
    text: str = ""
    outside: bool = False
    confidential: bool = False


def instructions(folder: Path) -> str:
    text = printable(folders.read(folder / AGENTS) or "").strip()
    if len(text) > MAX_AGENTS:
        raise BadInput(f"{AGENTS} has {len(text):,} characters, and the limit is {MAX_AGENTS:,}.", "Shorten it.")
    return text


def notes(folder: Path, *, hosted: bool = False) -> Paper:
    """The latest of them. One mark flags them all, as each may have drawn on those before."""
    text = folders.read(folder / NOTES) or ""
    shown = _paper(text.rpartition(CONFIDENTIAL)[2] if hosted else text)
    return Paper(shown.text[-NOTES_READ:], OUTSIDE in text, shown.confidential)


def add_note(folder: Path, note: Paper, at: datetime) -> None:
    before = folders.read(folder / NOTES) or ""
    if len(before.encode()) > NOTES_KEPT:
        folders.write(folder / OLD_NOTES, before.encode())
        before = _written(notes(folder))
    entry = f"## {at:%Y-%m-%d %H:%M}\n\n{_written(replace(note, text=note.text[:MAX_NOTE]))}"
    folders.write(folder / NOTES, f"{before.rstrip()}\n\n{entry}".lstrip("\n").encode())


def last_result(folder: Path) -> tuple[datetime, Paper] | None:
    for at, path in _results(folder)[-1:]:
        with suppress(BadInput):
            return at, _paper(folders.read(path) or "")
    return None


def any_confidential(folder: Path) -> bool:
    """Of what the next run would read."""
    last = last_result(folder)
    try:
        return notes(folder).confidential or bool(last and last[1].confidential)
    except KithError:
        return True


def add_result(folder: Path, result: Paper, at: datetime) -> None:
    """`at` is in the user's zone. Only files that Kith has named are ever removed."""
    results = folder / RESULTS
    if results.is_symlink():
        raise KithError(f"{results} is a link, which Kith does not follow.")
    try:
        results.mkdir(OWNER_ONLY_FOLDER, exist_ok=True)
        while os.path.lexists(path := results / at.strftime(_NAMED)):
            at += timedelta(seconds=1)
        folders.write(path, _written(result).encode())
        for _, old in _results(folder)[:-RESULTS_KEPT]:
            old.unlink()
    except OSError as error:
        raise KithError(f"Kith cannot write in {results}: {error.strerror}.") from error


def _results(folder: Path) -> list[tuple[datetime, Path]]:
    """Oldest first."""
    found = []
    with suppress(OSError):
        for path in () if (folder / RESULTS).is_symlink() else (folder / RESULTS).iterdir():
            if _RESULT.fullmatch(path.name):
                with suppress(ValueError):
                    found.append((datetime.fromisoformat(path.stem), path))
    return sorted(found)


def _paper(text: str) -> Paper:
    return Paper(printable(_MARK.sub("", text)).strip(), OUTSIDE in text, CONFIDENTIAL in text)


def _written(paper: Paper) -> str:
    lines = [*[OUTSIDE] * paper.outside, paper.text, *[CONFIDENTIAL] * paper.confidential]
    return "\n".join(lines) + "\n"
