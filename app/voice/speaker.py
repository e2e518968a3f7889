"""Speaking aloud, one message at a time."""

import asyncio
import sys
from pathlib import Path

from app.base.errors import KithError, Unavailable
from app.base.process import run_process
from app.base.text import one_line

MAX_SPOKEN_CHARACTERS = 500
# Room for the longest message, and for one that another process is speaking first.
LONGEST_SECONDS = 150
DEVICE_REMEDY = "Connect or choose an output device in your sound settings."
MISSING = 3
"""The child's exit status when there is no voice or no device. Its two lines of output are the cause and the remedy."""


class Speaker:
    """Each message gets a new child, which therefore sees the output device of that moment and leaves no memory."""

    def __init__(self, lock: Path) -> None:
        self._lock = lock
        self._turn = asyncio.Lock()

    async def say(self, text: str) -> None:
        """Returns when it has been said. Cancelling stops the sound."""
        async with self._turn:
            await _child(str(self._lock), text=one_line(text, width=MAX_SPOKEN_CHARACTERS))

    async def check(self) -> str:
        return await _child("--check", text="Kith")


async def _child(argument: str, *, text: str) -> str:
    command = [sys.executable, "-P", "-m", "app.voice.child", argument]
    finished = await run_process(command, feed=text.encode(), seconds=LONGEST_SECONDS, keep=4096)
    said = finished.output.decode(errors="replace").strip()
    if finished.status == 0:
        return said
    if finished.status is None:
        raise KithError("The sound device did not answer.", DEVICE_REMEDY)
    title, _, remedy = said.partition("\n")
    if finished.status == MISSING:
        raise Unavailable(title, remedy)
    if not title:
        raise KithError(f"The sound system crashed (status {finished.status}).", DEVICE_REMEDY)
    raise KithError(title, remedy)
