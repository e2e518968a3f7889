"""Export."""

from app.base.clock import Clock
from app.base.database import Database
from app.base.home import Home
from app.base.live_settings import LiveSettings
from app.identity.registry import Registry
from app.schedule.here import Here


class Exports:
    def __init__(
        self, *, home: Home, database: Database, clock: Clock, settings: LiveSettings, here: Here, registry: Registry
    ) -> None:
        self._home = home
