"""Packs."""

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.identity.registry import Registry
from app.llm.gateway import Gateway
from app.people.service import People
from app.schedule.agenda import Agenda
from app.schedule.board import Board
from app.schedule.here import Here
from app.schedule.runner import Runner
from app.schedule.tasks import Tasks
from app.sources.service import Sources


class Packs:
    def __init__(
        self,
        *,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        here: Here,
        registry: Registry,
        gateway: Gateway,
        runner: Runner,
        tasks: Tasks,
        board: Board,
        agenda: Agenda,
        sources: Sources,
        people: People,
        work: Work,
    ) -> None:
        self._database = database

    async def start(self) -> None:
        """Again after a restore."""
