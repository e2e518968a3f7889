"""Calling the running engine of a home. It loads little, as every command starts here."""

import json
import os
import re
import socket
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

from app.base.errors import BadInput, KithError
from app.base.home import Home
from app.base.instance import announced, is_locked, stored_token

LOOPBACK = "127.0.0.1"
MAX_CALL_BYTES = 128 * 2**20
ANSWER_SECONDS = 3.0
_LENGTH = re.compile(rb"\r\nContent-Length: (\d+)")


class NotAnswering(KithError):
    """Something holds the engine's port, and says nothing."""


class Gone(KithError):
    """The engine stopped before the call reached it, so the call can safely be made elsewhere."""


class Running(NamedTuple):
    home: Home
    pid: int
    port: int
    mode: str

    def call(self, name: str, arguments: Mapping[str, object], *, words: bool = False) -> str:
        """Returns the JSON. It waits as long as the call takes, since a script may run for hours."""
        path = f"/call/{name}?zone={quote(own_zone())}{'&words' if words else ''}"
        if len(request := json.dumps(arguments).encode()) > MAX_CALL_BYTES:
            raise BadInput("That is too much for one call.", "Split it into parts.")
        try:
            status, body = _exchange(self.port, path, stored_token(self.home), request)
        except ConnectionRefusedError as error:
            raise Gone("Kith has just stopped.", "Try again.") from error
        except (OSError, ValueError) as error:
            raise KithError("Kith stopped before it answered.", "Check whether it was done, and try again.") from error
        if status == 200:
            return body.decode()
        if status == 401:
            cause = f"{self.home.token} has changed since Kith started, or cannot be read."
            raise KithError(cause, f"End process {self.pid}, and start Kith again.")
        problem = json.loads(body)["error"]
        raise BadInput(problem) if status in (400, 404) else KithError(problem)


class AlreadyRunning(KithError):
    def __init__(self, engine: Running) -> None:
        super().__init__(f"Kith is already running (process {engine.pid}).", "`kith quit` stops it.")
        self.engine = engine


def own_zone() -> str:
    """The zone that this process was given, if it was given one by name."""
    named = os.environ.get("TZ", "").removeprefix(":")
    return named.partition("/zoneinfo/")[2] if named.startswith("/") else named


def find_engine(home: Home) -> Running | None:
    """After a crash another program may have the port, so the token is sent only to the process that was announced."""
    if not (instance := announced(home)):
        return None
    try:
        health = json.loads(_exchange(instance.port, "/health", seconds=ANSWER_SECONDS)[1])
        return Running(home, *instance, health["mode"]) if health["pid"] == instance.pid else None
    except TimeoutError:
        if not is_locked(home):
            return None
        remedy = "End that process, and start Kith again."
        raise NotAnswering(f"Kith (process {instance.pid}) has stalled and does not answer.", remedy) from None
    except (OSError, ValueError, LookupError, TypeError):
        return None


def answering_engine(home: Home) -> Running | None:
    try:
        return find_engine(home)
    except NotAnswering:
        return None


def _exchange(
    port: int, path: str, token: str = "", body: bytes = b"", seconds: float | None = None
) -> tuple[int, bytes]:
    """HTTP/1.0, where the answer ends with the connection. Loading `http.client` would take a third of a command."""
    head = (
        f"{'POST' if body else 'GET'} {path} HTTP/1.0\r\nHost: {LOOPBACK}:{port}\r\n"
        f"Authorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    with socket.socket() as connection:
        connection.settimeout(seconds)
        connection.connect((LOOPBACK, port))
        connection.sendall(head.encode() + body)
        with connection.makefile("rb") as answer:
            headers, _, content = answer.read().partition(b"\r\n\r\n")
    if (length := _LENGTH.search(headers)) and int(length[1]) != len(content):
        raise ConnectionError("The answer was cut short.")
    return int(headers[9:12]), content
