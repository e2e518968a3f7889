"""Reading a file of past conversations. All of it is checked before any of it is kept."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, time, tzinfo
from functools import lru_cache

from app.base.errors import BadInput
from app.base.text import MEGABYTE, one_line, pasting_remedy, printable
from app.base.validation import did_you_mean
from app.base.zones import instant
from app.memory.recall.state import Line
from app.schedule.moments import day_or_moment, on_day

MAX_FILE_BYTES = 512 * MEGABYTE
MAX_TURNS = 2_000_000
MAX_TEXT = 100_000
MAX_NAME = 200
FIELDS = ("conversation", "at", "speaker", "text", "ref")
UNCHANGED = "Nothing was imported."
_SECONDS_SINCE_1970 = range(10**8, 7 * 10**9)
_VALUE = re.compile(r"[^\s,\[\]]")


def read_history(text: str, name: str, zone: tzinfo) -> list[Line]:
    """JSON Lines, or an array. A time with no offset is in that zone. A turn with no text is left out."""
    lines: list[Line] = []
    conversations: dict[str, str] = {}
    seen: Counter[str] = Counter()
    for place, value in _values(text, name):
        try:
            conversation, at, speaker, said, ref = _fields(value, zone)
            if len(lines) == MAX_TURNS:
                raise ValueError(f"a file can hold at most {MAX_TURNS:,} turns.")
        except ValueError as error:
            raise BadInput(f"{name}, line {text.count(chr(10), 0, place) + 1}: {error}", UNCHANGED) from None
        if said:
            # Two files may each call a conversation "1", and someone may well say "yes" twice in a minute.
            known_as = _id(conversation, at, speaker, said, ref)
            seen[known_as] += 1
            conversation_id = conversations.setdefault(conversation, _id(known_as)[:12])
            lines.append(Line(_id(known_as, seen[known_as]), conversation_id, at, speaker, said, ref))
    if not lines:
        raise BadInput(f"{name} holds no turns.", f"A line is a JSON object with {', '.join(FIELDS)}.")
    return lines


def _values(text: str, name: str) -> Iterator[tuple[int, object]]:
    decoder, place = json.JSONDecoder(strict=False), 0
    while start := _VALUE.search(text, place):
        try:
            value, place = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            # Where a line is cut short, the decoder notices only in the next.
            line = text.count("\n", 0, start.start()) + 1
            cause = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "too deep or too long"
            pasted = pasting_remedy(text[(at := getattr(error, "pos", start.start())) : at + 3])
            raise BadInput(f"{name}, line {line}: not JSON ({cause}).", f"{pasted} {UNCHANGED}".strip()) from None
        yield start.start(), value


def _fields(value: object, zone: tzinfo) -> tuple[str, datetime, str, str, str | None]:
    if not isinstance(value, dict):
        raise ValueError(f"it should be an object with {', '.join(FIELDS)}.")
    given = {key.strip().lower(): "" if each is None else each for key, each in value.items()}
    for field in FIELDS[:-1]:
        if field not in given:
            near = next((key for key in given if did_you_mean(key, (field,))), None)
            raise ValueError(f'"{field}" is missing.' + (f' Is "{one_line(near, width=40)}" meant?' if near else ""))
    conversation, speaker, ref = (" ".join(_text(given, field, MAX_NAME).split()) for field in FIELDS[::2])
    for field, each in (("conversation", conversation), ("speaker", speaker)):
        if not each:
            raise ValueError(f'"{field}" is empty.')
    at = given["at"]
    if not isinstance(at, str | int | float):
        raise ValueError('"at" should be a time, such as "2027-03-01T09:00".')
    return conversation, _moment(at, zone), speaker, _text(given, "text", MAX_TEXT), ref or None


def _text(given: dict[str, object], field: str, limit: int) -> str:
    value = given.get(field, "")
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise ValueError(f'"{field}" should be text.')
    if len(text := str(value)) > limit:
        raise ValueError(f'"{field}" has {len(text):,} characters, and the limit is {limit:,}.')
    return printable(text.replace("\r\n", "\n").replace("\r", "\n")).strip()


@lru_cache(16)
def _moment(at: str | float, zone: tzinfo) -> datetime:
    if not isinstance(at, str) and _SECONDS_SINCE_1970.start <= at < _SECONDS_SINCE_1970.stop:
        return datetime.fromtimestamp(round(at, 3), UTC)
    try:
        return instant(on_day(day_or_moment(at), time.min), zone).astimezone(UTC)
    except ValueError as error:
        raise ValueError(f'"at": {error}') from None


def _id(*parts: object) -> str:
    return hashlib.blake2b("\0".join(map(str, parts)).encode(), digest_size=10).hexdigest()
