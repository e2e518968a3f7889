"""A call from start to end: the route, the price, the reservation, the answer and the ledger."""

import logging
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from app.base.clock import Clock
from app.base.database import Database
from app.base.live_settings import LiveSettings
from app.llm.accounts import Accounts, within_ceiling
from app.llm.draft import Draft
from app.llm.errors import BadKey, ModelError, NoModel, Outage, OverBudget, OverCeiling, TooLong
from app.llm.link import UNNAMED_MODEL, Link
from app.llm.loading import loaded
from app.llm.prices import Price, Usage, listing, load_prices, price_of
from app.llm.request import Abilities, Answer, Delta, Request, Said, Schema, Tier
from app.llm.route import Route, allowed_route, blocked, is_claude, route_of
from app.llm.tokens import tokens_of

if TYPE_CHECKING:
    from app.llm.providers.provider import Served

log = logging.getLogger(__name__)
LOCAL_CONTEXT = 4096
HOSTED_CONTEXT = 32_768
CLAUDE_CONTEXT = 200_000
EMBEDDED_AT_ONCE = 32


class Calls:
    def __init__(self, database: Database, clock: Clock, settings: LiveSettings) -> None:
        self._clock = clock
        self._settings = settings
        self._accounts = Accounts(database, clock, settings)
        self._links: list[Link] = []
        """The last is the current one. The others close once their calls have ended."""
        self._has_prices = False
        self.problem: tuple[Route, ModelError] | None = None
        """Why the latest call failed."""

    @asynccontextmanager
    async def linked(self) -> AsyncIterator[tuple[Route, Link]]:
        route = allowed_route(self._settings.now.model)
        if not self._links or self._links[-1].server != route.server:
            self._links.append(Link(route.server))
        link = self._links[-1]
        link.users += 1
        try:
            yield route, link
        finally:
            link.users -= 1
            for old in [each for each in self._links[:-1] if not each.users]:
                self._links.remove(old)
                self._accounts.work.spawn(old.close())

    def forget(self) -> None:
        """The key or the server may have changed."""
        self.problem = None
        for link in self._links:
            link.forget()

    async def warm_up(self) -> None:
        async with self.linked() as (route, link):
            await link.provider()
            if route.hosted:
                await self._load_prices()

    async def abilities(self, tier: Tier) -> Abilities:
        async with self.linked() as (route, link):
            # The call that follows will say what is wrong.
            with suppress(Outage, BadKey):
                return await self.abilities_of(route, await link.served(route.model(tier)))
            model = route.model(tier) or UNNAMED_MODEL
            return Abilities(model, await self._context(route, model, None), tools=True)

    async def abilities_of(self, route: Route, served: "Served") -> Abilities:
        return Abilities(served.model, await self._context(route, served.model, served.context), served.tools)

    async def complete(
        self, request: Request, schema: Schema | None, on_delta: Callable[[Delta], None] | None
    ) -> Answer:
        async with self.linked() as (route, link):
            try:
                answer = await self.through(route, link, request, schema, on_delta)
            except (OverBudget, OverCeiling, TooLong):
                raise
            except ModelError as error:
                if self.problem is None:
                    log.warning("The model gave no answer: %s", type(error).__name__)
                self.problem = route, error
                raise
        if self.problem:
            log.info("The model answers again")
        self.problem = None
        return answer

    async def through(
        self,
        route: Route,
        link: Link,
        request: Request,
        schema: Schema | None = None,
        on_delta: Callable[[Delta], None] | None = None,
    ) -> Answer:
        draft, named = Draft(on_delta), route.model(request.tier)
        await link.ready()
        try:
            served = await link.served(named)
        except (Outage, BadKey):
            await self._accounts.enter_failure(request, named or UNNAMED_MODEL)
            raise
        route = replace(route, relayed=served.relayed)
        self._still_allowed(route, served.model)
        price = await self.price(route, served.model)
        served = replace(served, context=route.settings.context or served.context)
        if served.truncates and tokens_of(request) > (context := served.context or LOCAL_CONTEXT):
            raise TooLong(
                f"That is more text than the {context:,} tokens that {served.model} is served with.",
                "Shorten it, or raise the context length in Ollama.",
            )
        request = within_ceiling(request, schema, price)
        async with self._accounts.paying(request, schema, served.model, price, draft) as bill:
            await link.answer(request, served, schema, draft)
        return draft.answer(bill.usage, bill.cost)

    async def embed(self, texts: Sequence[str], model: str) -> list[list[float]]:
        vectors: list[list[float]] = []
        async with self.linked() as (route, link):
            if route.server.protocol == "anthropic":
                raise NoModel("Anthropic makes no embeddings.", "Use the built-in model for recall.")
            self._still_allowed(route, model)
            price = await self.price(route, model)
            for start in range(0, len(texts), EMBEDDED_AT_ONCE):
                batch, draft = texts[start : start + EMBEDDED_AT_ONCE], Draft()
                request = Request("embedding", "", tuple(Said("user", text) for text in batch), max_output=0)
                self._still_allowed(route, model)
                async with self._accounts.paying(request, None, model, price, draft):
                    found, tokens = await link.embed(batch, model, draft)
                    draft.reported = Usage(tokens)
                vectors += found
        return vectors

    async def price(self, route: Route, model: str) -> Price:
        if route.hosts(model) and route.given_price(model) is None:
            await self._load_prices()
        return price_of(route, model, self._clock.now())

    def latest_problem(self) -> ModelError | None:
        return self.problem[1] if self.problem and self.problem[0] == route_of(self._settings.now.model) else None

    async def close_unused(self) -> None:
        for link in [each for each in self._links if not each.users]:
            self._links.remove(link)
            await link.close()

    async def close(self) -> None:
        links, self._links = self._links, []
        for link in links:
            await link.close()
        await self._accounts.work.finished()

    def _still_allowed(self, route: Route, model: str) -> None:
        """The switch may have been thrown while the SDK loaded, and the server may have picked the model."""
        if self._settings.now.model.local_only and route.hosts(model):
            raise blocked(model, route.server)

    async def _load_prices(self) -> None:
        if not self._has_prices:
            await loaded(load_prices)
            self._has_prices = True

    async def _context(self, route: Route, model: str, told: int | None) -> int:
        if known := route.settings.context or told:
            return known
        claude = route.server.protocol == "anthropic" and is_claude(model)
        if route.server.nearby and not claude:
            return LOCAL_CONTEXT
        await self._load_prices()
        listed = listing(route.server, model)
        return (listed and listed.context_window) or (CLAUDE_CONTEXT if claude else HOSTED_CONTEXT)
