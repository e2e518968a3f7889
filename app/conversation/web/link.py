"""The engine's end of the child process. Parsing a large page would hold up the window even from a thread."""

import json
from typing import Any

from app.base.children import command_for
from app.base.errors import KithError
from app.base.process import run_process
from app.base.text import MEGABYTE

CHILD = command_for("app.conversation.web.child")
SECONDS = 30


async def in_child(job: str, argument: str, body: bytes = b"") -> Any:
    """By way of its standard input, since other users can see a program's arguments."""
    feed = json.dumps([job, argument]).encode() + b"\n" + body
    try:
        finished = await run_process(CHILD, seconds=SECONDS, keep=MEGABYTE, feed=feed)
    except OSError as error:
        raise KithError(f"The {job} could not start: {error.strerror}.", "Restart Kith.") from error
    if finished.status is None:
        raise KithError(f"The {job} took longer than {SECONDS} seconds.")
    try:
        answer = json.loads(finished.output)
    except ValueError:
        raise KithError(f"The {job} crashed (status {finished.status}).") from None
    if "error" in answer:
        raise KithError(*answer["error"])
    return answer["result"]
