"""Bringing the database to the shape that this release expects, without ever putting it at risk."""

import shlex
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import datetime
from pathlib import Path

from app.base.backups import STAMP, back_up, backups_in, draft_beside, newest_sound_backup, verify
from app.base.database import Damaged, Transaction, connect, engine_for, metadata, plain_errors
from app.base.errors import BadInput, KithError
from app.base.home import Home

REVISION = "0019"
MIGRATIONS = Path(__file__).parent / "migrations"
# A larger file is checked page by page only by the daily backup, so that its size does not slow the start.
CHECKED_AT_START_BYTES = 4 * 2**20


class TooNew(KithError):
    """A later release wrote the database."""


class NeedsRestore(Damaged):
    """Kith will not start until the user has chosen between a backup and an empty database."""

    def __init__(self, title: str, backup: Path | None) -> None:
        if backup:
            remedy = f"Restore the newest sound backup with: kith restore {shlex.quote(str(backup))}"
        else:
            remedy = (
                "Kith has no backup of it. Use `kith restore FILE` if you have one, or else `kith restore --empty`."
            )
        super().__init__(title, remedy)
        self.backup = backup


def is_ready(home: Home) -> bool:
    """Whether the database can be used as it is. Only reads, so it needs no lock."""
    try:
        return home.database.exists() and _revision(home.database) == REVISION
    except Damaged:
        return False


def prepare(home: Home, now: datetime) -> None:
    """Creates or migrates the database, or sets a damaged one aside. The caller holds the home's lock."""
    if not home.database.exists():
        if aside := sorted(home.data.glob("damaged-*.db")):
            raise NeedsRestore(f"Kith's database was damaged and is kept as {aside[-1]}.", newest_sound_backup(home))
        if backups_in(home):
            raise NeedsRestore(f"Kith's database, {home.database}, is missing.", newest_sound_backup(home))
        _create(home.database)
        return
    try:
        revision = _revision(home.database)
    except Damaged as error:
        kept = _set_aside(home, now)
        raise NeedsRestore(f"{error.title} It is kept, untouched, as {kept}.", newest_sound_backup(home)) from error
    if revision != REVISION:
        back_up(home, "before-upgrade", now)
        migrate(home.database)


def restore(home: Home, backup: Path | None, now: datetime, adjust: Callable[[Transaction], None]) -> Path | None:
    """Replaces the data with the backup's, or with none. The caller holds the home's lock.

    `adjust` changes the restored data before anything else can see it. Returns where the replaced data is kept.
    """
    with draft_beside(home.data / "restored.db") as draft:
        if backup:
            _usable_copy(backup, draft)
        else:
            _build(draft)
        with plain_errors(draft), engine_for(draft).connect() as connection:
            adjust(Transaction(connection))
        kept = _keep_present_data(home, now)
        if home.database.exists():
            with plain_errors(home.database), closing(connect(draft)) as new, closing(connect(home.database)) as live:
                # The backup API would wait for a lock for ever, where a transaction gives up and says why.
                live.executescript("BEGIN IMMEDIATE; ROLLBACK")
                new.backup(live)
        else:
            _put_in_place(draft, home.database)
    return kept


def migrate(path: Path, target: str = "head") -> None:
    """All the steps are one transaction."""
    from alembic.command import upgrade
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with plain_errors(path), engine_for(path).connect() as connection:
        # SQLite alters a table by copying it, and dropping the old copy would cascade to the rows that refer to it.
        connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        upgrade(config, target)
        connection.commit()


def _revision(path: Path, *, thorough: bool = False) -> str:
    # SQLite would take an empty file for a new database, and delete the log beside it.
    if not (size := path.stat().st_size):
        raise Damaged(f"{path} is damaged: it is empty.")
    with plain_errors(path), closing(connect(path)) as connection:
        if thorough or size <= CHECKED_AT_START_BYTES:
            verify(connection, path)
        stamped = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone()
        found = stamped and connection.execute("SELECT version_num FROM alembic_version").fetchone()
    if not found:
        raise Damaged(f"{path} is damaged: it holds none of Kith's data.")
    if not (str(found[0]).isdigit() and found[0] <= REVISION):
        raise TooNew(
            f"{path} was written by a newer release of Kith, and was left as it is.", "Update Kith to open it."
        )
    return str(found[0])


def _create(path: Path) -> None:
    """The file appears whole or not at all, so an empty one always means damage."""
    with draft_beside(path) as draft:
        _build(draft)
        _put_in_place(draft, path)


def _build(path: Path) -> None:
    """Gives what the migrations give, without the time and memory of loading Alembic."""
    with plain_errors(path), engine_for(path).connect() as connection:
        connection.exec_driver_sql("BEGIN")
        metadata.create_all(connection, checkfirst=False)
        connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
        connection.exec_driver_sql("INSERT INTO alembic_version VALUES (?)", (REVISION,))
        connection.commit()


def _put_in_place(draft: Path, path: Path) -> None:
    with plain_errors(draft), closing(connect(draft)) as connection:
        connection.execute("PRAGMA journal_mode=WAL")
    for suffix in ("-wal", "-shm"):
        Path(f"{path}{suffix}").unlink(missing_ok=True)
    draft.replace(path)


def _usable_copy(backup: Path, draft: Path) -> None:
    if not backup.is_file():
        raise BadInput(f"There is no file {backup}.", "`kith doctor` names the newest backup.")
    try:
        with backup.open("rb") as source, draft.open("wb") as copy:
            shutil.copyfileobj(source, copy)
        # A database that was copied by hand keeps its latest changes in the log beside it.
        if (log := Path(f"{backup}-wal")).exists():
            shutil.copyfile(log, f"{draft}-wal")
        revision = _revision(draft, thorough=True)
    except (Damaged, sqlite3.DatabaseError):
        raise BadInput(f"{backup} is damaged, or is not a backup of Kith.", "Nothing was changed.") from None
    except TooNew:
        raise TooNew(f"{backup} was written by a newer release of Kith.", "Update Kith to restore it.") from None
    if revision != REVISION:
        migrate(draft)


def _keep_present_data(home: Home, now: datetime) -> Path | None:
    if not home.database.exists():
        return None
    try:
        with suppress(TooNew):
            _revision(home.database)
        return back_up(home, "before-restore", now)
    except Damaged:
        return _set_aside(home, now)


def _set_aside(home: Home, now: datetime) -> Path:
    kept = home.data / f"damaged-{now.strftime(STAMP)}.db"
    while kept.exists():
        kept = kept.with_stem(f"{kept.stem}+")
    for suffix in ("-wal", "-shm", ""):
        if (part := Path(f"{home.database}{suffix}")).exists():
            part.rename(f"{kept}{suffix}")
    return kept
