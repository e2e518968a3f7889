"""Whole copies of the database, made through SQLite's backup API so that they are safe while it is in use."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path

from app.base.database import DAMAGE_REMEDY, Damaged, StorageError, connect, plain_errors
from app.base.home import Home, open_private

KEPT_OF_EACH_KIND = 7
STAMP = "%Y%m%dT%H%M%SZ"
ABANDONED_AFTER_SECONDS = 3600


def verify(connection: sqlite3.Connection, path: Path) -> None:
    """Reads every page."""
    [verdict] = connection.execute("PRAGMA quick_check(1)").fetchone()
    if verdict != "ok":
        raise Damaged(f"{path} is damaged: {verdict.splitlines()[-1]}.", DAMAGE_REMEDY)


def verify_file(path: Path) -> None:
    if not (path.exists() and path.stat().st_size):
        raise Damaged(f"{path} is missing or empty.", DAMAGE_REMEDY)
    with plain_errors(path), closing(connect(path)) as connection:
        verify(connection, path)


def is_backup(path: Path) -> bool:
    """Neither another program's database nor one that is in use, which would keep a log."""
    with suppress(sqlite3.Error), closing(connect(path)) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        [mode] = connection.execute("PRAGMA journal_mode").fetchone()
        return mode != "wal" and {"alembic_version", "tasks", "runs", "messages"} <= tables
    return False


@contextmanager
def draft_beside(target: Path) -> Iterator[Path]:
    """An empty private file, which is gone afterwards unless it was moved into place."""
    draft = target.with_name(f".{target.name}.{os.getpid()}.draft")
    try:
        os.close(open_private(draft, os.O_CREAT | os.O_TRUNC | os.O_WRONLY))
        yield draft
    except OSError as error:
        raise StorageError(f"{target} cannot be written: {error.strerror}.") from error
    finally:
        for suffix in ("", "-wal", "-shm", "-journal"):
            if os.path.lexists(leftover := f"{draft}{suffix}"):
                Path(leftover).unlink()


def copy_database(source: Path, target: Path) -> None:
    """The copy is checked before it takes its name, so a damaged database never displaces a good backup."""
    with draft_beside(target) as draft:
        with plain_errors(source, written=target), closing(connect(source)) as old, closing(connect(draft)) as copy:
            # The backup API would wait for a lock for ever, where a query gives up and says why.
            old.executescript("BEGIN; SELECT count(*) FROM sqlite_master")
            old.backup(copy)
            verify(copy, source)
            # One file with no log beside it can be moved about, and read from a folder that is read-only.
            copy.execute("PRAGMA journal_mode=DELETE")
        draft.replace(target)


def back_up(home: Home, kind: str, now: datetime) -> Path:
    """Adds a backup to the home's folder and lets the oldest of its kind go. Manual ones all stay."""
    home.create()
    _sweep(home.backups)
    while (target := home.backups / f"{kind}-{now.strftime(STAMP)}.db").exists():
        now += timedelta(seconds=1)
    copy_database(home.database, target)
    if kind != "manual":
        others = sorted(set(home.backups.glob(f"{kind}-*.db")) - {target}, reverse=True)
        for old in others[KEPT_OF_EACH_KIND - 1 :]:
            old.unlink()
    return target


def purge(home: Home, now: datetime) -> tuple[int, Path]:
    """Leaves one fresh backup in the home's folder, and deletes none until it is sound. Says how many went."""
    old = backups_in(home)
    fresh = back_up(home, "daily", now)
    with plain_errors(fresh), closing(connect(fresh)) as copy:
        copy.execute("VACUUM")
        verify(copy, fresh)
    for path in {*old, *home.backups.glob(".*.draft*")} - {fresh}:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise StorageError(f"{path} cannot be deleted: {error.strerror}.", "Delete it yourself.") from error
    return len(old), fresh


def _sweep(folder: Path) -> None:
    """A backup that was killed half way leaves its draft."""
    for draft in folder.glob(".*.draft*"):
        with suppress(OSError):
            if time.time() - draft.stat().st_mtime > ABANDONED_AFTER_SECONDS:
                draft.unlink()


def backups_in(home: Home) -> list[Path]:
    """Newest first."""
    return sorted(home.backups.glob("*-*Z.db"), key=lambda path: path.stem.rpartition("-")[2], reverse=True)


def newest_sound_backup(home: Home) -> Path | None:
    for backup in backups_in(home):
        with suppress(StorageError):
            verify_file(backup)
            return backup
    return None
