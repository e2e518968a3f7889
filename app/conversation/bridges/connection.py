"""Staying connected to one app: polling, backing off, and resting when it asks."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta
from importlib import import_module
from typing import Literal

from app.base import keychain
from app.base.clock import Clock
from app.base.errors import KithError
from app.base.home import write_private
from app.conversation.bridges import store
from app.conversation.bridges.link import Heard, Link, Refused
from app.conversation.bridges.parts import App, Parts
from app.delivery.channel import RetryLater

log = logging.getLogger(__name__)

BACK_OFF_SECONDS = (1, 2, 5, 10, 30, 60, 120)
LONGEST_REST = timedelta(hours=1)
SHORTEST_EMPTY_POLL_SECONDS = 1
Status = Literal["stopped", "connecting", "online", "offline", "refused"]


async def new_link(app: App, server: str, token: str, clock: Clock) -> Link:
    def build() -> Link:
        module = import_module(f"app.conversation.bridges.{app}_link")
        link: Link = getattr(module, f"{app.title()}Link")(server, token, clock)
        return link

    return await asyncio.to_thread(build)


async def stored_token(app: App) -> str:
    if not (token := await keychain.secret(app)):
        remedy = f"Give it in Settings, under Phone, to `kith chat-apps add {app}`, or in {keychain.variable_for(app)}."
        raise Refused(f"There is no token for {app.title()}.", remedy)
    return token


class Connection:
    def __init__(self, parts: Parts, app: App, server: str) -> None:
        self.status: Status = "stopped"
        self.problem: KithError | None = None
        self.server = server
        self._parts, self._app = parts, app
        self._link: Link | None = None
        self._opening = asyncio.Lock()
        self._rest: tuple[datetime, datetime] | None = None

    @asynccontextmanager
    async def using(self) -> AsyncIterator[Link]:
        """Once the app has asked for a rest, it is sent nothing until that is over."""
        now = self._parts.clock.now()
        if self._rest and self._rest[0] <= now < self._rest[1]:
            seconds = (self._rest[1] - now).total_seconds()
            raise RetryLater(f"{self._app.title()} has asked for a rest.", seconds=seconds)
        if self.status == "refused" and self.problem:
            raise Refused(self.problem.title, self.problem.remedy)
        try:
            yield await self._opened()
        except RetryLater as error:
            now = self._parts.clock.now()
            self._rest = now, now + min(timedelta(seconds=min(error.seconds, 10**6)), LONGEST_REST)
            raise

    async def listen(
        self, take: Callable[[Link, Sequence[Heard]], Awaitable[None]], changed: Callable[[], Awaitable[None]]
    ) -> None:
        """Ends only when the token is refused. The app is told that Kith has a message once `take` has stored it."""
        failures, cursor = 0, None
        self.status, self.problem = "connecting", None
        while True:
            try:
                link = await self._opened()
                await self._come_online(link, changed, again=failures > 0)
                cursor = await self._poll(link, self._stored_cursor(link) if cursor is None else cursor, take)
                if failures:
                    log.info("%s is reached again", self._app.title())
                failures = 0
            except Exception as error:
                await self._go_offline(error, changed, first=not failures)
                if isinstance(error, Refused):
                    return
                usual = BACK_OFF_SECONDS[min(failures, len(BACK_OFF_SECONDS) - 1)]
                failures += 1
                await self._wait(max(usual, error.seconds if isinstance(error, RetryLater) else 0))

    async def close(self) -> None:
        """It opens again, with whatever token there is by then, when it is next used."""
        link, self._link, self.status, self.problem = self._link, None, "stopped", None
        if link:
            await link.close()

    async def _opened(self) -> Link:
        async with self._opening:
            if not self._link:
                parts, app = self._parts, self._app
                link = await new_link(app, self.server, await stored_token(app), parts.clock)
                try:
                    await link.identify()
                    if (await parts.database.read(lambda tx: store.pairing(tx, app))).account != link.account:
                        await parts.database.write(lambda tx: store.adopt(tx, app, link.account))
                except BaseException:
                    await link.close()
                    raise
                self._link = link
            return self._link

    async def _come_online(self, link: Link, changed: Callable[[], Awaitable[None]], *, again: bool) -> None:
        """A poll may rightly say nothing for a minute, so it is not what shows that the server is there."""
        if again:
            await link.identify()
        if self.status != "online":
            self.status, self.problem = "online", None
            await changed()

    async def _go_offline(self, error: Exception, changed: Callable[[], Awaitable[None]], *, first: bool) -> None:
        """A foreign error's own words may hold the token."""
        own = KithError(f"Kith met an error of its own ({type(error).__name__}).")
        before, self.problem = self.status, error if isinstance(error, KithError) else own
        self.status = "refused" if isinstance(error, Refused) else "offline"
        if first or self.status == "refused":
            log.warning("%s cannot be used: %s", self._app.title(), self.problem.title)
        if self.status != before:
            await changed()

    async def _poll(self, link: Link, cursor: str, take: Callable[[Link, Sequence[Heard]], Awaitable[None]]) -> str:
        began = (loop := asyncio.get_running_loop()).time()
        heard, following = await link.poll(cursor)
        await take(link, heard)
        if not link.keeps_place and (heard or not (cursor and following)):
            await asyncio.to_thread(write_private, self._parts.cursor_file(self._app), f"{link.account} {following}")
        if not heard and following == cursor:
            # A server that does not hold a poll must not be asked without pause.
            await asyncio.sleep(began + SHORTEST_EMPTY_POLL_SECONDS - loop.time())
        return following

    def _stored_cursor(self, link: Link) -> str:
        with suppress(OSError, ValueError):
            account, cursor = self._parts.cursor_file(self._app).read_text("utf-8").split()
            return cursor if account == link.account else ""
        return ""

    async def _wait(self, seconds: float) -> None:
        """A clock that is set back ends the wait, which would otherwise grow by as much."""
        clock, over = self._parts.clock, asyncio.Event()
        began, alarm = clock.now(), clock.alarm(over.set)
        alarm.set(began + timedelta(seconds=min(seconds, LONGEST_REST.total_seconds())))
        stop_watching = clock.watch(lambda: over.set() if clock.now() < began else None)
        try:
            await over.wait()
        finally:
            stop_watching()
            alarm.set(None)
