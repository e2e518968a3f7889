"""When an item comes: at most once a day, at an anchor, a time or within a window. Pure functions."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from app.base.errors import BadInput
from app.base.sections.day import DAYS, Day
from app.base.text import one_line, quoted
from app.schedule.days import minute_of, minutes_between
from app.when.schedule import Anchor, AnchorName, Recurring, Schedule, Window
from app.when.summary import length_in_words
from app.when.wording import WEEKDAY_NAMES, listed

MAX_WHEN = 200
MAX_OFFSET_MINUTES = 6 * 60
EXAMPLES = 'Try "7:30", "weekdays at 6pm", "30 minutes after waking", "at the end of work" or "between 2pm and 4pm".'
_WEEKDAYS, _WEEKEND = (0, 1, 2, 3, 4), (5, 6)
_ANCHORS: dict[AnchorName, tuple[str, str]] = {
    "wake": ("waking", r"wak(?:e|ing)(?:[ -]?up)?|i (?:wake|get)(?: up)?|getting up"),
    "bedtime": ("bedtime", r"bed(?: ?time)?|i go to bed|going to bed"),
    "work_start": ("the start of work", r"(?:the )?(?:start|beginning) of work|work[ _]starts?|i start work"),
    "work_end": ("the end of work", r"(?:the )?end of work|work[ _]ends?|i (?:finish|leave) work"),
}
_DAY = r"(?:mon|tue(?:s)?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?"
_DAYS = re.compile(
    rf"\b(?:(?:on|every|each|at) (?:the )?)?(?:(?P<all>every ?day|each day|daily)|(?P<week>(?:week|work ?)days?)"
    rf"|(?P<end>weekends?)|(?P<first>{_DAY})(?: ?(?:-|\u2013|to|through) ?(?P<last>{_DAY}))?)\b(?: and\b)?"
)
_OFFSET = re.compile(
    r"(?:(?:at|on|when|upon) )?(?:(?:(?:(?P<half>half an hour)|(?:(?P<hours>\d{1,3}|an?|one) ?(?:hours?|h))? ?"
    r"(?:(?P<minutes>\d{1,4}) ?(?:minutes?|mins?|m))?) )?(?P<side>before|after) )?(?P<anchor>.+)"
)
_CLOCK = re.compile(r"(?:at )?(?:(?P<noon>noon|midday)|(\d{1,2})(?:[:.h](\d\d))? ?(?:([ap])\.?m\.?|o'clock)?)")
_BETWEEN = re.compile(r"(?:between |from )?(.+?) ?(?:\band\b|\bto\b|\buntil\b|-|\u2013) ?(.+)")


@dataclass(frozen=True, slots=True)
class When:
    at: AnchorName | time
    offset_minutes: int = 0
    until: time | None = None
    """Makes it a window."""
    weekdays: tuple[int, ...] = ()
    """Empty for all. 0 is Monday."""

    def __str__(self) -> str:
        """`read_when` reads it back."""
        if isinstance(self.at, time):
            moment = f"between {self.at:%H:%M} and {self.until:%H:%M}" if self.until else f"at {self.at:%H:%M}"
        elif self.offset_minutes:
            side = "after" if self.offset_minutes > 0 else "before"
            moment = f"{length_in_words(timedelta(minutes=self.offset_minutes))} {side} {_ANCHORS[self.at][0]}"
        else:
            moment = f"{'on' if self.at == 'wake' else 'at'} {_ANCHORS[self.at][0]}"
        if not self.weekdays:
            return moment
        named = {_WEEKDAYS: "weekdays", _WEEKEND: "weekends"}.get(self.weekdays)
        return f"{moment} on {named or listed(WEEKDAY_NAMES[day] for day in self.weekdays)}"

    @property
    def schedule(self) -> Schedule:
        if not isinstance(self.at, time):
            return Anchor(self.at, self.offset_minutes, weekdays=self.weekdays)
        if self.until:
            return Window(None, minutes_between(self.at, self.until), minute=minute_of(self.at), weekdays=self.weekdays)
        days = ",".join(str((day + 1) % 7) for day in self.weekdays) or "*"
        return Recurring(cron=(f"{self.at.minute} {self.at.hour} * * {days}",))

    def clock(self, day: Day) -> time:
        """Waking may come earlier."""
        base = self.at if isinstance(self.at, time) else getattr(day, self.at)
        return (datetime.combine(date(2000, 1, 2), base) + timedelta(minutes=self.offset_minutes)).time()


def read_when(text: str, *, before: When | None = None, day: Day | None = None) -> When:
    """What the text leaves out, the days or the time, stays as it was `before`."""
    if len(text) > MAX_WHEN:
        raise BadInput(f"That has {len(text):,} characters, and the limit is {MAX_WHEN}.", EXAMPLES)
    words = one_line(text.lower().replace(",", " ")).rstrip(".!")
    days = {each for found in _DAYS.finditer(words) for each in _days_in(found)}
    rest = one_line(_DAYS.sub(" ", words))
    near = before.clock(day) if before and day else None
    when = (before if days else None) if not rest else _anchored(rest) or _on_the_clock(rest, near)
    if when is None:
        raise BadInput(f"{quoted(text)} is not a time of day. A routine comes at most once a day.", EXAMPLES)
    weekdays = tuple(sorted(days)) if days else before.weekdays if before else ()
    if (
        day
        and weekdays
        and when.at in ("work_start", "work_end")
        and not {DAYS[each] for each in weekdays} & set(day.work_days)
    ):
        raise BadInput("You do not work on that day, so it would never come.", 'Give a time, such as "17:00".')
    return replace(when, weekdays=() if len(weekdays) == len(WEEKDAY_NAMES) else weekdays)


def _days_in(found: re.Match[str]) -> tuple[int, ...]:
    if not found["first"]:
        return _WEEKDAYS if found["week"] else _WEEKEND if found["end"] else _WEEKDAYS + _WEEKEND
    first, last = DAYS.index(found["first"][:3]), DAYS.index((found["last"] or found["first"])[:3])
    return tuple((first + step) % 7 for step in range((last - first) % 7 + 1))


def _anchored(words: str) -> When | None:
    if not (found := _OFFSET.fullmatch(words)):
        return None
    anchor = next((name for name, (_, said) in _ANCHORS.items() if re.fullmatch(said, found["anchor"])), None)
    if found["anchor"] == "work" and found["side"]:
        anchor = "work_start" if found["side"] == "before" else "work_end"
    hours = int(found["hours"]) if (found["hours"] or "").isdigit() else bool(found["hours"])
    minutes = 30 * bool(found["half"]) + 60 * hours + int(found["minutes"] or 0)
    if anchor and minutes > MAX_OFFSET_MINUTES:
        raise BadInput(f"That is more than {MAX_OFFSET_MINUTES // 60} hours from its anchor.", "Give a time of day.")
    return When(anchor, -minutes if found["side"] == "before" else minutes) if anchor else None


def _on_the_clock(words: str, near: time | None) -> When | None:
    if at := _clock(words, near):
        return When(at)
    found = _BETWEEN.fullmatch(words)
    end = found and _clock(found[2], near)
    start = found and end and _clock(found[1], end)
    if not (start and end):
        return None
    if end <= start:
        raise BadInput(f"That window ends ({end:%H:%M}) before it begins ({start:%H:%M}).", EXAMPLES)
    return When(start, until=end)


def _clock(words: str, near: time | None) -> time | None:
    """A bare "9:30" is in the half of the day that is nearer to the time it replaces."""
    if not (found := _CLOCK.fullmatch(words)):
        return None
    if found["noon"]:
        return time(12)
    hour, minute, half = int(found[2]), int(found[3] or 0), found[4]
    if hour > (12 if half else 23) or minute > 59:
        return None
    if half:
        return time(hour % 12 + 12 * (half == "p"), minute)
    if near and not found[2].startswith("0") and hour < 12 and len(found[2] + (found[3] or "")) < 4:
        hour = min((hour, hour + 12), key=lambda each: abs(each - near.hour))
    return time(hour, minute)
