"""Handing must-do reminders to ntfy ahead of time."""

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.delivery.phone.service import Phone
from app.schedule.runner import Runner


class Handing:
    def __init__(
        self,
        *,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        runner: Runner,
        work: Work,
        phone: Phone,
    ) -> None:
        self._database = database

    async def start(self) -> None:
        """Again after a restore."""
