"""Every call to a model: checked against the budget before, and recorded after."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from pydantic import BaseModel

from app.base.clock import Clock
from app.base.database import Database
from app.base.health import Caution, Health
from app.base.live_settings import LiveSettings
from app.llm.errors import ModelError
from app.llm.request import Abilities, Answer, Delta, Request, Tier
from app.llm.route import allowed_route, route_of

if TYPE_CHECKING:
    from app.llm.calls import Calls
    from app.llm.costs import Costs
    from app.llm.setup import Setup

log = logging.getLogger(__name__)
Shape = TypeVar("Shape", bound=BaseModel)


@dataclass(frozen=True, slots=True)
class BudgetReached:
    """Published for the first call of a day that the budget refuses."""

    text: str


class Gateway:
    def __init__(self, database: Database, clock: Clock, settings: LiveSettings) -> None:
        self._database = database
        self._clock = clock
        self._settings = settings
        self._calls: Calls | None = None

    @property
    def connected(self) -> bool:
        """Whether a model is set up and allowed. Contacts nothing."""
        route = route_of(settings := self._settings.now.model)
        return route is not None and not (settings.local_only and route.hosted)

    @property
    def hosted(self) -> bool:
        """Whether what is sent to it leaves this machine."""
        return (route := route_of(self._settings.now.model)) is not None and route.hosted

    @cached_property
    def setup(self) -> "Setup":
        from app.llm.setup import Setup

        return Setup(self._settings, self._loaded)

    @cached_property
    def costs(self) -> "Costs":
        from app.llm.costs import Costs

        return Costs(self._database, self._clock, self._settings)

    def register_check(self, health: Health) -> None:
        health.register("model", self._check)
        health.register("model's server", self._check_server, slow=True)

    async def warm_up(self) -> None:
        """Loads the SDK, off the event loop. Sends nothing and never raises."""
        try:
            await (await self._allowed()).warm_up()
        except ModelError:
            pass
        except Exception:
            log.exception("The model's SDK could not be loaded")

    async def abilities(self, tier: Tier) -> Abilities:
        """Raises `NoModel`. Of a server that is out of reach it assumes the usual."""
        return await (await self._allowed()).abilities(tier)

    async def complete(self, request: Request, on_delta: Callable[[Delta], None] | None = None) -> Answer:
        """Raises `ModelError`. Cancelling it stops the stream, and what was used is still recorded.

        The answer's text is the one to keep: only at its end may a model show that it began with reasoning.
        """
        return await (await self._allowed()).complete(request, None, on_delta)

    async def structured(self, request: Request, shape: type[Shape]) -> tuple[Shape, Answer]:
        """One call. Raises `BadAnswer` for another shape, and for a refusal."""
        from app.llm.shapes import shaped

        answer = await (await self._allowed()).complete(request, shape.model_json_schema(), None)
        return shaped(answer, shape), answer

    async def embed(self, texts: Sequence[str], *, model: str) -> list[list[float]]:
        """At the provider's embedding endpoint."""
        return await (await self._allowed()).embed(texts, model)

    async def read_character(self, description: str, starting: dict[str, int]) -> dict[str, int] | None:
        """The trait scores that the model reads from a sentence. None with no model, or if it fails."""
        from app.llm.character import scores_for

        return await scores_for(self, description, starting)

    async def close(self) -> None:
        if self._calls:
            await self._calls.close()

    async def _check(self) -> str:
        if self._settings.now.model.provider == "none":
            return "None is connected, and reminders need none."
        route = allowed_route(self._settings.now.model)
        if problem := self._calls and self._calls.latest_problem():
            raise Caution(f"The latest call failed. {problem.title}", problem.remedy)
        return f"{route.smart or 'A model'} at {route.server.name} is set up, and no failure of it is known."

    async def _check_server(self) -> str:
        return await self.setup.check_server() if self.connected else "None is in use, so none was asked."

    async def _allowed(self) -> "Calls":
        allowed_route(self._settings.now.model)
        return await self._loaded()

    async def _loaded(self) -> "Calls":
        if self._calls is None:
            module = await asyncio.to_thread(import_module, "app.llm.calls")
            self._calls = self._calls or module.Calls(self._database, self._clock, self._settings)
        return self._calls
