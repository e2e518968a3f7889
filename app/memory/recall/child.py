"""The process that embeds texts and compares vectors. It answers one line of JSON at a time, and ends when idle."""

import json
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, TextIO

from app.base.errors import KithError
from app.memory.recall import minilm
from app.memory.recall.nearest import Nearest
from app.memory.recall.packing import packed

FIRST_REQUEST_SECONDS = 30
_nearest = lru_cache(1)(Nearest)


def embed(texts: list[str]) -> list[str]:
    return [packed(vector).hex() for vector in minilm.embed(texts)]


def compare(database: str, model: int, vector: str, **options: Any) -> list[tuple[int, float]]:
    asked = bytes.fromhex(vector)
    found = _nearest(Path(database), model, len(asked)).compare(asked, **options)
    return [(key, round(cosine, 4)) for key, cosine in found.items()]


def _serve(number: int, name: str, arguments: dict[str, Any], answers: TextIO) -> None:
    def answer(**fields: object) -> None:
        print(json.dumps({"number": number, **fields}), file=answers, flush=True)

    def download() -> None:
        minilm.download(lambda share: answer(progress=share))

    requests: dict[str, Callable[..., object]] = {"embed": embed, "compare": compare, "download": download}
    try:
        answer(result=requests[name](**arguments))
    except KithError as error:
        answer(error=[error.title, error.remedy])
    except Exception as error:
        # Its own words could hold the text.
        answer(error=[f"The search by meaning broke ({type(error).__name__}).", "Words are still searched."])


def main() -> None:
    # What a library prints must not pass for an answer.
    answers, lines = os.fdopen(os.dup(sys.stdout.fileno()), "w"), SimpleQueue[str]()
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def read() -> None:
        for line in sys.stdin:
            lines.put(line)
        lines.put("")

    Thread(target=read, daemon=True).start()
    until, wait = 0.0, float(FIRST_REQUEST_SECONDS)
    try:
        with suppress(Empty):
            while line := lines.get(timeout=wait):
                number, name, arguments, stay = json.loads(line)
                _serve(number, name, arguments, answers)
                until = max(until, time.monotonic() + stay)
                wait = max(0, until - time.monotonic())
    finally:
        # The other thread is still reading.
        os._exit(0)


if __name__ == "__main__":
    main()
