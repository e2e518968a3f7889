"""What every command works with: the home, a way to call its engine, and the two kinds of output."""

import json
import socket
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path
from typing import Any, Protocol, TextIO, cast

from app.api.client import Gone, Tell, answering_engine, nudge_engine
from app.base.errors import BadInput
from app.base.home import Home
from app.base.text import MEGABYTE, printable, read_file, read_stream

Json = dict[str, Any]


class Desktop(Protocol):
    """What the windows lend the commands, which know no Qt."""

    def lacking(self) -> str:
        """Why no window can be shown, or "" if one can."""

    def run(self, home: Home, *, background: bool) -> None:
        """Runs the tray app until it quits."""

    def spawn(self) -> Callable[[], int | None]:
        """Starts the tray app as a process of its own. The function gives its exit status, once it has one."""

    def starts_at_login(self) -> bool: ...

    def start_at_login(self) -> None: ...


class Session:
    def __init__(self, home: Home, desktop: Desktop, *, as_json: bool) -> None:
        self.home = home
        self.desktop = desktop
        self.as_json = as_json

    def call(self, name: str, /, **arguments: object) -> str:
        """In the running engine if one answers, and otherwise in this process. Returns JSON."""
        if engine := answering_engine(self.home):
            with suppress(Gone):
                return engine.call(name, arguments, words=not self.as_json)
        from app.api.local import call_here
        from app.cli.running import run_interruptibly

        try:
            return run_interruptibly(call_here(self.home, name, arguments, words=not self.as_json))
        finally:
            nudge_engine(self.home)

    def follow(self, name: str, tell: Tell, /, **arguments: object) -> Json:
        """As `call`, for one that may set a model talking. Ctrl+C stops the reply."""
        if engine := answering_engine(self.home):
            with suppress(Gone), socket.socket() as connection:
                return engine.follow(connection, name, arguments, tell, words=not self.as_json)
        from app.api.local import follow_here
        from app.cli.running import run_interruptibly

        try:
            return run_interruptibly(follow_here(self.home, name, arguments, tell, words=not self.as_json))
        finally:
            nudge_engine(self.home)

    @property
    def at_a_terminal(self) -> bool:
        """Whether a person reads the output as it comes, and can answer."""
        return not self.as_json and is_terminal(sys.stdin) and is_terminal(sys.stdout)

    def show(self, result: str, in_words: Callable[[Any], str | Iterable[str]]) -> None:
        if self.as_json:
            print(result)
            return
        text = in_words(json.loads(result))
        print(printable(text if isinstance(text, str) else "\n".join(text)))


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def standard_input(*, limit: int) -> str:
    if sys.stdin is None:
        raise BadInput("There is no standard input to read.")
    return read_stream(cast(BufferedIOBase, sys.stdin.buffer), name="Standard input", limit=limit)


def file_or_input(name: str, *, limit: int) -> tuple[str, str]:
    """The text, and what to call its source."""
    if name == "-":
        return standard_input(limit=limit), "Standard input"
    return read_file(Path(name), limit=limit), name


def text_of(words: Sequence[str]) -> str:
    return printable(standard_input(limit=MEGABYTE) if list(words) == ["-"] else " ".join(words)).strip()
