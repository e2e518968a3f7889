"""What the services of memory work with."""

from typing import NamedTuple

from app.base.clock import Clock
from app.base.database import Database
from app.base.home import Home
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.identity.registry import Registry
from app.llm.gateway import Gateway
from app.memory.recall.service import Recall
from app.schedule.here import Here


class Parts(NamedTuple):
    home: Home
    database: Database
    clock: Clock
    settings: LiveSettings
    here: Here
    registry: Registry
    gateway: Gateway
    recall: Recall
    work: Work
