"""Chat apps. Nothing more is loaded until one is set up or asked about."""

import asyncio
from collections.abc import Callable
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from app.autonomy.approvals import Approvals
from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.health import Health
from app.base.home import Home
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.work import Work
from app.conversation.bridges.parts import APPS, App, Parts
from app.delivery.dispatcher import Dispatcher
from app.identity.registry import Registry

if TYPE_CHECKING:
    from app.conversation.bridges.bridge import Bridge
    from app.conversation.bridges.setup import Setup
    from app.conversation.tools.tool import Tool
    from app.conversation.turns import Conversation


class Bridges:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        registry: Registry,
        dispatcher: Dispatcher,
        approvals: Approvals,
        work: Work,
        conversation: "Callable[[], Conversation]",
    ) -> None:
        self._parts = Parts(home, database, clock, events, settings, registry, dispatcher, approvals, conversation)
        self._work = work
        self._bridges: dict[App, Bridge] = {}
        self._following = asyncio.Lock()
        self._started = self._closed = False
        dispatcher.supply(self.follow)
        events.subscribe(SettingsChanged, self._settings_changed)

    @cached_property
    def setup(self) -> "Setup":
        from app.conversation.bridges.setup import Setup

        return Setup(self._parts, self.follow, self._bridges)

    async def loaded_setup(self) -> "Setup":
        """For a window, which must not wait for the import."""
        await asyncio.to_thread(import_module, "app.conversation.bridges.setup")
        return self.setup

    async def start(self) -> None:
        """Again after a restore."""
        again, self._started = self._started, True
        await self.follow(afresh=again)

    async def follow(self, *, afresh: bool = False) -> None:
        """Has a bridge for each app that the settings name. They listen only in an engine that was started."""
        async with self._following:
            for app in APPS:
                server, bridge = "" if self._closed else self._parts.server(app), self._bridges.get(app)
                if bridge and (afresh or bridge.connection.server != server):
                    self._parts.dispatcher.remove(app)
                    await self._bridges.pop(app).close()
                if server:
                    await self._bring_up(app, server)

    def register_check(self, health: Health) -> None:
        async def check() -> str:
            if not any(map(self._parts.server, APPS)):
                return "None is set up."
            return await (await self.loaded_setup()).check()

        health.register("chat apps", check, slow=True)

    async def close(self) -> None:
        """The engine is stopping."""
        self._closed = True
        await self.follow()

    def tools(self) -> "list[Tool]":
        """A chat app counts from when it is paired."""
        if not self._parts.dispatcher.remote:
            return []
        from app.conversation.bridges.sending import Sending

        return [Sending(self._parts, self._bridges).tool]

    async def _bring_up(self, app: App, server: str) -> None:
        if app not in self._bridges:
            module = await asyncio.to_thread(import_module, "app.conversation.bridges.bridge")
            self._bridges[app] = module.Bridge(self._parts, app, server)
        await self._bridges[app].offer()
        if self._started:
            await self._bridges[app].listen()

    def _settings_changed(self, change: SettingsChanged) -> None:
        before, after = change.before, change.after
        if self._started and (before.telegram, before.matrix) != (after.telegram, after.matrix):
            self._work.spawn(self.follow())
