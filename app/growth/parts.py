"""What the services of growth work with."""

import asyncio
from datetime import date
from typing import NamedTuple

from app.base.clock import Clock
from app.base.database import Database
from app.base.live_settings import LiveSettings
from app.base.zones import wall
from app.identity.registry import Registry
from app.llm.gateway import Gateway
from app.schedule.task import Upkeep

DIARY, GROWTH, OFFER = Upkeep("diary"), Upkeep("growth"), Upkeep("offer")
ASKER = "growth"
OFFERED, ACCEPTED = "offer:", "accepted:"
"""Each starts a message's subject. The offer's id follows, or that of the event that it led to."""


class Parts(NamedTuple):
    database: Database
    clock: Clock
    settings: LiveSettings
    registry: Registry
    gateway: Gateway
    lock: asyncio.Lock
    """Held while the diary is written or a week is weighed, so that neither is paid for twice."""

    @property
    def today(self) -> date:
        return wall(self.clock.now(), self.clock.zone()).date()
