"""The engine's end of the child process."""

import asyncio
import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from typing import Any

from app.base.errors import KithError
from app.base.process import unattached

LONGEST_ANSWER = 2**23
ENDING_SECONDS = 2
REMEDY = "Words are still searched."

Progress = Callable[[float], None]


class Link:
    """Starts the child when it is asked, and again after it has ended. One request at a time.

    Unlike speech, a search is often given up for the next, so a cancellation leaves the child running.
    """

    def __init__(self, left: Callable[[], object] = lambda: None) -> None:
        """`left` is called when the child has ended by itself."""
        self._left = left
        self._watching: asyncio.Future[None] | None = None
        self._child: asyncio.subprocess.Process | None = None
        self._turn = asyncio.Lock()
        self._numbers = count()
        self._answered: set[str] = set()

    def ready_for(self, *names: str) -> bool:
        """Whether it is free, and has loaded what those requests need."""
        return self._alive and not self._turn.locked() and self._answered.issuperset(names)

    async def ask(
        self, name: str, *, stay: float, seconds: float | None, progress: Progress | None = None, **arguments: Any
    ) -> Any:
        """The child stays for at least `stay` seconds after it has answered."""
        async with self._turn:
            try:
                async with asyncio.timeout(seconds):
                    # It may have been leaving just then.
                    for _ in range(1 + self._alive):
                        if answer := await self._exchange([next(self._numbers), name, arguments, stay], progress):
                            break
                        await self._end()
                    else:
                        raise KithError("The process that searches by meaning crashed.", REMEDY)
            except TimeoutError:
                await self._end()
                raise KithError("The process that searches by meaning did not answer.", REMEDY) from None
        if "error" in answer:
            raise KithError(*answer["error"])
        self._answered.add(name)
        return answer["result"]

    async def end(self) -> None:
        async with self._turn:
            await self._end()

    @property
    def _alive(self) -> bool:
        return self._child is not None and self._child.returncode is None

    async def _exchange(self, request: list[Any], progress: Progress | None) -> dict[str, Any] | None:
        if not self._alive:
            await self._end()
        if not (child := self._child):
            child = self._child = await _start()
            self._watching = asyncio.ensure_future(self._watch(child))
        assert child.stdin
        assert child.stdout
        child.stdin.write(json.dumps(request).encode() + b"\n")
        while (line := await child.stdout.readline()).endswith(b"\n"):
            answer: dict[str, Any] = json.loads(line)
            if answer["number"] == request[0] and "progress" not in answer:
                return answer
            if progress and "progress" in answer:
                progress(answer["progress"])
        return None

    async def _watch(self, child: asyncio.subprocess.Process) -> None:
        await child.wait()
        self._left()

    async def _end(self) -> None:
        if self._watching:
            self._watching.cancel()
        child, self._child, self._answered = self._child, None, set()
        if child and child.stdin:
            child.stdin.close()
            for signal in (child.terminate, child.kill):
                with suppress(ProcessLookupError):
                    signal()
                with suppress(TimeoutError):
                    await asyncio.wait_for(child.communicate(), ENDING_SECONDS)
                    return


async def _start() -> asyncio.subprocess.Process:
    try:
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "app.memory.recall.child"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            limit=LONGEST_ANSWER,
            **unattached(),
        )
    except OSError as error:
        raise KithError(f"The process that searches by meaning did not start: {error.strerror}.", REMEDY) from error
