import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.calendars import calendar, event
from tests.support.process import QuickKith


@pytest.fixture
def alone(tmp_path):
    with QuickKith(tmp_path) as kith:
        yield kith


@pytest.mark.parametrize("served", [False, True])
def test_a_run_straight_after_the_settings_were_written_announces_the_meeting_once(alone, tmp_path, served):
    if served:
        alone.serve()
    alone.json("status")
    # The latest start that rounds to ten minutes leaves a slow machine a whole one.
    start = datetime.now(UTC) + timedelta(minutes=10, seconds=29)
    (file := tmp_path / "work.ics").write_text(calendar(event("Standup", f"{start:%Y%m%dT%H%M%SZ}")))
    with alone.home.config.open("a") as config:
        config.write(f"\n[[calendars]]\nsource = {json.dumps(str(file))}\n")
    first, second = alone.json("heartbeat", "run"), alone.json("heartbeat", "run")

    assert (first["action"], first["decided_by"], first["cost"]) == ("notify", "rule", 0)
    assert first["context"]["upcoming_events"] == [{"title": "Standup", "starts_in_minutes": 10}]
    assert (second["action"], second["message"]) == ("NO_ACTION", None)
    [message] = alone.json("inbox")
    assert message["message"] == first["message"]
    assert first in alone.json("heartbeat", "log")
    assert "A meeting is announced 15 minutes ahead." in alone.says("why", message["id"])
    assert "Kith said nothing." in alone.says("why")

    [quieted] = alone.json("heartbeat", "less", message["id"])
    assert "meetings called “Standup”" in alone.says("heartbeat", "quieted")
    assert alone.says("heartbeat", "unquiet", quieted["id"]).startswith("You will hear")


def test_work_ratings_and_the_watch_list(alone):
    alone.serve()
    assert alone.says("work") == "No current work is set.\n"
    alone.says("work", "set", "the", "report", "--phase", "drafting")
    assert alone.json("rate", 8)["rating"] == 8
    assert "at most 10" in alone.refuses("rate", 11)
    assert "at least 1" in alone.refuses("rate", 0)
    assert "needs a title" in alone.refuses("work", "set", " ")
    assert "the limit is 200" in alone.refuses("work", "set", "x" * 201)
    assert "Working on “the report”, updated within the hour" in alone.says("heartbeat", "run")
    assert "NO_ACTION" in alone.says("heartbeat", "log")
    assert alone.says("work", "clear") == "Cleared “the report” (drafting).\n"

    added = alone.json("heartbeat", "watch", "tell me if the landlord writes")
    assert "the landlord writes" in alone.says("heartbeat", "watching")
    alone.says("heartbeat", "unwatch", added["id"])
    assert "no entry" in alone.refuses("heartbeat", "unwatch", added["id"])
    assert "no message" in alone.refuses("why", "nonsense")
