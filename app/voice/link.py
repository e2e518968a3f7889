"""The engine's end of the child process."""

import asyncio
import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from app.base.errors import KithError
from app.base.process import unattached
from app.voice.line import DEVICE_REMEDY, ERRORS

LONGEST_ANSWER = 2**23
ENDING_SECONDS = 1

Progress = Callable[[float], None]


class Link:
    """Starts the child when it is first asked, and again after it has ended. One request at a time."""

    def __init__(self) -> None:
        self._child: asyncio.subprocess.Process | None = None

    async def ask(self, name: str, *, seconds: float | None, progress: Progress | None = None, **arguments: Any) -> Any:
        """A cancellation ends the child, and so does `TimeoutError`."""
        try:
            async with asyncio.timeout(seconds):
                answer = await self._exchange(json.dumps([name, arguments]), progress)
        except BaseException:
            await self.end()
            raise
        if "error" in answer:
            kind, title, remedy = answer["error"]
            raise ERRORS[kind](title, remedy)
        return answer["result"]

    async def end(self) -> None:
        child, self._child = self._child, None
        if child:
            ending = asyncio.ensure_future(_end(child))
            try:
                await asyncio.shield(ending)
            except asyncio.CancelledError:
                await ending
                raise

    async def _exchange(self, request: str, progress: Progress | None) -> dict[str, Any]:
        if self._child and self._child.returncode is not None:
            await self.end()
        child = self._child = self._child or await _start()
        assert child.stdin
        assert child.stdout
        child.stdin.write(request.encode() + b"\n")
        while line := await child.stdout.readline():
            answer: dict[str, Any] = json.loads(line)
            if "progress" not in answer:
                return answer
            if progress:
                progress(answer["progress"])
        raise KithError(f"The sound system crashed (status {await child.wait()}).", DEVICE_REMEDY)


async def ask_once(name: str, *, seconds: float | None, progress: Progress | None = None, **arguments: Any) -> Any:
    """In a child of its own, so that it keeps no speech waiting."""
    link = Link()
    try:
        return await link.ask(name, seconds=seconds, progress=progress, **arguments)
    finally:
        await link.end()


async def _start() -> asyncio.subprocess.Process:
    try:
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "app.voice.child"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            limit=LONGEST_ANSWER,
            **unattached(),
        )
    except OSError as error:
        raise KithError(f"The process that speaks did not start: {error.strerror}.", "Restart Kith.") from error


async def _end(child: asyncio.subprocess.Process) -> None:
    if child.stdin:
        child.stdin.close()
    for signal in (child.terminate, child.kill):
        with suppress(ProcessLookupError):
            signal()
        with suppress(TimeoutError):
            await asyncio.wait_for(child.communicate(), ENDING_SECONDS)
            return
