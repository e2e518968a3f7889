"""Words that do not repeat, to the moments that they name."""

from datetime import date, datetime, timedelta

from app.base.errors import BadInput
from app.base.zones import instant, wall
from app.when.grammar.said import CLOCK_SLOTS, DAY_SLOTS, Said, has
from app.when.lengths import Length
from app.when.resolution.clocks import DAY, assumed_time, at, seconds_of, times_of
from app.when.resolution.days import candidates, one_of, unless_mistaken
from app.when.resolution.setting import Setting
from app.when.summary import moment_in_words

WHEN = "When should I remind you?"
_NIGHT_ENDS = 4


def moments_of(said: Said, setting: Setting) -> list[datetime]:
    """In order, and all ahead. Elapsed time gives an instant, and anything else a time on the wall."""
    delay, offset = said.get("delay"), said.get("offset", Length())
    if delay and (delay.seconds or delay.elapsed):
        start = setting.context.now if delay.elapsed else delay.after(setting.now)
        moments = [instant(start, setting.zone) + timedelta(seconds=delay.seconds + offset.seconds)]
    else:
        moments = sorted({_moved(moment, offset, setting) for moment in _named(said, setting)})
    ahead = [moment for moment in moments if setting.is_ahead(moment)]
    if not ahead:
        gone = moment_in_words(moments[-1], now=setting.context.now, zone=setting.zone)
        raise BadInput(f"{gone[0].upper()}{gone[1:]} is in the past.", WHEN)
    return ahead


def _moved(moment: datetime, offset: Length, setting: Setting) -> datetime:
    moment = offset.after(moment)
    if not offset.seconds:
        return moment
    return wall(instant(moment, setting.zone) + timedelta(seconds=offset.seconds), setting.zone)


def _named(said: Said, setting: Setting) -> list[datetime]:
    runs, offset = candidates(said, setting), said.get("offset")
    timed = "clocks" in said or "window" in said or "same_time" in said
    if offset and not (timed if offset.seconds else runs):
        what = "What time is it at?" if offset.seconds else "What day is it on?"
        raise BadInput("I don't know when the thing itself is.", what)
    if not runs:
        return _next_occurrences(said, setting)
    moments = []
    for place, run in enumerate(runs):
        only_today = run == [setting.today] and not offset
        times = times_of(said, setting, today=only_today)
        day = _day_of(run, times, said, setting)
        if "days" in said and said.keys().isdisjoint({"weekdays", "period", "beside"}):
            day = unless_mistaken(said["days"][place], day, setting)
        moments += [at(day, each) for each in times or [_time_for(day, said, setting)]]
    return moments


def _day_of(run: list[date], times: list[int], said: Said, setting: Setting) -> date:
    today = setting.today
    if said.get("days") == (0,) and times and times[0] > DAY and setting.now.hour < _NIGHT_ENDS:
        run = [today - timedelta(days=1), today]
    if _could_be_after_sleep(said, times, setting):
        return one_of([run[0], today], setting, "tomorrow")
    ahead = [day for day in run if not times or setting.is_ahead(at(day, times[-1]))] or run
    if ahead[0] == today and len(ahead) > 1 and "weekdays" in said and "positions" not in said:
        soonest = bool(times) or "which" in said or "period" in said
        return one_of(ahead[:2] if soonest else ahead[1::-1], setting)
    return ahead[0]


def _could_be_after_sleep(said: Said, times: list[int], setting: Setting) -> bool:
    """To someone who is still up at half past midnight, "tomorrow" may be the day that has just begun."""
    if said.get("days") != (1,) or "offset" in said or "weekdays" in said or "zone" in said:
        return False
    return setting.now.hour < _NIGHT_ENDS and all(setting.is_ahead(at(setting.today, each)) for each in times)


def _time_for(day: date, said: Said, setting: Setting) -> int:
    if setting.like and setting.is_ahead(at(day, seconds_of(setting.like))):
        return seconds_of(setting.like)
    today = said.get("offset", Length()).after(day) == setting.now.date()
    return assumed_time(
        setting, today=today, rather=seconds_of(setting.now) if said.keys() & DAY_SLOTS == {"delay"} else None
    )


def _next_occurrences(said: Said, setting: Setting) -> list[datetime]:
    if not has(said, CLOCK_SLOTS):
        raise BadInput("No time was given.", WHEN)
    today = setting.now.date()
    if setting.like and setting.like.date() > today:
        return [at(setting.like.date(), each) for each in times_of(said, setting)]
    moments = [at(today, each % DAY) for each in times_of(said, setting, today="clocks" in said)]
    return [moment if setting.is_ahead(moment) else moment + timedelta(days=1) for moment in moments]
