"""An identity put together from several files. A value that does not fit costs that value, and no more."""

import copy
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from app.base.documents import Document
from app.base.validation import BadField, FieldPath
from app.identity import schema
from app.identity.presets import presets
from app.identity.schema import DEFAULT_NAME, MAX_BACKSTORY, MAX_NAME, MAX_PROSE, Identity, identity_from
from app.transfer.arrival import Character, Found, item, refusal
from app.transfer.readers.fields import as_text, folded
from app.transfer.readers.markdown import is_placeholder, name_in
from app.transfer.readers.secrets import REMOVED
from app.transfer.readers.source import Source
from app.transfer.report import Refused

MOST_FAULTS = 100
_DYNAMICS = {"peer": "peers", "commander": "commander-executor", "mentor": "mentor-student"}
_NAMES = ("core.name", "core.full_name", "core.display_name", "relationship.principal", "companion.name")
_LISTS = ("autonomy.can_initiate", "autonomy.must_ask", "writing.avoid", "writing.prefer", "writing.examples")
_SPELLINGS = {folded(name): name for name in schema._KNOWN + tuple(schema.Relationship.model_fields)}


class Draft:
    """Of two values for a field, the first stays."""

    def __init__(self, ref: str, program: str) -> None:
        self.ref, self._program = ref, program
        self._data: dict[str, Any] = {}
        self._story: list[str] = []
        self._document: Document | None = None
        self._preset: Any = "custom"
        self._placeholder = ""

    @property
    def empty(self) -> bool:
        return not (self._data or self._story or self._placeholder)

    def get(self, field: str) -> Any:
        value: Any = self._data
        for name in field.split("."):
            value = value.get(name) if isinstance(value, dict) else None
        return value

    def offer(self, field: str, value: Any) -> None:
        if field == "core.name" and value and not _name(field, value):
            self._placeholder = as_text(value)
        value = _tidied(field, value)
        if value in (None, "") or self.get(field) is not None:
            return
        *outer, name = field.split(".")
        part = self._data
        for each in outer:
            part = part.setdefault(each, {})
            if not isinstance(part, dict):
                return
        part[name] = value

    def describe(self, field: str, title: str, text: str) -> None:
        """For prose, which joins what is there while the field has room, and otherwise the backstory."""
        before = as_text(self.get(field))
        if len(before) + len(text) + 2 > MAX_PROSE:
            self.tell(f"## {title}\n\n{text}")
        elif text and text not in before:
            outer, name = field.split(".")
            if isinstance(part := self._data.setdefault(outer, {}), dict):
                part[name] = f"{before}\n\n{text}".strip()

    def tell(self, text: str) -> None:
        """For prose that fits no field."""
        self._story += [text] * bool(text and text not in self._story)

    def take(self, document: Document) -> None:
        """From the YAML form."""
        if not isinstance(data := document.data, dict):
            raise document.refusal(1, "it should hold fields, such as name: value." if data else "it is empty.")
        self._document = document
        self._take("", data)
        for trait, score in (presets()[self._preset].traits if self._preset != "custom" else {}).items():
            self.offer(f"personality.traits.{trait}", score)

    def _take(self, outer: str, part: dict[str, Any]) -> None:
        for given, value in part.items():
            field = f"{outer}.{_SPELLINGS.get(folded(given), given.replace('.', ' '))}".lstrip(".")
            if given == "preset":
                self._preset = folded(as_text(value)) if folded(as_text(value)) in presets() else self._preset
            elif field == "backstory":
                self.tell("" if is_placeholder(as_text(value)) else as_text(value))
            elif isinstance(value, dict) and field not in _NAMES:
                self._take(field, value)
            elif field != "schema_version":
                self.offer(field, value)

    def finished(self, source: Source, **standing: Any) -> Found:
        name = self.get("core.name") or self.get("core.display_name") or self.get("core.full_name") or ""
        named, data = 0 < len(name) <= MAX_NAME, copy.deepcopy(self._data)
        known_by = (self.ref, name), (name, self._data, self._story)
        if not named and (name or self._placeholder):
            why = f"It is longer than {MAX_NAME} characters" if name else "It is a placeholder"
            yield refusal("name", name or self._placeholder, f"{why}, so the assistant is not named by it.")
        name = name if named else DEFAULT_NAME
        core = data["core"] if isinstance(data.get("core"), dict) else {}
        data["core"] = {"full_name": name, "display_name": name.upper()} | core | {"name": name}
        if isinstance(growth := data.setdefault("growth", {}), dict):
            growth.setdefault("created_at", source.today)
        if self.get("voice.main.voice_id") or self.get("voice.algorithm.voice_id"):
            data["voice"].setdefault("provider", "elevenlabs")
        identity, refused = self._fitted(data)
        character = Character(self.ref, identity, preset=self._preset, source=self._program, named=named)
        yield item("assistant", name, replace(character, **standing), *known_by)
        yield from refused

    def _fitted(self, data: dict[str, Any]) -> tuple[Identity, list[Refused]]:
        refused, story = [], list(self._story)
        known = schema.Relationship.model_fields
        for name in list(data["relationship"]) if isinstance(data.get("relationship"), dict) else ():
            if name not in known and not schema.OTHER_DYNAMIC.fullmatch(name):
                story.append(f"{name}: {as_text(data['relationship'].pop(name))}")
        for _ in range(MOST_FAULTS):
            try:
                identity = identity_from(data)
                break
            except BadField as error:
                path, problem = next(iter(error.problems.items()))
                where = self._document.located(error).title if self._document else problem
            field, value = _take_out(data, path)
            if path[0] == "autonomy":
                # What was lost may have been a ban.
                data.setdefault("autonomy", {})["can_initiate"] = []
            if " " in (words := as_text(value)) and words != REMOVED and path[0] not in ("voice", "autonomy"):
                story.append(f"{field}: {words}")
            else:
                refused.append(refusal("field", field, where))
        else:
            raise (self._document or Document(self.ref)).refusal(0, f"over {MOST_FAULTS} of its fields are unfit.")
        if len(whole := "\n\n".join(story)) > MAX_BACKSTORY:
            reason = f"Only the first {MAX_BACKSTORY:,} of its {len(whole):,} characters are kept."
            refused.append(refusal("field", "backstory", reason))
        return identity_from(identity.data() | {"backstory": whole[:MAX_BACKSTORY]}), refused


def _name(field: str, value: object) -> str:
    """Unquoted, YAML reads a placeholder as a list or as fields."""
    if isinstance(value, dict | list) or not (name := name_in(as_text(value))):
        return ""
    return " ".join(as_text(value).strip("*_` ").split()) if field == "core.full_name" else name


def _tidied(field: str, value: Any) -> Any:
    if field in _NAMES:
        return _name(field, value)
    if isinstance(value, str) and is_placeholder(value):
        return None
    if field in _LISTS and value is not None:
        listed = value if isinstance(value, list) else re.split(r"[,;\n]", as_text(value))
        return [
            text for each in listed if (text := as_text(each).strip("`*. ") if listed is not value else as_text(each))
        ]
    if field == "relationship.dynamic":
        return next((full for start, full in _DYNAMICS.items() if folded(as_text(value)).startswith(start)), value)
    if field.startswith("voice.") and field.endswith((".speed", ".volume")):
        low, high = (schema.SLOWEST, schema.FASTEST) if field.endswith("speed") else (0, schema.LOUDEST)
        with suppress(TypeError, ValueError, OverflowError):
            return min(max(float(value), low), high)
    return value


def _take_out(data: Any, path: FieldPath) -> tuple[str, Any]:
    """The innermost part of that path that is there."""
    holder, key, reached = data, path[0], path[:1]
    for name in path[1:]:
        inner, step = holder[key], int(name) if isinstance(holder[key], list) and name.isdigit() else name
        if not (step in inner if isinstance(inner, dict) else isinstance(step, int)):
            break
        holder, key, reached = inner, step, (*reached, name)  # type: ignore[assignment]
    return ".".join(reached), holder.pop(key)
