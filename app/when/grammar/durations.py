"""Rules for lengths of time: how long from now, and how long before or after something else."""

from app.when.grammar.parser import Rules
from app.when.grammar.said import Said, either
from app.when.grammar.tokens import Token
from app.when.lengths import Length

rules = Rules()
rule = rules.rule
_MOST_WORKDAYS = 2000

rules.table(
    "unit",
    {
        "seconds|second|s": Length(seconds=1),
        "minutes|m": Length(seconds=60),
        "hours|h": Length(seconds=3600),
        "day|days|d": Length(days=1),
        "nights|mornings|evenings": Length(days=1),
        "business|working|work day|days": Length(workdays=1),
        "workdays|weekdays": Length(workdays=1),
        "week|weeks|w": Length(days=7),
        "fortnight|fortnights": Length(days=14),
        "month|months|mo": Length(months=1),
        "year|years": Length(months=12),
    },
)
rules.table(
    "amount",
    {
        "a|an|another": 1,
        "a? couple of?": 2,
        "a? half -? a|an?": 0.5,
        "1/2|½ an?": 0.5,
        "a? quarter of? an?": 0.25,
        "three|3 quarters of an": 0.75,
    },
)
rules.same("_and_a_half", "and|& a? half", "1/2|½")


@rule("amount", "<NUMBER> more?", "another <NUMBER>", "<DECIMAL>")
def _figure(token: Token) -> float:
    return float(token.text) if token.kind == "DECIMAL" else token.value


@rule("amount", "<NUMBER> <_and_a_half>")
def _with_half(number: Token) -> float:
    return number.value + 0.5


@rule("amount", "a|one hundred and? <NUMBER>?")
def _hundred(more: Token | None) -> int:
    return 100 + (more.value if more else 0)


@rule("span", "<amount> -? <unit>")
def _span(amount: float, unit: Length) -> Length | None:
    return unit.times(amount) if amount * unit.workdays <= _MOST_WORKDAYS else None


@rule("span", "<amount> <unit> <_and_a_half>")
def _span_and_a_half(amount: float, unit: Length) -> Length | None:
    return _span(amount + 0.5, unit)


@rule("span", "<NUMBER> h <NUMBER>")
def _hours_and_minutes(hours: Token, minutes: Token) -> Length | None:
    return Length(seconds=hours.value * 3600 + minutes.value * 60) if minutes.value < 60 else None


@rule("span", "<NUMBER> hours <NUMBER> !<unit> !<meridiem>")
def _minutes_implied(hours: Token, minutes: Token) -> Length | None:
    return _hours_and_minutes(hours, minutes) if minutes.value >= 10 and minutes.value % 5 == 0 else None


@rule("length", "<span>", "<span> ,|and? <span>", "<span> ,|and? <span> ,|and? <span> <span>?")
def _descending(*spans: Length | None) -> Length | None:
    total = Length()
    for span in filter(None, spans):
        if total != Length() and span.roughly() >= total.roughly():
            return None
        total += span
    return total


rules.same("_roughly", "about|around|exactly|like|roughly|approximately|just|~", "the next")
rules.same("_from_now", "from right? now", "later|hence", "'s|'? time", "or so", "-? ish")


@rule(
    "delay",
    "in|after|within <_roughly>? <length> <_from_now>? !<_ahead_of>",
    "<length> from right? now",
    "<length> later|hence !<day>",
)
@rule(
    "delay",
    "when|once|after it 's|has been <length>",
    "when|once|after <length> is|are|has|have up|passed|over|elapsed|gone by?",
)
def _delay(length: Length) -> Said:
    return {"delay": length}


@rule("delay", "in <NUMBER> -|to|or <NUMBER> <unit>")
def _between(least: Token, most: Token, unit: Length) -> Said:
    lengths = [unit.times(each.value) for each in (least, most)]
    return either("amount", {f"in {length.in_words()}": {"delay": length} for length in lengths})


@rule("weak_phrase", "in <NUMBER>")
def _minutes_unsaid(number: Token) -> Said | None:
    units = {"minutes": Length(seconds=60), "hours": Length(seconds=3600), "days": Length(days=1)}
    readings: dict[str, Said] = {name: {"delay": unit.times(number.value)} for name, unit in units.items()}
    return either("unit", readings) if number.value <= 120 else None


rules.same("_earlier", "before|beforehand|earlier|early|prior|ahead", "prior|ahead to|of", "in advance of?")
rules.same("_ahead_of", "before !i|you|we|it|they", "prior|ahead")
rules.same("_earlier", "ahead of time", "before hand|that|then", "before it starts|begins?", "'s? notice|warning")


@rule("offset", "<length> <_earlier>", "<length> 's? notice|warning before|of|for")
def _before(length: Length) -> Said:
    return {"offset": length.times(-1)}


@rule("offset", "in? <length> after|from", "<length> after that|then")
def _after(length: Length) -> Said:
    return {"offset": length}


@rule("offset", "<length> on? =<_near_day>")
def _weeks_on(length: Length) -> Said | None:
    """British: a week today, a fortnight on Friday."""
    return {"offset": length} if length == Length(days=length.days) and length.days in (7, 14, 21) else None


rules.same("_near_day", "today|tomorrow", "<weekday>")
rules.means("offset", {"offset": Length(days=-1)}, "on? the? day before|prior to?")
rules.means("offset", {"offset": Length(days=-7)}, "the week before")
rules.means("offset", {"offset": Length()}, "on? that same? day !<WORD>", "on? the same day !<WORD>")
rules.means(
    "offset", {"offset": Length(), "parts": ("morning",)}, "on|in? the morning of !<WORD> !<NUMBER> !<ORDINAL> !<DATE>"
)
rules.means("offset", {"offset": Length(days=1)}, "on? the? day after")
rules.means("offset", {"offset": Length(days=-1), "parts": ("night",)}, "on? the night|evening before")


@rule("phrase", "for|over <_roughly>? <length>", "for the coming|following <length>")
@rule("weak_phrase", "<length>")
def _bare(length: Length) -> Said:
    return {"length": length}


@rule("phrase", "for the next|coming <unit>")
def _the_next(unit: Length) -> Said:
    return {"length": unit}


rules.same("phrase", "<delay>", "<offset>")
rules.means(
    "phrase",
    {"vague": "That is not a time I can set."},
    "later on?",
    "soon|shortly|sometime|eventually|asap",
    "at? some time|point",
    "in a little? bit|while|moment",
    "in? a? few|several <unit> <_earlier>?",
    "every so often",
    "every now and then|again",
    "every once in a while",
)
rules.means(
    "phrase",
    {"problem": "That does not say which days. When should I remind you?"},
    "on? most days|mornings|afternoons|evenings|nights|weekdays|weekends",
)
rules.means("phrase", {"undated": True}, "with? no due? date|time|deadline", "someday|anytime", "some day", "any time")
rules.means("weak_phrase", {"undated": True}, "whenever")
