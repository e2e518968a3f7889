import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.process import QuickKith

LATER = {"type": "once", "at": "2090-07-03T09:00"}
DAILY = {"type": "recurring", "cron": "0 9 * * *", "start": "2090-07-03"}


def descriptions(tasks):
    return [task["description"] for task in tasks]


def test_a_reminder_is_saved_listed_cancelled_and_purged(either):
    before = datetime.now(UTC)
    task = either.json("remind", "in 2 hours, remind me to call the dentist")

    due = datetime.fromisoformat(task["next_fire"]) - timedelta(hours=2)
    assert before - timedelta(seconds=1) <= due <= datetime.now(UTC)
    assert task["action"] == {"type": "notify", "message": "call the dentist"}
    assert (task["status"], task["fire_count"], task["tags"]) == ("active", 0, [])
    assert task["schedule"] == {"type": "once", "at": task["next_fire"]}
    assert either.json("schedule", "list") == [task]

    cancelled = either.json("schedule", "cancel", task["id"])
    assert (cancelled["status"], cancelled["next_fire"]) == ("cancelled", None)
    assert (either.json("schedule", "list"), either.json("schedule", "history")) == ([], [cancelled])
    assert [entry["kind"] for entry in either.json("schedule", "log", task["id"])] == ["cancelled", "added"]

    assert either.json("schedule", "purge", "--older-than", "30d") == []
    assert either.says("schedule", "purge", "--older-than", "0s") == "Deleted 1 ended task.\n"
    assert either.json("schedule", "history") == []


@pytest.mark.parametrize(
    ("words", "typed"),
    [
        (["me", "in", "20", "minutes", "to", "stretch"], ""),
        (["to stretch every day at 9"], ""),
        (["-"], "\ufeffremind me in 20 minutes to stretch\r\n"),
    ],
)
def test_a_sentence_may_be_unquoted_or_piped(alone, words, typed):
    assert alone.json("remind", *words, typed=typed)["description"] == "stretch"


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [
        ("remind me to buy milk", "When"),
        ("remind me on February 30 at 9 to pay the rent", "February"),
        ("remind me on 3 March 2020 at 9am to pay the rent", "past"),
        ("remind me every 10 seconds to blink", "minute"),
        ("the weather is nice", "does not read as a reminder"),
        ("remind me at 5pm to " + "x" * 2000, "2,000"),
    ],
    ids=["missing", "impossible", "past", "too often", "no request", "too long"],
)
def test_a_sentence_with_no_usable_time_saves_nothing(either, sentence, cause):
    assert cause in either.refuses("remind", sentence)
    assert either.json("schedule", "list") == []


def test_a_listing_is_soonest_first_and_can_be_narrowed(either):
    either.add("third", {"type": "manual"}, tags=["home"])
    either.add("second", {"type": "once", "at": "2091-01-01T09:00"}, tags=["home"])
    either.add("first", LATER)

    assert descriptions(either.json("schedule", "list")) == ["first", "second", "third"]
    assert descriptions(either.json("schedule", "list", "--limit", 1)) == ["first"]
    assert descriptions(either.json("schedule", "list", "--tag", "home")) == ["second", "third"]
    assert either.json("schedule", "list", "--limit", 0) == []
    assert "whole number" in either.refuses("schedule", "list", "--limit", "-1")


def test_kiths_own_upkeep_is_listed_on_request_and_cannot_be_cancelled(served):
    [backup] = served.json("schedule", "list", "--all")

    assert served.json("schedule", "list") == []
    assert "upkeep" in served.refuses("schedule", "cancel", backup["id"])


def test_a_person_gets_a_table_in_which_text_stays_text(either):
    task = either.add("two\nlines \x1b[31min red", DAILY)

    heading, row = either.says("schedule", "list").splitlines()

    assert heading.split() == ["ID", "NEXT", "TASK", "SCHEDULE"]
    assert row.startswith(f"{task['id']}  Mon 2090-07-03 09:00  two lines in red  every day at 09:00")


def test_done_skip_and_snooze_act_on_the_next_fire_when_nothing_is_open(either):
    task = either.add("pills", DAILY)

    assert either.json("schedule", "done", task["id"])["next_fire"] == "2090-07-04T09:00:00+02:00"
    assert either.json("schedule", "skip", task["id"])["next_fire"] == "2090-07-05T09:00:00+02:00"
    assert either.json("schedule", "snooze", task["id"])["next_fire"] == "2090-07-05T09:10:00+02:00"
    assert either.json("schedule", "snooze", task["id"], "2", "hours")["next_fire"] == "2090-07-05T11:10:00+02:00"
    assert either.refuses("schedule", "snooze", task["id"], "banana")


def test_they_act_on_the_open_message_when_there_is_one(either):
    task = either.add("pills", DAILY)
    assert either.json("schedule", "run", task["id"])["fire_count"] == 1

    for verb, state in (("snooze", "snoozed"), ("done", "completed")):
        assert either.json("schedule", verb, task["id"])["next_fire"] == task["next_fire"]
        [message] = either.json("inbox")
        assert (message["task_id"], message["message"], message["state"]) == (task["id"], "pills", state)


def test_a_paused_task_stays_listed_until_it_is_resumed(either):
    task = either.add("pills", DAILY)

    assert either.says("schedule", "pause", task["id"]) == "Paused “pills”.\n"
    assert [(each["status"], each["next_fire"]) for each in either.json("schedule", "list")] == [("paused", None)]
    assert either.json("schedule", "resume", task["id"])["next_fire"] == task["next_fire"]


def test_running_a_script_waits_for_what_it_prints(either):
    task = either.add("greet", {"type": "manual"}, action={"type": "script", "command": "echo hello"})

    either.json("schedule", "run", task["id"])

    assert "hello" in either.json("inbox")[0]["message"]


@pytest.mark.parametrize("verb", ["cancel", "done", "skip", "snooze", "run", "pause", "resume", "log"])
def test_an_unknown_id_says_where_to_find_the_right_one(served, verb):
    assert "There is no task 'nope'. `kith schedule list` shows the ids." in served.refuses("schedule", verb, "nope")


def test_an_id_that_is_not_even_text_is_refused(either):
    assert either.refuses("schedule", "cancel", "caf\udce9")


def test_an_age_that_is_none_purges_nothing(alone):
    assert "Write it like 30d" in alone.refuses("schedule", "purge", "--older-than", "a while")


def test_the_agenda_ends_at_the_same_clock_time_even_across_a_clock_change(either):
    either.add("pills", {"type": "recurring", "cron": "0 9 * * *"})
    either.add("dentist", {"type": "once", "at": "2090-03-26T08:00"})

    items = either.json("agenda", "--from", "2090-03-25T09:00", "--days", 2)

    assert [(item["at"], item["title"], item["source"]) for item in items] == [
        ("2090-03-25T09:00:00+01:00", "pills", "task"),
        ("2090-03-26T08:00:00+02:00", "dentist", "task"),
        ("2090-03-26T09:00:00+02:00", "pills", "task"),
    ]
    assert len(either.json("agenda")) == 7
    assert len(either.json("agenda", "--limit", 2)) == 2
    assert "is not a time" in either.refuses("agenda", "--from", "soon")
    assert "from 1 to" in either.refuses("agenda", "--days", 0)


@pytest.mark.parametrize("zone", ["Asia/Tokyo", ":Asia/Tokyo", "JST-9"])
def test_times_are_read_and_shown_in_the_callers_zone(either, zone):
    either.add("in Berlin", {"type": "once", "at": "2090-07-03T09:00:00.250+02:00"})
    either.json("schedule", "add", "-", typed=json.dumps({"description": "in Tokyo", "schedule": LATER}), TZ=zone)

    listed = either.json("schedule", "list", TZ=zone)

    assert [task["next_fire"] for task in listed] == ["2090-07-03T09:00:00+09:00", "2090-07-03T16:00:00.250+09:00"]


def test_a_zone_that_does_not_exist_is_named(either):
    assert "Mars/Olympus" in either.refuses("schedule", "list", TZ="Mars/Olympus")


def test_a_listing_can_be_added_to_another_home(either, tmp_path):
    either.add("wall", LATER, tags=["a", "b"], priority="high", must_do=True, deadline="2090-07-04")
    either.add("zone", LATER | {"tz": "Asia/Tokyo"}, action={"message": "Wake up", "channel": "voice"})
    either.add("cron", DAILY | {"cron": ["0 9 * * 1", "0 7 * * 2"], "except": ["2090-07-03"], "until": "2091-01-01"})
    either.add(
        "rule", {"type": "recurring", "rrule": "FREQ=WEEKLY;INTERVAL=2", "start": "2090-07-03T08:15", "count": 4}
    )
    either.add("interval", {"type": "recurring", "every_seconds": 86400}, idempotency_key="k", max_lateness_seconds=0)
    either.add("script", {"type": "manual"}, action={"type": "script", "command": "date"}, respects_pause=True)
    either.add("paused", DAILY, status="paused")
    either.json("remind", "every weekday at 9 until 1 June 2090 to stand up")
    either.json("schedule", "cancel", either.add("ended", LATER)["id"])
    elsewhere = QuickKith(tmp_path / "elsewhere")

    for listing in ("list", "history"):
        output = either.says("schedule", listing, "--json")
        elsewhere.json("schedule", "add", "-", typed=output)
        assert elsewhere.json("schedule", listing) == json.loads(output)
    assert "already a task with the id" in either.refuses("schedule", "add", "-", typed=output)
