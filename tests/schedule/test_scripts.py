"""Tasks that run a command. The commands are real."""

import asyncio
import sys
from datetime import timedelta

import psutil
import pytest

from app import engine
from app.base.errors import BadInput
from tests.support.virtual import cron, every, once, script
from tests.support.waiting import eventually

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="The commands are written for a POSIX shell.")
NINE = once("2027-03-01T09:00")


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.fixture
def hanging(tmp_path):
    """A command that notes each start, and goes on until the file `go` exists."""
    return script(f"cd '{tmp_path}'; echo ran >> starts; until [ -e go ]; do sleep 0.02; done", timeout_seconds=600)


async def test_what_a_script_prints_is_delivered(kith):
    task = await kith.add("disk", NINE, action=script("echo 42% full"))
    await kith.until("09:00")

    assert kith.screen.titles == ["42% full"]
    assert await kith.log(task) == ["added", "fired", "succeeded"]


async def test_a_silent_success_goes_to_the_inbox_only(kith):
    await kith.add("tidy", NINE, action=script("true"))
    await kith.until("09:00")

    assert [message.text for message in await kith.inbox()] == ["“tidy” ran, and printed nothing."]
    assert kith.screen.heard == kith.voice.heard == []


async def test_a_script_that_waits_for_input_gets_none(kith):
    await kith.add("reads", NINE, action=script("cat; echo ended"))
    await kith.until("09:00")

    assert kith.screen.titles == ["ended"]


async def test_endless_output_is_cut_between_characters(kith):
    await kith.add("chatty", NINE, action=script("yes é | head -c 5000000"))
    await kith.until("09:00")

    [message] = await kith.inbox()
    assert set(message.text.removesuffix("… (the rest was cut)")) == {"é", "\n"}
    assert len(message.text) < 4000


async def test_a_time_out_ends_the_script_and_all_that_it_started(kith):
    await kith.add("hangs", NINE, action=script("sleep 600 & echo $!; wait", timeout_seconds=1))
    await kith.until("09:00")

    [message] = await kith.inbox()
    told, child = message.text.splitlines()
    assert told == "“hangs” failed: it timed out after 1 second and was stopped."
    await eventually(lambda: is_gone(int(child)), "the script's child to end")


async def test_a_slow_job_delays_no_reminder_and_does_not_overlap_itself(kith, hanging, tmp_path):
    slow = await kith.add("slow", every(1), action=hanging)
    await kith.add("tea", once("2027-03-01T08:02"))
    await kith.clock.run_until(kith.at("08:02"), kith.engine.runner.turns.finished)
    await eventually(lambda: kith.screen.titles == ["tea"], "the reminder")
    with pytest.raises(BadInput, match="running now"):
        await kith.engine.runner.run_now(slow.id)

    (tmp_path / "go").touch()
    assert await kith.log(slow) == ["added", "fired", "skipped", "succeeded"]
    assert (tmp_path / "starts").read_text() == "ran\n"


async def test_a_task_that_keeps_failing_is_paused_and_the_user_is_told_once(kith):
    task = await kith.add("sync", every(1), action=script("echo no route >&2; exit 3"))
    await kith.until(timedelta(hours=1))

    [told] = kith.screen.heard
    assert "status 3. That is 5 times in a row, so it is paused" in told.spoken
    assert "no route" in told.body
    assert (await kith.engine.tasks.get(task.id)).status == "paused"
    assert len(await kith.inbox()) == 5


async def test_a_rare_job_does_not_fail_for_weeks_before_the_user_hears(kith):
    await kith.add("archive", cron("0 9 * * 1"), action=script("exit 1"))
    await kith.until(timedelta(days=15))

    assert kith.screen.titles == ["“archive” failed: it ended with status 1."]


async def test_a_success_starts_the_count_of_failures_afresh(kith, tmp_path):
    every_fourth = f"cd '{tmp_path}'; echo >> tries; [ $(($(wc -l < tries) % 4)) = 0 ]"
    task = await kith.add("flaky", every(1), action=script(every_fourth))
    await kith.until(timedelta(minutes=10))

    assert (await kith.engine.tasks.get(task.id)).status == "active"
    assert (await kith.log(task)).count("failed") == 8


async def test_quitting_waits_for_a_script(kith, hanging, tmp_path):
    task = await kith.add("slow", once("2027-03-01T08:00"), action=hanging)
    await eventually((tmp_path / "starts").exists, "the script to start")
    stopping = asyncio.ensure_future(kith.stop())
    (tmp_path / "go").touch()
    await stopping
    await kith.start()

    assert await kith.log(task) == ["added", "fired", "succeeded"]


async def test_a_script_that_outlasts_quitting_is_reported_and_not_run_again(kith, hanging, tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "SCRIPTS_DRAIN_SECONDS", 0)
    task = await kith.add("slow", once("2027-03-01T08:00"), action=hanging)
    await eventually((tmp_path / "starts").exists, "the script to start")
    await kith.off_until("09:00")

    [message] = await kith.inbox()
    assert "was interrupted" in message.text
    assert await kith.log(task) == ["added", "fired", "interrupted"]
    assert (tmp_path / "starts").read_text() == "ran\n"
