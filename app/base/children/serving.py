"""The child's end of a `Link`. It answers a line of JSON at a time, until its input ends or its stay is over."""

import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import NoReturn

from app.base.errors import KithError

FIRST_REQUEST_SECONDS = 30


class Serving:
    """Each public method of a subclass is a request."""

    name: str
    """As it starts a sentence."""
    remedy: str

    def __init__(self) -> None:
        # What a library prints must not pass for an answer.
        self._answers = os.fdopen(os.dup(sys.stdout.fileno()), "w")
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        self._number = 0

    def serve(self) -> NoReturn:
        lines = SimpleQueue[str]()
        Thread(target=_read, args=(lines.put,), daemon=True).start()
        until = 0.0
        wait: float | None = FIRST_REQUEST_SECONDS
        try:
            with suppress(Empty):
                while line := lines.get(timeout=wait):
                    self._number, name, arguments, stay = json.loads(line)
                    self._perform(name, arguments)
                    until = max(until, time.monotonic() + (stay or 0))
                    wait = None if stay is None else max(0, until - time.monotonic())
        finally:
            # One thread is still reading, and another may be waiting for a server.
            os._exit(0)

    def _progress(self, share: float) -> None:
        self._answer(progress=share)

    def _perform(self, name: str, arguments: dict[str, object]) -> None:
        try:
            self._answer(result=getattr(self, name)(**arguments))
        except KithError as error:
            self._answer(error=[[kind.__name__ for kind in type(error).__mro__], error.title, error.remedy])
        except Exception as error:
            # Its own words could hold a text or a key.
            self._answer(error=[[], f"{self.name} broke ({type(error).__name__}).", self.remedy])

    def _answer(self, **answer: object) -> None:
        print(json.dumps({"number": self._number, **answer}), file=self._answers, flush=True)


def _read(put: Callable[[str], None]) -> None:
    for line in sys.stdin:
        put(line)
    put("")
