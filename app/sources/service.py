"""Keeping calendars and mailboxes up to date, and reading what is known of them."""

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.health import Health
from app.base.home import Home
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.schedule.agenda import Agenda
from app.schedule.runner import Runner


class Sources:
    def __init__(
        self,
        home: Home,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        runner: Runner,
        agenda: Agenda,
        work: Work,
    ) -> None:
        self._database = database

    def register_check(self, health: Health) -> None:
        pass

    async def start(self) -> None:
        pass

    async def close(self) -> None:
        pass
