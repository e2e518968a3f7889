"""Taking turns at the one child that speaks, which ends when it has been idle for a while."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TypeVar

from app.base.children.link import Link
from app.base.errors import KithError
from app.base.events import Events
from app.base.work import Work
from app.voice.line import DEVICE_REMEDY, DeviceFault, Line, Withheld
from app.voice.link import CHILD

# Room for the longest message, and for one that another process is speaking first.
LONGEST_SECONDS = 150
PREPARING_SECONDS = 20
IDLE_SECONDS = 20
Value = TypeVar("Value")


@dataclass(frozen=True, slots=True)
class Speaking:
    on: bool


class Speaker:
    def __init__(self, lock: Path, events: Events) -> None:
        """Speakers in different processes take turns through the file `lock`."""
        self._lock = lock
        self._events = events
        self._link = Link(CHILD)
        self._turn = asyncio.Lock()
        self._turns: set[asyncio.Task[object]] = set()
        self._idle: asyncio.TimerHandle | None = None
        self._work = Work()
        self.speaking = False

    async def in_turn(self, speak: Callable[[], Awaitable[Value]]) -> Value:
        """Cancelling stops the sound. Raises `Withheld` after `stop`."""
        turn = asyncio.ensure_future(self._alone(speak))
        self._turns.add(turn)
        self._announce()
        try:
            await asyncio.wait([turn])
        finally:
            turn.cancel()
            try:
                await asyncio.wait([turn])
            finally:
                self._turns.discard(turn)
                self._announce()
        if turn.cancelled():
            raise Withheld("It was stopped.")
        return turn.result()

    async def say(self, line: Line, device: str) -> str:
        """Only in a turn. Returns the name of the device, once it has been said."""
        try:
            name = await self._link.ask(
                "say", seconds=LONGEST_SECONDS, line=asdict(line), device=device, lock=str(self._lock)
            )
        except TimeoutError:
            raise DeviceFault("The sound device did not answer.", DEVICE_REMEDY) from None
        return str(name)

    async def prepare(self, line: Line, device: str) -> None:
        """Whatever goes wrong will do so again when it is said, and is reported then."""
        with suppress(KithError, TimeoutError):
            await self._alone(
                lambda: self._link.ask("prepare", seconds=PREPARING_SECONDS, line=asdict(line), device=device)
            )

    async def stop(self) -> None:
        for turn in self._turns:
            turn.cancel()
        if self._turns:
            await asyncio.wait(self._turns)
        self._announce()

    async def close(self) -> None:
        await self.stop()
        await self._rest()
        if self._idle:
            self._idle.cancel()
        await self._work.finished()

    async def _alone(self, use: Callable[[], Awaitable[Value]]) -> Value:
        async with self._turn:
            if self._idle:
                self._idle.cancel()
            try:
                return await use()
            finally:
                self._idle = asyncio.get_running_loop().call_later(IDLE_SECONDS, lambda: self._work.spawn(self._rest()))

    async def _rest(self) -> None:
        async with self._turn:
            await self._link.end()

    def _announce(self) -> None:
        if (speaking := any(not turn.done() for turn in self._turns)) != self.speaking:
            self.speaking = speaking
            self._events.publish(Speaking(speaking))
