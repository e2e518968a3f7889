"""What holds for any text, and for any schedule."""

from datetime import UTC, date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from app.base.errors import BadInput
from app.when.fires import checked, fires
from app.when.read import read, read_answer, read_days, read_time
from app.when.reading import MAX_TEXT, Context
from app.when.schedule import Once, Recurring
from app.when.summary import summary
from benchmarks.reading import OWN_SENTENCES, own_cases

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
SENTENCES = [case.text for path in sorted(OWN_SENTENCES.glob("*.txt")) for case in own_cases(path)]
WORDS = sorted({word for sentence in SENTENCES for word in sentence.split()})
ZONES = ["America/New_York", "Europe/Berlin", "Australia/Lord_Howe", "Asia/Kolkata", "Pacific/Auckland", "UTC"]

moments = st.datetimes(datetime(2026, 1, 1), datetime(2028, 12, 31)).map(lambda at: at.replace(second=0, microsecond=0))
contexts = st.builds(Context, moments.map(lambda at: at.replace(tzinfo=UTC)), st.sampled_from(ZONES).map(ZoneInfo))
sentences = st.sampled_from(SENTENCES)
places = st.integers(0, 60)
texts = st.one_of(
    st.text(max_size=MAX_TEXT),
    st.lists(st.sampled_from(WORDS) | st.integers(0, 10**9).map(str), max_size=12).map(" ".join),
    st.builds(lambda one, end, other, start: one[:end] + other[start:], sentences, places, sentences, places),
)


def some(values, most=3):
    return st.lists(st.sampled_from(list(values)), min_size=1, max_size=most, unique=True).map(
        lambda chosen: ",".join(map(str, chosen))
    )


def field(low, high, *more):
    return st.one_of(st.just("*"), some(range(low, high + 1)), *map(st.just, more))


cron_lines = st.tuples(
    some(range(60), 2) | st.sampled_from(["*/15", "*/30", "0"]),
    field(0, 23, "9-17"),
    st.just("*") | field(1, 31, "L"),
    st.just("*") | field(1, 12),
    st.just("*") | field(0, 6, "1-5", "3#2", "5L"),
).map(" ".join)
DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
rules = st.builds(
    "FREQ={};INTERVAL={};BYHOUR={};BYMINUTE={}".format,
    st.one_of(
        st.sampled_from(["DAILY", "WEEKLY", "MONTHLY", "YEARLY"]),
        some(DAY_CODES).map("WEEKLY;BYDAY={}".format),
        some([*range(1, 32), -1, -2]).map("MONTHLY;BYMONTHDAY={}".format),
        some(f"{place}{day}" for place in (1, 2, 4, -1) for day in DAY_CODES).map("MONTHLY;BYDAY={}".format),
        some([1, 3, -1], 2).map("MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS={}".format),
        st.builds("YEARLY;BYMONTH={};BYMONTHDAY={}".format, some(range(1, 13)), st.integers(1, 28)),
    ),
    st.integers(1, 4),
    st.integers(0, 23),
    st.integers(0, 59),
)
bounds = st.fixed_dictionaries(
    {},
    optional={
        "start": moments,
        "until": moments,
        "count": st.integers(1, 8),
        "exceptions": st.lists(st.dates(date(2026, 1, 1), date(2028, 12, 31)), max_size=2).map(tuple),
        "tz": st.sampled_from(ZONES),
    },
)
schedules = st.one_of(
    st.builds(Once, moments, st.none() | st.sampled_from(ZONES)),
    st.builds(lambda line, more: Recurring(cron=(line,), **more), cron_lines, bounds),
    st.builds(lambda rule, more: Recurring(rrule=(rule,), **more), rules, bounds),
    st.builds(lambda minutes, more: Recurring(every_seconds=60 * minutes, **more), st.integers(1, 3000), bounds),
)


def upcoming(schedule, context):
    return list(islice(fires(schedule, after=context.now, zone=context.zone), 12))


def assert_sound(reading, text, context):
    assert (reading.schedule is not None) == (reading.kind in ("once", "recurring"))
    assert reading.kind == "none" or reading.summary
    assert all(at > context.now for at in reading.next)
    assert all(0 <= start < end <= len(text) for start, end in reading.spans)


@seeded
@given(texts, contexts)
def test_any_text_is_read_without_a_fault(text, context):
    assert_sound(read(text, context), text, context)
    assert_sound(read_answer("remind me to stretch", text, context), text, context)
    timed = read_time(text, context, like=context.now + timedelta(days=2))
    assert_sound(timed, text, context)
    assert timed.kind != "none"
    days = read_days(text, context)
    assert days is None or days[0] <= days[1]


@seeded
@given(schedules, contexts)
def test_a_summary_reads_back_as_the_same_fires(schedule, context):
    try:
        schedule = checked(schedule, now=context.now, zone=context.zone)
    except BadInput:
        assume(False)
    assume(upcoming(schedule, context))
    words = summary(schedule, now=context.now, zone=context.zone)

    again = read_time(words, context)

    assert again.schedule, (words, again.summary)
    assert upcoming(again.schedule, context) == upcoming(schedule, context), (words, again.summary)


@seeded
@given(sentences, contexts)
def test_every_option_on_offer_is_taken_when_chosen(text, context):
    first = read(text, context)
    for assumption in first.assumed:
        for option in assumption.options:
            second = read(text, context, {assumption.key: option.value})
            chosen = {each.key: each.chosen for each in second.assumed}
            assert second.kind == "ask" or chosen[assumption.key] == option.value
