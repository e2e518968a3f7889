"""A server's tool as the model and the gate see it: its name, a schema of bounded size, and its risks."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from app.autonomy.action import Action
from app.base.errors import BadInput
from app.base.text import one_line
from app.conversation.mcp.listing import Listed

MAX_NAME = 64
MAX_DESCRIPTION = 300
MAX_SCHEMA = 3000
MAX_ARGUMENTS = 8000
_SERVER_PART = 24
_NOTE_WIDTH = 150
_DEEPEST = 20
_SHALLOW_PROPERTIES = 30
# Providers refuse a choice of schemas at the top.
_AT_THE_TOP = ("properties", "required", "additionalProperties", "$defs", "definitions")
_BY_NAME = ("properties", "patternProperties", "$defs", "definitions")
_AS_THEY_ARE = ("enum", "const", "default", "required")
_UNSAID = ("title", "examples", "$schema", "$comment")

_LOOKING = {"get", "list", "read", "search", "find", "fetch", "query", "show", "describe", "count"}
_RISKS = {
    # The second words are also nouns, and so count only in a name that does not just look something up.
    "delete_data": ("delete remove destroy erase purge wipe truncate rm", "drop trash clear"),
    "send_external_message": ("send upload invite", "reply forward email mail message sms comment share post"),
    "financial_action": ("pay buy sell withdraw", "payment purchase refund charge transfer order checkout trade"),
    "publish_content": ("publish deploy push", "post tweet release"),
}


def tool_names(pairs: Sequence[tuple[str, str]]) -> list[str]:
    """For each server and tool. No built-in tool has two underscores in its name.

    Both of two that clash are renamed, or a permission given to one could pass to the other.
    """
    plain = [f"{_valid(server)[:_SERVER_PART]}__{_valid(name)}" for server, name in pairs]
    uses = Counter(name.lower() for name in plain)
    return [
        name if len(name) <= MAX_NAME and uses[name.lower()] == 1 else _marked(name, pair)
        for name, pair in zip(plain, pairs, strict=True)
    ]


def _valid(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)


def _marked(name: str, pair: tuple[str, str]) -> str:
    mark = hashlib.sha256(json.dumps(pair).encode()).hexdigest()[:10]
    return f"{name[: MAX_NAME - len(mark) - 1]}_{mark}"


def bounded_schema(schema: Mapping[str, Any]) -> dict[str, Any]:
    """One that is too large loses its descriptions, and then its depth. The server checks the arguments anyway."""
    whole = {"type": "object", "properties": {}} | {key: schema[key] for key in _AT_THE_TOP if schema.get(key)}
    for width in (_NOTE_WIDTH, 0):
        if len(json.dumps(trimmed := _trimmed(whole, width, _DEEPEST))) <= MAX_SCHEMA:
            return dict(trimmed)
    required, properties = schema.get("required") or (), schema.get("properties") or {}
    names = [name for name in sorted(properties, key=lambda name: name not in required) if len(name) <= MAX_NAME]
    shallow = {name: _type_of(properties[name]) for name in names[:_SHALLOW_PROPERTIES]}
    return {"type": "object", "properties": shallow, "required": [name for name in shallow if name in required]}


def _type_of(schema: object) -> dict[str, object]:
    kind = schema.get("type") if isinstance(schema, dict) else None
    if kind == "array":
        return {"type": kind, "items": {}}
    return {"type": kind} if kind in ("string", "number", "integer", "boolean", "object") else {}


def _trimmed(schema: Any, width: int, depth: int) -> Any:
    if not depth:
        return {}
    if isinstance(schema, list):
        return [_trimmed(each, width, depth - 1) for each in schema]
    if not isinstance(schema, dict):
        return schema
    kept: dict[str, Any] = {}
    for key, value in schema.items():
        if key in _BY_NAME and isinstance(value, dict):
            kept[key] = {name: _trimmed(each, width, depth - 1) for name, each in value.items()}
        elif key == "description":
            kept |= {key: one_line(str(value)[: 10 * width], width=width)} if width else {}
        elif key not in _UNSAID:
            kept[key] = value if key in _AS_THEY_ARE else _trimmed(value, width, depth - 1)
    return kept


def risks_of(tool: Listed) -> tuple[str, ...]:
    """A server's word that a tool is harmless counts for nothing."""
    words = {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", tool.name)}
    return tuple(
        risk
        for risk, (verbs, others) in _RISKS.items()
        if words.intersection(verbs.split() if words & _LOOKING else f"{verbs} {others}".split())
        or (risk == "delete_data" and tool.destructive)
    )


def action_of(name: str, server: str, tool: Listed, arguments: Mapping[str, Any]) -> Action:
    try:
        written = json.dumps(dict(arguments), ensure_ascii=False, allow_nan=False)
    except (ValueError, RecursionError):
        raise BadInput("The arguments are not valid JSON.") from None
    if len(written) > MAX_ARGUMENTS:
        raise BadInput(f"The arguments are longer than the limit of {MAX_ARGUMENTS:,} characters.")
    # What would not show, or would turn the text round, is spelt out.
    detail = "".join(letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in written)
    title = f"Use {_valid(tool.name)[:MAX_NAME]} of {server}"
    category = "mcp:" + "_".join(server.casefold().split())
    return Action(name, title, detail, (category,), risks_of(tool), guarded=True, has_effect=True)
