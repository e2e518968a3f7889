"""Calling the running engine of a home. It loads little, as every command starts here."""

import json
import os
import re
import socket
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import quote

from app.base.errors import BadInput, KithError
from app.base.home import Home
from app.base.instance import announced, is_locked, stored_token

LOOPBACK = "127.0.0.1"
MAX_CALL_BYTES = 128 * 2**20
ANSWER_SECONDS = 3.0
_LENGTH = re.compile(rb"\r\nContent-Length: (\d+)")
LAST_NEWS = ("done", "error")

News = dict[str, Any]
"""One event of a call's progress, with its "type"."""
Tell = Callable[[News], None]


class NotAnswering(KithError):
    """Something holds the engine's port, and says nothing."""


class Gone(KithError):
    """The engine stopped before the call reached it, so the call can safely be made elsewhere."""


class TurnFailed(KithError):
    """The model gave no answer. The message is stored, and can be sent again."""

    def __init__(self, title: str, conversation_id: str) -> None:
        super().__init__(title)
        self.conversation_id = conversation_id


class Running(NamedTuple):
    home: Home
    pid: int
    port: int
    mode: str

    def call(self, name: str, arguments: Mapping[str, object], *, words: bool = False) -> str:
        """Returns the JSON. It waits as long as the call takes, since a script may run for hours."""
        try:
            status, body = _exchange(self.port, _path(name, words), stored_token(self.home), _encoded(arguments))
        except (OSError, ValueError) as error:
            raise _lost(error) from error
        if status == 200:
            return body.decode()
        raise self._refusal(status, json.loads(body))

    def follow(
        self, connection: socket.socket, name: str, arguments: Mapping[str, object], tell: Tell, *, words: bool = False
    ) -> News:
        """Tells the call's progress, and returns its result. Closing the connection, a new one, stops the reply."""
        for news in self._news(connection, f"{_path(name, words)}&stream", _encoded(arguments)):
            if news["type"] in LAST_NEWS:
                return outcome(news)
            tell(news)
        raise _lost(EOFError())

    def _news(self, connection: socket.socket, path: str, request: bytes) -> Iterator[News]:
        try:
            _send(connection, self.port, path, stored_token(self.home), request)
            with connection.makefile("rb") as answer:
                if (status := int(answer.readline()[9:12])) != 200:
                    raise self._refusal(status, json.loads(answer.read().partition(b"\r\n\r\n")[2]))
                yield from (json.loads(line[5:]) for line in answer if line.startswith(b"data:"))
        except (OSError, ValueError) as error:
            raise _lost(error) from error

    def _refusal(self, status: int, body: News) -> KithError:
        if status == 401:
            cause = f"{self.home.token} has changed since Kith started, or cannot be read."
            return KithError(cause, f"End process {self.pid}, and start Kith again.")
        return _error(status, body)


class AlreadyRunning(KithError):
    def __init__(self, engine: Running) -> None:
        super().__init__(f"Kith is already running (process {engine.pid}).", "`kith quit` stops it.")
        self.engine = engine


def outcome(last: News) -> News:
    """The result that a call's last news holds. Raises if that is an error."""
    if last["type"] == "error":
        raise _error(last["status"], last)
    return {name: value for name, value in last.items() if name != "type"}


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


def nudge_engine(home: Home) -> None:
    """After a call in this process: an engine that started meanwhile has not seen what was just written."""
    if engine := answering_engine(home):
        with suppress(KithError):
            engine.call("look", {})


def _path(name: str, words: bool) -> str:
    return f"/call/{name}?zone={quote(own_zone())}{'&words' if words else ''}"


def _encoded(arguments: Mapping[str, object]) -> bytes:
    if len(request := json.dumps(arguments).encode()) > MAX_CALL_BYTES:
        raise BadInput("That is too much for one call.", "Split it into parts.")
    return request


def _error(status: int, body: News) -> KithError:
    if "conversation" in body:
        return TurnFailed(body["error"], body["conversation"])
    return BadInput(body["error"]) if status in (400, 404) else KithError(body["error"])


def _lost(error: Exception) -> KithError:
    """Only a refused connection proves that the call never began."""
    if isinstance(error, ConnectionRefusedError):
        return Gone("Kith has just stopped.", "Try again.")
    return KithError("Kith stopped before it answered.", "Check whether it was done, and try again.")


def _send(connection: socket.socket, port: int, path: str, token: str, body: bytes) -> None:
    """HTTP/1.0, where the answer ends with the connection. Loading `http.client` would take a third of a command."""
    head = (
        f"{'POST' if body else 'GET'} {path} HTTP/1.0\r\nHost: {LOOPBACK}:{port}\r\n"
        f"Authorization: Bearer {token}\r\nContent-Length: {len(body)}\r\n\r\n"
    )
    connection.connect((LOOPBACK, port))
    connection.sendall(head.encode() + body)


def _exchange(
    port: int, path: str, token: str = "", body: bytes = b"", seconds: float | None = None
) -> tuple[int, bytes]:
    with socket.socket() as connection:
        connection.settimeout(seconds)
        _send(connection, port, path, token, body)
        with connection.makefile("rb") as answer:
            headers, _, content = answer.read().partition(b"\r\n\r\n")
    if (length := _LENGTH.search(headers)) and int(length[1]) != len(content):
        raise ConnectionError("The answer was cut short.")
    return int(headers[9:12]), content
