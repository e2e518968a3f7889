"""The one step from what was said to a schedule."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta, timezone, tzinfo
from itertools import islice

from app.base.errors import BadInput
from app.base.zones import instant, wall, zone_named
from app.when import limits
from app.when.fires import checked, fires
from app.when.grammar.said import (
    BOUND_SLOTS,
    CLOCK_SLOTS,
    DAY_SLOTS,
    REPEAT_SLOTS,
    SPAN_SLOTS,
    Either,
    Every,
    Period,
    Said,
    has,
    only,
    without,
)
from app.when.lengths import Length
from app.when.reading import Context, Reading
from app.when.resolution.clocks import DAY, at
from app.when.resolution.days import whole_span
from app.when.resolution.moments import WHEN, moments_of
from app.when.resolution.series import series_at, series_of
from app.when.resolution.setting import Guesses, Setting
from app.when.schedule import Manual, Once, Schedule
from app.when.summary import summary

_FIRES_SHOWN = 5
_ONE_TIME = "one time only"
_NO_LENGTH = Length()
_TIME_SLOTS = DAY_SLOTS | CLOCK_SLOTS | REPEAT_SLOTS
_WIDEST_OFFSET_MINUTES = 14 * 60


def resolve(
    clauses: Sequence[Said], context: Context, guesses: Guesses, *, hint: str = "", like: datetime | None = None
) -> Reading:
    """Several clauses are alternatives, as in "weekdays at 7 and weekends at 9"."""
    try:
        zone, name = _zone(next((said["zone"] for said in clauses if "zone" in said), ""), context)
        setting = Setting(context, guesses, zone, hint, wall(like, zone) if like else None)
        decided = [_decided(said, setting) for said in clauses]
        schedule = _schedule(decided, setting, name)
        reading = reading_of(schedule, context)
        deadline = _deadline(decided[-1], setting)
    except BadInput as question:
        return Reading("ask", summary=str(question))
    except (OverflowError, ValueError):
        # The only way that arithmetic on dates fails is by leaving the calendar.
        return Reading("ask", summary=f"That is beyond the years {limits.FIRST_YEAR} to {limits.LAST_YEAR}. {WHEN}")
    return replace(reading, assumed=tuple(guesses.made.values()), deadline=deadline)


def reading_of(schedule: Schedule, context: Context) -> Reading:
    """Raises `BadInput` for a schedule that will never fire."""
    now, zone = context.now, context.zone
    schedule = checked(schedule, now=now, zone=zone)
    upcoming = tuple(islice(fires(schedule, after=now, zone=zone), _FIRES_SHOWN))
    if not upcoming and not isinstance(schedule, Manual):
        raise BadInput("That ends before it would ever ring, or is in the past.", WHEN)
    words = summary(schedule, now=now, zone=zone)
    return Reading("once" if isinstance(schedule, Once | Manual) else "recurring", "", schedule, upcoming, words)


def _zone(named: str, context: Context) -> tuple[tzinfo, str | None]:
    """The zone, and the name under which a schedule can keep it."""
    if not named:
        return context.zone, None
    if named[0] not in "+-":
        zone = zone_named(named)
        return zone, str(zone)
    minutes = int(named)
    if not -12 * 60 <= minutes <= _WIDEST_OFFSET_MINUTES:
        raise BadInput("There is no time zone that far from UTC.", "Which zone do you mean?")
    name = None if minutes % 60 else f"Etc/GMT{-minutes // 60:+}" if minutes else "UTC"
    return timezone(timedelta(minutes=minutes)), name


def _decided(said: Said, setting: Setting) -> Said:
    """With each open reading settled, and each repeat that is only implied spelled out."""
    if "problem" in said:
        raise BadInput(said["problem"])
    if "vague" in said and not has(
        without(said, SPAN_SLOTS | {"parts"}), _TIME_SLOTS | {"deadline", "start", "undated"}
    ):
        raise BadInput(said["vague"], WHEN)
    said = without(said, {"without"}) if _only_corrects(said) else said
    said = _picked(said, _open_readings(said), setting)
    if (repeat := setting.guesses.made.get("repeat")) and repeat.chosen == _ONE_TIME:
        said = without(said, BOUND_SLOTS)
    for bound in ("start", "until", "deadline"):
        if bound in said:
            said[bound] = _picked(said[bound], (), setting)
    if has(said, REPEAT_SLOTS) or has(said.get("deadline", {}), REPEAT_SLOTS):
        # Each time of a repeat is its own deadline.
        said = {**said.get("deadline", {}), **without(said, {"deadline"})} if _is_per_fire(said) else said
        if said.keys() & _TIME_SLOTS == {"repeats"} and not has(said.get("start", {}), CLOCK_SLOTS):
            raise BadInput("That does not say how often.", "How often should it ring?")
        return said
    if "start" in said and not has(said, BOUND_SLOTS - {"start"}):
        return {**said["start"], **without(said, {"start"})}
    return said


def _only_corrects(said: Said) -> bool:
    """In "Thursday, not Friday" nothing repeats, so there is nothing to leave out."""
    if has(said, REPEAT_SLOTS) or said.keys() & BOUND_SLOTS != {"without"}:
        return False
    slot = "weekdays" if "weekdays" in said else "days"
    named = only(said, {slot})
    one_day = len(said.get("weekdays") or said.get("days", ())) == 1
    return one_day and all(each.keys() == {slot} and each != named for each in said["without"])


def _is_per_fire(said: Said) -> bool:
    """As in "every Friday by 5pm", and unlike "every day at 9, due by Friday"."""
    deadline = said.get("deadline", {})
    daily = said.get("every", Every("day")).unit == "day"
    return has(deadline, REPEAT_SLOTS) or not has(deadline, DAY_SLOTS) or not (daily or has(said, DAY_SLOTS))


def _picked(said: Said, more: Sequence[Either], setting: Setting) -> Said:
    picked = without(said, {"either"})
    for either in (*said.get("either", ()), *more):
        labels = {label: label for label, _ in either.readings}
        picked.update(dict(either.readings)[setting.guesses.pick(either.key, "assumed {}", labels)])
    return picked


def _open_readings(said: Said) -> list[Either]:
    if has(said, REPEAT_SLOTS):
        return []
    weekdays = said.get("weekdays", ())
    bounded = has(said, BOUND_SLOTS - {"length"}) or not said.get("length", _NO_LENGTH).elapsed
    if bounded and (weekdays or "positions" in said):
        return [Either("repeat", (("a repeat", {"repeats": True}), (_ONE_TIME, {})))]
    if bounded and said.keys() & BOUND_SLOTS != {"start"} and (has(said, CLOCK_SLOTS) or "start" in said):
        return [Either("repeat", (("every day", {"every": Every("day")}), ("every week", {"every": Every("week")})))]
    if len(weekdays) > 1 and said.keys().isdisjoint({"which", "period", "days", "delay"}):
        readings: tuple[tuple[str, Said], ...] = (("every week", {"repeats": True}), ("one week only", {}))
        return [Either("repeat", readings if len(weekdays) > 2 else readings[::-1])]
    if said.get("period") == Period("month") and "months" not in said:
        readings = (("one month only", {}), ("every month", {"repeats": True}))
        return [Either("repeat", readings[::-1] if len(said.get("positions", ())) > 1 else readings)]
    return []


def _schedule(clauses: Sequence[Said], setting: Setting, tz: str | None) -> Schedule:
    said = clauses[-1]
    nameless = tz is None and setting.zone is not setting.context.zone
    if any(has(clause, REPEAT_SLOTS) for clause in clauses):
        if nameless:
            raise BadInput("A repeat needs a zone with a name.", "Which city's time is it?")
        return replace(series_of(clauses, setting), tz=tz)
    if "undated" in said and not has(said, _TIME_SLOTS | {"deadline"}):
        return Manual()
    if has(said, BOUND_SLOTS - {"length"}):
        raise BadInput("That says how long it goes on, but not how often.", "How often should it ring?")
    moments = sorted(
        (moment for clause in clauses for moment in moments_of(_ringing(clause, setting), setting)),
        key=lambda moment: instant(moment, setting.zone),
    )
    if len(moments) > 1 and not nameless:
        return replace(series_at([wall(moment, setting.zone) for moment in moments]), tz=tz)
    return Once(instant(moments[0], setting.zone)) if nameless or moments[0].tzinfo else Once(moments[0], tz)


def _ringing(said: Said, setting: Setting) -> Said:
    """A deadline with no other time also says when to ring."""
    deadline = said.get("deadline")
    if deadline is not None and "offset" in said and not has(said, DAY_SLOTS) and has(said, CLOCK_SLOTS):
        # "Due by Friday, remind me at 6 the day before" counts from the deadline's day.
        return {**only(deadline, DAY_SLOTS), **said}
    if deadline is None or (has(said, CLOCK_SLOTS | {"delay"}) and not has(deadline, DAY_SLOTS)):
        return said
    if has(said, DAY_SLOTS) and has(deadline, DAY_SLOTS):
        return said
    if has(said, CLOCK_SLOTS) and has(deadline, CLOCK_SLOTS):
        return said
    return {**_last_day(deadline, setting), **said}


def _last_day(deadline: Said, setting: Setting) -> Said:
    """The week or month that has begun lasts until its end; "by June" is by its first day."""
    span = whole_span(deadline, setting)
    return {"days": ((span[span[0] <= setting.today] - setting.today).days,)} if span else deadline


def _deadline(said: Said, setting: Setting) -> datetime | None:
    if "deadline" not in said:
        return None
    deadline = _last_day(said["deadline"], setting)
    if not has(deadline, DAY_SLOTS):
        deadline = {**only(said, DAY_SLOTS), **deadline}
    last = moments_of(deadline, replace(setting, guesses=Guesses(setting.guesses.choices)))[-1]
    timed = has(deadline, CLOCK_SLOTS) or last.tzinfo is not None
    return instant(last if timed else at(last.date(), DAY - 60), setting.zone)
