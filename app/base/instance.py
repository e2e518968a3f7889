"""The running engine of a home: its lock, its address and its token."""

import json
import os
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from app.base.errors import KithError
from app.base.home import OWNER_ONLY_FILE, Home, write_private

if TYPE_CHECKING:
    from filelock import BaseFileLock

TOKEN_BYTES = 32
# Long enough for an engine to drain, or for a command to migrate or restore.
LOCK_WAIT_SECONDS = 60
LOCK_RETRY_SECONDS = 0.05


class Instance(NamedTuple):
    pid: int
    port: int


def announced(home: Home) -> Instance | None:
    """What `instance.json` says. After a crash it names an engine that is gone."""
    try:
        found = json.loads(home.instance.read_bytes())
        instance = Instance(int(found["pid"]), int(found["port"]))
    except (OSError, ValueError, LookupError, TypeError, OverflowError):
        return None
    return instance if 0 < instance.port < 2**16 else None


def announce(home: Home, port: int) -> None:
    write_private(home.instance, json.dumps({"pid": os.getpid(), "port": port}))


def stored_token(home: Home) -> str:
    try:
        return home.token.read_text("ascii").strip()
    except (OSError, ValueError):
        return ""


def ensure_token(home: Home) -> str:
    import secrets

    if not (token := stored_token(home)):
        token = secrets.token_urlsafe(TOKEN_BYTES)
        write_private(home.token, token)
    return token


def take_lock(home: Home) -> "BaseFileLock | None":
    """The lock, now held, or None if another has it. The system releases it when its process ends."""
    from filelock import FileLock, Timeout

    lock = FileLock(home.lock("engine"), mode=OWNER_ONLY_FILE, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        return None
    return lock


def is_locked(home: Home) -> bool:
    if lock := take_lock(home):
        lock.release()
    return lock is None


def lock_pauses(home: Home) -> Iterator[float]:
    """How long to sleep before each new try for the lock. Raises when it is time to give up."""
    yield from [LOCK_RETRY_SECONDS] * round(LOCK_WAIT_SECONDS / LOCK_RETRY_SECONDS)
    raise KithError(f"Another Kith holds {home.lock('engine')} and does not let go.", "End that process.")
