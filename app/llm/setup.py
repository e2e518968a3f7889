"""Choosing a model: what is in force, what a server offers, and a test before anything is saved."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from app.base import keychain
from app.base.errors import BadInput
from app.base.health import Caution
from app.base.live_settings import LiveSettings
from app.base.sections.model import MAX_PRICES, Model
from app.base.validation import BadField, field_errors
from app.llm.calls import Calls
from app.llm.errors import BadKey, ModelError, NoPrice, Outage
from app.llm.link import Link
from app.llm.request import Request, Said, Tier
from app.llm.route import WHERE, Route, allowed_route, converses, route_of
from app.llm.wording import price_in_words

TIERS: tuple[Tier, ...] = ("smart", "fast")
TEST_TOKENS = 16
Values = Mapping[str, Any]
"""Settings of the `model` section, by their short names."""


@dataclass(frozen=True, slots=True)
class Offered:
    model: str
    """Empty for whichever the server has."""
    input_price: float | None
    output_price: float | None
    """In dollars for a million tokens; None where it is not known."""

    @property
    def price(self) -> str:
        return price_in_words(self.input_price, self.output_price)


@dataclass(frozen=True, slots=True)
class Standing:
    provider: str
    connected: bool = False
    hosted: bool = False
    server: str | None = None
    base_url: str | None = None
    smart: Offered | None = None
    fast: Offered | None = None
    key_name: str | None = None
    problem: str | None = None
    local_only: bool = False


@dataclass(frozen=True, slots=True)
class Tested:
    model: str
    context: int
    tools: bool
    cost: float


class Setup:
    def __init__(self, settings: LiveSettings, calls: Callable[[], Awaitable[Calls]]) -> None:
        self._settings = settings
        self._calls = calls

    async def standing(self) -> Standing:
        """Contacts nothing."""
        settings = self._settings.now.model
        if (route := route_of(settings)) is None:
            return Standing("none", local_only=settings.local_only)
        calls, server = await self._calls(), route.server
        problem, connected = calls.latest_problem(), not (settings.local_only and route.hosted)
        try:
            await self._check_settings(allowed_route(settings))
        except ModelError as error:
            problem = error
        smart, fast = [await self._offered(route, route.model(tier)) for tier in TIERS]
        about = (server.name, server.url, smart, fast, server.key_name, str(problem) if problem else None)
        return Standing(settings.provider, connected, route.hosted, *about, settings.local_only)

    async def models(self, values: Values | None = None, *, key: str | None = None) -> list[Offered]:
        """Those that can converse. It costs nothing."""
        async with self._trying(values or {}, key, listing=True) as (route, link):
            return [await self._offered(route, name) for name in await link.models() if converses(name)]

    async def priced(self, values: Values, model: str) -> Offered:
        """Contacts nothing."""
        route = route_of(self._wanted(values))
        return await self._offered(route, model) if route else Offered(model, None, None)

    async def test(self, values: Values | None = None, *, key: str | None = None) -> list[Tested]:
        """Asks each tier's model for a word. With no values, those in force."""
        async with self._trying(values or {}, key) as (route, link):
            tested = await self._test(route, link)
        if not (values or key):
            (await self._calls()).forget()
        return tested

    async def connect(self, values: Values, *, key: str | None = None) -> list[Tested]:
        """Saves the key and the settings only once they have passed the test."""
        async with self._trying(values, key) as (route, link):
            if key and (variable := keychain.in_environment(route.server.key_name)):
                raise BadInput(
                    f"The variable {variable.source} holds a key, and it comes first.", "Unset it, or use it."
                )
            tested = await self._test(route, link)
            # Ollama lists its newest model first, and pulling one must not change who answers.
            pinned = not route.smart and (await link.served("")).truncates
        if key:
            await keychain.store(route.server.key_name, key)
        wanted = route.settings.model_dump() | ({"smart": tested[0].model} if pinned else {})
        before = self._settings.now.model.model_dump()
        await self._settings.change({f"model.{name}": each for name, each in wanted.items() if each != before[name]})
        (await self._calls()).forget()
        return tested

    async def disconnect(self) -> Standing:
        """The rest of its settings, and its key, stay for the next time."""
        await self._settings.change({"model.provider": "none"})
        await (await self._calls()).close_unused()
        return await self.standing()

    async def key_changed(self) -> None:
        (await self._calls()).forget()

    async def check_server(self) -> str:
        """Asks for its list, which is free."""
        try:
            async with self._trying({}, None) as (route, link):
                await self._check_settings(route)
                names = await self._names(link)
        except ModelError as error:
            raise Caution(error.title, error.remedy) from None
        # A hosted server may list a model only by its dated name, and llama.cpp answers to any.
        for model in {route.fast, route.smart} - {""} if len(names) > 1 else ():
            if not any(name.startswith(model) for name in names):
                raise Caution(f"{route.server.name} does not list {model}.", f"Choose another {WHERE}.")
        return f"{route.server.name} answers."

    async def _names(self, link: Link) -> list[str]:
        try:
            return await link.models()
        except (BadKey, Outage):
            raise
        except ModelError:
            return []

    async def _check_settings(self, route: Route) -> None:
        for model in filter(None, (route.smart, route.fast)):
            await (await self._calls()).price(route, model)

    async def _test(self, route: Route, link: Link) -> list[Tested]:
        calls, tested = await self._calls(), []
        try:
            await self._check_settings(route)
        except NoPrice:
            # A wrong address or key is the greater fault, and nobody should look up a price for nothing.
            await self._names(link)
            raise
        for tier in TIERS[: len({route.fast, route.smart})]:
            request = Request("test", "", (Said("user", "Say OK."),), tier=tier, max_output=TEST_TOKENS)
            answer = await calls.through(route, link, request)
            can = await calls.abilities_of(route, await link.served(route.model(tier)))
            tested.append(Tested(can.model, can.context, can.tools, answer.cost))
        return tested

    async def _offered(self, route: Route, model: str) -> Offered:
        with suppress(NoPrice):
            rates = (await (await self._calls()).price(route, model)).rates
            return Offered(model, rates.input, rates.output)
        return Offered(model, None, None)

    @asynccontextmanager
    async def _trying(
        self, values: Values, key: str | None, *, listing: bool = False
    ) -> AsyncIterator[tuple[Route, Link]]:
        wanted = self._wanted(values)
        # A local server may always be asked what it has, even where the model now chosen is blocked.
        if not (listing and (route := route_of(wanted)) and route.server.local):
            route = allowed_route(wanted)
        link = Link(route.server, key=keychain.as_pasted(key) if key else None)
        try:
            yield route, link
        finally:
            await link.close()

    def _wanted(self, values: Values) -> Model:
        """What was said of one server's models does not hold for another's. The prices of models not named stay."""
        before = self._settings.now.model
        wanted = _valid(before.model_dump() | dict(values))
        here, there = (route_of(each.model_copy(update={"provider": wanted.provider})) for each in (before, wanted))
        # With no provider and no address, there is no telling whose models the names are.
        known = before.provider == wanted.provider or (before.provider == "none" and before.base_url)
        if not (known and here and there and here.server == there.server):
            context = before.context if before.provider == "none" and not before.base_url else 0
            return _valid({**before.model_dump(), "fast": "", "smart": "", "prices": (), "context": context, **values})
        if not (there and "prices" in values):
            return wanted
        named = {there.fast, there.smart, *(price[0] for price in wanted.prices)}
        kept = tuple(price for price in before.prices if price[0] not in named)
        return wanted.model_copy(update={"prices": (kept + wanted.prices)[-MAX_PRICES:]})


def _valid(values: Values) -> Model:
    try:
        return Model.model_validate(values)
    except ValidationError as error:
        raise BadField(field_errors(error)) from None
