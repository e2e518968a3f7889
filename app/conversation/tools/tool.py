"""What a tool is. Its schema comes from its signature."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import ConfigDict, ValidationError, create_model

from app.autonomy.action import Action
from app.base.errors import BadInput
from app.base.validation import first_problem
from app.llm.request import ToolSpec
from app.schedule.change import Change


@dataclass(frozen=True, slots=True)
class Scene:
    """Where a tool is asked for."""

    conversation_id: str
    at: datetime
    """When. An approval may come hours later, and "tomorrow" must still mean the same day."""
    said: str
    """The user's own words in this turn, if they are the user's."""
    assistant_id: str | None = None
    """None before there is any assistant."""
    outside: bool = False
    """Whether outside text is in the context."""
    off_record: bool = False
    unattended: bool = False
    """Whether it is a scheduled or delegated job."""
    addresses: frozenset[str] = frozenset()
    """Those that the user or a search gave verbatim."""
    maker: str = ""
    """The program that asks, where that is not one of Kith's assistants."""


@dataclass(frozen=True, slots=True)
class Result:
    text: str
    failed: bool = False
    outside: bool = False
    addresses: tuple[str, ...] = ()
    """Those that a search found."""
    sources: tuple[str, ...] = ()
    """The addresses that were read."""
    task_id: str | None = None
    memory_ids: tuple[str, ...] = ()
    note: str = ""
    """What the user is told in Kith's own words, whatever the model makes of it."""
    change: Change | None = None
    """What it did to a task, for undoing."""


@dataclass(frozen=True, slots=True)
class Intent:
    """A call that is understood and not yet made."""

    action: Action
    perform: Callable[[], Awaitable[Result]]


@dataclass(frozen=True, slots=True)
class Tool:
    spec: ToolSpec
    intend: Callable[[Scene, Mapping[str, Any]], Awaitable[Intent]]
    """Changes nothing. Raises `KithError` for a call that cannot be made, and the model is told why."""


def tool(intend: Callable[..., Awaitable[Intent]]) -> Tool:
    """From `async def name(scene, *, argument: type)`. Its docstring is what the model reads, and is paid for."""
    _scene, *arguments = inspect.signature(intend).parameters.values()
    fields: dict[str, Any] = {
        each.name: (each.annotation, ... if each.default is each.empty else each.default) for each in arguments
    }
    form = create_model(intend.__name__, __config__=ConfigDict(coerce_numbers_to_str=True), **fields)
    schema = form.model_json_schema()
    kept = ("type", "enum", "description")
    properties = {name: {key: each[key] for key in kept if key in each} for name, each in schema["properties"].items()}
    parameters = {"type": "object", "properties": properties} | {
        key: schema[key] for key in ["required"] if key in schema
    }

    async def checked(scene: Scene, given: Mapping[str, Any]) -> Intent:
        try:
            valid = form.model_validate(given)
        except ValidationError as error:
            raise BadInput(first_problem(error)[1]) from None
        return await intend(scene, **dict(valid))

    return Tool(ToolSpec(intend.__name__, " ".join((intend.__doc__ or "").split()), parameters), checked)
