"""Import."""

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.home import Home
from app.base.live_settings import LiveSettings
from app.identity.registry import Registry
from app.memory.recall.service import Recall
from app.schedule.here import Here


class Imports:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        here: Here,
        registry: Registry,
        recall: Recall,
    ) -> None:
        self._home = home
