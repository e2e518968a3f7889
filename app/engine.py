"""Builds the parts, wires them, and starts and stops them."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.health import Health
from app.base.home import Home
from app.base.keychain import check_keyring
from app.base.live_settings import LiveSettings
from app.base.settings import Settings, check_settings
from app.conversation.turns import Conversation
from app.delivery.channel import Channel
from app.delivery.channels.notification import NotificationChannel
from app.delivery.channels.speech import SpeechChannel
from app.delivery.dispatcher import Dispatcher
from app.delivery.messages import Messages
from app.identity.identities import Identities
from app.identity.registry import Registry
from app.schedule.agenda import Agenda
from app.schedule.ahead import Ahead
from app.schedule.answers import Answers
from app.schedule.board import Board
from app.schedule.here import Here
from app.schedule.outage import Outage
from app.schedule.pause import Pause
from app.schedule.runner import Runner
from app.schedule.tasks import Tasks
from app.transfer.backup import Backups
from app.voice.voices import Voices

FIRST_TURN_SECONDS = 0.5
SCRIPTS_DRAIN_SECONDS = 10
DELIVERIES_DRAIN_SECONDS = 4


def usual_channels(home: Home, *, needs_buttons: bool = False) -> list[Channel]:
    return [NotificationChannel(needs_buttons=needs_buttons, icons=home.data / "icons"), SpeechChannel()]


class Engine:
    """Building one touches no file. Its services work once `app.base.schema.prepare` has run, started or not."""

    def __init__(
        self, home: Home, settings: Settings, clock: Clock, channels: Sequence[Channel], *, durable: bool = True
    ) -> None:
        self.home = home
        self.clock = clock
        self.events = Events()
        self.settings = LiveSettings(home.config, settings, self.events)
        self.database = database = Database(home.database, self.events, durable=durable)
        self.here = here = Here(clock, self.settings)
        self.registry = Registry(database, clock, self.events)
        self.identities = Identities(database, clock, self.registry)
        self.voices = Voices(home.lock("speech"), self.settings, self.registry, self.events)
        for channel in channels:
            if isinstance(channel, SpeechChannel):
                channel.voices = self.voices
        self.dispatcher = Dispatcher(database, clock, self.events, channels, self.settings, self.registry)
        self.messages = Messages(database, clock, self.dispatcher, self.registry)
        self._ahead = Ahead(database, clock, self.dispatcher)
        self.runner = Runner(database, clock, self.events, Outage(database, clock, self.dispatcher), self._ahead)
        self.tasks = Tasks(database, clock, here)
        self.answers = Answers(database, clock, here, self.settings)
        self.pause = Pause(database, clock, here)
        self.board = Board(database, clock)
        self.agenda = Agenda(database, clock, here)
        self.conversation = Conversation(
            database, here, self.tasks, self.answers, self.board, self.agenda, self.registry
        )
        self.backups = Backups(home, database, clock, self.tasks, self.runner, self.registry)
        self.answers.offer_buttons(self.dispatcher)

        self._stop_watching: Callable[[], None] = lambda: None
        self.health = Health()
        self.health.register("runner", self.runner.check, vital=True)
        self.health.register("database", self.backups.check, vital=True, slow=True)
        self.health.register("settings", lambda: asyncio.to_thread(check_settings, home.config), vital=True)
        self.health.register("deliveries", self.dispatcher.check)
        for channel in channels:
            channel.register_check(self.health)
        self.health.register("keyring", check_keyring, slow=True)

    async def start(self) -> None:
        """From here on tasks fire. The caller holds the home's lock."""
        self.settings.refresh()
        self._stop_watching = self.clock.watch(self.settings.refresh)
        await self.registry.load()
        self.dispatcher.listen()
        self.runner.start()
        self.runner.turns.spawn(self.backups.schedule_daily())
        # What was missed comes before the rest of the start, unless there is a flood of it or the database is locked.
        with suppress(TimeoutError):
            await asyncio.wait_for(self.runner.turns.finished(), FIRST_TURN_SECONDS)

    async def settled(self) -> None:
        """Waits until nothing is under way."""
        groups = (self.runner.turns, self.runner.actions, self._ahead.work, self.dispatcher.work)
        while any(group.busy for group in groups):
            await asyncio.gather(*(group.finished() for group in groups))

    async def stop(self) -> None:
        self._stop_watching()
        await self.runner.stop(seconds=SCRIPTS_DRAIN_SECONDS)
        await self.dispatcher.close(seconds=DELIVERIES_DRAIN_SECONDS)
        await self.voices.close()
        self.clock.stop()
        await self.database.close()
