"""Jobs fire when they would have. The expected times are those of croner 11.2 and croniter 8.0."""

import json
import shutil
import sqlite3
from contextlib import closing
from itertools import islice

import pytest

from app.base.errors import BadInput
from app.when.fires import fires
from tests.transfer import moving
from tests.transfer.moving import bring, cron, job, jobs, milliseconds, names, reasons, snapshot

NANOBOT = {"kind": "agent_turn", "message": "Look"}


def hermes(schedule, **fields):
    return {"id": "h", "name": "It", "prompt": "Look", "enabled": True, "schedule": schedule, **fields}


def every(minutes, **fields):
    return {"kind": "every", "everyMs": minutes * 60_000, **fields}


async def coming(kith, count):
    """In Berlin, from Monday 1 March 2027 at 08:00."""
    [task] = await kith.engine.tasks.active()
    times = fires(task.schedule, after=kith.clock.now(), zone=kith.clock.zone())
    return " ".join(kith.on_the_wall(at)[5:] for at in islice(times, count))


@pytest.mark.parametrize(
    ("given", "times"),
    [
        # New York changes its clocks two weeks before Berlin.
        (job("It", cron("0 9 * * 1", tz="America/New_York")), "03-01T15:00 03-08T15:00 03-15T14:00"),
        (job("It", cron("0 30 9 * * 2")), "03-02T09:30 03-09T09:30"),
        (job("It", cron("30 9 * * 2 0"), NANOBOT), "03-02T09:30 03-09T09:30"),
        (hermes(cron("30 9 * * 2 0")), "03-02T09:30 03-09T09:30"),
        (job("It", cron("0 9 * * sat-sun")), "03-06T09:00 03-07T09:00 03-13T09:00"),
        (hermes(cron("0 23-1 * * *")), "03-01T23:00 03-02T00:00 03-02T01:00 03-02T23:00"),
        (hermes(cron("0 9 * * L5")), "03-26T09:00 04-30T09:00"),
        (job("It", cron("0 9 */10 * 2")), "03-01T09:00 03-02T09:00 03-09T09:00 03-11T09:00"),
        (job("It", every(420, anchorMs=milliseconds("2027-02-28T00:05+01:00"))), "03-01T11:05 03-01T18:05"),
        (job("It", every(60, anchorMs=milliseconds("2027-04-01T10:00+02:00"))), "04-01T10:00 04-01T11:00"),
        (job("It", every(60), createdAtMs=milliseconds("2027-01-01T00:17Z")), "03-01T08:17 03-01T09:17"),
        (job("It", every(60), NANOBOT, state={"nextRunAtMs": milliseconds("2027-03-01T07:41Z")}), "03-01T08:41"),
        (job("It", {"kind": "at", "atMs": milliseconds("2027-07-01T10:00Z")}), "07-01T12:00"),
        (job("It", {"kind": "at", "at": "2027-07-01T10:00:00"}), "07-01T12:00"),
        (hermes({"kind": "once", "run_at": "2027-03-05T18:00:00+09:00"}), "03-05T10:00"),
        (hermes({"kind": "interval", "minutes": 45}, last_run_at="2027-03-01T07:50+01:00"), "03-01T08:35 03-01T09:20"),
        (hermes(cron("0 8 * * *"), next_run_at="2027-03-02T08:00:00+09:00"), "03-02T00:00 03-03T00:00"),
    ],
)
async def test_a_job_keeps_its_fire_times(kith, given, times):
    await bring(kith, {"jobs.json": jobs(given)})

    assert await coming(kith, len(times.split())) == times


async def test_a_hermes_job_runs_only_as_often_as_it_had_left(kith):
    await bring(kith, {"jobs.json": jobs(json.loads(moving.HERMES["cron/jobs.json"])["jobs"][1])})

    assert await coming(kith, 9) == "03-01T08:20 03-01T09:50 03-01T11:20"


async def test_hermes_jobs_alone_still_find_their_zone(kith):
    await bring(kith, moving.HERMES | {"cron/jobs.json": jobs(hermes(cron("0 8 * * *")))}, part="cron/jobs.json")

    assert await coming(kith, 1) == "03-02T00:00"


async def test_of_38_jobs_each_is_imported_or_refused_with_its_reason(kith):
    unfit = {
        "seconds other than 0": cron("30 0 9 * * *"),
        "no time zone": cron("0 9 * * *", tz="Mars/Olympus"),
        "five fields": cron("soon"),
        "once a minute": {"kind": "every", "everyMs": 5000},
        "should be a number": {"kind": "every", "everyMs": "often"},
        "in the past": {"kind": "at", "at": "2020-01-01T00:00:00Z"},
        "from 1970": {"kind": "at", "atMs": 10**30},
        "on-exit": {"kind": "on-exit", "command": "make"},
        "no schedule": None,
    }
    fit = [job(f"Fit {number}", cron("0 9 * * *"), enabled=number > 0) for number in range(26)]
    odd = [fit[1], "not a job", job("Hook", cron("0 9 * * *"), {"kind": "webhook"})]
    report = await bring(kith, {"jobs.json": jobs(*fit, *odd, *(job(*each) for each in unfit.items()))})

    assert (len(names(report.imported, "task")), len(names(report.refused, "task"))) == (26, 12)
    assert all(cause in reasons(report, "task")[cause] for cause in unfit)
    assert [each.description for each in await kith.engine.tasks.active() if each.status == "paused"] == ["Fit 0"]


async def test_the_jobs_in_pais_settings_wait_for_review(kith):
    settings = '[[job]]\nname = "Backup"\nschedule = "0 3 * * *"\ntype = "script"\ncommand = "make backup"\n'
    report = await bring(kith, {"PULSE.toml": settings + settings.replace("Backup", "da-diary")})

    [task] = await kith.engine.tasks.active()
    assert (task.action.command, task.status, names(report.refused, "task")) == ("make backup", "paused", ["da-diary"])


def openclaw_database(folder, *listed):
    (folder / "state").mkdir(parents=True)
    connection = sqlite3.connect(folder / "state" / "openclaw.sqlite", isolation_level=None)
    connection.execute("PRAGMA journal_mode=WAL")
    connection.execute("CREATE TABLE cron_jobs (job_id TEXT, job_json TEXT, state_json TEXT DEFAULT '{}')")
    connection.executemany("INSERT INTO cron_jobs (job_json) VALUES (?)", [[each] for each in listed])
    return connection


@pytest.mark.parametrize("state", ["running", "stopped", "copied without its index"])
async def test_openclaws_database_is_read_without_a_byte_written_beside_it(kith, tmp_path, state):
    folder = moving.lay_out(tmp_path / "theirs", {"cron/jobs.json": jobs(job("Stale", cron("0 9 * * *")))})
    with closing(openclaw_database(folder, json.dumps(job("Live", cron("0 9 * * *"))), "{broken")) as connection:
        if state == "stopped":
            connection.close()
        elif state != "running":
            folder = shutil.copytree(folder, tmp_path / "copy", ignore=shutil.ignore_patterns("*-shm"))
        before = snapshot(folder)
        report = await kith.engine.imports.run(str(folder))

        assert snapshot(folder) == before
    assert names(report.imported, "task") == ["Live"]
    assert names(report.refused, "task") == ["state/openclaw.sqlite, row 2"]
    assert "left over" in reasons(report, "file")["cron/jobs.json"]


async def test_a_job_that_has_moved_into_the_database_is_known_again(kith, tmp_path):
    await bring(kith, {"cron/jobs.json": jobs(moved := job("It", cron("0 9 * * *")))})
    openclaw_database(tmp_path / "theirs", json.dumps(moved)).close()

    assert not (await bring(kith, {})).imported


async def test_a_damaged_database_is_named(kith):
    with pytest.raises(BadInput, match=r"state/openclaw.sqlite cannot be read"):
        await bring(kith, {"state/openclaw.sqlite": b"SQLite format 3\0" + b"\7" * 5000})
