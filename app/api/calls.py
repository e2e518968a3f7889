"""The use cases that a command or a route can call by name, each one a service method."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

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

        self._engine = engine
        self._adapters: dict[str, TypeAdapter[Awaitable[object]]] = {}
        self._calls: dict[str, Call] = {
            "status": status,
            "doctor": engine.health.check,
            "ask": engine.conversation.ask,
            "remind": engine.tasks.remind,
            "tasks.add": engine.tasks.add,
            "tasks.list": engine.tasks.active,
            "tasks.history": engine.tasks.history,
            "tasks.log": engine.tasks.log,
            "tasks.cancel": engine.tasks.cancel,
            "tasks.pause": engine.tasks.hold,
            "tasks.resume": engine.tasks.resume,
            "tasks.purge": engine.tasks.purge,
            "tasks.done": engine.answers.done,
            "tasks.skip": engine.answers.skip,
            "tasks.snooze": engine.answers.snooze,
            "tasks.run": engine.runner.run_now,
            "agenda": engine.agenda.days,
            "inbox": engine.messages.newest,
            "notify": engine.messages.notify,
            "say": engine.messages.say,
            "mute": engine.messages.mute,
            "pause": engine.pause.begin,
            "resume": engine.pause.end,
            "interview": engine.identities.interview,
            "interview.outset": engine.identities.outset,
            "identity.show": engine.identities.show,
            "identity.edit": engine.identities.edit,
            "identity.history": engine.identities.history,
            "identity.compare": engine.identities.compare,
            "identity.revert": engine.identities.revert,
            "da.list": engine.registry.everyone,
            "da.get": engine.registry.get,
            "da.add": engine.registry.add,
            "da.primary": engine.registry.make_primary,
            "da.enable": engine.registry.set_enabled,
            "da.role": engine.registry.set_role,
            "da.channels": engine.registry.set_channels,
            "da.remove": engine.registry.remove,
            "voices.list": engine.voices.offered,
            "voices.preview": engine.voices.preview,
            "voices.devices": engine.voices.devices,
            "voices.stop": engine.voices.stop,
            "voices.test_key": engine.voices.test_key,
            "backup": engine.backups.save,
            "restore": engine.backups.restore,
        }

    def register(self, **calls: Call) -> None:
        self._calls |= calls

    async def invoke(self, name: str, arguments: Mapping[str, Any], *, zone: str | None = None) -> object:
        """The arguments are checked against the method's own signature."""
        if name not in self._calls:
            raise NotFound(f"The running Kith has no call named {name[:40]!r}.", "Restart it, if it was updated.")
        if name not in self._adapters:
            self._adapters[name] = TypeAdapter(self._calls[name])  # type: ignore[arg-type]
        self._engine.settings.refresh()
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

    async def as_json(self, value: object, *, words: bool = False) -> str:
        """In the zone of the call that gave the value."""
        wire = Wire(self._engine.here.context(), self._engine.clock.zone(), words)
        if isinstance(value, list) and len(value) > LONG_LIST:
            return await asyncio.to_thread(wire.text, value)
        return wire.text(value)
