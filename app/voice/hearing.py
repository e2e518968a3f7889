"""The microphone."""

from app.base.events import Events
from app.base.health import Health
from app.base.live_settings import LiveSettings


class Hearing:
    def __init__(self, *, settings: LiveSettings, events: Events) -> None:
        self._settings = settings

    def register_check(self, health: "Health") -> None:
        """For `kith doctor`."""

    async def close(self) -> None:
        """The engine is stopping."""
