"""The rest of the engine, as the heartbeat uses it."""

from typing import NamedTuple

from app.base.clock import Clock
from app.base.database import Database
from app.base.live_settings import LiveSettings
from app.identity.registry import Registry
from app.llm.gateway import Gateway
from app.schedule.here import Here
from app.schedule.tasks import Tasks
from app.sources.service import Sources


class Parts(NamedTuple):
    database: Database
    clock: Clock
    settings: LiveSettings
    here: Here
    registry: Registry
    gateway: Gateway
    tasks: Tasks
    sources: Sources
