"""A real engine whose clock jumps, whose disk is full, and whose database is damaged."""

import shlex
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest

from app.base.errors import KithError
from tests.support.on_desktop import end, wait_for
from tests.support.served import Served, in_seconds
from tests.support.virtual import cron, once

WAKING_SECONDS = 30
LIBFAKETIME = ("lib*/*faketime/libfaketimeMT.so.1", "lib/*/faketime/libfaketimeMT.so.1")


def set_clock(file, offset):
    file.with_suffix(".next").write_text(offset)
    file.with_suffix(".next").replace(file)


def test_a_jump_of_the_real_clock_is_noticed_unprompted(served, screen, tmp_path):
    """The wall clock leaps and the timers stand still, just as over a suspend."""
    if not (library := next((found for place in LIBFAKETIME for found in Path("/usr").glob(place)), None)):
        pytest.skip("Not installed: libfaketime.")
    set_clock(clock := tmp_path / "clock", "+0")
    faked = {"FAKETIME_TIMESTAMP_FILE": str(clock), "FAKETIME_NO_CACHE": "1", "FAKETIME_DONT_FAKE_MONOTONIC": "1"}
    # With that fix on, every timed wait ends at once, and Python's threads fight over the interpreter.
    served.serve(env=served.env | faked | {"LD_PRELOAD": str(library), "FAKETIME_FORCE_MONOTONIC_FIX": "0"})
    served.call("mute", on=True)
    missed = served.add("missed", in_seconds(3600))
    # Its latest time must be long past, whatever the time of day.
    served.add("hourly", cron(f"{(datetime.now(UTC).minute + 30) % 60} * * * *", start=in_seconds(3600)["at"]))
    served.add("years away", once("2199-01-01T09:00"))
    # Saving a task sets the alarm a moment later, and that must not be what notices the jump.
    served.call("doctor")
    set_clock(clock, "+3d")
    wait_for(lambda: screen.count() >= 2, "the missed reminders", 2 * WAKING_SECONDS)

    inbox = {message["message"]: message for message in served.call("inbox")}
    assert {text: message["missed"] for text, message in inbox.items()} == {"missed": True, "hourly": True}
    assert inbox["missed"]["due_at"] == missed["next_fire"]


def test_a_full_disk_is_explained_and_the_reminder_follows_when_there_is_room(served, screen):
    """The disk is full for this process alone: the kernel lets it write to no file."""
    import resource

    process = served.serve()
    served.call("mute", on=True)
    task = served.add("tea", in_seconds(3600))
    limits = resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    with pytest.raises(KithError, match="Check that the disk is not full"):
        served.add("toast", in_seconds(0))
    with closing(sqlite3.connect(served.home.database)) as database, database:
        database.execute("UPDATE tasks SET next_fire = created_at WHERE id = ?", (task["id"],))
    served.call("look")
    screen.wait_until(1)
    assert (served.call("status")["healthy"], served.call("inbox")) == (False, [])

    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, limits)
    assert served.delivery("tea", "desktop")["status"] == "delivered"
    alert, reminder = screen.take_all()
    assert (alert["summary"], alert["body"].splitlines()[0]) == ("Kith cannot save", "Due now: tea")
    assert (reminder["summary"], served.call("status")["healthy"]) == ("tea", True)


def test_with_no_desktop_sound_or_keyring_a_reminder_still_reaches_the_inbox(tmp_path):
    with Served(tmp_path) as kith:
        kith.serve()
        kith.add("tea", in_seconds(0))

        assert [kith.delivery("tea", channel)["status"] for channel in ("desktop", "voice")] == ["unavailable"] * 2
        assert kith.call("status")["healthy"]


def test_the_command_that_a_damaged_database_names_brings_the_tasks_back(tmp_path):
    with Served(tmp_path) as kith:
        process = kith.serve()
        kith.add("tea", in_seconds(3600))
        kith.call("backup")
        end(process)
        kith.home.database.write_bytes(kith.home.database.read_bytes()[:10_000])

        refusal = kith.run("serve")
        assert refusal.status == 1
        kith.says(*shlex.split(refusal.errors.rpartition(": kith ")[2]))
        assert [task["description"] for task in kith.json("schedule", "list")] == ["tea"]
