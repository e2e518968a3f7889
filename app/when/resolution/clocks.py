"""Times of day, as seconds after midnight. The small hours of a night run past 24:00."""

from datetime import date, datetime, time, timedelta

from app.base.errors import BadInput
from app.when.grammar.said import DAY_SLOTS, PARTS, Clock, Said, has
from app.when.resolution.setting import Setting
from app.when.wording import hours_and_minutes

HOUR = 3600
DAY = 24 * HOUR
_NOON = 12 * HOUR
_DAYTIME_STARTS = 7 * HOUR
_SMALL_HOURS_END = 6 * HOUR
_STILL_UP_FOR = 3 * HOUR


def at(day: date, seconds: int) -> datetime:
    return datetime.combine(day, time()) + timedelta(seconds=seconds)


def seconds_of(moment: time | datetime) -> int:
    return moment.hour * HOUR + moment.minute * 60


def times_of(said: Said, setting: Setting, *, today: bool = False) -> list[int]:
    """The times that are named, in order. With `today`, a bare hour is its next occurrence."""
    parts = said.get("parts", ())
    if "same_time" in said:
        return [seconds_of(setting.like or setting.now)]
    if "window" in said:
        return [window_of(said["window"], setting, parts[0] if parts else "")[0]]
    if "clocks" not in said:
        return sorted({_part_time(part, setting, today) for part in parts})
    clocks = said["clocks"]
    if len(clocks) == 1 and len(parts) > 1:
        clocks *= len(parts)
    times: list[int] = []
    for place, clock in enumerate(clocks):
        part = parts[place] if len(parts) == len(clocks) else parts[0] if len(parts) == 1 else ""
        settled = _settled(clock, part)
        if settled is None:
            settled = _guessed(clock, setting, times[-1] if times else None, today and len(clocks) == 1)
        elif clock.half == "midnight" and not part and has(said, DAY_SLOTS) and said.get("days") != (0,):
            ends = {"end": "the end of that day", "start": "the start of that day"}
            ends = dict(reversed(ends.items())) if "positions" in said else ends
            settled -= DAY * (setting.guesses.pick("midnight", "assumed midnight at {}", ends) == "start")
        times.append(settled)
    return sorted(set(times))


def assumed_time(setting: Setting, *, today: bool = False, rather: int | None = None) -> int:
    """The time for a day that was given none."""
    habits = setting.context.habits
    usual = [seconds_of(part) for part in (habits.morning, habits.afternoon, habits.evening, habits.night)]
    times = [*([] if rather is None else [rather]), *usual]
    if today:
        times = [each for each in times if each > seconds_of(setting.now)] or [_soon(setting)]
    return _one_of(times, "time", "no time given: {}", setting)


def window_of(window: tuple[Clock, Clock], setting: Setting, part: str = "") -> tuple[int, int]:
    """Each end settles the other: 9 to 5, 2 to 4pm, 10pm to 6."""
    first, last = (_settled(clock, part) for clock in window)
    if first is None and last is not None:
        first = last - ((last - _on_the_face(window[0])) % _NOON or _NOON)
    elif first is None:
        first = _guessed(window[0], setting, None, today=False)
    if last is None:
        last = first + ((_on_the_face(window[1]) - first) % _NOON or _NOON)
    return first % DAY, first % DAY + (last - first) % DAY


def _on_the_face(clock: Clock) -> int:
    return clock.hour % 12 * HOUR + (clock.minute - clock.early) * 60 + clock.second


def _settled(clock: Clock, part: str) -> int | None:
    """None where it could be am or pm."""
    contradicts = clock.half == "am" and clock.hour > 12
    if (clock.hour, clock.minute) > (24, 0) or clock.minute > 59 or clock.second > 59 or contradicts:
        half = f" {clock.half}" * (clock.half in ("am", "pm"))
        raise BadInput(f"There is no such time as {clock.hour}:{clock.minute:02}{half}.", "What time do you mean?")
    face, part = _on_the_face(clock), clock.half if clock.half in PARTS else part
    if clock.half == "midnight" or clock.hour == 24:
        return face + DAY
    if clock.hour > 12 or clock.half == "pm":
        return face + _NOON
    if clock.half == "am" or clock.hour == 0:
        return face + DAY * (bool(part) and PARTS[part].middle > 18 and face < _SMALL_HOURS_END)
    if part:
        return min((face, face + _NOON, face + DAY), key=lambda each: abs(each - PARTS[part].middle * HOUR))
    return face + _NOON * (clock.hour == 12) if clock.half else None


def _guessed(clock: Clock, setting: Setting, previous: int | None, today: bool) -> int:
    morning = _on_the_face(clock) % _NOON
    both, now = (morning, morning + _NOON), seconds_of(setting.now)
    hinted = [each for each in both if setting.hint and PARTS[setting.hint].holds(each / HOUR)]
    noon_is_next = morning < HOUR and now < _NOON
    if previous is not None:
        likely = both[morning <= previous]
    elif hinted:
        likely = hinted[0]
    elif today and (morning >= _SMALL_HOURS_END or ((morning - now) % DAY <= _STILL_UP_FOR and not noon_is_next)):
        likely = min(both, key=lambda each: (each - now - 1) % DAY)
    else:
        likely = both[morning < _DAYTIME_STARTS]
    face = f"{morning // HOUR or 12}" + f":{morning // 60 % 60:02}" * bool(morning // 60 % 60)
    halves = ("am", "pm") if likely == morning else ("pm", "am")
    key = f"half {face}" + " again" * (previous in both)
    return both[setting.guesses.pick(key, "assumed {}", {half: f"{face} {half}" for half in halves}) == "pm"]


def _part_time(name: str, setting: Setting, today: bool) -> int:
    part = PARTS[name]
    usual = seconds_of(getattr(setting.context.habits, name)) if part.usual is None else round(part.usual * HOUR)
    times = [usual, *range(part.first * HOUR, min(part.last, 24) * HOUR, HOUR)]
    if today and usual <= seconds_of(setting.now) < part.last * HOUR:
        times = [_soon(setting), *(each for each in times if each > seconds_of(setting.now))]
    return _one_of(times, name, f"{name}: {{}}", setting)


def _soon(setting: Setting) -> int:
    """The next full hour that is at least a quarter of an hour away, or the day's last minute."""
    return min((seconds_of(setting.now) + HOUR // 4) // HOUR * HOUR + HOUR, DAY - 60)


def _one_of(times: list[int], key: str, text: str, setting: Setting) -> int:
    if len(set(times)) == 1:
        times = [times[0], min(times[0] + HOUR // 2, DAY - 60)]
    by_label = {hours_and_minutes(each // 60): each for each in times}
    return by_label[setting.guesses.pick(key, text, {label: label for label in by_label})]
