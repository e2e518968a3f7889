"""Recurrence rules (RFC 5545) as text and as values."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from functools import lru_cache

from app.base.errors import BadInput
from app.base.zones import zone_named
from app.when.limits import FIRST_YEAR, LAST_YEAR, MAX_COUNT

DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
MINUTES_IN = {"MINUTELY": 1, "HOURLY": 60}
_FREQUENCIES = ("YEARLY", "MONTHLY", "WEEKLY", "DAILY", *MINUTES_IN)
_NUMBER_LISTS = {
    "BYMONTH": ("months", 1, 12),
    "BYWEEKNO": ("weeks", -53, 53),
    "BYYEARDAY": ("yeardays", -366, 366),
    "BYMONTHDAY": ("monthdays", -31, 31),
    "BYHOUR": ("hours", 0, 23),
    "BYMINUTE": ("minutes", 0, 59),
    "BYSECOND": ("seconds", 0, 59),
    "BYSETPOS": ("picks", -366, 366),
}
_PARTS = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST", "BYDAY", *_NUMBER_LISTS}
_MAX_INTERVAL = 100_000
_EXAMPLE = "Write it like FREQ=WEEKLY;BYDAY=MO,WE;BYHOUR=9;BYMINUTE=0."


@dataclass(frozen=True, slots=True)
class Rule:
    frequency: str
    interval: int = 1
    months: tuple[int, ...] = ()
    weeks: tuple[int, ...] = ()
    yeardays: tuple[int, ...] = ()
    monthdays: tuple[int, ...] = ()
    weekdays: tuple[tuple[int, int], ...] = ()
    """Each weekday (Monday is 0) with its place in the month or year, or 0 for every one."""
    hours: tuple[int, ...] = ()
    minutes: tuple[int, ...] = ()
    seconds: tuple[int, ...] = ()
    picks: tuple[int, ...] = ()
    """BYSETPOS: which of each period's times are kept."""
    week_start: int = 0
    count: int | None = None
    until: datetime | None = None

    def text(self) -> str:
        """The rule's pattern, without its end."""
        parts = [f"FREQ={self.frequency}"]
        if self.interval > 1:
            parts.append(f"INTERVAL={self.interval}")
        if self.weekdays:
            parts.append("BYDAY=" + ",".join(f"{place or ''}{DAY_CODES[day]}" for day, place in self.weekdays))
        for name, (field, _, _) in _NUMBER_LISTS.items():
            if values := getattr(self, field):
                parts.append(f"{name}={','.join(map(str, values))}")
        return ";".join(parts)

    def anchored(self, start: datetime) -> "Rule":
        """The same rule with what it leaves to its start spelled out."""
        rule = replace(self, seconds=self.seconds or (start.second,))
        if self.frequency != "MINUTELY":
            rule = replace(rule, minutes=self.minutes or (start.minute,))
        if self.frequency not in MINUTES_IN:
            rule = replace(rule, hours=self.hours or (start.hour,))
        if self.weeks or self.yeardays or self.monthdays or self.weekdays:
            return rule
        match self.frequency:
            case "YEARLY":
                return replace(rule, months=self.months or (start.month,), monthdays=(start.day,))
            case "MONTHLY":
                return replace(rule, monthdays=(start.day,))
            case "WEEKLY":
                return replace(rule, weekdays=((start.weekday(), 0),))
        return rule

    def clamped(self) -> tuple["Rule", ...]:
        """Rules by which a day that a shorter month lacks falls on its last day."""
        days = tuple(sorted({-1 if day == 31 else day for day in self.monthdays}))
        rule = replace(self, monthdays=days)
        if -1 in days or max(days, default=0) < 29 or (self.months and 2 not in self.months):
            return (rule,)
        if self.months == (2,):
            return (replace(rule, monthdays=(-1, *(day for day in days if day < 29))),)
        return rule, replace(rule, months=(2,), monthdays=(-1,))


@dataclass(frozen=True, slots=True)
class Pasted:
    """The lines of a calendar entry that say when it repeats."""

    rules: tuple[str, ...] = ()
    start: datetime | None = None
    tz: str | None = None
    exceptions: tuple[date | datetime, ...] = ()


def unpack(text: str) -> Pasted:
    """Sets the rules in `text` apart from its DTSTART and EXDATE lines."""
    pasted = Pasted()
    for line in re.split(
        r"(?:\s|\\n|;)+(?=(?:RRULE|DTSTART|EXDATE|RDATE|EXRULE)[:;=])|\n", text.strip(), flags=re.IGNORECASE
    ):
        dated = re.fullmatch(
            r"(DTSTART|EXDATE)((?:;[^:;]*)*)[:=]([\w,]+)(?:[;\s]+(.*))?", line.strip(), flags=re.IGNORECASE
        )
        if not dated:
            pasted = replace(pasted, rules=(*pasted.rules, line.strip())) if line.strip() else pasted
            continue
        named = re.search(r'TZID="?([^;"]+)', dated[2], flags=re.IGNORECASE)
        zone = zone_named(named[1]) if named else None
        stamps = [_stamp(value, dated[1].upper()) for value in dated[3].split(",")]
        if dated[1].upper() == "EXDATE":
            stamps = [at.replace(tzinfo=at.tzinfo or zone) if isinstance(at, datetime) else at for at in stamps]
            pasted = replace(pasted, exceptions=(*pasted.exceptions, *stamps))
        else:
            start = stamps[0] if isinstance(stamps[0], datetime) else datetime.combine(stamps[0], time())
            pasted = replace(pasted, start=start, tz=str(zone) if zone else "UTC" if start.tzinfo else None)
        if dated[4]:
            pasted = _with_rest(pasted, dated[4])
    return pasted


def _with_rest(pasted: Pasted, rest: str) -> Pasted:
    """What follows a date on its line is a rule, or the remainder of the one that the date interrupted."""
    if pasted.rules and "FREQ" not in rest.upper():
        return replace(pasted, rules=(*pasted.rules[:-1], f"{pasted.rules[-1]};{rest}"))
    return replace(pasted, rules=(*pasted.rules, rest))


@lru_cache(maxsize=512)
def parse_rule(text: str) -> Rule:
    parts = _parts(text)
    frequency = parts.get("FREQ", "")
    if frequency == "SECONDLY" or "," in parts.get("BYSECOND", ""):
        raise BadInput("The rule repeats more often than once a minute.", "Use FREQ=MINUTELY or slower.")
    if frequency not in _FREQUENCIES:
        raise BadInput(f"The rule {text[:60]!r} has no usable FREQ.", f"Use one of {', '.join(_FREQUENCIES)}.")
    if frequency in MINUTES_IN and "BYSETPOS" in parts:
        raise BadInput(f"BYSETPOS is not supported with FREQ={frequency}.", "Use BYMINUTE instead.")
    lists = {
        field: tuple(sorted({_number(name, value, low, high) for value in parts[name].split(",")}))
        for name, (field, low, high) in _NUMBER_LISTS.items()
        if name in parts
    }
    until = _stamp(parts["UNTIL"], "UNTIL") if "UNTIL" in parts else None
    return Rule(
        frequency,
        interval=_number("INTERVAL", parts.get("INTERVAL", "1"), 1, _MAX_INTERVAL),
        weekdays=_weekdays(parts["BYDAY"], frequency, "BYMONTH" in parts) if "BYDAY" in parts else (),
        week_start=_weekdays(parts.get("WKST", "MO"), "WEEKLY", False)[0][0],
        count=_number("COUNT", parts["COUNT"], 1, MAX_COUNT) if "COUNT" in parts else None,
        until=until if until is None or isinstance(until, datetime) else datetime.combine(until, time(23, 59, 59)),
        **lists,
    )


def _parts(text: str) -> dict[str, str]:
    parts: dict[str, str] = {}
    for part in filter(None, "".join(text.upper().split()).removeprefix("RRULE:").split(";")):
        name, _, value = part.partition("=")
        if name not in _PARTS:
            raise BadInput(f"The rule has a part that is not supported: {part[:40]!r}.", _EXAMPLE)
        if name in parts:
            raise BadInput(f"The rule gives {name} twice.", "Give it once, with commas between its values.")
        parts[name] = value
    return parts


def _number(name: str, text: str, low: int, high: int) -> int:
    if re.fullmatch(r"[+-]?[0-9]{1,9}", text) and low <= int(text) <= high and (int(text) or low == 0):
        return int(text)
    raise BadInput(f"The rule's {name} cannot be {text[:20]!r}.", f"Use {low} to {high}{', but not 0' * (low < 0)}.")


def _weekdays(text: str, frequency: str, by_month: bool) -> tuple[tuple[int, int], ...]:
    most = 53 if frequency == "YEARLY" and not by_month else 5
    days = set()
    for value in text.split(","):
        place, code = value[:-2], value[-2:]
        if code not in DAY_CODES or (place and frequency not in ("MONTHLY", "YEARLY")):
            remedy = f"Use {', '.join(DAY_CODES)}; a monthly or yearly rule may number them, as in 2TU or -1FR."
            raise BadInput(f"The rule's weekday cannot be {value[:20]!r}.", remedy)
        days.add((DAY_CODES.index(code), _number("BYDAY", place, -most, most) if place else 0))
    return tuple(sorted(days))


def _stamp(text: str, name: str) -> date | datetime:
    try:
        stamp = datetime.fromisoformat(text.upper()) if "T" in text.upper() else date.fromisoformat(text)
    except ValueError:
        raise BadInput(f"The rule's {name} cannot be {text[:30]!r}.", "Write it like 20270601T090000.") from None
    if not FIRST_YEAR <= stamp.year <= LAST_YEAR:
        raise BadInput(f"The rule's {name} is in the year {stamp.year}.", f"Use {FIRST_YEAR} to {LAST_YEAR}.")
    return stamp.astimezone(UTC) if isinstance(stamp, datetime) and stamp.tzinfo else stamp
