"""Times and channels in the few words that a row has room for."""

from datetime import datetime

from app.base.text import counted
from app.base.zones import wall
from app.when.reading import Context
from app.when.wording import MONTH_NAMES, WEEKDAY_NAMES

MINUTE, HOUR, DAY = 60, 3600, 86400
# Each unit, its length, and the count from which the next one reads better.
_UNITS = (("second", 1, 60), ("minute", MINUTE, 90), ("hour", HOUR, 36), ("day", DAY, 61), ("month", 30.44 * DAY, 24))
_YEAR = 365.25 * DAY


def distance(at: datetime, now: datetime, *, to_the_second: bool = True) -> str:
    """Rounded: "in 3 hours", or "2 days ago"."""
    seconds = abs((at - now).total_seconds())
    fitting = ((unit, length) for unit, length, most in _UNITS if round(seconds / length) < most)
    unit, length = next(fitting, ("year", _YEAR))
    words = counted(round(seconds / length), unit) if to_the_second or length > 1 else "under a minute"
    return f"in {words}" if at >= now else f"{words} ago"


def short_moment(at: datetime, context: Context, *, today_is: str = "") -> str:
    shown, today = wall(at, context.zone), wall(context.now, context.zone).date()
    days = (shown.date() - today).days
    date = f"{WEEKDAY_NAMES[shown.weekday()][:3]} {shown.day} {MONTH_NAMES[shown.month - 1][:3]}"
    day = {-1: "Yesterday", 0: today_is, 1: "Tomorrow"}.get(days, date + f" {shown.year}" * (shown.year != today.year))
    return f"{day}, {shown:%H:%M}" if day else f"{shown:%H:%M}"


def channel_name(name: str) -> str:
    from app.when.grammar.channels import BRANDS

    return BRANDS.get(name, name)
