"""What the parts of a bridge work with."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from app.autonomy.approvals import Approvals
from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.home import Home
from app.base.live_settings import LiveSettings
from app.delivery.dispatcher import Dispatcher
from app.identity.registry import Registry

if TYPE_CHECKING:
    from app.conversation.turns import Conversation

App = Literal["telegram", "matrix"]
"""Also the name of its channel, of its secret and of its section of the settings."""
APPS: tuple[App, ...] = ("telegram", "matrix")


class Parts(NamedTuple):
    home: Home
    database: Database
    clock: Clock
    events: Events
    settings: LiveSettings
    registry: Registry
    dispatcher: Dispatcher
    approvals: Approvals
    conversation: "Callable[[], Conversation]"

    def server(self, app: App) -> str:
        """Empty unless it is set up."""
        section = self.settings.now.telegram if app == "telegram" else self.settings.now.matrix
        return section.server if section.set_up else ""

    def cursor_file(self, app: App) -> Path:
        """Outside the database, so that restoring a backup does not have old messages obeyed again."""
        return self.home.data / f"{app}.cursor"
