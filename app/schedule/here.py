"""The time and place against which the user's words are read."""

import locale
import os
import re
from collections.abc import Mapping
from contextvars import ContextVar
from dataclasses import replace
from datetime import datetime, timedelta, tzinfo
from functools import lru_cache
from typing import cast

from app.base.clock import Clock
from app.base.errors import BadInput
from app.base.live_settings import LiveSettings
from app.base.sections.day import Day
from app.base.sections.desktop import Time
from app.base.settings import Settings
from app.base.zones import instant, zone_named
from app.schedule.plan import follows_zone
from app.when.reading import Context, Habits, Reading
from app.when.schedule import Anchor, Manual, Once, Schedule

callers_zone: ContextVar[tzinfo | None] = ContextVar("callers_zone", default=None)
"""The zone of the command that is being served, where it was given one through `TZ`."""

_MONTH_FIRST_LANDS = {"US", "PH", "CA", "PR", "GU", "AS", "VI", "UM", "FM", "CN", "JP", "KR", "TW", "HU", "LT", "SE"}
_HALF_A_YEAR = timedelta(days=182)


def habits_of(settings: Time, environment: Mapping[str, str] = os.environ, *, day: Day | None = None) -> Habits:
    by_locale = settings.date_order == "locale"
    day_first = _locale_is_day_first(environment) if by_locale else settings.date_order == "day-first"
    parts = (settings.morning, settings.afternoon, settings.evening, settings.night)
    habits = Habits(*parts, day_first, settings.languages)
    if day is None or day == Day():
        return habits
    from app.schedule.days import timed

    return replace(habits, anchors=tuple(cast(Anchor, timed(each, day)) for each in habits.anchors))


def channels_of(settings: Settings) -> frozenset[str]:
    """Every word by which a sentence can name one that is set up."""
    apps = [name for name, app in (("telegram", settings.telegram), ("matrix", settings.matrix)) if app.set_up]
    return frozenset({*apps, *(word for each in settings.channels for word in (each.name, each.known_as))})


def _locale_is_day_first(environment: Mapping[str, str]) -> bool:
    """Goes by the locale's name, which is there even where the locale is not installed."""
    named = next(filter(None, map(environment.get, ("LC_ALL", "LC_TIME", "LANG"))), None)
    land = re.search(r"[_-]([A-Z][A-Za-z ]+)", named or locale.setlocale(locale.LC_CTYPE))
    return land is not None and land[1] not in _MONTH_FIRST_LANDS and land[1] != "United States"


class Here:
    def __init__(self, clock: Clock, settings: LiveSettings) -> None:
        self._clock = clock
        self._settings = settings
        self._habits = lru_cache(1)(habits_of)

    @property
    def day(self) -> Day:
        return self._settings.now.day

    def context(self) -> Context:
        settings, zone = self._settings.now, callers_zone.get() or self._clock.zone()
        return Context(self._clock.now(), zone, self._habits(settings.time, day=settings.day), channels_of(settings))

    def pinned(self, schedule: Schedule) -> Schedule:
        """A caller in another zone than the machine's has, in effect, named that zone."""
        caller, machine, now = callers_zone.get(), self._clock.zone(), self._clock.now()
        if caller is None or isinstance(schedule, Manual) or not follows_zone(schedule):
            return schedule
        if all(
            at.astimezone(caller).utcoffset() == at.astimezone(machine).utcoffset() for at in (now, now + _HALF_A_YEAR)
        ):
            return schedule
        if isinstance(schedule, Once):
            return Once(instant(schedule.at, caller))
        return replace(schedule, tz=str(zone_named(str(caller))))

    def read_time(self, text: str, *, like: datetime | None = None) -> Reading:
        """Raises `BadInput` with the question where the text is no usable time."""
        from app.when.read import read_time

        reading = read_time(text, self.context(), like=like)
        if reading.schedule is None:
            raise BadInput(reading.summary)
        return reading

    def read_moment(self, text: str) -> Reading:
        """As `read_time`, for where only a single moment will do."""
        reading = self.read_time(text)
        if not isinstance(reading.schedule, Once):
            raise BadInput(f"That is not a single time ({reading.summary}).", 'Try "20 minutes" or "tomorrow at 9".')
        return reading
