"""What starts a task, other than the clock."""

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.schedule.here import Here
from app.schedule.runner import Runner


class Triggers:
    def __init__(
        self,
        *,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        here: Here,
        runner: Runner,
        work: Work,
    ) -> None:
        self._database = database

    async def start(self) -> None:
        """Again after a restore."""

    def active(self) -> None:
        """The user is at the machine."""
