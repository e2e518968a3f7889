import json

import pytest

from tests.support.on_desktop import wait_for

LATER = {"type": "once", "at": "2090-07-03T09:00"}
FIRST, SECOND = ({"description": text, "schedule": LATER} for text in ("café", "tea"))
LINES = "".join(json.dumps(task, ensure_ascii=False) + "\n" for task in (FIRST, SECOND))


def repeating(**fields):
    return {"schedule": {"type": "recurring", **fields}}


@pytest.mark.parametrize(
    "saved",
    [
        json.dumps([FIRST, SECOND], indent=2).encode(),
        LINES.encode(),
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        LINES.encode("cp1252"),
        LINES.replace("é", "e\u0301").encode(),
    ],
    ids=["array", "lines", "notepad", "powershell", "windows-1252", "decomposed"],
)
def test_a_file_reads_the_same_however_it_was_saved(alone, tmp_path, saved):
    (tmp_path / "tasks.json").write_bytes(saved)

    added = alone.json("schedule", "add", tmp_path / "tasks.json")

    assert [(task["description"], task["next_fire"]) for task in added] == [
        ("café", "2090-07-03T09:00:00+02:00"),
        ("tea", "2090-07-03T09:00:00+02:00"),
    ]


def test_one_bad_task_keeps_all_the_others_out(either):
    tasks = [FIRST, {"description": "late", "schedule": {"type": "once", "at": "2020-01-01T09:00"}}, SECOND]

    assert "Task 2 of 3: That time is in the past" in either.refuses("schedule", "add", "-", typed=json.dumps(tasks))
    assert either.json("schedule", "list") == []


def test_a_known_idempotency_key_gives_the_existing_task(either):
    first = either.add("once only", LATER, idempotency_key="rent")

    assert either.add("again", LATER, idempotency_key="rent") == first
    assert either.json("schedule", "list") == [first]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"description": " "}, '"description": it is empty'),
        ({"description": "x" * 2001}, "has 2,001 characters, and the limit is 2,000"),
        ({"schedule": None}, '"schedule" is missing'),
        ({"schedule": "tomorrow"}, '"schedule" should be an object'),
        ({"mustDo": True}, 'is not a known field. Did you mean "must_do"?'),
        ({"schedule": {"type": "once"}}, '"at", the time, is missing'),
        ({"schedule": {"type": "once", "at": "2090-02-30T09:00"}}, "day is out of range"),
        ({"schedule": {"type": "once", "at": "3/4/2090"}}, "write it like 2027-03-01T09:00"),
        ({"schedule": {"type": "once", "at": "9999-12-31T23:00"}}, "year must be"),
        ({"schedule": LATER | {"cron": "0 9 * * *"}}, '"cron" does not belong to the type "once"'),
        ({"schedule": LATER | {"tz": "Mars/Olympus"}}, "no time zone named 'Mars/Olympus'"),
        (repeating(cron="61 9 * * *"), "61 9 * * *"),
        (repeating(cron="0 9 30 2 *"), "0 9 30 2 *"),
        (repeating(rrule="FREQ=SOMETIMES"), "SOMETIMES"),
        (repeating(every_seconds=59), "once a minute"),
        (repeating(every_seconds=60, count=True), "a number, not true"),
        (repeating(cron="0 9 * * *", until="2020-01-01"), "past"),
        (repeating(), "exactly one of"),
        ({"action": {"type": "script"}}, '"command" is missing'),
        ({"action": {"command": "date"}}, '"command" does not belong to the type "notify"'),
        ({"tags": list(map(str, range(51)))}, "the limit is 50"),
    ],
)
def test_a_task_that_cannot_work_is_refused_with_its_cause(served, fields, cause):
    assert cause in served.refuses("schedule", "add", "-", typed=json.dumps(FIRST | fields))


def test_an_event_and_its_pipeline_are_carried_out_with_or_without_the_engine(either):
    then = {"on_complete": {"description": "tell the team", "kind": "followup"}}
    asked = either.add("Did it work?", {"type": "event", "event": "deploy"}, kind="checkin", pipeline=then)

    def waiting():
        return [(each["kind"], each["text"]) for each in either.json("waiting")]

    assert either.json("event", "deploy", "v2")["tasks"] == [asked["id"]]
    wait_for(lambda: waiting() == [("checkin", "Did it work?\nv2")], "the check-in")
    either.json("schedule", "done", asked["id"])
    wait_for(lambda: waiting() == [("followup", "tell the team")], "the follow-up")


def test_asking_for_what_happens_anyway_is_no_fault(served):
    assert served.add("tea", LATER, kind="reminder", private=False, gates=[], pipeline=None)["status"] == "active"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "is empty"),
        (LINES + "{oops}\n", "line 3, column 2"),
        ("{\u201cdescription\u201d: 1}", "straight quotes"),
        ("```json\n" + LINES + "```", "Remove the lines that start with ```"),
        ("// mine\n" + LINES, "Remove the comment"),
        ('{"description": "tea",\n}', "comma"),
        ("[" * 100_000, "nested too deeply"),
        ("[1]", "A task is an object"),
    ],
    ids=["empty", "broken line", "curly quotes", "fence", "comment", "comma", "deep", "no object"],
)
def test_a_file_that_is_not_tasks_says_where_it_goes_wrong(alone, typed, cause):
    assert cause in alone.refuses("schedule", "add", "-", typed=typed)


def test_a_file_that_is_missing_or_too_large_is_named(alone, tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(64 * 2**20 + 1)

    assert "huge.json is larger than the limit of 64 MB" in alone.refuses("schedule", "add", tmp_path / "huge.json")
    assert "absent.json cannot be read" in alone.refuses("schedule", "add", tmp_path / "absent.json")
