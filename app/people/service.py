"""People."""

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.delivery.dispatcher import Dispatcher
from app.schedule.answers import Answers
from app.schedule.here import Here
from app.schedule.runner import Runner
from app.sources.service import Sources


class People:
    def __init__(
        self,
        *,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        here: Here,
        runner: Runner,
        sources: Sources,
        dispatcher: Dispatcher,
        answers: Answers,
        work: Work,
    ) -> None:
        self._database = database

    async def start(self) -> None:
        """Again after a restore."""
