from datetime import date, datetime, timedelta

import pytest

from app.when.read import read_answer, read_days, read_time

at = datetime.fromisoformat


@pytest.mark.parametrize(
    ("original", "reply", "summary"),
    [
        ("remind me to stretch", "5pm", "today at 17:00"),
        ("remind me to stretch", "at 4 please", "today at 16:00"),
        ("remind me to stretch", "20 minutes", "today at 10:35"),
        ("remind me to stretch", "no date", "no date"),
        ("remind me later to stretch", "every day at 7am", "every day at 07:00"),
        ("remind me today at 8am to stretch", "tomorrow", "tomorrow at 08:00"),
        ("remind me yesterday at 8am to stretch", "6pm", "today at 18:00"),
        ("remind me on 30 February at 4pm to stretch", "2 April", "Thursday 2 April at 16:00"),
        ("remind me on Friday at 25:00 to stretch", "11pm", "Friday 6 March at 23:00"),
        ("remind me twice a day to stretch", "9am and 9pm", "every day at 09:00 and 21:00"),
        ("remind me regularly to stretch", "every hour", "every hour"),
        ("remind me every 10 seconds to stretch", "every 10 minutes", "every 10 minutes"),
        ("remind me an hour before to stretch", "3pm", "today at 14:00"),
        ("remind me at 5pm Narnia time to stretch", "London time", "Wednesday 4 March at 17:00 Europe/London time"),
        ("remind me at 5pm Narnia time to stretch", "6pm", "today at 18:00"),
        ("remind me at 4pm on Monday or Tuesday to stretch", "Tuesday", "Tuesday 10 March at 16:00"),
    ],
)
def test_an_answer_completes_the_reminder(original, reply, summary, wednesday):
    reading = read_answer(original, reply, wednesday)
    assert (reading.description, reading.summary) == ("stretch", summary)


@pytest.mark.parametrize("reply", ["remind me at 5pm to call Jo", "dentist Friday", "what's on today?", "thanks", ""])
def test_anything_else_is_no_answer(reply, wednesday):
    assert read_answer("remind me to stretch", reply, wednesday).kind == "none"


def test_an_answer_in_the_past_is_asked_about_again(wednesday):
    reading = read_answer("remind me to stretch", "ok, yesterday", wednesday)
    assert (reading.kind, reading.spans) == ("ask", ((4, 13),))


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("0 9 * * 1-5", "every weekday at 09:00"),
        ("@daily", "every day at 00:00"),
        ("RRULE:FREQ=WEEKLY;BYDAY=MO;BYHOUR=9", "every Monday at 09:00"),
        ("2026-04-07T09:00:00", "Tuesday 7 April at 09:00"),
        ("2026-04-07T09:00:00-07:00", "Tuesday 7 April at 09:00 UTC-7"),
        ("every other Tuesday at 09:00, until 1 June", "every other Tuesday at 09:00, until 1 June"),
        ("until Friday 5pm", "Friday 6 March at 17:00"),
        ("no date", "no date"),
    ],
)
def test_a_time_on_its_own(text, summary, wednesday):
    assert read_time(text, wednesday).summary == summary


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "No time was given"),
        ("banana", "“banana”"),
        ("Friday banana", "“banana”"),
        ("61 9 * * *", "minute field"),
        ("0 9 30 2 *", "never fires"),
        ("FREQ=SECONDLY", "once a minute"),
        ("2020-01-01T09:00", "in the past"),
    ],
)
def test_what_is_no_time_is_asked_about(text, cause, wednesday):
    reading = read_time(text, wednesday)
    assert reading.kind == "ask"
    assert cause in reading.summary


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("Friday", "Friday 6 March at 19:30"),
        ("4pm", "Thursday 12 March at 16:00"),
        ("8", "Thursday 12 March at 20:00"),
        ("tomorrow at 10:30", "tomorrow at 10:30"),
        ("every Friday", "every Friday at 19:30"),
    ],
)
def test_a_move_keeps_what_it_does_not_name(text, summary, wednesday):
    assert read_time(text, wednesday, like=at("2026-03-12T19:30-04:00")).summary == summary


@pytest.mark.parametrize(
    ("text", "length", "summary"),
    [
        ("20 minutes", timedelta(minutes=20), "today at 10:35"),
        ("for an hour", timedelta(hours=1), "today at 11:15"),
        ("2 days", timedelta(days=2), "Friday 6 March at 10:15"),
        ("in 2 hours", None, "today at 12:15"),
    ],
)
def test_only_a_bare_length_is_a_length(text, length, summary, wednesday):
    reading = read_time(text, wednesday)
    assert (reading.length, reading.summary) == (length, summary)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("today", "03-04", "03-04"),
        ("tonight", "03-04", "03-04"),
        ("Friday", "03-06", "03-06"),
        ("this week", "03-02", "03-08"),
        ("for the weekend", "03-07", "03-08"),
        ("the weekend", "03-07", "03-08"),
        ("next month", "04-01", "04-30"),
        ("May", "05-01", "05-31"),
        ("for the next 3 days", "03-04", "03-06"),
        ("the rest of the week", "03-02", "03-08"),
        ("from March 9 to March 12", "03-09", "03-12"),
    ],
)
def test_days_to_list(text, first, last, wednesday):
    assert read_days(text, wednesday) == (date.fromisoformat(f"2026-{first}"), date.fromisoformat(f"2026-{last}"))


@pytest.mark.parametrize("text", ["", "banana", "5pm", "30 February"])
def test_words_that_name_no_day(text, wednesday):
    assert read_days(text, wednesday) is None
