from datetime import UTC, timedelta
from itertools import takewhile

import recurring_ical_events
from icalendar import Calendar

from app.when.fires import fires
from tests.support.virtual import cron, every, once
from tests.transfer.leaving import export


def rule(text, **fields):
    return {"type": "recurring", "rrule": text, **fields}


SCHEDULES = {
    "once": once("2027-06-01T09:00"),
    "weekdays": cron("0 9 * * 1-5"),
    "abroad": cron("30 7 * * 0", tz="America/New_York"),
    "either day": cron("0 8 13 * 5"),
    "both days": cron("0 8 */2 * 1"),
    "last day": cron("0 18 L 2,6 *"),
    "numbered": cron("15 10 * * 2#2,5L"),
    "in the clock change": cron("30 2 * 3,10 0"),
    "two lines that meet": cron(["0 9 * * 1", "0 9,17 1 * *"]),
    "counted": cron("0 9 * * *", count=7, **{"except": ["2027-03-03"]}),
    "ending": cron("0 9,21 * * 6", until="2027-05-01T12:00"),
    "interval": every(60 * 37),
    "odd interval": {"type": "recurring", "every_seconds": 90, "count": 20},
    "fortnightly": rule("FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,TU;WKST=SU", **{"except": ["2027-03-16", "2029-03-13"]}),
    "last work day": rule("FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1;BYHOUR=16"),
    "its own count": rule("FREQ=DAILY;INTERVAL=3;COUNT=9", start="2027-02-20T10:00"),
    "leap day": rule("FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=29;BYHOUR=9"),
    "past midnight": {"type": "anchor", "anchor": "bedtime", "offset_minutes": 150, "weekdays": ["fri"]},
    "window": {"type": "window", "window": "work"},
}


def expanded(folder, since, days):
    calendar, found = Calendar.from_ical((folder / "schedule.ics").read_bytes()), {}
    assert not calendar.get_missing_tzids()
    for event in recurring_ical_events.of(calendar).between(since, since + timedelta(days=days)):
        found.setdefault(str(event["SUMMARY"]), []).append(event.start.astimezone(UTC))
    return {name: sorted(times) for name, times in found.items()}


def fired(kith, task, days):
    now = kith.clock.now()
    coming = fires(task.schedule, after=now, zone=kith.clock.zone())
    return list(takewhile(lambda at: at < now + timedelta(days=days), coming))


async def test_a_calendar_expands_the_schedule_to_the_same_times(kith):
    tasks = [await kith.add(name, schedule) for name, schedule in SCHEDULES.items()]
    await kith.add("no time", {"type": "manual"})
    await kith.engine.tasks.hold((await kith.add("paused", every(60))).id)

    found = expanded(await export(kith), kith.clock.now(), 800)

    assert set(found) == set(SCHEDULES)
    for task in tasks:
        # Past the first 400 days, a clock change and a meeting of two rules are left to the calendar.
        days = 400 if task.description in ("in the clock change", "two lines that meet", "either day") else 800
        end = kith.clock.now() + timedelta(days=days)
        assert [at for at in found[task.description] if at < end] == fired(kith, task, days), task.description


async def test_what_was_done_ahead_is_not_in_the_calendar_and_words_stay_words(kith):
    words = "pay; tax, é\\ END:VEVENT " + "long " * 30 + "end"
    task = await kith.add(words, cron("0 9 * * *"))
    await kith.engine.answers.done(task.id)

    assert expanded(await export(kith), kith.clock.now(), 5) == {words: fired(kith, task, 5)[1:]}
