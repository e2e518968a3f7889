"""The jobs in OpenClaw's database, which may be in use, read without writing a byte beside it."""

import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from app.base.documents import json_values
from app.base.errors import BadInput
from app.base.text import MEGABYTE
from app.transfer.readers.source import MAX_RECORDS, UNCHANGED, File, Source

MAX_DATABASE = 2048 * MEGABYTE
TRIES = 5
Rows = list[tuple[Any, Any]]


def jobs_in(source: Source, file: File, *, most: int) -> list[tuple[str, Any]] | None:
    """None for a database from before the jobs moved there."""
    name, path = source.shown(file.path), file.path.resolve()
    try:
        rows = _steady_rows(path, name, most)
    except OSError as error:
        raise BadInput(f"{name} cannot be read: {error.strerror}.", UNCHANGED) from error
    except sqlite3.Error as error:
        raise BadInput(f"{name} cannot be read as OpenClaw's database: {error}.", UNCHANGED) from error
    if rows is None:
        return None
    return [(f"{name}, row {place}", _job(*row)) for place, row in enumerate(rows, 1)]


def _steady_rows(path: Path, name: str, most: int) -> Rows | None:
    """Even a read-only connection makes files beside a database with a log, so that is read from a private copy."""
    log = path.with_name(f"{path.name}-wal")
    if log.is_symlink():
        raise BadInput(f"{name}-wal is a link, and those are not followed.", UNCHANGED)
    for _ in range(TRIES):
        before = _stamp(path), _stamp(log)
        if before[0][0] + before[1][0] > MAX_DATABASE:
            raise BadInput(f"{name} is larger than the limit of {MAX_DATABASE // MEGABYTE:,} MB.", UNCHANGED)
        try:
            rows = _copied_rows(path, log, most) if before[1][0] else _rows(f"{path.as_uri()}?immutable=1", most)
        except (sqlite3.Error, FileNotFoundError):
            if before == (_stamp(path), _stamp(log)):
                raise
        else:
            if before == (_stamp(path), _stamp(log)):
                return rows
    raise BadInput(f"{name} keeps changing.", "Stop OpenClaw, and try again.")


def _stamp(path: Path) -> tuple[int, int]:
    with suppress(FileNotFoundError):
        found = path.stat()
        return found.st_size, found.st_mtime_ns
    return 0, 0


def _copied_rows(path: Path, log: Path, most: int) -> Rows | None:
    with TemporaryDirectory(prefix="kith-") as folder:
        copy = Path(folder) / "copy"
        shutil.copyfile(path, copy)
        shutil.copyfile(log, f"{copy}-wal")
        return _rows(copy.as_uri(), most)


def _rows(uri: str, most: int) -> Rows | None:
    with closing(sqlite3.connect(uri, uri=True)) as connection:
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MEGABYTE)
        connection.execute("PRAGMA trusted_schema=OFF")
        # A view of that name could compute for ever.
        if not connection.execute("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = 'cron_jobs'").fetchone():
            return None
        columns = {row[1] for row in connection.execute("PRAGMA table_info(cron_jobs)")}
        state = "state_json" if "state_json" in columns else "NULL"
        rows, room = [], MAX_RECORDS
        for job, its_state in connection.execute(f"SELECT job_json, {state} FROM cron_jobs LIMIT ?", [most + 1]):
            if (room := room - len(str(job)) - len(str(its_state))) < 0:
                raise sqlite3.DataError(f"its jobs hold more than {MAX_RECORDS // MEGABYTE} MB")
            rows.append((job, its_state))
        return rows


def _job(stored: object, state: object) -> object:
    """None for a row that is no JSON, which is then refused by itself."""
    job, its_state = _value(stored), _value(state)
    return job | {"state": its_state} if isinstance(job, dict) and its_state else job


def _value(stored: object) -> Any:
    with suppress(BadInput, StopIteration):
        text = stored.decode(errors="replace") if isinstance(stored, bytes) else str(stored or "")
        return next(json_values(text, name=""))[1]
    return None
