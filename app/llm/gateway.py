"""Every call to a model: checked against the budget before, and recorded after."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from pydantic import BaseModel

from app.base.clock import Clock
from app.base.database import Database
from app.base.events import Events
from app.base.health import Health
from app.base.live_settings import LiveSettings
from app.llm.request import Abilities, Answer, Delta, Request, Tier

Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class BudgetReached:
    """Published for the first call of a day that the budget refuses."""

    text: str


class Gateway:
    def __init__(self, database: Database, clock: Clock, events: Events, settings: LiveSettings) -> None:
        self._settings = settings

    @property
    def connected(self) -> bool:
        """Whether a model is set up and allowed. Contacts nothing."""
        return False

    @property
    def hosted(self) -> bool:
        """Whether what is sent to it leaves this machine."""
        return False

    def register_check(self, health: Health) -> None:
        pass

    async def warm_up(self) -> None:
        """Loads the SDK, off the event loop. Sends nothing and never raises."""

    async def abilities(self, tier: Tier) -> Abilities:
        raise NotImplementedError

    async def complete(self, request: Request, on_delta: Callable[[Delta], None] | None = None) -> Answer:
        """Raises `ModelError`. Cancelling it stops the stream, and what was used is still recorded."""
        raise NotImplementedError

    async def structured(self, request: Request, shape: type[Shape]) -> tuple[Shape, Answer]:
        raise NotImplementedError

    async def embed(self, texts: Sequence[str], *, model: str) -> list[list[float]]:
        """At the provider's embedding endpoint."""
        raise NotImplementedError

    async def close(self) -> None:
        pass
