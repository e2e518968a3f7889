"""Rewriting a section that repeats, such as `[[calendars]]`, in the text of `config.toml`.

It works on lines, because tomlkit files the comment above one entry under the entry before it.
"""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

import tomlkit

Entry = Mapping[str, object]
_HEADING = re.compile(r"""\s*(\[\[?)\s*["']?([\w-]+)["']?\s*(\.?)""")


def with_entries(text: str, name: str, before: Sequence[Entry], after: Sequence[Entry]) -> str:
    """An entry that stays or is edited keeps its place and its comments. One that goes takes its comments along."""
    lines = [f"{line}\n" for line in text.removesuffix("\n").split("\n")]
    spans = list(_spans(lines, name))
    if len(spans) != len(before) or not spans:
        return _appended(_without_inline(text, name), [_new(name, entry) for entry in after])
    origins = _origins(before, after)
    places = iter(sorted(each for each in origins if each is not None))
    place = min((each for each in origins if each is not None), default=0)
    written: list[list[str]] = [[] for _ in spans]
    for entry, origin in zip(after, origins, strict=True):
        if origin is None:
            written[place].append(_new(name, entry))
        else:
            place = next(places)
            written[place].append(_edited("".join(lines[spans[origin]]), before[origin], entry))
    for span, blocks in reversed(list(zip(spans, written, strict=True))):
        leaves_gap = not blocks and span.start > 0 and not lines[span.start - 1].strip()
        lines[span.start - leaves_gap : span.stop] = ["\n".join(blocks)] if blocks else []
    return "".join(lines)


def _spans(lines: list[str], name: str) -> Iterator[slice]:
    """The lines of each entry, with its nested tables and the comments that touch it."""
    starts = [
        (place, found[1] == "[[" and found[2].lower() == name)
        for place, found in _headings(lines)
        if not (found[2].lower() == name and found[3])
    ]
    for (start, is_entry), (following, _) in pairwise([*starts, (len(lines), False)]):
        if is_entry:
            limit = _above(lines, following) if following < len(lines) else following
            end = next(at for at in range(limit, start, -1) if lines[at - 1].strip()[:1] not in ("", "#"))
            while end < limit and lines[end].strip():
                end += 1
            yield slice(_above(lines, start), end)


def _headings(lines: list[str]) -> Iterator[tuple[int, re.Match[str]]]:
    last = 0
    for place, line in enumerate(lines):
        if found := _HEADING.match(line):
            # Inside a string or an array of several lines, what came before is unfinished.
            with suppress(tomllib.TOMLDecodeError):
                tomllib.loads("".join(lines[last:place]))
                last = place
                yield place, found


def _above(lines: list[str], place: int) -> int:
    """Where the comment on that heading starts. A setting that is commented out is no part of it."""
    while place and re.match(r"\s*#(?!\s*[\w.]+\s*=)", lines[place - 1]):
        place -= 1
    return place


def _origins(before: Sequence[Entry], after: Sequence[Entry]) -> list[int | None]:
    """Which old entry each new one is: an equal one, else one with its name or source, else the one in its place."""
    origins: list[int | None] = [None] * len(after)
    likenesses: tuple[Callable[[int, int], bool], ...] = (
        lambda old, new: before[old] == after[new],
        lambda old, new: list(before[old].items())[:1] == list(after[new].items())[:1],
        lambda old, new: old == new and len(before) == len(after),
    )
    for alike in likenesses:
        for new in [place for place, origin in enumerate(origins) if origin is None]:
            origins[new] = next((old for old in range(len(before)) if old not in origins and alike(old, new)), None)
    return origins


def _edited(block: str, before: Entry, after: Entry) -> str:
    if before == after:
        return block
    document: Any = tomlkit.parse(block)
    [[table]] = document.values()
    spelled = {key.lower(): key for key in table}
    for key in {**before, **after}:
        written, value = spelled.get(key, key), after.get(key)
        if key not in after:
            table.pop(written, None)
        elif isinstance(value, dict) and written in table:
            _update(table[written], value)
        elif before.get(key) != value:
            table[written] = _item(value)
    return tomlkit.dumps(document).rstrip("\n") + "\n"


def _update(table: Any, values: Entry) -> None:
    for key in [key for key in table if key not in values]:
        del table[key]
    table.update({key: value for key, value in values.items() if table.get(key) != value})


def _new(name: str, entry: Entry) -> str:
    return f"[[{name}]]\n" + "".join(f"{key} = {_item(value).as_string()}\n" for key, value in entry.items())


def _item(value: Any) -> Any:
    """A table stays on its line, so that a key may be added below it."""
    if not isinstance(value, dict):
        return tomlkit.item(value)
    table = tomlkit.inline_table()
    table.update(value)
    return table


def _without_inline(text: str, name: str) -> str:
    """`calendars = [...]` cannot stand beside `[[calendars]]`."""
    document = tomlkit.parse(text)
    for key in [key for key in document if key.lower() == name]:
        del document[key]
    return tomlkit.dumps(document)


def _appended(text: str, blocks: list[str]) -> str:
    return "\n".join([text.rstrip("\n") + "\n", *blocks] if text.strip() else blocks)
