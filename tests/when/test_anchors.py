from dataclasses import replace
from zoneinfo import ZoneInfo

import pytest

from app.when.errand import read_errand
from app.when.read import read, read_time
from app.when.reading import Habits
from app.when.schedule import Anchor

ZONE = ZoneInfo("America/New_York")
WEEKDAYS = (0, 1, 2, 3, 4)


def rings(reading):
    return [f"{at:%a %H:%M}" for at in (each.astimezone(ZONE) for each in reading.next[:2])]


def with_bedtime(context, minute):
    anchors = tuple(replace(each, minute=minute) if each.anchor == "bedtime" else each for each in Habits().anchors)
    return replace(context, habits=Habits(anchors=anchors))


@pytest.mark.parametrize(
    ("text", "what", "anchor", "offset", "days"),
    [
        ("every day when I wake up remind me to take my pills", "take my pills", "wake", 0, ()),
        ("Every morning when I get up, remind me to stretch", "stretch", "wake", 0, ()),
        ("remind me to take 2 pills 20 minutes after I wake up every day", "take 2 pills", "wake", 20, ()),
        ("every night 30 minutes before bed remind me to read", "read", "bedtime", -30, ()),
        ("remind me every day before bed to floss", "floss", "bedtime", 0, ()),
        ("every night before I go to sleep remind me to floss", "floss", "bedtime", 0, ()),
        ("floss before bed every night", "floss", "bedtime", 0, ()),
        ("remind me every day to read for 20 minutes before bed", "read for 20 minutes", "bedtime", 0, ()),
        ("at the end of work on weekdays remind me to log hours", "log hours", "work_end", 0, WEEKDAYS),
        ("when I start work on weekdays remind me to check mail", "check mail", "work_start", 0, WEEKDAYS),
        ("remind me after work on Fridays to call mum", "call mum", "work_end", 0, (4,)),
        ("remind me every work day before work to pack lunch", "pack lunch", "work_start", -60, ()),
    ],
)
def test_a_repeat_hangs_on_the_day(wednesday, text, what, anchor, offset, days):
    reading = read(text, wednesday)
    schedule = reading.schedule

    assert (reading.kind, reading.description) == ("recurring", what)
    assert (schedule.anchor, schedule.offset_minutes, schedule.weekdays) == (anchor, offset, days)
    assert read_time(reading.summary, wednesday).next == reading.next


@pytest.mark.parametrize(
    ("text", "what", "at"),
    [
        ("when I wake up remind me to take my pills", "take my pills", "Thu 08:00"),
        ("remind me to call Sam when I wake up on Friday", "call Sam", "Fri 08:00"),
        ("remind me half an hour before bed to take melatonin", "take melatonin", "Wed 21:30"),
        ("remind me at the end of work to buy milk", "buy milk", "Wed 17:00"),
        ("remind me at 9pm to stretch before bed", "stretch before bed", "Wed 21:00"),
        ('remind me tomorrow to read "stories before bed"', 'read "stories before bed"', "Thu 09:00"),
    ],
)
def test_a_one_off_takes_its_time_from_the_day_unless_it_has_one(wednesday, text, what, at):
    reading = read(text, wednesday)

    assert (reading.kind, reading.description, rings(reading)) == ("once", what, [at])


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("I feel dizzy when I wake up", "none"),
        ("I read before bed every night", "none"),
        ("remind me when I wake up the baby to feed her", "ask"),
        ("remind me every day when I wake up and when I go to bed to take pills", "ask"),
        ("remind me 2 days before bed to rest", "ask"),
    ],
)
def test_talk_and_what_cannot_be_kept_schedule_nothing(wednesday, text, kind):
    assert read(text, wednesday).kind == kind


def test_the_words_are_marked_and_the_time_can_be_overruled(wednesday):
    text = "remind me 30 minutes before bed to floss"
    reading = read(text, wednesday)
    [guess] = reading.assumed

    assert [text[start:end] for start, end in reading.spans] == ["30 minutes before bed"]
    assert rings(read(text, wednesday, {guess.key: guess.options[1].value})) == ["Wed 21:00"]


def test_a_bedtime_after_midnight_belongs_to_the_day_before(wednesday):
    owl = with_bedtime(wednesday, 24 * 60 + 30)

    assert rings(read("remind me on Friday night at bedtime to floss", owl)) == ["Sat 00:30"]
    assert rings(read("remind me every Friday at bedtime to floss", owl)) == ["Sat 00:30"] * 2
    assert rings(read("remind me before bed to floss", replace(owl, now=owl.now.replace(hour=0)))) == ["Wed 00:30"]


def test_someone_who_is_up_past_bedtime_is_asked_and_not_left_until_tomorrow(wednesday):
    reading = read("remind me before bed to take my pills", replace(wednesday, now=wednesday.now.replace(hour=23)))

    assert (reading.kind, reading.description) == ("ask", "take my pills")


def test_a_repeat_that_no_anchor_can_hold_keeps_the_clock_time(wednesday):
    reading = read("remind me every day at bedtime for 2 weeks to floss", with_bedtime(wednesday, 23 * 60))

    assert reading.summary == "every day at 23:00, until 17 March"


def test_a_summary_with_another_clock_time_is_not_taken_for_the_same(wednesday):
    assert read_time("every day, at waking (by 07:00)", wednesday).kind == "ask"


def test_a_job_leaves_its_channel_out_of_its_prompt(wednesday):
    text = "every day when I wake up send me the news on Telegram"
    job = read_errand(text, wednesday)

    assert (job.description, job.channels, type(job.schedule)) == ("send me the news", ("telegram",), Anchor)
    assert read_errand(text, wednesday, {"channels": "none"}).description == "send me the news on Telegram"
