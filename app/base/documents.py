"""YAML and JSON files as people write them, read so that every error can name its line."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError
from ruamel.yaml.scalarstring import LiteralScalarString

from app.base.errors import BadInput
from app.base.text import one_line, pasting_remedy, printable
from app.base.validation import BadField, FieldPath

MAX_BYTES = 2**19
MAX_DEPTH = 20
MAX_VALUES = 5000
_NULLS = ("", "~", "null", "Null", "NULL")


@dataclass(slots=True)
class Document:
    """Every scalar of YAML stays text or null, so that a name such as No or 007 is not taken for something else."""

    name: str
    data: Any = None
    lines: dict[FieldPath, int] = field(default_factory=dict)

    def located(self, error: BadField) -> BadInput:
        path = next(iter(error.problems))
        line = next((self.lines[path[:length]] for length in range(len(path), 0, -1) if path[:length] in self.lines), 0)
        return self.refusal(line, error.title)

    def refusal(self, line: int, cause: str) -> BadInput:
        return BadInput(
            f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}", "Nothing was changed."
        )


def read_document(text: str, *, name: str) -> Document:
    """Keys may be in any letter case."""
    document = Document(name)
    # JSON is YAML too, but for its tabs and its way of writing an emoji.
    text = printable(_as_yaml(text))
    try:
        stream = YAML(typ="safe", pure=True).parse(text)
        for event in stream:
            if isinstance(event, events.NodeEvent):
                if document.data is not None and not _is_null(event):
                    raise document.refusal(event.start_mark.line + 1, "a second document starts here.")
                document.data = document.data if _is_null(event) else _node(document, event, stream, ())
    except YAMLError as error:
        mark, cause = getattr(error, "problem_mark", None), getattr(error, "problem", None) or str(error)
        line = min(mark.line + 1, text.rstrip().count("\n") + 1) if mark else 0
        pasted = pasting_remedy(text.split("\n")[line - 1])
        raise document.refusal(line, f"{one_line(cause, width=120)}. {pasted}".strip()) from None
    if not isinstance(document.data, dict):
        raise document.refusal(
            0, "it is empty." if document.data is None else "it should hold fields, such as name: value."
        )
    return document


def as_yaml(data: object) -> str:
    writer, written = YAML(), io.StringIO()
    writer.indent(mapping=2, sequence=4, offset=2)
    writer.width = 2**20
    writer.representer.add_representer(
        type(None), lambda self, _: self.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    writer.dump(_in_blocks(data), written)
    return written.getvalue()


def _as_yaml(text: str) -> str:
    if not text.lstrip().startswith("{"):
        return text
    pairs = re.compile(r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)
    return pairs.sub(lambda found: json.loads(f'"{found[0]}"'), text).replace("\t", " ")


def _is_null(event: events.Event) -> bool:
    return isinstance(event, events.ScalarEvent) and not event.style and event.value in _NULLS


def _node(document: Document, event: Any, stream: Iterator[Any], path: FieldPath) -> Any:
    line = event.start_mark.line + 1
    document.lines.setdefault(path, line)
    if isinstance(event, events.AliasEvent):
        raise document.refusal(line, "an alias (*name) is not read. Write the value out, or put it in quotes.")
    if len(path) > MAX_DEPTH or len(document.lines) > MAX_VALUES:
        raise document.refusal(line, f"it is nested deeper than {MAX_DEPTH}, or has over {MAX_VALUES:,} values.")
    if isinstance(event, events.ScalarEvent):
        return None if _is_null(event) else event.value
    inside = takewhile(lambda each: not isinstance(each, events.CollectionEndEvent), stream)
    if isinstance(event, events.SequenceStartEvent):
        return [_node(document, each, stream, (*path, str(place))) for place, each in enumerate(inside)]
    fields: dict[str, Any] = {}
    for key in inside:
        line = key.start_mark.line + 1
        if not isinstance(key, events.ScalarEvent):
            raise document.refusal(line, "a field's name should be a word.")
        if (name := key.value.strip().lower()) in fields:
            raise document.refusal(line, f'"{one_line(name, width=60)}" is given twice.')
        document.lines[*path, name] = line
        fields[name] = _node(document, next(stream), stream, (*path, name))
    return fields


def _in_blocks(data: object) -> object:
    """Text of several lines is written as it reads."""
    if isinstance(data, dict):
        return {name: _in_blocks(value) for name, value in data.items()}
    if isinstance(data, list):
        return [_in_blocks(each) for each in data]
    if isinstance(data, str) and "\n" in data and data.replace("\n", "").isprintable():
        return LiteralScalarString(data)
    return data
