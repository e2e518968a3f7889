"""A database that is locked or full, and a runner that has stalled."""

import asyncio
import sqlite3
import threading
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest
from sqlalchemy import text

from app.base import database
from app.base.database import StorageError
from app.base.errors import KithError
from app.schedule import runner
from tests.support.virtual import once, script
from tests.support.waiting import eventually

NINE = once("2027-03-01T09:00")


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(database, "LOCKED_WAIT_SECONDS", 0.01)


@contextmanager
def locked(kith):
    with closing(sqlite3.connect(kith.home.database, isolation_level=None)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        yield


async def test_a_locked_database_is_explained_and_the_reminder_follows(kith):
    await kith.add("tea", NINE)
    await kith.engine.settled()
    with locked(kith):
        await kith.until("09:00:30")
        with pytest.raises(StorageError, match="locked by another program"):
            await kith.add("toast", NINE)
        check = await kith.check("runner")

    [alert] = kith.screen.heard
    assert (alert.title, alert.body.splitlines()[0]) == ("Kith cannot save", "Due now: tea")
    assert (check.status, check.remedy) == ("failed", "Close that program and try again.")
    await kith.until("09:00:40")
    assert [shown.title for shown in kith.screen.showing.values()] == ["tea"]
    assert (await kith.check("runner")).status == "ok"


async def test_a_full_database_is_explained_and_takes_tasks_again_when_there_is_room(kith):
    async def allow_pages(most):
        await kith.engine.database.write(lambda tx: tx.execute(text(f"PRAGMA max_page_count={most}")).all())

    forms = [{"description": "x" * 2000, "schedule": NINE}] * 5
    await allow_pages(1)
    with pytest.raises(StorageError, match="The disk is full"):
        await kith.engine.tasks.add(forms)

    await allow_pages(10_000)
    await kith.engine.tasks.add(forms)
    assert len(await kith.engine.tasks.active()) == 5


async def test_a_button_that_cannot_be_saved_says_so(kith):
    await kith.add("tea", NINE)
    await kith.until("09:00")
    with locked(kith):
        await kith.press("Done")

    assert kith.screen.titles == ["tea", "Done was not saved"]
    assert [message.state for message in await kith.inbox()] == ["open"]


async def test_a_delivery_that_fails_while_the_database_is_locked_is_still_retried(kith):
    async def fail_late(announcement):
        del kith.screen.deliver
        arrived.set()
        await proceed.wait()
        raise KithError("The service is down.")

    arrived, proceed, kith.screen.deliver = asyncio.Event(), asyncio.Event(), fail_late
    await kith.add("tea", once("2027-03-01T08:00"))
    await arrived.wait()
    await kith.engine.database.write(lambda tx: None)
    with locked(kith):
        proceed.set()
        await kith.engine.settled()
    await kith.until(timedelta(seconds=10))

    assert [shown.title for shown in kith.screen.showing.values()] == ["tea"]


async def test_a_result_that_cannot_be_saved_yet_is_not_lost(kith, tmp_path):
    command = f"cd '{tmp_path}'; touch started; until [ -e go ]; do sleep 0.02; done; echo result"
    task = await kith.add("slow", once("2027-03-01T08:00"), action=script(command))
    await eventually((tmp_path / "started").exists, "the script to start")
    with locked(kith):
        (tmp_path / "go").touch()
        await kith.engine.settled()
    await kith.until(timedelta(seconds=10))

    assert [message.text for message in await kith.inbox()] == ["result"]
    assert await kith.log(task) == ["added", "fired", "succeeded"]


async def test_a_start_on_a_locked_database_catches_up_when_it_is_free(kith):
    kith.screen.error = KithError("The service is down.")
    await kith.add("insulin", NINE, must_do=True)
    await kith.until("09:01")
    await kith.stop()
    kith.screen.error = None
    with locked(kith):
        await kith.start()
    await kith.until(timedelta(seconds=3))

    assert kith.screen.titles == ["Kith cannot save", "insulin"]


async def test_a_stalled_runner_shows_in_the_status(kith, monkeypatch):
    monkeypatch.setattr(runner, "CATCH_UP_SECONDS", 0.01)
    await kith.add("tea", NINE)
    await kith.engine.settled()
    disk_answers = threading.Event()
    stuck = asyncio.ensure_future(kith.engine.database.write(lambda tx: disk_answers.wait(60)))
    kith.clock.jump(to=kith.at("09:05"))
    check = await kith.check("runner")
    disk_answers.set()
    await stuck

    assert (check.status, check.detail) == ("failed", "The runner has stalled: a task is 5 minutes late.")


async def test_a_machine_that_has_just_woken_is_not_called_stalled(kith, monkeypatch):
    monkeypatch.setattr(runner, "CATCH_UP_SECONDS", 10)
    await kith.add("tea", NINE)
    await kith.engine.settled()
    monkeypatch.setattr(kith.clock, "_now", kith.at("12:00"))

    assert (await kith.check("runner")).status == "ok"
    assert len(await kith.inbox()) == 1
