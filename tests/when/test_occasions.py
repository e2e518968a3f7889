"""Appointments that a reminder rings ahead of, birthdays, and the turn of the year."""

from datetime import UTC, datetime

import pytest

from app.when.read import read, read_answer
from app.when.reading import Context

EVE = Context(datetime(2026, 12, 31, 10, 15, tzinfo=UTC), UTC)
NEW_YEAR = Context(datetime(2027, 1, 1, 0, 20, tzinfo=UTC), UTC)


def first(reading):
    return f"{reading.next[0]:%Y-%m-%d %H:%M}" if reading.next else reading.kind


@pytest.mark.parametrize(
    ("text", "rings", "message"),
    [
        ("dentist 14 jan 2:30pm, remind me an hour before", "2027-01-14 13:30", "dentist 14 jan 2:30pm"),
        ("meeting at 3, remind me 15 min before", "2026-12-31 14:45", "meeting at 3"),
        ("flight friday 6am remind me the night before", "2026-12-31 20:00", "flight friday 6am"),
        ("dentist 14 jan 2:30pm, remind me the morning of", "2027-01-14 09:00", "dentist 14 jan 2:30pm"),
        ("flight friday 6am, remind me the morning of", "ask", "flight"),
        ("vet tomorrow at 4pm, remind me 2 hours before", "2027-01-01 14:00", "vet at 4pm"),
        ("exam next Friday, remind me 2 days before", "2027-01-06 09:00", "exam on 8 January"),
        ("train in 2 hours, remind me 20 minutes before", "2026-12-31 11:55", "train at 12:15"),
        ("dentist at 2pm, remind me an hour before to leave", "2026-12-31 13:00", "dentist at 2pm, to leave"),
        ("remind me to call Bob 10 minutes before 5pm", "2026-12-31 16:50", "call Bob"),
    ],
)
def test_a_reminder_with_a_lead_time_still_says_when_the_thing_is(text, rings, message):
    reading = read(text, EVE)

    assert (first(reading), reading.description) == (rings, message)


@pytest.mark.parametrize(
    "text", ["remind me an hour before the dentist", "the dentist at 11am, remind me 1 hour before"]
)
def test_the_time_in_an_answer_is_the_one_in_the_message(text):
    reading = read_answer(text, "2:30pm", EVE)

    assert (first(reading), reading.description) == ("2026-12-31 13:30", "the dentist at 14:30")


@pytest.mark.parametrize(
    ("text", "kind", "other"),
    [
        ("Mum's birthday is on 3 March", "recurring", "once"),
        ("remind me that our anniversary is on March 3", "recurring", "once"),
        ("Mum's birthday 3 March", "recurring", "once"),
        ("buy a cake for Mum's birthday on 3 March", "once", "recurring"),
        ("Mum's birthday party is on 3 March", "once", "once"),
        ("Dad's 60th birthday is on 3 March", "once", "once"),
    ],
)
def test_a_birthday_comes_every_year_unless_you_choose_otherwise(text, kind, other):
    reading = read(text, EVE)
    choice = {"yearly": "every year" if kind == "once" else "one time only"}

    assert (reading.kind, first(reading)) == (kind, "2027-03-03 09:00")
    assert read(text, EVE, choice).kind == other


@pytest.mark.parametrize(
    ("words", "on_the_eve", "in_the_new_year"),
    [
        ("tomorrow", "2027-01-01", "2027-01-02"),
        ("on the 2nd", "2027-01-02", "2027-01-02"),
        ("next month", "2027-01-01", "2027-02-01"),
        ("at the end of the year", "2026-12-31", "2027-12-31"),
        ("on the first Monday of January", "2027-01-04", "2027-01-04"),
        ("on new year's day", "2027-01-01", "2027-01-01"),
        ("at midnight", "2027-01-01", "2027-01-02"),
        ("in the new year", "2027-01-01", "ask"),
        ("next January", "2027-01-01", "2028-01-01"),
        ("at the end of next December", "2027-12-31", "2027-12-31"),
        ("on Jan 5 this year", "ask", "2027-01-05"),
    ],
)
def test_the_turn_of_the_year(words, on_the_eve, in_the_new_year):
    days = [first(read(f"remind me {words} to renew", context))[:10] for context in (EVE, NEW_YEAR)]

    assert days == [on_the_eve, in_the_new_year]


def test_just_after_midnight_tomorrow_may_be_the_day_that_has_begun():
    text = "remind me tomorrow at 9am to renew"

    assert read(text, NEW_YEAR).guesses == ("assumed Saturday 2 January",)
    assert first(read(text, NEW_YEAR, {"tomorrow": "2027-01-01"})) == "2027-01-01 09:00"
    assert read(text, EVE).guesses == ()


def test_a_weekday_that_could_end_a_name_is_shown_as_a_guess():
    text = "remind me at 2pm to book Ruby Tuesday"
    as_a_name = read(text, EVE, {"name": "name"})

    assert read(text, EVE).guesses == ("read “Tuesday” as the day",)
    assert (first(as_a_name), as_a_name.description) == ("2026-12-31 14:00", "book Ruby Tuesday")
