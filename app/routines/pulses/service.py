"""Pulses."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.conversation.jobs import Jobs
    from app.conversation.requests import Plan
    from app.when.reading import Context
from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.health import Health
from app.base.home import Home
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.identity.registry import Registry
from app.llm.gateway import Gateway
from app.schedule.here import Here
from app.schedule.runner import Runner


class Pulses:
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
        gateway: Gateway,
        runner: Runner,
        work: Work,
        jobs: "Callable[[], Jobs]",
        talking: Callable[[], bool],
    ) -> None:
        self._home = home

    async def start(self) -> None:
        """Again after a restore."""

    def register_check(self, health: "Health") -> None:
        """For `kith doctor`."""

    async def hear(self, text: str, context: "Context") -> "Plan | None":
        return None
