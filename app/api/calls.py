"""The use cases that a command or a route can call by name, each one a service method."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from operator import attrgetter
from typing import Any

from pydantic import TypeAdapter, ValidationError

from app.api.named import CALLS
from app.api.status import Status, status_of
from app.api.wire import Wire
from app.base.errors import BadInput, NotFound
from app.base.validation import first_problem
from app.base.zones import zone_from_key
from app.engine import Engine
from app.schedule.here import callers_zone

LONG_LIST = 50
Call = Callable[..., Awaitable[object]]


class Calls:
    def __init__(self, engine: Engine) -> None:
        async def status() -> Status:
            return await status_of(engine)

        self.engine = engine
        self._adapters: dict[str, TypeAdapter[Awaitable[object]]] = {}
        self._calls: dict[str, Call] = {"status": status}

    def register(self, **calls: Call) -> None:
        self._calls |= calls

    async def invoke(self, name: str, arguments: Mapping[str, Any], *, zone: str | None = None) -> object:
        """The arguments are checked against the method's own signature."""
        if name not in self._calls and name not in CALLS:
            raise NotFound(f"The running Kith has no call named {name[:40]!r}.", "Restart it, if it was updated.")
        if name not in self._adapters:
            method = self._calls.get(name) or attrgetter(CALLS[name])(self.engine)
            self._adapters[name] = TypeAdapter(method)  # type: ignore[arg-type]
        self.engine.settings.refresh()
        callers_zone.set(zone_from_key(zone) if zone else None)
        try:
            called = self._adapters[name].validate_python(arguments)
        except ValidationError as error:
            raise BadInput(first_problem(error)[1]) from None
        try:
            return await called
        except UnicodeEncodeError:
            # A command line in another encoding, or an escape in JSON, can leave half a character in any string.
            raise BadInput("That holds bytes that are not text.", "Write it in UTF-8.") from None

    def wire(self, *, words: bool = False) -> Wire:
        """In the zone of the call that was just made."""
        return Wire(self.engine.here.context(), self.engine.clock.zone(), words)

    async def as_json(self, value: object, *, words: bool = False) -> str:
        wire = self.wire(words=words)
        if isinstance(value, list) and len(value) > LONG_LIST:
            return await asyncio.to_thread(wire.text, value)
        return wire.text(value)
