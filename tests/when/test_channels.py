from dataclasses import replace

import pytest

from app.when.errand import read_errand
from app.when.read import read, read_answer


@pytest.fixture
def here(wednesday):
    return replace(wednesday, channels=frozenset({"telegram", "pager", "ntfy"}))


@pytest.mark.parametrize(
    ("text", "channels"),
    [
        ("text me on Telegram at 5 to stretch", "telegram"),
        ("Text me at 5pm to stretch", "phone"),
        ("at 5 text me to stretch", "phone"),
        ("E-mail me at 5 to stretch", "email"),
        ("sms me at 5 to stretch", "sms"),
        ("at 5pm, message me on Signal and by email to stretch", "signal email"),
        ("please send me a text at 5 to stretch", "phone"),
        ("send me a Telegram message at 5 to stretch", "telegram"),
        ("send a reminder to my phone at 5 to stretch", "phone"),
        ("remind me on my phone at 5 to stretch", "phone"),
        ("remind me at 5 on Matrix to stretch", "matrix"),
        ("On Telegram, remind me at 5 to stretch", "telegram"),
        ("remind me via pager at 5 to stretch", "pager"),
        ("remind me at 5 to stretch via pager", "pager"),
        ("remind me at 5 to stretch and send it to my phone", "phone"),
        ("Remind me at 5 to stretch. Text me on Signal too.", "signal"),
        ("remind me at 5 to stretch, on Discord please", "discord"),
        ("remind me to stretch at 5 on Telegram", "telegram"),
        ("stretch at 5, text me", "phone"),
    ],
)
def test_a_sentence_names_its_channels(here, text, channels):
    reading, plain = read(text, here), read("remind me at 5 to stretch", here)

    assert (reading.channels, reading.description, reading.next) == (tuple(channels.split()), "stretch", plain.next)
    assert [text[start:end].lower().removesuffix("pm") for start, end in reading.spans] == ["at 5"]


@pytest.mark.parametrize(
    "message",
    [
        "text Sam on Signal",
        "email about the lease",
        "phone",
        "ask Sam to text me",
        "tell Sam to text me on Signal",
        "send the invoice by email",
        "plug in my phone",
        "find the photo and send it to my phone",
        "get to work via pager street",
    ],
)
@pytest.mark.parametrize("frame", ["remind me at 5 to {}", "remind me to {} at 5"])
def test_a_service_in_the_message_names_none(here, frame, message):
    reading = read(frame.format(message), here)

    assert (reading.channels, reading.description) == ((), message)


@pytest.mark.parametrize(
    "text",
    [
        "remind me to text Sam at 5 on Signal",
        "remind me about the raid at 8 on Discord",
        "standup at 9 on Slack",
        "set a reminder on my phone bill for Friday",
        "did you text me on Telegram at 5?",
        "Sam will text me at 5",
        "email me the report",
    ],
)
def test_nor_does_one_that_only_mentions_a_service(here, text):
    assert read(text, here).channels == ()


@pytest.mark.parametrize(
    ("way", "told"),
    [
        ("on Telegram and on my phone", "also sent by Telegram and to your phone"),
        ("on Signal", "Signal is not set up yet (Settings, under Phone), so it rings only on the desktop"),
        ("on ntfy and by email", "also sent by ntfy, but email is not set up yet (Settings, under Phone)"),
    ],
)
def test_the_preview_says_where_it_goes_and_what_is_not_set_up(here, way, told):
    assert read(f"remind me {way} at 5pm to stretch", here).guesses == (told,)


def test_the_user_can_say_that_the_words_were_part_of_the_message(here):
    reading = read("remind me to stretch at 5pm on Discord", here, {"channels": "none"})

    assert (reading.channels, reading.description, reading.guesses) == ((), "stretch on Discord", ())


def test_the_channel_outlasts_the_question_for_a_time(here):
    reading = read_answer("text me on Telegram to call mum", "at 5", here)

    assert (reading.kind, reading.channels, reading.description) == ("once", ("telegram",), "call mum")


def test_a_job_s_result_can_go_to_a_channel(here):
    assert read_errand("every morning send me the news on Telegram", here).channels == ("telegram",)


def test_half_typed_text_is_read_without_fault(here):
    text = "İ please sms me on Signal & by e-mail at 5 to go, send it to my phone too"
    for typed in range(len(text)):
        assert all(0 <= start < end <= typed for start, end in read(text[2:typed], here).spans)
        assert read(text[:typed], here).kind in ("none", "ask", "once")
