"""How two identities differ, field by field. A field is named by its path, such as `core.name`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from app.identity.schema import Identity, identity_from


@dataclass(frozen=True, slots=True)
class Difference:
    field: str
    before: Any
    after: Any


def differences(before: Identity, after: Identity) -> tuple[Difference, ...]:
    return tuple(_differences("", before.data(), after.data()))


def value_at(data: Mapping[str, Any], field: str) -> Any:
    """None inside a part that is absent."""
    value: Any = data
    for name in field.split("."):
        value = value.get(name) if value else None
    return value


def with_values(identity: Identity, values: Mapping[str, object]) -> Identity:
    """Raises `BadField` if the result is no identity."""
    data = identity.data()
    for field, value in values.items():
        *outer, name = field.split(".")
        part = data
        for each in outer:
            part[each] = part.get(each) or {}
            part = part[each]
        part[name] = value
    return identity_from(data)


def merged(current: Identity, *, base: Identity, edited: Identity) -> Identity:
    """An edit changes only the fields that it touched, so what changed elsewhere meanwhile is kept."""
    return with_values(current, {each.field: each.after for each in differences(base, edited)})


def _differences(field: str, before: Any, after: Any) -> Iterator[Difference]:
    if isinstance(before, dict) and isinstance(after, dict):
        for name in before | after:
            yield from _differences(f"{field}.{name}".lstrip("."), before.get(name), after.get(name))
    elif before != after:
        yield Difference(field, before, after)
