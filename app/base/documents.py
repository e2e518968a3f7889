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
_STRING = r'"(?:[^"\\\n]++|\\.)*+"?'
_COMMENT = re.compile(rf"({_STRING})|(?://|#)[^\n]*|/\*.*?(?:\*/|\Z)", re.DOTALL)
_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])", re.DOTALL)
_NEXT_VALUE = re.compile(r"[^\s,]")


@dataclass(slots=True)
class Document:
    """Every scalar of YAML stays text or null, so that a name such as No or 007 is not taken for something else."""

    name: str
    data: Any = None
    lines: dict[FieldPath, int] = field(default_factory=dict)
    most: int = MAX_VALUES
    anchors: dict[str, tuple[Any, int, int]] | None = None
    """Where aliases are read: each anchor's value, how many values that holds, and how deep it is."""
    values: int = 0

    def located(self, error: BadField) -> BadInput:
        path = next(iter(error.problems))
        line = next((self.lines[path[:length]] for length in range(len(path), 0, -1) if path[:length] in self.lines), 0)
        return self.refusal(line, error.title)

    def refusal(self, line: int, cause: str) -> BadInput:
        return BadInput(
            f"{self.name}, line {line}: {cause}" if line else f"{self.name}: {cause}", "Nothing was changed."
        )


def read_document(text: str, *, name: str, most: int = MAX_VALUES, foreign: bool = False) -> Document:
    """Keys may be in any letter case. Another program's file may be empty or a list, and may use aliases."""
    document = Document(name, most=most, anchors={} if foreign else None)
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
    if not isinstance(document.data, dict | list | None if foreign else dict):
        raise document.refusal(
            0, "it is empty." if document.data is None else "it should hold fields, such as name: value."
        )
    return document


def json_values(text: str, *, name: str) -> Iterator[tuple[int, Any]]:
    """Each value of a file of JSON or JSON Lines, with its line. Comments and a last comma are passed over."""
    decoder, document, place, line, tidied = json.JSONDecoder(strict=False), Document(name), 0, 1, False
    while start := _NEXT_VALUE.search(text, place):
        first = line + text.count("\n", place, start.start())
        try:
            value, end = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            if not tidied:
                text, tidied = text[:place] + _without_comments(text[place:]), True
                continue
            # Where a line is cut short, the decoder notices only in the next.
            alone = text[start.start() : start.start() + 2] == '{"' and text[error.pos - error.colno + 1 :][:2] == '{"'
            at = first if alone else min(error.lineno, text.rstrip().count("\n") + 1)
            pasted = pasting_remedy(text[error.pos : error.pos + 3])
            raise document.refusal(at, f"not JSON ({error.msg.removesuffix(' at')}). {pasted}".strip()) from None
        except (RecursionError, ValueError):
            raise document.refusal(first, f"it is nested deeper than {MAX_DEPTH}, or has a huge number.") from None
        if _depth(value) > MAX_DEPTH:
            raise document.refusal(first, f"it is nested deeper than {MAX_DEPTH}.")
        yield first, value
        place, line = end, first + text.count("\n", start.start(), end)


def _without_comments(text: str) -> str:
    """With every line where it was."""
    text = _COMMENT.sub(lambda found: found[1] or "\n" * found[0].count("\n"), text)
    return _LAST_COMMA.sub(lambda found: found[1] or "", text)


def _depth(value: object) -> int:
    depth, level = 0, [value]
    while level := [
        inner
        for each in level
        if isinstance(each, dict | list)
        for inner in (each.values() if isinstance(each, dict) else each)
    ]:
        depth += 1
    return depth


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
    aliased, before = isinstance(event, events.AliasEvent), document.values
    if aliased and event.anchor not in (document.anchors or ()):
        raise document.refusal(line, "an alias (*name) is not read. Write the value out, or put it in quotes.")
    # An alias counts as all that it stands for, so that a few lines cannot unfold into millions.
    value, size, depth = document.anchors[event.anchor] if aliased and document.anchors else (None, 1, 0)
    document.values += size
    if len(path) + depth > MAX_DEPTH or document.values > document.most:
        raise document.refusal(line, f"it is nested deeper than {MAX_DEPTH}, or has over {document.most:,} values.")
    if not aliased:
        value = _value(document, event, stream, path)
        if event.anchor and document.anchors is not None:
            document.anchors[event.anchor] = value, document.values - before, _depth(value)
    return value


def _value(document: Document, event: Any, stream: Iterator[Any], path: FieldPath) -> Any:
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
    return fields.pop("<<") | fields if isinstance(fields.get("<<"), dict) else fields


def _in_blocks(data: object) -> object:
    """Text of several lines is written as it reads."""
    if isinstance(data, dict):
        return {name: _in_blocks(value) for name, value in data.items()}
    if isinstance(data, list):
        return [_in_blocks(each) for each in data]
    if isinstance(data, str) and "\n" in data and data.replace("\n", "").isprintable():
        return LiteralScalarString(data)
    return data
