"""The SQLite file, behind one thread that writes and one that reads."""

import asyncio
import secrets
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import (
    Connection,
    CursorResult,
    Dialect,
    Engine,
    Executable,
    Integer,
    MetaData,
    NullPool,
    TypeDecorator,
    create_engine,
    text,
)
from sqlalchemy.exc import DBAPIError

from app.base import heap
from app.base.errors import KithError
from app.base.events import Changed, Events

LOCKED_WAIT_SECONDS = 5.0
READERS_WAIT_MILLISECONDS = 50
WAL_LIMIT_BYTES = 4 * 2**20
ID_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"
ID_LENGTH = 10
DAMAGE_REMEDY = "`kith doctor` names the backup to restore."
Value = TypeVar("Value")

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "pk": "pk_%(table_name)s",
    }
)


class StorageError(KithError):
    """The database cannot be used for now. Nothing was changed."""


class Damaged(StorageError):
    """The database is not what Kith wrote."""


class Instant(TypeDecorator[datetime]):
    """Stored as milliseconds since 1970, UTC."""

    impl = Integer
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> int | None:
        return None if value is None else round(value.timestamp() * 1000)

    def process_result_value(self, value: int | None, dialect: Dialect) -> datetime | None:
        return None if value is None else datetime.fromtimestamp(value / 1000, UTC)


def new_id() -> str:
    """Short enough to type, with no letters that look alike."""
    number, base = secrets.randbits(64), len(ID_LETTERS)
    return "".join([ID_LETTERS[number // base**place % base] for place in range(ID_LENGTH)])


class Transaction:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self.events: list[object] = []

    def execute(
        self, statement: Executable, values: Mapping[str, Any] | Sequence[Mapping[str, Any]] | None = None
    ) -> CursorResult[*tuple[Any, ...]]:
        return self._connection.execute(statement, values)

    def execute_many(self, statement: Executable, rows: Sequence[Mapping[str, Any]]) -> None:
        if rows:
            self._connection.execute(statement, rows)

    def emit(self, event: object) -> None:
        """Publishes the event once this transaction is committed."""
        self.events.append(event)

    def gathering(self, kind: type[Value]) -> Value:
        """The one event of that kind that this transaction publishes, for its steps to add to."""
        if not (found := [event for event in self.events if isinstance(event, kind)]):
            self.emit(new := kind())
            return new
        return found[0]


def connect(path: Path, *, durable: bool = True) -> sqlite3.Connection:
    """Never creates the file, so a database that has gone missing cannot come back empty."""
    uri = f"{path.absolute().as_uri()}?mode=rw"
    connection = sqlite3.connect(uri, timeout=LOCKED_WAIT_SECONDS, uri=True, isolation_level=None)
    try:
        connection.execute(f"PRAGMA synchronous={'FULL' if durable else 'OFF'}")
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")
        connection.execute(f"PRAGMA journal_size_limit={WAL_LIMIT_BYTES}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def engine_for(path: Path, *, durable: bool = True) -> Engine:
    # A statement's values are the user's words, which must not reach a log by way of an exception.
    return create_engine(
        "sqlite://", creator=lambda: connect(path, durable=durable), poolclass=NullPool, hide_parameters=True
    )


@contextmanager
def plain_errors(path: Path, *, written: Path | None = None) -> Iterator[None]:
    """Turns the failures that a user can do something about into errors that say what."""
    written = written or path
    try:
        yield
    except (DBAPIError, sqlite3.Error) as error:
        cause = error.orig if isinstance(error, DBAPIError) else error
        match getattr(cause, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
                raise StorageError(
                    f"The database is locked by another program ({path}).", "Close that program and try again."
                ) from error
            case sqlite3.SQLITE_FULL:
                raise StorageError(f"The disk is full ({written}).", "Free some space and try again.") from error
            case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_PERM:
                raise StorageError(
                    f"{written} cannot be used: {cause}.",
                    "Check that the disk is not full and that you may write there.",
                ) from error
            case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                raise Damaged(f"{path} is damaged: {cause}.", DAMAGE_REMEDY) from error
        raise


class _Lane:
    """A thread with its own connection."""

    def __init__(self, engine: Engine, name: str) -> None:
        self._engine = engine
        self._thread = ThreadPoolExecutor(1, name)
        self._connection: Connection | None = None

    async def run(self, job: Callable[[], Value]) -> Value:
        return await asyncio.wrap_future(self._thread.submit(job))

    @contextmanager
    def transaction(self, begin: str) -> Iterator[Transaction]:
        """The connection outlives a failure, since on a full disk no new one could be opened, even to read."""
        connection = self._connection = self._connection or self._engine.connect()
        try:
            connection.exec_driver_sql(begin)
            yield Transaction(connection)
            # After its own commit has failed, SQLAlchemy no longer rolls back.
            connection.exec_driver_sql("COMMIT")
        finally:
            connection.rollback()

    def briefly(self, statement: str) -> tuple[Any, ...]:
        """Outside any transaction, and with next to no wait for a lock. Gives the statement's first row."""
        connection = self._connection = self._connection or self._engine.connect()
        connection.exec_driver_sql(f"PRAGMA busy_timeout={READERS_WAIT_MILLISECONDS}").close()
        try:
            result = connection.exec_driver_sql(statement)
            return tuple(result.one()) if result.returns_rows else ()
        finally:
            connection.exec_driver_sql(f"PRAGMA busy_timeout={LOCKED_WAIT_SECONDS * 1000:.0f}").close()
            connection.rollback()

    def disconnect(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            connection.close()

    async def close(self) -> None:
        await self.run(self.disconnect)
        self._thread.shutdown()


class Database:
    def __init__(self, path: Path, events: Events, *, durable: bool = True) -> None:
        self.path = path
        self._events = events
        engine = engine_for(path, durable=durable)
        self._writer = _Lane(engine, "database-writer")
        self._reader = _Lane(engine, "database-reader")
        self._backlog: list[Callable[[Transaction], object]] = []

    @property
    def behind(self) -> bool:
        """Whether something waits for the next write that succeeds."""
        return bool(self._backlog)

    async def write(self, change: Callable[[Transaction], Value], *, quiet: bool = False) -> Value:
        """All of the change is saved or none of it. Its events go out even if the caller stops waiting.

        A quiet write publishes no `Changed`. It is for one that a user waits on, and that another write will follow.
        """
        loop = asyncio.get_running_loop()

        def job() -> Value:
            # An open connection would go on writing to a file that has been deleted.
            if not self.path.exists():
                raise Damaged(f"Kith's database, {self.path}, is missing.", DAMAGE_REMEDY)
            earlier = list(self._backlog)
            with plain_errors(self.path), self._writer.transaction("BEGIN IMMEDIATE") as transaction:
                for each in earlier:
                    each(transaction)
                value = change(transaction)
            del self._backlog[: len(earlier)]
            changed = [] if quiet and not earlier else [Changed()]
            loop.call_soon_threadsafe(self._publish, [*transaction.events, *changed])
            return value

        return await self._writer.run(job)

    async def record(self, change: Callable[[Transaction], object]) -> None:
        """For what has happened already, and so cannot be refused: if need be it goes in with a later write."""
        try:
            await self.write(change)
        except StorageError:
            self._backlog.append(change)
            self._events.publish(Changed())

    async def read(self, query: Callable[[Transaction], Value], *, urgent: bool = False) -> Value:
        """An urgent query must be quick. It uses the writer's thread, so that no long listing is ahead of it."""
        lane = self._writer if urgent else self._reader

        def job() -> Value:
            with plain_errors(self.path), lane.transaction("BEGIN") as transaction:
                return query(transaction)

        return await lane.run(job)

    async def rewrite(self) -> None:
        """Holds the writer for as long as copying the file takes.

        Deleting zeroes a row where it is, but not the stale copies that it left behind when its page was split.
        """
        with plain_errors(self.path):
            await self._writer.run(lambda: self._writer.briefly("VACUUM"))

    async def empty_log(self) -> bool:
        """The log holds pages as they were. False if someone who is reading still needs it."""
        with plain_errors(self.path):
            busy, *_ = await self._writer.run(lambda: self._writer.briefly("PRAGMA wal_checkpoint(TRUNCATE)"))
        return not busy

    async def lighten(self) -> None:
        """Bulk work fills the caches of both connections, which the idle engine would keep."""
        with suppress(StorageError):
            for urgent in (True, False):
                await self.read(lambda tx: tx.execute(text("PRAGMA shrink_memory")).close(), urgent=urgent)
        heap.trim()

    async def replace_file(self, job: Callable[[], Value]) -> Value:
        """Runs a job that may swap the file, while nothing else in this process writes."""

        def disconnected() -> Value:
            self._writer.disconnect()
            value = job()
            self._backlog.clear()
            return value

        await self._reader.run(self._reader.disconnect)
        try:
            return await self._writer.run(disconnected)
        finally:
            await self._reader.run(self._reader.disconnect)
            self._events.publish(Changed())

    async def close(self) -> None:
        if self.behind:
            with suppress(StorageError):
                await self.write(lambda _: None)
        await self._reader.close()
        await self._writer.close()

    def _publish(self, events: list[object]) -> None:
        for event in events:
            self._events.publish(event)
