from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from app.when.fires import checked
from app.when.schedule import Manual, Once, Recurring
from app.when.summary import length_in_words, moment_in_words, summary

ZONE = ZoneInfo("America/New_York")
NOW = datetime(2026, 3, 4, 10, 15, tzinfo=ZONE)
at = datetime.fromisoformat


def words(schedule):
    return summary(checked(schedule, now=NOW, zone=ZONE), now=NOW, zone=ZONE)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("0 15 * * 5", "every Friday at 15:00"),
        ("30 7 * * 1-5", "every weekday at 07:30"),
        ("0 8 * * 1-6", "every day except Sunday at 08:00"),
        ("0 9,21 * * *", "every day at 09:00 and 21:00"),
        ("@hourly", "every hour on the hour"),
        ("*/30 * * * *", "every 30 minutes on the clock"),
        ("5,20 * * * *", "every hour at 5 and 20 minutes past"),
        ("*/15 9-16 * * 1-5", "every 15 minutes from 09:00 to 16:45 on weekdays"),
        ("0 9 1,15 * *", "every month on the 1st and 15th at 09:00"),
        ("0 9 31 * *", "every month on the 31st where there is one at 09:00"),
        ("0 9 LW * *", "every month on the last working day at 09:00"),
        ("0 9 * * 3#3", "every month on the third Wednesday at 09:00"),
        ("0 8 14 2 *", "every year on 14 February at 08:00"),
        ("0 9 13 * 5", "every month on the 13th at 09:00; every Friday at 09:00"),
    ],
)
def test_a_cron_line_in_words(line, expected):
    assert words(Recurring(cron=(line,))) == expected


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        (Manual(), "no date"),
        (Once(at("2026-03-05T09:00")), "tomorrow at 09:00"),
        (Once(at("2026-03-05T09:00"), "Europe/London"), "Thursday 5 March at 09:00 Europe/London time"),
        (Recurring(every_seconds=1200), "every 20 minutes"),
        (Recurring(every_seconds=14400, start=at("2026-03-05T06:00")), "every 4 hours, starting tomorrow at 06:00"),
        (
            Recurring(rrule=("FREQ=WEEKLY;INTERVAL=2;UNTIL=20260601",), start=at("2026-03-10T09:00")),
            "every other Tuesday at 09:00, until 1 June",
        ),
        (
            Recurring(rrule=("FREQ=WEEKLY;INTERVAL=2",), start=at("2026-03-03T09:00")),
            "every other Tuesday at 09:00, starting Tuesday 17 March",
        ),
        (
            Recurring(cron=("0 9 * * *",), start=at("2026-03-03T00:00"), count=5, exceptions=(date(2026, 3, 6),)),
            "every day at 09:00, 3 more times, except 6 March",
        ),
        (Recurring(cron=("0 9 30 * *", "0 9 L 2 *")), "every month on the 30th at 09:00"),
        (
            Recurring(rrule=("FREQ=YEARLY;BYWEEKNO=20;BYDAY=MO;BYHOUR=9",)),
            "every Monday in week number 20 at 09:00",
        ),
    ],
)
def test_a_schedule_in_words(schedule, expected):
    assert words(schedule) == expected


@pytest.mark.parametrize(
    ("moment", "expected"),
    [
        ("2026-03-04T10:15:10", "today at 10:15:10"),
        ("2026-03-04T14:05:10", "today at 14:05"),
        ("2026-03-03T22:00", "yesterday at 22:00"),
        ("2027-01-04T14:00Z", "Monday 4 January 2027 at 09:00"),
    ],
)
def test_a_moment_in_words(moment, expected):
    assert moment_in_words(at(moment), now=NOW, zone=ZONE) == expected


def test_a_length_in_words():
    lengths = [timedelta(seconds=10), timedelta(minutes=90), timedelta(days=3)]
    assert [length_in_words(length) for length in lengths] == ["10 seconds", "1 hour 30 minutes", "3 days"]
