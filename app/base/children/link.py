"""The engine's end of a child that answers many requests. `serving` is the other."""

import asyncio
import json
import subprocess
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from app.base.children import command_for
from app.base.errors import KithError
from app.base.process import unattached

LONGEST_ANSWER = 2**23
ENDING_SECONDS = 1

Progress = Callable[[float], None]


@dataclass(frozen=True, slots=True)
class Child:
    module: str
    name: str
    """As it starts a sentence."""
    remedy: str
    errors: tuple[type[KithError], ...] = ()
    """Those that keep their kind on the way to the engine."""


class Link:
    """Starts the child when it is asked, and again after it has ended. One request at a time."""

    def __init__(self, kind: Child, left: Callable[[], object] = lambda: None) -> None:
        """`left` is called when the child has ended by itself."""
        self._kind = kind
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
        self,
        name: str,
        *,
        seconds: float | None,
        stay: float | None = None,
        progress: Progress | None = None,
        **arguments: Any,
    ) -> Any:
        """`TimeoutError` ends the child.

        With `stay` it leaves by itself, no sooner than so many seconds after its answer, and a cancellation leaves it
        running for the next request. Without, it stays until it is ended, and a cancellation ends it.
        """
        async with self._turn:
            try:
                async with asyncio.timeout(seconds):
                    answer = await self._answer(name, arguments, stay, progress)
            except BaseException as error:
                if stay is None or isinstance(error, TimeoutError):
                    await self._end()
                raise
        if "error" in answer:
            names, title, remedy = answer["error"]
            kinds = {kind.__name__: kind for kind in self._kind.errors}
            raise next((kinds[name] for name in names if name in kinds), KithError)(title, remedy)
        self._answered.add(name)
        return answer["result"]

    async def end(self) -> None:
        async with self._turn:
            await self._end()

    @property
    def _alive(self) -> bool:
        return self._child is not None and self._child.returncode is None

    async def _answer(
        self, name: str, arguments: dict[str, Any], stay: float | None, progress: Progress | None
    ) -> dict[str, Any]:
        # One that leaves by itself may have been leaving just then.
        for _ in range(1 + (self._alive and stay is not None)):
            if answer := await self._exchange([next(self._numbers), name, arguments, stay], progress):
                return answer
            await self._end()
        raise KithError(f"{self._kind.name} crashed.", self._kind.remedy)

    async def _exchange(self, request: list[Any], progress: Progress | None) -> dict[str, Any] | None:
        if not self._alive:
            await self._end()
        if not (child := self._child):
            child = self._child = await _start(self._kind)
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
        if child:
            ending = asyncio.ensure_future(_end(child))
            try:
                await asyncio.shield(ending)
            except asyncio.CancelledError:
                await ending
                raise


async def ask_once(
    kind: Child, name: str, *, seconds: float | None, progress: Progress | None = None, **arguments: Any
) -> Any:
    """In a child of its own, so that it keeps no other request waiting."""
    link = Link(kind)
    try:
        return await link.ask(name, seconds=seconds, progress=progress, **arguments)
    finally:
        await link.end()


async def _start(kind: Child) -> asyncio.subprocess.Process:
    try:
        return await asyncio.create_subprocess_exec(
            *command_for(kind.module),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            limit=LONGEST_ANSWER,
            **unattached(),
        )
    except OSError as error:
        raise KithError(f"{kind.name} did not start: {error.strerror}.", "Restart Kith.") from error


async def _end(child: asyncio.subprocess.Process) -> None:
    if child.stdin:
        child.stdin.close()
    for signal in (child.terminate, child.kill):
        with suppress(ProcessLookupError):
            signal()
        with suppress(TimeoutError):
            await asyncio.wait_for(child.communicate(), ENDING_SECONDS)
            return
