"""The fields of another program's record, however it spells their names and their values."""

import math
import re
from datetime import UTC, date, datetime, time, tzinfo
from typing import Any

from app.base.errors import BadInput
from app.base.text import one_line, printable
from app.base.zones import instant
from app.schedule.moments import day_or_moment, on_day
from app.when.limits import LAST_YEAR

_END = datetime(LAST_YEAR, 12, 31, tzinfo=UTC).timestamp()
_SECONDS_BELOW = 10**10
_SWITCH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(("false", "no", "off", "0"), False)


def folded(name: str) -> str:
    """The same for voiceId, voice_id and "Voice ID"."""
    return re.sub(r"[\W_]", "", name.lower())


class Fields:
    """Of several names, the first that has a value counts. A value of the wrong sort raises `BadInput`."""

    def __init__(self, given: object) -> None:
        self.values = {folded(name): value for name, value in given.items()} if isinstance(given, dict) else {}

    def __bool__(self) -> bool:
        return bool(self.values)

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def get(self, *names: str) -> Any:
        return next((value for name in names if (value := self.values.get(name)) not in (None, "")), None)

    def inner(self, *names: str) -> "Fields":
        return Fields(self.get(*names))

    def text(self, *names: str) -> str:
        return as_text(self.get(*names))

    def word(self, *names: str) -> str:
        return folded(self.text(*names))

    def texts(self, *names: str) -> list[str]:
        value = self.get(*names)
        return [text for each in (value if isinstance(value, list) else [value]) if (text := as_text(each))]

    def number(self, *names: str) -> float | None:
        if (value := self.get(*names)) is None:
            return None
        try:
            if not isinstance(value, bool) and math.isfinite(number := float(value)):
                return number
        except (TypeError, ValueError, OverflowError):
            pass
        raise self._unfit(names, "a number")

    def switch(self, name: str, *, usually: bool) -> bool:
        if (word := self.word(name)) and word not in _SWITCH:
            raise self._unfit((name,), "true or false")
        return _SWITCH.get(word, usually)

    def moment(self, *names: str, zone: tzinfo) -> datetime | None:
        """From ISO 8601, in that zone if it has no offset, or from the seconds or milliseconds since 1970."""
        if (value := self.get(*names)) is None:
            return None
        if isinstance(value, str) and not re.fullmatch(r"\s*\d{9,}(\.\d*)?\s*", value):
            try:
                return instant(on_day(day_or_moment(value), time.min), zone)
            except ValueError as error:
                raise BadInput(str(error)) from None
        number = self.number(*names) or 0
        in_milliseconds = number >= _SECONDS_BELOW or self._given(names).endswith("ms")
        if not 0 <= (seconds := number / 1000 if in_milliseconds else number) <= _END:
            raise self._unfit(names, f"a time from 1970 to {LAST_YEAR}")
        return datetime.fromtimestamp(round(seconds, 3), UTC)

    def day(self, *names: str) -> date | None:
        if (value := self.get(*names)) is None:
            return None
        try:
            read = day_or_moment(str(value))
        except ValueError as error:
            raise BadInput(str(error)) from None
        return read.date() if isinstance(read, datetime) else read

    def _given(self, names: tuple[str, ...]) -> str:
        return next(name for name in names if self.get(name) is not None)

    def _unfit(self, names: tuple[str, ...], wanted: str) -> BadInput:
        shown = one_line(str(self.get(*names))[:200], width=40)
        return BadInput(f'Its "{self._given(names)}" should be {wanted}, not "{shown}".')


def as_text(value: object) -> str:
    if isinstance(value, list):
        return "; ".join(filter(None, map(as_text, value)))
    if isinstance(value, dict):
        return "; ".join(f"{as_text(name)}: {text}" for name, each in value.items() if (text := as_text(each)))
    return "" if value is None else printable(str(value)).strip()


def lowered(given: Any) -> Any:
    """With the names of its own fields in snake case."""
    if not isinstance(given, dict):
        return given
    return {re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name.strip()).lower(): value for name, value in given.items()}
