from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest

from app.base.errors import BadInput
from app.when.read import read
from app.when.reading import MAX_TEXT, Context, Habits, Request
from app.when.schedule import Manual, Once, Recurring

at = datetime.fromisoformat


def with_habits(context, **habits):
    return replace(context, habits=Habits(**habits))


@pytest.mark.parametrize(
    ("text", "description", "schedule"),
    [
        ("remind me at 9am Monday to review PRs", "review PRs", Once(at("2026-03-09T09:00"))),
        ("every Friday at 3pm, check newsletter stats", "check newsletter stats", Recurring(cron=("0 15 * * 5",))),
        ("in 2 hours, remind me to call the dentist", "call the dentist", Once(at("2026-03-04T17:15Z"))),
        ("remind me in 10 seconds to stretch", "stretch", Once(at("2026-03-04T15:15:10Z"))),
        ("call Priya at 5pm London time", "call Priya", Once(at("2026-03-04T17:00"), "Europe/London")),
        ("remind me to learn Welsh, no date", "learn Welsh", Manual()),
        ("remind me at 9pm", "Reminder", Once(at("2026-03-04T21:00"))),
    ],
)
def test_a_sentence_becomes_a_message_and_a_schedule(text, description, schedule, wednesday):
    reading = read(text, wednesday)
    assert (reading.description, reading.schedule) == (description, schedule)


@pytest.mark.parametrize(
    ("text", "description"),
    [
        ("remind me tomorrow at 9 to email May about the March figures", "email May about the March figures"),
        ("Hey, could you please remind me at six to leave? Thanks!", "leave"),
        ("remind me to pay $12.30 to Alex on Friday please", "pay $12.30 to Alex"),
        ("remind me to turn the heat on tomorrow", "turn the heat on"),
        ("remind me on tomorrow to check in", "check in"),
        ("remind me to say thanks at 5pm", "say thanks"),
        ("remind me at 5pm to remind Bob to call me", "remind Bob to call me"),
        ("remind me at 9pm to set an alarm for 6am", "set an alarm for 6am"),
        ("Please add dinner with Mary to my calendar on Saturday.", "dinner with Mary"),
        ("add a 4pm appointment for every Tuesday", "appointment"),
        ("remind me at 3pm to write the weekly report", "write the weekly report"),
        ("remind me “call Zoë” at 5pm", "call Zoë"),
        ("8pm: pills 💊", "pills 💊"),
        ("remind me at 5pm to fix https://example.org/2026/03/10", "fix https://example.org/2026/03/10"),
        ("remind me\nat 5pm\tto \x1b[31mgo\x00", "go"),
        ("test the smoke alarm on Saturday", "test the smoke alarm"),
        ("at 5pm put it in the oven", "put it in the oven"),
        ("remind me an hour before my 2pm to print", "print"),
        ("wake me at 6", "Wake up"),
        ("remind me to take insulin 30 minutes before dinner", "take insulin 30 minutes before dinner"),
    ],
)
def test_the_message_is_clean(text, description, wednesday):
    assert read(text, wednesday).description == description


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("remind me to buy milk", "No time was given"),
        ("remind me today at 8am to stretch", "Today at 08:00 is in the past"),
        ("remind me on 30 February to pay", "There is no 30 February"),
        ("remind me on 29 February 2027 to pay", "There is no 29 February 2027"),
        ("remind me at 25:00 to sleep", "no such time as 25:00"),
        ("remind me on Friday 7 March to go", "7 March is a Saturday, not a Friday"),
        ("remind me at 5pm Narnia time to go", "no time zone named 'Narnia'"),
        ("remind me every 10 seconds to blink", "more often than once a minute"),
        ("remind me at 8 every day except holidays to run", "“except holidays”"),
        ("remind me on Monday or Tuesday to call", "“on Monday” and “Tuesday”"),
        ("my exam is tomorrow at 9am, remind me at 8pm", "two times"),
        ("remind me twice a day to floss", "At what times?"),
        ("remind me an hour before the meeting", "What time is it at?"),
        ("take pill every day for 21 days then stop for 7", "repeat with breaks, as in “then stop for 7”"),
        ("take pill daily at 9, 3 weeks on 1 week off", "repeat with breaks"),
        ("take pill daily for 3 weeks followed by a week off", "repeat with breaks"),
        ("remind me at 9pm to take pills and at 10pm to lock the door", "two reminders, “at 9pm” and “at 10pm”"),
        ("remind me at 9pm to take pills and tomorrow to lock the door", "two reminders"),
        ("remind me at 9pm to take pills, and remind me at 10pm to lock the door", "two reminders"),
        ("remind me every hour not at 3am to drink", "“not at 3am”"),
        ("take ibuprofen every 4-6 hours", "Every 4 hours, or every 6 hours?"),
        ("remind me in 99999 years to look", "beyond the years"),
        ("remind me at " + "5, " * 200, "too many numbers"),
    ],
)
def test_a_question_names_its_cause(text, cause, wednesday):
    reading = read(text, wednesday)
    assert (reading.kind, reading.schedule) == ("ask", None)
    assert cause in reading.summary


@pytest.mark.parametrize(
    ("text", "shown", "option", "summary"),
    [
        ("dentist Friday at 5", "assumed 5 pm", "5 am", "Friday 6 March at 05:00"),
        ("dentist on Friday", "no time given: 09:00", "15:00", "Friday 6 March at 15:00"),
        ("dentist next Friday at 5pm", "assumed Friday 13 March", "Friday 6 March", "Friday 6 March at 17:00"),
        ("dentist on 5/6 at 5pm", "assumed 6 May", "5 June", "Friday 5 June at 17:00"),
        ("remind me in 4-6 hours to eat", "assumed in 4 hours", "in 6 hours", "today at 16:15"),
        ("pay on March 1 at 9am", "assumed Monday 1 March 2027", "Wednesday 1 April", "Wednesday 1 April at 09:00"),
        ("ring on Mother's Day at 9am", "Mother's Day as in the US", "as in the UK", "Sunday 15 March at 09:00"),
        (
            "ring every Thanksgiving at 9am",
            "Thanksgiving as in the US",
            "as in Canada",
            "every year on the second Monday of October at 09:00",
        ),
        ("go away Friday at 9am for 2 weeks", "assumed a repeat", "one time only", "Friday 6 March at 09:00"),
        (
            "Christmas concert at 7pm",
            "of the times named, went by “at 7pm”",
            "Christmas",
            "Friday 25 December at 19:00",
        ),
        ("sun cream at 2pm", "of the times named, went by “at 2pm”", "sun", "Sunday 8 March at 14:00"),
        ("bins this morning", "morning: 11:00", "11:30", "today at 11:30"),
        ("bins tonight", "night: 20:00", "22:00", "today at 22:00"),
        ("remind me in 5 to stir", "assumed minutes", "hours", "today at 15:15"),
        ("gym Monday and Friday at 7am", "assumed one week only", "every week", "every Monday and Friday at 07:00"),
        (
            "pay Jo every other Tuesday at 9am",
            "assumed to start on Tuesday 10 March",
            "Tuesday 17 March",
            "every other Tuesday at 09:00, starting Tuesday 17 March",
        ),
        (
            "remind me at 5pm to book for Friday",
            "of the times named, went by “at 5pm”",
            "Friday",
            "Friday 6 March at 17:00",
        ),
    ],
)
def test_a_guess_is_shown_and_can_be_changed(text, shown, option, summary, wednesday):
    [guess] = read(text, wednesday).assumed
    [value] = [each.value for each in guess.options if each.label == option]

    assert guess.text == shown
    chosen = read(text, wednesday, {guess.key: value})
    assert chosen.summary == summary
    assert f"your choice: {option}" in [each.text for each in chosen.assumed if each.settled]


@pytest.mark.parametrize(
    ("text", "description", "summary"),
    [
        ("remind me at 9pm not 8pm to take pills", "take pills", "today at 21:00"),
        ("remind me not at 8 but at 9pm to take pills", "take pills", "today at 21:00"),
        ("remind me Thursday not Friday at 9pm to take pills", "take pills", "tomorrow at 21:00"),
        ("take pills at 0800, 1400 and 2000 daily", "take pills", "every day at 08:00, 14:00 and 20:00"),
        ("remind me at 5pm to order 1500 and 2000 flyers", "order 1500 and 2000 flyers", "today at 17:00"),
        ("remind me every Friday at 9am to ask for a day off", "ask for a day off", "every Friday at 09:00"),
        ("daily at 5pm stretch then rest for 5 minutes", "stretch then rest for 5 minutes", "every day at 17:00"),
        (
            "remind me to inject every 2 weeks on Friday from last time I did it",
            "inject",
            "every other Friday at 09:00, counted from when it is done",
        ),
    ],
)
def test_doses_as_people_write_them(text, description, summary, wednesday):
    reading = read(text, wednesday)
    assert (reading.description, reading.summary) == (description, summary)


def test_a_full_time_needs_no_guess(wednesday):
    assert read("dentist tomorrow at 5pm", wednesday).assumed == ()


def test_the_words_taken_as_time_are_marked(wednesday):
    text = "remind me tomorrow to buy 2 tickets at 6pm"
    assert [text[start:end] for start, end in read(text, wednesday).spans] == ["tomorrow", "at 6pm"]


def test_by_friday_rings_that_morning_and_is_due_that_night(wednesday):
    reading = read("remind me to file the report by Friday", wednesday)
    assert (reading.summary, reading.deadline) == ("Friday 6 March at 09:00", at("2026-03-06T23:59-05:00"))


def test_a_deadline_can_differ_from_the_reminder(wednesday):
    reading = read("remind me tomorrow at noon to file the report by 5pm Friday", wednesday)
    assert (reading.summary, reading.deadline) == ("tomorrow at 12:00", at("2026-03-06T17:00-05:00"))


@pytest.mark.parametrize(
    "text", ["make sure I take my pills at 9pm", "nag me at 9pm to take my pills", "take my pills at 9pm until I do it"]
)
def test_insisting_makes_it_a_must(text, wednesday):
    reading = read(text, wednesday)
    assert (reading.description, reading.must_do) == ("take my pills", True)


def test_a_repeat_can_count_from_when_it_is_done(wednesday):
    reading = read("water the plants every 3 days after I last did it", wednesday)
    assert (reading.description, reading.schedule.from_completion) == ("water the plants", True)


def test_a_few_times_are_told_as_a_list(wednesday):
    reading = read("remind me today at 3pm and 5pm and tomorrow at 9am to go", wednesday)
    assert (reading.summary, len(reading.next)) == ("today at 15:00 and 17:00; tomorrow at 09:00", 3)


def test_hours_are_elapsed_but_days_keep_the_clock_across_a_clock_change(wednesday):
    in_hours, in_days = (read(f"remind me in {length}", wednesday).next[0] for length in ("96 hours", "4 days"))
    assert in_hours - in_days == timedelta(hours=1)


def test_a_time_with_no_zone_is_where_the_user_is():
    auckland = ZoneInfo("Pacific/Auckland")
    context = Context(datetime(2026, 3, 3, 21, 0, tzinfo=UTC), auckland)
    assert read("remind me at 13:00", context).next == (datetime(2026, 3, 4, 13, tzinfo=auckland),)


def test_habits_set_the_parts_of_the_day_and_the_order_of_dates(wednesday):
    context = with_habits(wednesday, morning=time(7, 30), day_first=True)
    assert read("run on 5/6 in the morning", context).summary == "Friday 5 June at 07:30"


@pytest.mark.parametrize(
    ("text", "language", "description", "summary"),
    [
        ("Zahnarzt morgen 15:00", "de", "Zahnarzt", "tomorrow at 15:00"),
        ("remind me to call Luc 12 avril", "fr", "call Luc", "Sunday 12 April at 09:00"),
        ("mañana dentista at 5pm", "es", "dentista", "tomorrow at 17:00"),
        ("remind me at 5pm to call the bank", "de", "call the bank", "today at 17:00"),
    ],
)
def test_dates_in_the_users_other_languages(text, language, description, summary, wednesday):
    reading = read(text, with_habits(wednesday, languages=("xx", f"{language}-XX")))
    assert (reading.description, reading.summary) == (description, summary)


def test_another_language_is_read_only_when_it_is_set(wednesday):
    assert read("remind me to call Luc 12 avril", wednesday).kind == "ask"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("What reminders do I have?", Request("list")),
        ("what's on tomorrow", Request("list", time="tomorrow")),
        ("cancel the PR review reminder", Request("cancel", "PR review")),
        ("cancel it", Request("cancel")),
        ("cancel my 3pm alarm", Request("cancel", "3pm", "3pm")),
        ("move the dentist to Friday", Request("move", "dentist", "Friday")),
        ("move the dentist from Thursday to Friday at 3", Request("move", "dentist", "Friday at 3")),
        ("push the dentist back an hour", Request("move", "dentist", "an hour")),
        ("reschedule the dentist", Request("move", "dentist")),
        ("snooze 20 minutes", Request("snooze", time="20 minutes")),
        ("snooze the pills until 5pm", Request("snooze", "pills", "5pm")),
        ("skip the gym today", Request("skip", "gym", "today")),
        ("skip today", Request("skip", "", "today")),
        ("I just took my pills", Request("done", "took my pills", in_passing=True)),
        ("mark the dentist as done", Request("done", "dentist")),
        ("did I take my pills?", Request("check", "take my pills")),
        ("what's the weather tomorrow?", None),
        ("the meeting yesterday at 3 was awful", None),
    ],
)
def test_requests_and_remarks_schedule_nothing(text, wanted, wednesday):
    reading = read(text, wednesday)
    assert (reading.kind, reading.request) == ("none", wanted)


@pytest.mark.parametrize("text", ["move the car at 5pm", "drop off the kids at 3", "cancel the gym trial on Friday"])
def test_a_chore_that_begins_like_a_request_is_a_reminder(text, wednesday):
    assert read(text, wednesday).kind == "once"


def test_text_over_the_limit_is_refused(wednesday):
    assert read("remind me at 5pm to ".ljust(MAX_TEXT, "x"), wednesday).kind == "once"
    with pytest.raises(BadInput, match="the limit is 2,000"):
        read("x" * (MAX_TEXT + 1), wednesday)
