"""Chat apps."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from app.conversation.tools.tool import Tool
    from app.conversation.turns import Conversation
from app.autonomy.approvals import Approvals
from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.health import Health
from app.base.home import Home
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.delivery.dispatcher import Dispatcher
from app.identity.registry import Registry


class Bridges:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        clock: Clock,
        events: Events,
        settings: LiveSettings,
        registry: Registry,
        dispatcher: Dispatcher,
        approvals: Approvals,
        work: Work,
        conversation: "Callable[[], Conversation]",
    ) -> None:
        self._home = home

    async def start(self) -> None:
        """Again after a restore."""

    def register_check(self, health: "Health") -> None:
        """For `kith doctor`."""

    async def close(self) -> None:
        """The engine is stopping."""

    def tools(self) -> "list[Tool]":
        return []
