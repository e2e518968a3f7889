"""Rules for times of day."""

from app.when.grammar.parser import Rules
from app.when.grammar.said import Clock, Said, either
from app.when.grammar.tokens import Token

rules = Rules()
rule = rules.rule
_WORKING_HOURS = ((9, 17), (8, 16), (9, 18), (8, 18))

rules.same("_at", "at|around|about|approximately|approx|~", "at around|about|approximately|exactly|precisely|like")
rules.same("_oclock", "oclock", "o '? clock")
rules.table("meridiem", {"am": "am", "pm": "pm", "a m": "am", "p m": "pm"})
rules.table("letter", {"a": "am", "p": "pm"})

rules.table(
    "part",
    {
        "morning": "morning",
        "early morning": "early morning",
        "mid -? morning": "mid-morning",
        "late morning": "late morning",
        "early afternoon": "early afternoon",
        "mid -? afternoon": "mid-afternoon",
        "afternoon": "afternoon",
        "after noon": "afternoon",
        "late afternoon": "late afternoon",
        "early? evening": "evening",
        "eve": "evening",
        "late evening": "night",
        "late? night": "night",
        "lunch time": "lunchtime",
    },
)
rules.table("parts", {f"{part}s": part for part in ("morning", "afternoon", "evening", "night")})
rules.same("in_part", "in|during the? <part>", "at|around <part>")
rules.means("in_part", "early morning", "early in the morning")
rules.means("in_part", "morning", "in the am", "first thing in the morning", "first thing morning?")
rules.means("in_part", "afternoon", "in the pm")
rules.means("in_part", "night", "late at night", "late in the evening")
rules.table(
    "routine",
    {
        "at|with|during|before breakfast time?": "breakfast",
        "after breakfast": "morning",
        "before work|school": "breakfast",
        "before lunch": "late morning",
        "at|during|around|over lunch": "lunchtime",
        "after lunch": "early afternoon",
        "after school": "afternoon",
        "after work": "evening",
        "at|before|with|around dinner|supper time?": "evening",
        "after dinner|supper": "night",
        "at|before bed time?": "bedtime",
    },
)


def _half_of(hour: Token) -> str:
    return "24" if hour.text[0] == "0" or hour.value > 12 or hour.value == 0 else ""


@rule("hour", "<NUMBER>")
def _hour(hour: Token) -> Clock | None:
    return Clock(hour.value, 0, _half_of(hour)) if hour.value <= 24 and (hour.spelled or len(hour.text) < 3) else None


@rule("figures", "<CLOCK>")
def _with_colon(token: Token) -> Clock:
    return Clock(token.value, token.numbers[1], _half_of(token), sum(token.numbers[2:]))


@rule("hour_and_minute", "<DECIMAL>")
def _with_point(token: Token) -> Clock | None:
    hour, minute = token.numbers
    return Clock(hour, minute, _half_of(token)) if hour < 24 and minute < 60 and token.text[-3] == "." else None


rules.same("_counted", "minutes|day|days|week|weeks|month|months|year|years")


@rule("hour_and_minute", "<hour> <NUMBER> !<_counted>", "<hour> : <NUMBER> !<_counted>")
def _side_by_side(hour: Clock, minute: Token) -> Clock | None:
    fits = minute.value < 60 and (minute.value >= 10 or minute.text[0] == "0")
    return hour._replace(minute=minute.value) if fits else None


@rule("hour_and_minute", "<hour> - <NUMBER>")
def _hyphenated(hour: Clock, minute: Token) -> Clock | None:
    return _side_by_side(hour, minute) if minute.spelled or minute.value > 24 else None


@rule("hour_and_minute", "<hour> -? oh|o|zero -? <NUMBER>")
def _oh_five(hour: Clock, minute: Token) -> Clock | None:
    return hour._replace(minute=minute.value) if minute.value < 10 else None


@rule("compact", "<NUMBER>")
def _compact(token: Token) -> Clock | None:
    hour, minute = divmod(token.value, 100)
    if token.spelled or len(token.text) not in (3, 4) or hour > 23 or minute > 59:
        return None
    return Clock(hour, minute, "24" if token.text[0] == "0" or hour > 12 else "")


@rule("military", "<compact> hours|h")
@rule("military", "oh|zero? <hour> hundred hours?")
def _military(clock: Clock) -> Clock:
    return clock._replace(half="24")


@rule("marked", "<hour> h <NUMBER>")
def _continental(hour: Clock, minute: Token) -> Clock | None:
    return Clock(hour.hour, minute.value, "24") if len(minute.text) == 2 else None


rules.same("face", "<figures>", "<hour>", "<hour_and_minute>")
rules.same("marked", "<figures> hours|h?", "<military>", "<face> <_oclock>", "<face> -? ish")
rules.means("marked", Clock(12, 0, "pm"), "12|twelve|12:00? <_oclock>? noon", "12|twelve? mid -? day", "high noon")
rules.means("marked", Clock(0, 0, "midnight"), "12|twelve|12:00? <_oclock>? midnight", "12|twelve? mid night")


@rule("marked", "<face> <_oclock>? <meridiem>", "<compact> <meridiem>")
@rule("lettered", "<face> <letter>", "<compact> <letter>")
def _with_meridiem(clock: Clock, half: str) -> Clock:
    return clock._replace(half=half)


@rule("marked", "<face> <_oclock>? <in_part>", "<compact> <in_part>")
def _with_part(clock: Clock, part: str) -> Clock:
    return clock if clock.half else clock._replace(half=part)


rules.means("quarter", 15, "a? quarter")
rules.same("fraction", "<quarter>")
rules.table("fraction", {"half": 30, "three quarters": 45})


@rule("fraction", "<NUMBER> minutes")
def _minutes(number: Token) -> int | None:
    return number.value if 0 < number.value < 60 else None


@rule("round_minutes", "<NUMBER>")
def _round_minutes(number: Token) -> int | None:
    return number.value if number.value in (5, 10, 15, 20, 25) else None


@rule("marked", "<fraction> -? past -? <clock>", "<round_minutes> past|after <clock>", "<fraction> after <hour>")
def _past(minutes: int, clock: Clock) -> Clock:
    return clock._replace(early=-minutes)


@rule("marked", "<fraction> to|until <clock>", "<quarter> of <hour> !<unit>")
@rule("colloquial", "<round_minutes> to|until <clock>")
def _to(minutes: int, clock: Clock) -> Clock:
    return clock._replace(early=minutes)


@rule("colloquial", "half <hour>", "half <marked>")
def _british_half(clock: Clock) -> Clock | None:
    return None if clock.minute else clock._replace(minute=30)


@rule("colloquial", "<hour> h|hours")
def _whole_hour(clock: Clock) -> Clock:
    return clock._replace(half="24")


@rule("late_hour", "<hour> h")
def _late_hour(clock: Clock) -> Clock | None:
    return clock if 12 < clock.hour < 24 else None


rules.same("clock", "<marked>", "<face>")
rules.same("unmarked", "<colloquial>", "<lettered>", "<face>")
rules.same("another", "at? <marked>", "at? <unmarked>")
rules.same("another_marked", "at? <marked>")
rules.same("_sharp", "sharp|exactly|ish", "on the dot", "or so")


@rule("at_clock", "<_at>? <marked> <_sharp>?", "<_at> <unmarked> <_sharp>", "<_at> <lettered>", "after <marked>")
@rule("open_phrase", "<_at> <unmarked>")
@rule("weak_phrase", "for? !<length> <unmarked>", "for? <late_hour>")
def _one_clock(clock: Clock) -> Said:
    return {"clocks": (clock,)}


@rule("weak_phrase", "at|for? <compact>")
def _compact_alone(clock: Clock) -> Said | None:
    return {"clocks": (clock,)} if clock.minute % 15 == 0 or (clock.half == "24" and clock.hour < 10) else None


@rule("at_clock", "<marked> ,|and|& and? <another_marked>+")
@rule("open_phrase", "<_at> <clock> ,|and|& and? <another>+")
def _several_clocks(first: Clock, more: tuple[Clock, ...]) -> Said:
    clocks = (first, *more)
    if any(clock.half == "24" and clock.hour > 12 for clock in clocks):
        clocks = tuple(clock._replace(half=clock.half or "24") for clock in clocks)
    return {"clocks": clocks}


rules.same("another_compact", "at? <compact> hours|h?")


@rule("at_clock", "at? <compact> hours|h? ,|and|& and? <another_compact>+")
def _on_a_chart(first: Clock, more: tuple[Clock, ...]) -> Said | None:
    """As in "0800, 1400 and 2000". Years and amounts do not look so: none begins with a nought, and few are round."""
    clocks = (first, *more)
    fits = (first.half == "24" and first.hour < 10) or all(each.half and each.minute in (0, 30) for each in clocks)
    return {"clocks": tuple(clock._replace(half="24") for clock in clocks)} if fits else None


rules.same("_rather_than", ",|(|-? and|but? not", ",|(? instead of", ",|(? rather than")
rule("at_clock", "<_at> <clock> <_rather_than> <_another> )|,?", "not <_another> ,? but at? <clock>")(_one_clock)
rules.same("_another", "<another>")


rules.same("_of_a_day", "of <day>", "of <holiday>")


@rule("at_clock", "<in_part>+", "in the <part>+", "on the <part>+ =<_of_a_day>")
@rule("weak_phrase", "<part>+")
def _in_parts(parts: tuple[str, ...]) -> Said:
    return {"parts": parts}


@rule("at_clock", "<routine>+")
def _by_routine(parts: tuple[str, ...]) -> Said:
    return {"parts": parts, "vague": "I don't know when that is for you."}


@rule("phrase", "from <clock> to|until|through|- <clock>", "between <clock> and|-|to|& <clock>")
@rule("phrase", "at? <marked> to|until|through|- <clock>", "at? <hour> - <marked>")
@rule("weak_phrase", "<hour> -|to <clock>")
def _window(first: Clock, last: Clock) -> Said:
    return {"window": (first, last)}


rules.table("weak_phrase", {"am": {"parts": ("morning",)}, "pm": {"parts": ("afternoon",)}})
rules.means("at_clock", {"same_time": True}, "at? this|the? same time", "at? this time")
rules.means("at_clock", {"parts": ("the end of the day",)}, "at? the? end of the? work|working|business? day")
rules.means("at_clock", {"parts": ("the end of the day",)}, "at? the? eod|cob", "at? close of business|play")
rules.means(
    "phrase",
    either(
        "working hours",
        {f"{a:02}:00 to {b}:00": {"window": (Clock(a, 0, "24"), Clock(b, 0, "24"))} for a, b in _WORKING_HOURS},
    ),
    "during|in my|the? work|working|business|office hours",
    "during the work? day|workday",
)
rules.same("phrase", "<at_clock>")
