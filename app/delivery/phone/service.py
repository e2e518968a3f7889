"""The phone."""

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.health import Health
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.delivery.dispatcher import Dispatcher


class Phone:
    def __init__(
        self,
        *,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        dispatcher: Dispatcher,
        work: Work,
    ) -> None:
        self._database = database

    async def start(self) -> None:
        """Again after a restore."""

    def register_check(self, health: "Health") -> None:
        """For `kith doctor`."""

    async def close(self) -> None:
        """The engine is stopping."""
