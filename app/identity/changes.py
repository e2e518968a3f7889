"""How two identities differ, field by field. A field is named by its path, such as `core.name`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from app.base.text import one_line
from app.identity.schema import Identity, identity_from

SHOWN_WIDTH = 90


@dataclass(frozen=True, slots=True)
class Difference:
    field: str
    before: Any
    after: Any


def differences(before: Identity, after: Identity) -> tuple[Difference, ...]:
    return tuple(_differences("", before.data(), after.data()))


def difference_in_words(field: str, before: Any, after: Any) -> str:
    if isinstance(before, list) and isinstance(after, list):
        moves = [f"+ {_brief(each)}" for each in after if each not in before]
        moves += [f"\u2212 {_brief(each)}" for each in before if each not in after]
        return f"{field}: {', '.join(moves) or 'reordered'}"
    if isinstance(before, str) and isinstance(after, str):
        # Of a long text, the part where the two begin to differ.
        alike = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(before, after, strict=False)))
        start = max(alike - SHOWN_WIDTH // 3, 0) if max(len(before), len(after)) > SHOWN_WIDTH else 0
        before, after = ("…" * bool(start) + text[start:] for text in (before, after))
    return f"{field}: {_brief(before)} → {_brief(after)}"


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


def _brief(value: Any) -> str:
    text = ", ".join(str(each) for each in value.values() if each != "") if isinstance(value, dict) else str(value)
    return "nothing" if value in (None, "") else one_line(text, width=SHOWN_WIDTH)


def _differences(field: str, before: Any, after: Any) -> Iterator[Difference]:
    if isinstance(before, dict) and isinstance(after, dict):
        for name in before | after:
            yield from _differences(f"{field}.{name}".lstrip("."), before.get(name), after.get(name))
    elif before != after:
        yield Difference(field, before, after)
