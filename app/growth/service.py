"""Growth."""

from app.autonomy.approvals import Approvals
from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.delivery.dispatcher import Dispatcher
from app.identity.registry import Registry
from app.llm.gateway import Gateway
from app.schedule.here import Here
from app.schedule.runner import Runner
from app.schedule.tasks import Tasks


class Growth:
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
        approvals: Approvals,
        work: Work,
    ) -> None:
        self._database = database

    async def start(self) -> None:
        pass

    async def for_prompt(self, assistant_id: str) -> str:
        """That assistant's own confident opinions."""
        return ""
