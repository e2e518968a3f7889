"""Common holidays: how they are typed, and when they fall. Where countries differ, the American date comes first."""

from collections.abc import Callable
from datetime import date, timedelta

When = Callable[[int], date]


def _fixed(month: int, day: int) -> When:
    return lambda year: date(year, month, day)


def _first(weekday: int, month: int, earliest: int, days_later: int = 0) -> When:
    """The first such weekday from a day of the month on."""

    def when(year: int) -> date:
        start = date(year, month, earliest)
        return start + timedelta(days=(weekday - start.weekday()) % 7 + days_later)

    return when


def _easter(days_later: int) -> When:
    def when(year: int) -> date:
        from dateutil.easter import easter

        return easter(year) + timedelta(days=days_later)

    return when


HOLIDAYS: dict[str, tuple[str, When]] = {
    "New Year's Day": ("new year|years 's? day, new years, new year 's", _fixed(1, 1)),
    "Martin Luther King Day": ("martin luther king jr? .? day, mlk day", _first(0, 1, 15)),
    "Groundhog Day": ("groundhog day", _fixed(2, 2)),
    "Valentine's Day": ("st|saint? .? valentine|valentines 's? day?", _fixed(2, 14)),
    "Presidents' Day": ("president|presidents 's|'? day", _first(0, 2, 15)),
    "International Women's Day": ("international? women|womens 's? day", _fixed(3, 8)),
    "St Patrick's Day": ("st|saint .? patrick|patricks|paddy|paddys 's? day?", _fixed(3, 17)),
    "Shrove Tuesday": ("mardi gras, shrove tuesday, pancake day", _easter(-47)),
    "Ash Wednesday": ("ash wednesday", _easter(-46)),
    "Palm Sunday": ("palm sunday", _easter(-7)),
    "Good Friday": ("good friday", _easter(-2)),
    "Easter": ("easter sunday|day?", _easter(0)),
    "Easter Monday": ("easter monday", _easter(1)),
    "Pentecost": ("pentecost, whit sunday", _easter(49)),
    "April Fools' Day": ("april fool|fools 's|'? day?", _fixed(4, 1)),
    "Tax Day": ("tax day", _fixed(4, 15)),
    "Earth Day": ("earth day", _fixed(4, 22)),
    "May Day": ("may day, international workers '? day", _fixed(5, 1)),
    "Cinco de Mayo": ("cinco de mayo", _fixed(5, 5)),
    "Mother's Day": ("mother|mothers 's|'? day", _first(6, 5, 8)),
    "Memorial Day": ("memorial day", _first(0, 5, 25)),
    "Father's Day": ("father|fathers 's|'? day", _first(6, 6, 15)),
    "Juneteenth": ("juneteenth", _fixed(6, 19)),
    "Canada Day": ("canada day", _fixed(7, 1)),
    "Independence Day": ("independence day", _fixed(7, 4)),
    "Bastille Day": ("bastille day", _fixed(7, 14)),
    "Labor Day": ("labor|labour day", _first(0, 9, 1)),
    "Columbus Day": ("columbus day, indigenous peoples '? day", _first(0, 10, 8)),
    "Halloween": ("halloween", _fixed(10, 31)),
    "All Saints' Day": ("all saints '? day", _fixed(11, 1)),
    "Bonfire Night": ("bonfire night, guy fawkes night|day?", _fixed(11, 5)),
    "Veterans Day": ("veteran|veterans|remembrance|armistice 's|'? day", _fixed(11, 11)),
    "Thanksgiving": ("thanksgiving day?", _first(3, 11, 22)),
    "Black Friday": ("black friday", _first(3, 11, 22, 1)),
    "Cyber Monday": ("cyber monday", _first(3, 11, 22, 4)),
    "Christmas Eve": ("christmas eve", _fixed(12, 24)),
    "Christmas": ("christmas day? !eve", _fixed(12, 25)),
    "Boxing Day": ("boxing day", _fixed(12, 26)),
    "New Year's Eve": ("new year|years 's? eve, nye", _fixed(12, 31)),
}
ELSEWHERE: dict[str, dict[str, When]] = {
    "Mother's Day": {"the UK": _easter(-21), "Spain": _first(6, 5, 1), "Mexico": _fixed(5, 10)},
    "Father's Day": {"Australia": _first(6, 9, 1), "Spain": _fixed(3, 19), "Germany": _easter(39)},
    "Independence Day": {"India": _fixed(8, 15), "Mexico": _fixed(9, 16), "Nigeria": _fixed(10, 1)},
    "Labor Day": {"Europe": _fixed(5, 1), "New Zealand": _first(0, 10, 22)},
    "Thanksgiving": {"Canada": _first(0, 10, 8)},
}
