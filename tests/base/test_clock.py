"""The real clock, its timer, and the machine's zone."""

import asyncio
import shutil
import sys
from datetime import datetime, timedelta
from importlib.resources import files

import pytest

from app.base import timer
from app.base.clock import SystemClock
from app.base.timer import sleep_for
from app.base.zones import machine_zone, zone_from_key
from tests.support.waiting import eventually

ZONE_FILES = files("tzdata") / "zoneinfo"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps its zone in the registry.")


@pytest.fixture
async def clock():
    clock = SystemClock()
    yield clock
    clock.stop()
    await asyncio.sleep(0)


async def test_an_alarm_rings_once_and_never_early(clock):
    rung, at = [], clock.now() + timedelta(seconds=0.2)
    clock.alarm(lambda: rung.append(clock.now())).set(at)
    await eventually(lambda: rung, "the alarm")
    clock.alarm(lambda: rung.append("later")).set(clock.now() + timedelta(seconds=0.1))
    await eventually(lambda: "later" in rung, "a later alarm")

    [first, _] = rung
    assert first >= at


async def test_an_alarm_for_a_time_long_past_rings_and_can_ring_for_it_again(clock):
    rung, at = [], clock.now() - timedelta(days=400)
    alarm = clock.alarm(lambda: rung.append(at))
    alarm.set(at)
    await eventually(lambda: rung, "the alarm")
    alarm.set(at)

    assert await eventually(lambda: rung[1:], "the second ring") == [at]


async def test_a_replaced_alarm_is_silent_and_one_years_away_blocks_no_other(clock):
    rung, now = [], clock.now()
    moved = clock.alarm(lambda: rung.append("moved"))
    moved.set(now + timedelta(seconds=0.05))
    moved.set(now + timedelta(days=36500))
    clock.alarm(lambda: rung.append("soon")).set(now + timedelta(seconds=0.1))

    assert await eventually(lambda: rung, "an alarm") == ["soon"]


@pytest.mark.parametrize("seconds", [0.001, 0.5, 60, 3600, 86400 * 3650])
@pytest.mark.parametrize("drift", [0.95, 1, 1.05])
def test_a_timer_that_drifts_as_qts_does_arrives_on_time_in_few_short_sleeps(seconds, drift):
    remaining, sleeps = min(seconds, 3600), []
    while remaining > 0:
        sleeps.append(sleep_for(remaining + seconds - min(seconds, 3600)))
        remaining -= sleeps[-1] * (drift if sleeps[-1] >= 0.02 else 1)

    assert max(sleeps) * drift < 30
    assert len(sleeps) <= 3 * min(seconds, 3600) / 60 + 8
    assert seconds > 3600 or remaining > -0.005


@posix_only
async def test_a_change_of_the_systems_zone_is_noticed_while_running(clock, tmp_path, monkeypatch):
    monkeypatch.setattr(timer, "LONGEST_SLEEP", 0.05)
    monkeypatch.setattr(timer, "TICK_EVERY", 0.04)
    monkeypatch.setenv("TZ", f":{tmp_path}/localtime")
    seen = []
    clock.watch(lambda: seen.append(str(clock.zone())))
    for name in ("Europe/Berlin", "Asia/Tokyo"):
        (tmp_path / "next").symlink_to(ZONE_FILES / name)
        (tmp_path / "next").replace(tmp_path / "localtime")
        await eventually(lambda name=name: name in seen, name)

    assert seen[-1] == "Asia/Tokyo"


@posix_only
def test_a_zone_file_with_no_name_keeps_its_rules_and_can_be_found_again(tmp_path, monkeypatch):
    shutil.copy(ZONE_FILES / "Australia/Lord_Howe", tmp_path / "localtime")
    monkeypatch.setenv("TZ", str(tmp_path / "localtime"))
    zone = zone_from_key(str(machine_zone()))

    hours = [datetime(2027, month, 1, tzinfo=zone).utcoffset() / timedelta(hours=1) for month in (1, 7)]
    assert hours == [11, 10.5]


@posix_only
def test_with_no_zone_file_the_zone_is_utc(tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", str(tmp_path / "localtime"))

    assert str(machine_zone()) == "UTC"
