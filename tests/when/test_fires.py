from datetime import UTC, date, datetime, timedelta
from itertools import islice
from zoneinfo import ZoneInfo

import pytest
from dateutil.rrule import rrulestr
from hypothesis import given, settings
from hypothesis import strategies as st

from app.base.errors import BadInput
from app.when.fires import checked, fires, next_fire, restarted
from app.when.schedule import Manual, Once, Recurring

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2026, 3, 4, 10, 15, 23, tzinfo=BERLIN)
at = datetime.fromisoformat


def coming(schedule, after="2026-03-04T10:15:23", zone="Europe/Berlin", n=3):
    zone = ZoneInfo(zone)
    after = at(after) if at(after).tzinfo else at(after).replace(tzinfo=zone)
    found = fires(checked(schedule, now=after, zone=zone), after=after, zone=zone)
    return [f"{fire.astimezone(zone):%m-%d %H:%M%z}" for fire in islice(found, n)]


def cron(*lines, **more):
    return Recurring(cron=lines, **more)


def rule(*lines, **more):
    return Recurring(rrule=lines, **more)


def test_nine_on_weekdays_stays_nine_across_the_autumn_change():
    assert coming(cron("0 9 * * 1-5"), "2026-10-23T09:00", n=1) == ["10-26 09:00+0100"]


def test_a_time_with_no_zone_is_where_the_machine_is():
    assert coming(Once(at("2026-03-05T13:00")), zone="Pacific/Auckland") == ["03-05 13:00+1300"]
    assert coming(Once(at("2026-03-05T13:00"), "asia/tokyo")) == ["03-05 05:00+0100"]


def test_a_past_or_undated_schedule_is_kept_and_never_fires():
    assert coming(Once(at("2020-01-01T09:00"))) == coming(Manual()) == []


@pytest.mark.parametrize(
    ("zone", "hour", "minute", "after", "expected"),
    [
        ("Europe/Berlin", 2, 30, "2026-03-28T12:00", ["03-29 03:00+0200", "03-30 02:30+0200"]),
        ("Europe/Berlin", 2, 30, "2026-10-24T12:00", ["10-25 02:30+0200", "10-26 02:30+0100"]),
        ("Europe/Berlin", 2, 30, "2026-10-25T02:10+01:00", ["10-26 02:30+0100", "10-27 02:30+0100"]),
        ("Australia/Lord_Howe", 2, 15, "2026-10-03T12:00", ["10-04 02:30+1100", "10-05 02:15+1100"]),
        ("Australia/Lord_Howe", 1, 45, "2026-04-04T12:00", ["04-05 01:45+1100", "04-06 01:45+1030"]),
        ("America/Santiago", 0, 0, "2026-09-05T12:00", ["09-06 01:00-0300", "09-07 00:00-0300"]),
        ("America/Santiago", 23, 30, "2026-04-04T12:00", ["04-04 23:30-0300", "04-05 23:30-0400"]),
    ],
)
def test_a_skipped_time_fires_when_the_gap_ends_and_a_repeated_one_once(zone, hour, minute, after, expected):
    assert coming(cron(f"{minute} {hour} * * *"), after, zone, 2) == expected
    assert coming(rule(f"FREQ=DAILY;BYHOUR={hour};BYMINUTE={minute}"), after, zone, 2) == expected


def test_a_wildcard_job_runs_through_a_repeated_hour():
    expected = ["10-25 02:30+0200", "10-25 02:00+0100", "10-25 02:30+0100", "10-25 03:00+0100"]
    assert coming(cron("*/30 * * * *"), "2026-10-25T02:10+02:00", n=4) == expected


def test_a_wildcard_job_misses_nothing_after_a_half_hour_change():
    assert coming(cron("*/30 9 * * *"), "2026-10-03T12:00", "Australia/Lord_Howe", 1) == ["10-04 09:00+1100"]


def test_an_interval_keeps_its_elapsed_length():
    assert coming(Recurring(every_seconds=86400), "2026-03-27T09:00", n=2) == ["03-28 09:00+0100", "03-29 10:00+0200"]


def test_lines_merge_without_doubles():
    expected = ["03-05 00:00+0100", "03-05 09:00+0100", "03-06 00:00+0100"]
    assert coming(cron("@daily", "0 0,9 * * *")) == expected


def test_count_runs_from_the_start_and_passes_over_exceptions():
    left_out = (date(2026, 3, 5), at("2026-03-06T09:00"))
    schedule = cron("0 9 * * *", start=at("2026-03-03T00:00"), count=4, exceptions=left_out)
    assert coming(schedule) == ["03-07 09:00+0100", "03-08 09:00+0100"]


def test_until_includes_its_own_moment():
    assert coming(cron("0 9 * * *", until=at("2026-03-06T09:00"))) == ["03-05 09:00+0100", "03-06 09:00+0100"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rrule:freq=daily;byhour=9;count=2", ["03-05 09:00+0100", "03-06 09:00+0100"]),
        ("FREQ=DAILY;COUNT=1", ["03-05 10:15+0100"]),
        ("FREQ=DAILY;BYHOUR=9;UNTIL=20260305", ["03-05 09:00+0100"]),
        ("DTSTART;TZID=Asia/Tokyo:20260310T170000\r\nRRULE:FREQ=WEEKLY;COUNT=1", ["03-10 09:00+0100"]),
        ("DTSTART:20260310T080000 RRULE:FREQ=DAILY;COUNT=2\nEXDATE:20260310T080000", ["03-11 08:00+0100"]),
        ("FREQ=DAILY;DTSTART=20260310T080000Z;COUNT=1", ["03-10 09:00+0100"]),
        ("FREQ=MONTHLY;BYDAY=1TH,FR;BYHOUR=9;COUNT=2", ["03-05 09:00+0100", "03-06 09:00+0100"]),
    ],
)
def test_rules_work_as_people_paste_them(text, expected):
    assert coming(rule(text)) == expected


def test_a_minutely_rule_from_decades_ago_still_answers():
    schedule = rule("FREQ=MINUTELY;INTERVAL=7", start=datetime(1990, 1, 1))
    fire = next_fire(schedule, after=NOW, zone=UTC)
    assert timedelta() < fire - NOW <= timedelta(minutes=7)
    assert (fire - datetime(1990, 1, 1, tzinfo=UTC)) % timedelta(minutes=7) == timedelta()


@settings(derandomize=True, deadline=None, max_examples=200)
@given(
    pattern=st.sampled_from(
        [
            *("YEARLY", "YEARLY;BYDAY=20MO", "YEARLY;BYWEEKNO=1,20;BYDAY=MO", "YEARLY;BYYEARDAY=100,-1"),
            *("YEARLY;BYMONTH=5;BYDAY=-1MO", "MONTHLY", "MONTHLY;BYDAY=2TU,-1FR", "MONTHLY;BYMONTHDAY=-2,31"),
            *("MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1,-1", "WEEKLY", "WEEKLY;BYDAY=SU,TU;WKST=SU", "DAILY"),
            *("DAILY;BYMONTH=1;BYHOUR=9,21", "HOURLY;BYMINUTE=0,20", "HOURLY;BYDAY=SA", "MINUTELY;BYHOUR=9"),
        ]
    ),
    interval=st.sampled_from([1, 2, 3, 5, 11]),
    start=st.datetimes(datetime(2024, 1, 1), datetime(2027, 1, 1)),
    days=st.integers(0, 60),
)
def test_rules_fire_when_dateutil_says(pattern, interval, start, days):
    text, start = f"FREQ={pattern};INTERVAL={interval}", start.replace(microsecond=0, tzinfo=UTC)
    after = start + timedelta(days=days)
    expected = [fire for fire in rrulestr(text, dtstart=start).xafter(after, count=4) if fire.year < 2070]
    assert list(islice(fires(rule(text, start=start), after=after, zone=UTC), len(expected))) == expected


@pytest.mark.parametrize(
    ("schedule", "cause"),
    [
        (cron("61 9 * * *"), "minute field"),
        (cron("0 9 * * 8"), "day-of-week field"),
        (cron("0 9 * *"), "five fields"),
        (cron("* * * * * *"), "six fields"),
        (cron("0 9 30 2 *"), "never fires"),
        (cron("0 9 * * *", tz="Mars/Olympus"), "no time zone"),
        (cron("0 9 * * *", count=0), "count"),
        (cron("0 9 * * *", from_completion=True), "completion"),
        (cron("0 9 * * *", start=at("2026-05-02"), until=at("2026-05-01")), "ends before"),
        (cron("0 9 * * *", exceptions=(date(2026, 1, 1),) * 1001), "exceptions"),
        (cron(*["0 9 * * *"] * 65), "lines"),
        (cron("0," * 600 + "0 9 * * *"), "characters"),
        (rule("FREQ=SECONDLY"), "once a minute"),
        (rule("FREQ=MINUTELY;BYSECOND=0,30"), "once a minute"),
        (rule("FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30"), "never fires"),
        (rule("FREQ=HOURLY;INTERVAL=2;BYHOUR=9", start=at("2026-05-02T08:00")), "never fires"),
        (rule("FREQ=DAILY;INTERVAL=0"), "INTERVAL"),
        (rule("FREQ=WEEKLY;BYDAY=XX"), "weekday"),
        (rule("FREQ=YEARLY;BYEASTER=0"), "not supported"),
        (rule("FREQ=DAILY;UNTIL=soon"), "UNTIL"),
        (rule(" "), "FREQ"),
        (Recurring(), "exactly one"),
        (cron("0 9 * * *", every_seconds=60), "exactly one"),
        (Recurring(every_seconds=59), "once a minute"),
        (Recurring(every_seconds=10**30), "ten years"),
        (Once(datetime(9999, 12, 31)), "year 9999"),
    ],
)
def test_a_schedule_that_cannot_work_is_refused_with_the_cause(schedule, cause):
    with pytest.raises(BadInput, match=cause):
        checked(schedule, now=NOW, zone=BERLIN)


@pytest.mark.parametrize(
    ("schedule", "done", "expected"),
    [
        (Recurring(every_seconds=7200), "2026-03-10T14:05", ["03-10 16:05+0100", "03-10 18:05+0100"]),
        (rule("FREQ=DAILY;INTERVAL=3;BYHOUR=9"), "2026-03-10T07:00", ["03-13 09:00+0100", "03-16 09:00+0100"]),
        (rule("FREQ=WEEKLY;BYDAY=MO;BYHOUR=9"), "2026-03-11T20:00", ["03-18 09:00+0100", "03-25 09:00+0100"]),
        (rule("FREQ=MONTHLY"), "2027-01-30T20:00", ["02-28 10:15+0100", "03-30 10:15+0200"]),
    ],
)
def test_a_repeat_runs_on_from_its_completion(schedule, done, expected):
    again = restarted(checked(schedule, now=NOW, zone=BERLIN), done_at=at(done).replace(tzinfo=BERLIN), zone=BERLIN)
    assert coming(again, done, n=2) == expected
