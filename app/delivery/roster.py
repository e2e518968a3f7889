"""The channels that there are, how each is faring, and one attempt on one of them."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime, timedelta
from weakref import WeakSet

from app.base.clock import Clock
from app.base.errors import KithError, Unavailable
from app.delivery.channel import PHONE, Announcement, Channel, RetryLater
from app.delivery.message import Delivery
from app.voice.line import Withheld

log = logging.getLogger(__name__)

LONGEST_REST = timedelta(days=1)
NO_DESKTOP = "There is no desktop here, so it goes to your phone."


class Roster:
    def __init__(self, clock: Clock, channels: Sequence[Channel]) -> None:
        self._clock = clock
        self.channels = {channel.name: channel for channel in channels}
        self.trouble: dict[str, KithError] = {}
        self._resting: dict[str, datetime] = {}
        self.queued: WeakSet[asyncio.Task[object]] = WeakSet()
        """The attempts that wait for their turn, of which nothing has left yet."""
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._suppliers: list[Callable[[], Awaitable[None]]] = []
        self._supplying = asyncio.Lock()

    @property
    def remote(self) -> list[Channel]:
        return [channel for channel in self.channels.values() if channel.remote]

    def is_remote(self, name: str) -> bool:
        return name in self.channels and self.channels[name].remote

    def remove(self, name: str) -> None:
        for each in (self.channels, self.trouble, self._resting):
            each.pop(name, None)

    def supply(self, load: Callable[[], Awaitable[None]]) -> None:
        self._suppliers.append(load)

    async def complete(self) -> None:
        """Loads the remote channels that are set up, unless that was done."""
        async with self._supplying:
            while self._suppliers:
                await quietly(self._suppliers[0]())
                del self._suppliers[0]

    def meant_by(self, word: str) -> list[str]:
        """For a word that is no channel's name."""
        return [channel.name for channel in self.remote if word in (PHONE, channel.service)]

    def rests_until(self, name: str) -> datetime | None:
        now, until = self._clock.now(), self._resting.get(name)
        return until if until and now < until <= now + LONGEST_REST else None

    async def attempt(self, name: str, announcement: Announcement, *, excused: bool = False) -> Delivery:
        """The failure of an excused channel is no fault, as nobody expects it to work on this machine."""
        if not (channel := self.channels.get(name)):
            absent = Delivery(name, "unavailable", "Kith was running without it.")
            return Delivery(name, "muted", NO_DESKTOP) if excused else absent
        if not channel.remote:
            return await self._attempt(channel, announcement, excused)
        # In turn, so that they arrive in order and one refusal speaks for all that wait.
        job = asyncio.current_task()
        assert job
        self.queued.add(job)
        async with self._turns[name]:
            self.queued.discard(job)
            if self.rests_until(name) and name in self.trouble:
                return Delivery(name, "failed", str(self.trouble[name]))
            return await self._attempt(channel, announcement, excused)

    async def _attempt(self, channel: Channel, announcement: Announcement, excused: bool) -> Delivery:
        name = channel.name
        try:
            detail = await channel.deliver(announcement)
        except Withheld as reason:
            return Delivery(name, "muted", reason.title)
        except Exception as error:
            if excused:
                self.trouble.pop(name, None)
                return Delivery(name, "muted", NO_DESKTOP)
            return self._failed(channel, error)
        if self.trouble.pop(name, None):
            log.info("The %s channel works again", name)
        return Delivery(name, "delivered", detail or "")

    def _failed(self, channel: Channel, error: Exception) -> Delivery:
        name, kind = channel.name, type(error).__name__
        # The words of a network library may quote an address with its token.
        unforeseen = KithError(f"Kith met an error of its own ({kind})." if channel.remote else f"{kind}: {error}")
        problem = error if isinstance(error, KithError) else unforeseen
        if name not in self.trouble:
            log.warning("The %s channel fails: %s", name, problem, exc_info=not (problem is error or channel.remote))
        self.trouble[name] = problem
        if isinstance(error, RetryLater):
            seconds = min(error.seconds, LONGEST_REST.total_seconds())
            self._resting[name] = self._clock.now() + timedelta(seconds=seconds)
        return Delivery(name, "unavailable" if isinstance(error, Unavailable) else "failed", str(problem))


async def quietly(step: Awaitable[None]) -> None:
    try:
        await step
    except Exception as error:
        log.warning("A channel failed outside a delivery: %s", type(error).__name__)
