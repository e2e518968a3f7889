"""The channels in the settings that reach a phone. With none of them, nothing more is loaded."""

import asyncio
from functools import cached_property
from typing import TYPE_CHECKING

from app.base.clock import Clock
from app.base.database import Database
from app.base.errors import KithError, NotFound
from app.base.events import Events
from app.base.health import Health
from app.base.live_settings import LiveSettings, SettingsChanged
from app.base.sections.phone import PhoneChannel
from app.base.text import quoted
from app.delivery.dispatcher import Dispatcher

if TYPE_CHECKING:
    from app.delivery.phone.outgoing import Outgoing
    from app.delivery.phone.setup import Setup


class Phone:
    def __init__(
        self,
        *,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        dispatcher: Dispatcher,
    ) -> None:
        self._database = database
        self._clock = clock
        self._settings = settings
        self.dispatcher = dispatcher
        self.channels: dict[str, Outgoing] = {}
        self.handing_trouble: dict[str, KithError] = {}
        self.handing_turn = asyncio.Lock()
        dispatcher.supply(self._load)
        events.subscribe(SettingsChanged, lambda _: self.follow_settings())

    @cached_property
    def setup(self) -> "Setup":
        from app.delivery.phone.setup import Setup

        return Setup(self, self._database, self._clock, self._settings)

    async def start(self) -> None:
        """The addresses are read now, as some keyrings lock with the screen: just when they are needed."""
        self.follow_settings()
        for channel in list(self.channels.values()):
            await channel.warm_up()

    def follow_settings(self) -> None:
        entries = {entry.name: entry for entry in self._settings.now.channels}
        for name in self.channels.keys() - entries.keys():
            del self.channels[name]
            self.handing_trouble.pop(name, None)
            self.dispatcher.remove(name)
        for name, entry in entries.items():
            if name not in self.channels or self.channels[name].entry != entry:
                self.channels[name] = self.made(entry)
                self.dispatcher.add(self.channels[name])

    def made(self, entry: PhoneChannel, address: str = "") -> "Outgoing":
        """With no address it reads its secret."""
        from app.delivery.phone.apprise import AppriseChannel
        from app.delivery.phone.ntfy import NtfyChannel

        return (NtfyChannel if entry.kind == "ntfy" else AppriseChannel)(entry, self._clock, address)

    def named(self, name: str) -> "Outgoing":
        self.follow_settings()
        if not (channel := self.channels.get(name.strip().lower())):
            raise NotFound(f"There is no channel {quoted(name)}.", "`kith phone list` shows them.")
        return channel

    def register_check(self, health: Health) -> None:
        self.dispatcher.following.excuse_checks(health)
        health.register("phone", self._check, slow=True)

    async def _load(self) -> None:
        self.follow_settings()

    async def _check(self) -> str:
        """It sends nothing."""
        self.follow_settings()
        for channel in list(self.channels.values()):
            await channel.check()
        for name, error in self.handing_trouble.items():
            raise KithError(f"Reminders cannot be handed to {name} ahead of time: {error.title}", error.remedy)
        if not self.channels:
            return "No outgoing channel is set up."
        return f"Set up: {', '.join(self.channels)}. `kith phone test` sends a message."

    async def close(self) -> None:
        self.channels.clear()
