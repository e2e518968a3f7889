"""What a sentence says about time, before it is set against the calendar. Each phrase fills a slot or two."""

from typing import Literal, NamedTuple, TypedDict, cast

from app.when.lengths import Length

ANY_DAY = 7
WORKDAY = 8
WORKDAYS = (0, 1, 2, 3, 4)
WEEKEND = (5, 6)
Unit = Literal["day", "week", "weekend", "month", "year"]


class Clock(NamedTuple):
    hour: int
    minute: int = 0
    half: str = ""
    """What settles the hour: "am", "pm", "24", "midnight" or a part of the day. Empty where nothing does."""
    second: int = 0
    early: int = 0
    """Minutes to take off once the hour is settled, as in "ten to one"."""


class Part(NamedTuple):
    """A part of the day, in hours after midnight."""

    first: int
    last: int
    middle: float
    """A bare hour is the am or pm that is nearer to this."""
    usual: float | None = None
    """None where it is one of the user's habits."""

    def holds(self, hour: float) -> bool:
        return self.first <= hour < self.last

    def is_near(self, hour: float) -> bool:
        return any(self.first - 3 <= each <= self.last + 2 for each in (hour, hour + 24))


PARTS = {
    "early morning": Part(5, 10, 5.9, 7),
    "breakfast": Part(6, 10, 7, 8),
    "morning": Part(4, 12, 5.9),
    "mid-morning": Part(9, 12, 10, 10),
    "late morning": Part(10, 12, 11, 11),
    "lunchtime": Part(11, 14, 12.5, 12),
    "early afternoon": Part(12, 15, 14, 13),
    "mid-afternoon": Part(14, 17, 15, 15),
    "afternoon": Part(12, 18, 16),
    "late afternoon": Part(16, 19, 17, 17),
    "the end of the day": Part(16, 24, 18, 17),
    "evening": Part(17, 24, 18.5),
    "night": Part(19, 27, 22.5),
    "bedtime": Part(20, 25, 22.5, 22),
}


class Date(NamedTuple):
    month: int
    day: int
    year: int | None = None
    either_order: bool = False
    """Typed in figures, so that `month` and `day` are only the first and the second of them."""


class Holiday(NamedTuple):
    name: str
    year: int | None = None


class Position(NamedTuple):
    """A day by its place in the month: the 15th, the last working day, the second Tuesday."""

    place: int
    """Counted from the end where negative."""
    of: int = ANY_DAY
    """A weekday (Monday is 0), ANY_DAY or WORKDAY."""


class Period(NamedTuple):
    unit: Unit
    ahead: int | None = None
    """0 is this one and 1 the next. None is whichever comes first."""


class Every(NamedTuple):
    unit: Unit
    interval: int = 1


Day = Date | Holiday | int
"""A number counts days from today."""


class Either(NamedTuple):
    """Words that can be read in several ways: a label and the slots for each, the likeliest first."""

    key: str
    readings: tuple[tuple[str, "Said"], ...]


class Said(TypedDict, total=False):
    clocks: tuple[Clock, ...]
    parts: tuple[str, ...]
    window: tuple[Clock, Clock]
    same_time: bool
    zone: str

    days: tuple[Day, ...]
    beside: tuple[int, int]
    """The weekday next to `days` that is meant instead, and -1 for the one before or 1 for the one after."""
    weekdays: tuple[int, ...]
    which: str
    """The word before a weekday: "this", "next", "coming" or "last"."""
    positions: tuple[Position, ...]
    period: Period
    months: tuple[int, ...]
    not_this_month: bool
    """In December, "next December" is a year away."""
    year: int

    delay: Length
    """From now."""
    offset: Length
    """From the time that the rest names; negative for "before"."""
    length: Length
    """A bare length, or "for" one."""

    repeats: bool
    every: Every
    step: int
    """Seconds between fires, for a repeat in hours or minutes."""
    minutes_past: tuple[int, ...]
    on_the_clock: bool
    times_per: int
    yearly_months: bool
    """`months` hold in every year, not just the coming one."""
    skips_short_months: bool
    from_completion: bool
    start: "Said"
    until: "Said"
    count: int
    without: tuple["Said", ...]

    deadline: "Said"
    undated: bool
    vague: str
    """Words such as "later", which give way to any real time."""
    either: tuple[Either, ...]
    problem: str
    """Why the words cannot be used."""


SPAN_SLOTS = frozenset({"period", "months", "not_this_month", "year"})
"""They name a stretch of days, and no day within it."""
DAY_SLOTS = frozenset({"days", "beside", "weekdays", "which", "positions", "period", "months", "year", "delay"})
CLOCK_SLOTS = frozenset({"clocks", "parts", "window", "same_time"})
REPEAT_SLOTS = frozenset({"repeats", "every", "step", "times_per", "minutes_past"})
BOUND_SLOTS = frozenset({"start", "until", "count", "without", "length", "from_completion"})
_RIVALS = (
    ({"days"}, {"positions", "delay", "months"}),
    ({"delay"}, {"period", "months"}),
    ({"clocks"}, {"window", "same_time"}),
)


def either(key: str, readings: dict[str, Said]) -> Said:
    """The first of the readings, with the others on offer."""
    return {**next(iter(readings.values())), "either": (Either(key, tuple(readings.items())),)}


def has(said: Said, slots: frozenset[str]) -> bool:
    return not slots.isdisjoint(said)


def names_its_day(said: Said) -> bool:
    """Whether another day could only contradict it. "Next week" and "in 2 weeks" leave room for a weekday."""
    if "delay" in said:
        return said["delay"] != Length(days=said["delay"].days // 7 * 7)
    daily = said.get("every", Every("week")).unit == "day" or ("repeats" in said and "parts" in said)
    return daily or not said.keys().isdisjoint({"days", "weekdays", "positions", "step"})


def only(said: Said, slots: frozenset[str] | set[str]) -> Said:
    return cast(Said, {slot: value for slot, value in said.items() if slot in slots})


def without(said: Said, slots: frozenset[str] | set[str]) -> Said:
    return only(said, said.keys() - slots)


def joined(first: Said, second: Said | None = None, *more: Said | None) -> Said | None:
    """Everything that they say, or None where they disagree."""
    second = second or {}
    shared = (first.keys() & second.keys()) - {"either", "vague", "without", "problem"}
    if shared and only(first, shared) != only(second, shared):
        return None
    for one, other in _RIVALS:
        if (one & first.keys() and other & second.keys()) or (other & first.keys() and one & second.keys()):
            return None
    both: Said = {**first, **second}
    if "without" in first and "without" in second:
        both["without"] = first["without"] + second["without"]
    if "either" in first and "either" in second:
        both["either"] = first["either"] + second["either"]
    if "delay" in both and both["delay"].elapsed and has(both, frozenset({"clocks", "parts", "weekdays"})):
        return None
    return joined(both, *more) if more else both
