"""Rules for repeats, for where they start and end, and for deadlines."""

from app.when.grammar.days import on_weekdays, side_by_side
from app.when.grammar.parser import Rules
from app.when.grammar.said import (
    ANY_DAY,
    WEEKEND,
    WORKDAYS,
    Clock,
    Date,
    Day,
    Every,
    Position,
    Said,
    Unit,
    either,
    joined,
)
from app.when.grammar.tokens import Token
from app.when.lengths import Length
from app.when.wording import WEEKDAY_NAMES

rules = Rules()
rule = rules.rule
Runs = tuple[tuple[int, ...], ...]

rules.same("_every", "every single?", "every and every")
rules.table("nth", {"every other|second|2nd|alternate": 2, "alternate|alternating": 2, "every third|3rd": 3})
rules.table("nth", {"every fourth|4th": 4})
rules.table("weekdays_plural", {f"{name.lower()}s": day for day, name in enumerate(WEEKDAY_NAMES)})
rules.table("day_kind", {"weekday|workday": WORKDAYS, "week|work|working|business|school day": WORKDAYS})
rules.table("day_kind", {"weekend day?": WEEKEND})
rules.table("day_kinds", {"weekdays|workdays": WORKDAYS, "week|work|working|business|school days": WORKDAYS})
rules.table("day_kinds", {"weekends": WEEKEND, "weekend days": WEEKEND})
rules.same("day_set", "<weekday_run>", "<day_kind>", "<day_kinds>")
rules.same("another_day_set", "on|every? <day_set>")


@rule("day_kinds", "<weekdays_plural>", "<weekdays_plural> -|to|through <weekdays_plural>")
def _plural_run(first: int, last: int | None = None) -> tuple[int, ...]:
    return (first,) if last is None else tuple((first + step) % 7 for step in range((last - first) % 7 + 1))


rule("day_kinds", "<weekdays_plural> <weekdays_plural> <weekdays_plural>? <weekdays_plural>?")(side_by_side)


@rule("every", "<_every> <unit>", "once a|an|per|every <unit>", "every !a|an|another <length>", "once every <length>")
def _every_length(length: Length) -> Said | None:
    if length.seconds or length.elapsed:
        return {"step": round(length.roughly().total_seconds())}
    if length.workdays:
        return {"repeats": True, "weekdays": WORKDAYS} if length.workdays == 1 else None
    if length.months:
        years, months = divmod(length.months, 12)
        return None if length.days else {"every": Every("month", length.months) if months else Every("year", years)}
    return {"every": Every("day", length.days) if length.days % 7 else Every("week", length.days // 7)}


@rule("every", "every <unit> <_and_a_half>")
def _every_one_and_a_half(unit: Length) -> Said | None:
    return _every_length(unit.times(1.5))


@rule("every", "on? <nth> <unit>")
def _every_nth(nth: int, unit: Length) -> Said | None:
    return _every_length(unit.times(nth))


def _bi(unit: Unit) -> Said:
    twice: Said = {"every": Every(unit), "times_per": 2}
    return either("bi", {f"every other {unit}": {"every": Every(unit, 2)}, f"twice a {unit}": twice})


rules.means("every", {"every": Every("month", 3)}, "every quarter", "once a quarter")
rules.means("every", {"every": Every("day")}, "every day of the week", "on|for? all days", "7|seven days a week")
rules.table(
    "adverb",
    {
        "hourly": {"step": 3600},
        "half -? hourly": {"step": 1800},
        "daily": {"every": Every("day")},
        "nightly": {"repeats": True, "parts": ("night",)},
        "weekly": {"every": Every("week")},
        "fortnightly": {"every": Every("week", 2)},
        "bi -? weekly": _bi("week"),
        "monthly": {"every": Every("month")},
        "bi -? monthly": _bi("month"),
        "quarterly": {"every": Every("month", 3)},
        "yearly|annually": {"every": Every("year")},
        "annual =<_entry>": {"every": Every("year")},
        "recurring|regularly|repeatedly|periodically": {"repeats": True},
    },
)
rules.same("phrase", "<_repeating>? <every>", "<_repeating>? once? <adverb>", "on a <adverb> basis")
rules.same(
    "phrase", "then? <every> thereafter|afterwards|afterward", "then? <every> after that? !<WORD>", "then <every>"
)
rules.same("phrase", "then? <every> after that", "then? <every> after =<at_clock>")
rules.same("_entry", "event|reminder|alert|basis")
rules.same("_repeating", "to|that? repeat|repeats|recur|recurs|reoccur it|this?", "make it|this")
rules.means("weak_phrase", {"repeats": True}, "to|on? repeat|repeats|recur|recurs|reoccur")


@rule("phrase", "on? <_every> <another_day_set>+", "on|for? all? the? <day_kinds>+", "on all <day_set>+")
@rule("phrase", "every weekend on <day_set>+")
@rule("weak_phrase", "<day_kind>+")
def _every_weekday(runs: Runs) -> Said:
    return {**on_weekdays(runs), "repeats": True}


rules.means("phrase", {"repeats": True, "weekdays": WORKDAYS}, "during the work? week")
rules.means("phrase", {"repeats": True, "weekdays": WORKDAYS, "parts": ("night",)}, "on|every? weeknight|weeknights")


@rule("phrase", "on? <nth> <day_set>+")
def _every_nth_weekday(nth: int, runs: Runs) -> Said:
    return {**on_weekdays(runs), "every": Every("week", nth)}


@rule("phrase", "<nth> weekend on <day_set>+")
def _every_nth_weekend(nth: int, runs: Runs) -> Said:
    return _every_nth_weekday(nth, runs)


@rule("phrase", "<_every> <part>+", "in|on? the? <parts>+")
def _every_part(parts: tuple[str, ...]) -> Said:
    return {"repeats": True, "parts": parts}


@rule("phrase", "<nth> <part>")
def _every_nth_part(nth: int, part: str) -> Said:
    return {"every": Every("day", nth), "parts": (part,)}


@rule("phrase", "on? <day_kind> <parts>")
def _weekday_mornings(days: tuple[int, ...], part: str) -> Said:
    return {"repeats": True, "weekdays": days, "parts": (part,)}


@rule("phrase", "on? every <positions> of|in <scope>")
@rule("open_phrase", "on? every <positions>")
def _every_position(positions: tuple[Position, ...], scope: Said | None = None) -> Said | None:
    if scope and "period" in scope:
        scope = None if scope["period"].unit == "month" else {"problem": "I could not follow which days you mean."}
    yearly: Said = {"yearly_months": True} if scope and "months" in scope else {}
    return joined({"repeats": True, "positions": positions}, scope, yearly)


@rule("phrase", "on? <the_place>+ <weekdays_plural> <_of_the_month>?")
def _nth_weekdays(places: tuple[int, ...], weekday: int) -> Said | None:
    positions = tuple(Position(place, weekday) for place in places)
    return {"repeats": True, "positions": positions} if max(map(abs, places)) <= 5 else None


@rule("phrase", "every <NUMBER> -|to|or <NUMBER> <unit>")
def _every_so_many(least: Token, most: Token, unit: Length) -> Said:
    """Which end is the safe one depends on what it is for."""
    one, other = (unit.times(each.value).in_words() for each in (least, most))
    return {"problem": f"That leaves the interval open. Every {one}, or every {other}?"}


@rule("phrase", "on? every <any_day>+")
def _every_date(days: tuple[Day, ...]) -> Said | None:
    return None if isinstance(days[0], int) else {"every": Every("year"), "days": days}


@rule("phrase", "every <month>+", "in <month>+ of? every year")
def _every_month_named(months: tuple[int, ...]) -> Said:
    return {"repeats": True, "months": months, "yearly_months": True}


@rule("phrase", "on? <positions> of <month>+")
def _of_months(positions: tuple[Position, ...], months: tuple[int, ...]) -> Said:
    return {"positions": positions, "months": months}


@rule("phrase", "if it falls|is on? a? <weekday>+")
def _if_weekday(days: tuple[int, ...]) -> Said:
    return {"weekdays": days}


rules.same("phrase", "of <every>")
rules.same("_of_the_month", "of|in the month")
rules.means("phrase", {"repeats": True}, "including|even on? <day_kinds>", "until further notice", "indefinitely")
rules.means("phrase", {"skips_short_months": True}, "where there is one")
rules.means("phrase", {"on_the_clock": True}, "on the clock|minutes")
rules.means("phrase", {"minutes_past": (0,)}, "on the hours", "at the top of the|every hours")
rules.means("phrase", {"minutes_past": (30,)}, "on the half hours")


@rule("minute", "<NUMBER>", ": <NUMBER>")
def _minute(number: Token) -> int | None:
    return number.value if number.value < 60 else None


rules.table("minute", {"a? quarter": 15, "half": 30})


@rule("phrase", "at <minute>+ minutes? past !<clock>", "at? <minute>+ minutes? past|after the|every hours")
def _minutes_past(minutes: tuple[int, ...]) -> Said:
    return {"minutes_past": minutes}


@rule("times", "<NUMBER> more? times|time|x|occurrences")
def _times(number: Token) -> int:
    return number.value


rules.table("times", {"twice": 2, "thrice": 3})
rules.table("per", {"a|per|every|/ day": "day", "daily": "day", "a|per|every|/ week": "week", "weekly": "week"})
rules.table("per", {"a|per|every month": "month", "monthly": "month", "a|per|every year": "year"})


@rule("phrase", "<times> <per>")
def _times_per(times: int, unit: Unit) -> Said:
    return {"times_per": times, "every": Every(unit)}


@rule("phrase", "for? <times> in? total|all?")
def _count(times: int) -> Said:
    return {"count": times}


@rule("phrase", "for? the next <NUMBER> <day_kinds>", "for <NUMBER> <day_kinds>")
def _so_many_weekdays(number: Token, days: tuple[int, ...]) -> Said:
    return {"repeats": True, "weekdays": days, "count": number.value * (2 if days == WEEKEND else 1)}


@rule("phrase", "for the next <NUMBER> <parts>")
def _so_many_parts(number: Token, part: str) -> Said:
    return {"repeats": True, "parts": (part,), "count": number.value}


rules.same("_finishing", "last? did|do|done|finish|finished|complete|completed it|so|that?", "mark|tick it done|off")
rules.same("_finishing", "last? took|take|taken|had it|one|them")
rules.means(
    "phrase",
    {"from_completion": True},
    "counted|counting? after|from|since when? i|ive have? <_finishing>",
    "counted|counting? after|from|since when? it is|was|'s last? done|finished|completed",
    "counted|counting? after|from|since the|my|every? last? completion",
    "counted|counting? after|from|since the|my? last time|one|dose",
    "counted|counting? after|from|since the? last time that? i|ive <_finishing>",
    "after finishing|completing|doing it?",
)


rules.same("_stretch", "<_days_long>", "<NUMBER> !<WORD>")
rules.same(
    "break",
    "then stop|pause|break|rest|skip|wait|nothing|none|off it? for? <_stretch>",
    "then|with|and take|have? a? <_days_long> -? off|break|pause|rest|gap",
    "then take|have? a break|pause|rest|gap of|for <_days_long>",
    "<_days_long> on ,|/|and? then? <amount> <unit>? off",
    "then <NUMBER> off",
    "followed by a? <_days_long> -? off|break|pause|rest|gap",
)


@rule("_days_long", "<length>")
def _days_long(length: Length) -> bool | None:
    return None if length.elapsed else True


@rule("bare_clock", "at? <unmarked>")
def _bare_clock(clock: Clock) -> Said:
    return {"clocks": (clock,)}


@rule("moment_part", "<part>")
def _part(part: str) -> Said:
    return {"parts": (part,)}


rules.same("moment_part", "<day>", "<open_day>", "<weak_day>", "<at_clock>", "<delay>", "<named_month>", "<bare_clock>")
rules.rule("moment", "<moment_part>", "<moment_part> ,? <moment_part> <moment_part>?")(joined)
rules.same(
    "_starting", "starting|beginning|commencing|starts|effective on|from|with?", "from", "as of|from", "start on"
)
rules.same("_ending", "until|through", "ending|ends|stopping|stop on|after?", "up to|until", "until and including")


@rule("phrase", "<_starting> <moment> on|onwards|onward?")
def _starting(moment: Said) -> Said:
    return {"start": moment}


rules.means("phrase", {"start": {}}, "starting|beginning from? right? now", "from now on")


@rule("phrase", "<_ending> <moment> inclusive?")
def _until(moment: Said) -> Said:
    return {"until": moment}


@rule("phrase", "from <moment> to|- <moment>", "between <moment> and <moment>")
def _between(first: Said, last: Said) -> Said | None:
    if len(first.get("weekdays", ())) == 1 and first.keys() == last.keys() == {"weekdays"}:
        return None
    return None if first.keys() == {"clocks"} else {"start": first, "until": last}


@rule("phrase", "from? <month> <day_number> -|to|through <day_number> !<meridiem>")
def _days_of_month(month: int, first: int, last: int) -> Said | None:
    return {"start": {"days": (Date(month, first),)}, "until": {"days": (Date(month, last),)}} if first < last else None


@rule("left_out", "on|at? the? <day_set>")
def _left_out_weekdays(days: tuple[int, ...]) -> Said:
    return {"weekdays": days}


@rule("left_out", "on? <any_day> <at_clock>?")
def _left_out_day(day: Day, clock: Said | None) -> Said | None:
    return joined({"days": (day,)}, clock)


@rule("left_out", "on? the <place>")
def _left_out_of_month(place: int) -> Said:
    return {"positions": (Position(place, ANY_DAY),)}


rules.same("left_out", "in? <named_month>", "<day>")
rules.same("_except", "except|excluding|skipping|skip for?", "but not?", "not", "apart from", "other than")


@rule("phrase", "<_except> <left_out>+", "<_except> <left_out>+ or|nor <left_out>")
def _except(left_out: tuple[Said, ...], last: Said | None = None) -> Said:
    return {"without": (*left_out, last) if last else left_out}


@rule("phrase", "due? by <moment>", "no later than <moment>", "deadline is|:? <moment>")
def _by(moment: Said) -> Said:
    return {"deadline": moment}


@rule("phrase", "before <moment>")
def _before(moment: Said) -> Said:
    whole_day = moment.keys() <= {"days", "weekdays", "which", "positions"}
    return {"deadline": {**moment, "offset": Length(days=-1)} if whole_day else moment}
