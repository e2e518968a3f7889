import json

import pytest

from tests.support.process import QuickKith

MONDAY = "2027-03-01T08:00"


def test_a_reading_shows_five_fires_and_creates_no_home(tmp_path):
    kith = QuickKith(tmp_path, settings=None)

    reading = kith.json("when", "every Friday at 3pm, check newsletter stats", "--now", MONDAY)

    assert (reading["kind"], reading["description"], reading["assumed"]) == ("recurring", "check newsletter stats", [])
    assert reading["summary"] == "every Friday at 15:00"
    assert reading["next"][3:] == ["2027-03-26T15:00:00+01:00", "2027-04-02T15:00:00+02:00"]
    assert not kith.home.data.exists()


def test_a_person_sees_what_was_assumed(alone):
    lines = alone.says("when", "--now", MONDAY, "remind me on Friday to pay the rent").splitlines()

    assert lines[0] == "What:     pay the rent"
    assert lines[2] == "Note:     no time given: 09:00"
    assert lines[3] == "Rings:    Fri 2027-03-05 09:00"


@pytest.mark.parametrize(("sentence", "kind"), [("remind me to buy milk", "ask"), ("what time is it?", "none")])
def test_a_sentence_with_no_time_is_still_a_reading(alone, sentence, kind):
    reading = alone.json("when", sentence)

    assert (reading["kind"], reading["next"]) == (kind, [])


def test_now_is_local_to_the_zone_that_is_named(alone):
    reading = alone.json("when", "in 2 hours stretch", "--now", MONDAY, "--tz", "asia/tokyo")

    assert reading["next"] == ["2027-03-01T10:00:00+09:00"]


@pytest.mark.parametrize(
    ("locale", "settings", "fire"),
    [
        ("C", "", "2027-03-04T09:00"),
        ("en_GB.UTF-8", "", "2027-04-03T09:00"),
        ("en_GB.UTF-8", '[time]\ndate_order = "month-first"\nmorning = "7:30"', "2027-03-04T07:30"),
    ],
)
def test_the_locale_and_the_settings_decide_how_a_date_is_read(alone, locale, settings, fire):
    alone.home.config.write_text(settings)

    reading = alone.json("when", "remind me on 3/4 to call", "--now", MONDAY, LC_ALL=locale)

    assert reading["next"][0].startswith(fire)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["at 5 call", "--tz", "Mars/Olympus"], "Mars/Olympus"),
        (["at 5 call", "--now", "2027-02-30"], "day is out of range"),
        (["x" * 2001], "2,000"),
        ([], "no sentence"),
        (["at 5 call", "--batch"], "standard input"),
    ],
    ids=["zone", "now", "long", "nothing", "both"],
)
def test_bad_input_names_its_cause(alone, words, cause):
    assert cause in alone.refuses("when", *words)


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_batch_gives_one_line_for_each_and_carries_on_past_bad_ones(alone, flags):
    lines = [
        json.dumps(
            {"text": "\x1b[1mat 5pm call Zoe\u0308", "now": MONDAY, "tz": "America/New_York"}, ensure_ascii=False
        ),
        "not JSON",
        json.dumps({"now": MONDAY}),
        json.dumps({"text": "at 5pm call", "tz": "Mars/Olympus"}),
        json.dumps({"text": "x" * 2001}),
        json.dumps({"text": "at 5pm call", "id": 7}),
    ]

    output = alone.says("when", "--batch", "--now", MONDAY, *flags, typed="\r\n".join(lines).encode("utf-8-sig"))

    first, *bad, last = map(json.loads, output.splitlines())
    assert (first["description"], first["next"]) == ("call Zoë", ["2027-03-01T17:00:00-05:00"])
    assert [list(each) for each in bad] == [["error"]] * 4
    assert last["next"] == ["2027-03-01T17:00:00+01:00"]
