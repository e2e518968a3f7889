"""The heartbeat."""

from app.autonomy.approvals import Approvals
from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.health import Health
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.delivery.dispatcher import Dispatcher
from app.identity.registry import Registry
from app.llm.gateway import Gateway
from app.memory.history import History
from app.schedule.agenda import Agenda
from app.schedule.board import Board
from app.schedule.here import Here
from app.schedule.runner import Runner
from app.schedule.tasks import Tasks
from app.sources.service import Sources


class Heartbeat:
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
        dispatcher: Dispatcher,
        runner: Runner,
        tasks: Tasks,
        board: Board,
        agenda: Agenda,
        approvals: Approvals,
        sources: Sources,
        history: History,
        work: Work,
    ) -> None:
        self._database = database

    def register_check(self, health: Health) -> None:
        pass

    async def start(self) -> None:
        pass
