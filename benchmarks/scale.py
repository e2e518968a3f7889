"""The engine with many tasks and ten past runs of each, beside an empty home. Linux only."""

import argparse
import asyncio
import gc
import json
import random
import sqlite3
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, closing
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from statistics import median

from app.base import schema
from app.base.clock import SystemClock
from app.base.home import Home
from app.base.settings import Settings
from app.delivery.channel import Announcement, Channel
from app.delivery.message import DESKTOP
from app.engine import Engine
from app.schedule.board import Section
from benchmarks.report import Report, percentile
from benchmarks.running import KITH, pss_megabytes, running_kith, wake_ups

USUAL, LARGE = 10_000, 100_000
RINGS, TRIES = 100, 7
SETTLE_SECONDS = 1.5
WITHIN = 1.2
WORDS = ("call", "water", "pay", "send", "check", "dentist", "plants", "rent", "report", "Zoë", "train", "garden")
LISTINGS = {
    "The first 200 lines of the task list": {"limit": 200},
    "A search of it": {"search": "zoe rent"},
    "All of it": {},
}
PAST = """
    CREATE TEMP TABLE past AS
        WITH RECURSIVE days(ago) AS (VALUES (10) UNION ALL SELECT ago - 1 FROM days WHERE ago > 1)
        SELECT id, description, created_at - ago * 86400000 AS at, id || '-' || ago AS message FROM tasks, days;
    INSERT INTO runs (task_id, due_at, status, started_at, ended_at) SELECT id, at, 'succeeded', at, at FROM past;
    INSERT INTO messages (id, text, due_at, sent_at, kind, task_id, missed, priority, must_do, channels, state)
        SELECT message, description, at, at, 'reminder', id, 0, 'medium', 0, 'desktop', 'completed' FROM past;
    INSERT INTO deliveries SELECT message, 'desktop', 'delivered', '', 1, NULL, NULL FROM past;
    INSERT INTO journal (at, kind, subject, reason) SELECT at, 'fired', id, '' FROM past;
"""


class Stopwatch(Channel):
    name = DESKTOP

    def __init__(self) -> None:
        self.arrivals: asyncio.Queue[float] = asyncio.Queue()

    async def deliver(self, announcement: Announcement) -> None:
        self.arrivals.put_nowait(time.time())


def _forms(count: int) -> list[dict[str, object]]:
    """A quarter of each kind of schedule, and none due in the next two hours."""
    choose, now = random.Random(count), datetime.now()
    forms: list[dict[str, object]] = []
    for number in range(count):
        at = now + timedelta(minutes=choose.randrange(180, 1380))
        schedule = (
            {"type": "once", "at": (at + timedelta(days=choose.randrange(365))).isoformat()},
            {"type": "recurring", "cron": f"{at.minute} {at.hour} * * {choose.choice(['*', '1-5', '0'])}"},
            {"type": "recurring", "every_seconds": choose.randrange(3 * 3600, 30 * 86400)},
            {"type": "recurring", "rrule": f"FREQ=WEEKLY;BYDAY=MO,TH;BYHOUR={at.hour};BYMINUTE={at.minute}"},
        )[number % 4]
        forms.append({"description": f"{' '.join(choose.sample(WORDS, 3))} {number}", "schedule": schedule})
    return forms


@asynccontextmanager
async def _engine(home: Path, *channels: Channel) -> AsyncIterator[Engine]:
    clock, at = SystemClock(), Home.at(home)
    at.create()
    schema.prepare(at, clock.now())
    engine = Engine(at, Settings(), clock, channels)
    try:
        yield engine
    finally:
        await engine.stop()


async def _fill(home: Path, count: int) -> None:
    async with _engine(home) as engine:
        await engine.tasks.add(_forms(count))
    with closing(sqlite3.connect(home / "kith.db")) as database:
        database.executescript(PAST)


def _starts(homes: dict[int, Path], starts: int) -> tuple[dict[int, float], dict[int, float]]:
    """The homes take turns, so that a busy moment falls on all alike."""
    seconds, megabytes = defaultdict(list), defaultdict(list)
    for _ in range(starts):
        for count, home in homes.items():
            with running_kith(home, "serve") as kith:
                time.sleep(SETTLE_SECONDS)
                seconds[count].append(kith.ready_seconds)
                megabytes[count].append(pss_megabytes(kith.process.pid))
    return {count: median(seconds[count]) for count in homes}, {count: median(megabytes[count]) for count in homes}


async def _lateness(home: Path, rings: int) -> list[float]:
    """Milliseconds from a reminder's time until its channel has it."""
    late = []
    async with _engine(home, stopwatch := Stopwatch()) as engine:
        await engine.start()
        for _ in range(rings + 1):
            at = engine.clock.now() + timedelta(seconds=0.1)
            form = {"description": "ring", "schedule": {"type": "once", "at": at.isoformat()}}
            [task] = await engine.tasks.add([form])
            late.append((await stopwatch.arrivals.get() - at.timestamp()) * 1000)
            await engine.answers.done(task.id)
    return late[1:]


def _beside_empty(report: Report, name: str, unit: str, found: dict[int, float]) -> None:
    report.figure(f"{name}, empty home", found[0], unit)
    for count in sorted(found)[1:]:
        report.figure(f"{name}, {count:,} tasks", found[count] / found[0], "times", at_most=WITHIN)


async def _timed(step: Callable[[], Awaitable[object]]) -> tuple[float, float]:
    """In milliseconds: the median time that it takes, and the longest that the event loop stood still."""
    took, stall = [], 0.0
    for _ in range(TRIES):
        began = last = time.perf_counter()
        running = asyncio.ensure_future(step())
        while not running.done():
            await asyncio.wait([running], timeout=0.002)
            stall, last = max(stall, time.perf_counter() - last), time.perf_counter()
        running.result()
        took.append(last - began)
    return median(took) * 1000, stall * 1000


async def _in_the_engine(report: Report, home: Path) -> None:
    async with _engine(home) as engine:
        await engine.start()
        # As the running program does once it has started.
        gc.freeze()
        adding, _ = await _timed(lambda: engine.tasks.add(_forms(2)[1:]))
        report.figure("Adding one more", adding, "ms", at_most=20)
        report.figure("The tray's glance", (await _timed(engine.board.glance))[0], "ms")
        for name, asked in LISTINGS.items():
            took, stall = await _timed(partial(engine.board.lines, tuple(Section), **asked))
            report.figure(name, took, "ms")
            report.figure("  longest stall of the event loop", stall, "ms", at_most=50)


def _by_command(report: Report, folder: Path, full: Path, idle: int) -> None:
    def seconds(env: dict[str, str], *words: str) -> float:
        began = time.perf_counter()
        done = subprocess.run([KITH, "schedule", *words, "--json"], env=env, capture_output=True, check=True)
        took = time.perf_counter() - began
        if len(json.loads(done.stdout)) < USUAL:
            raise RuntimeError(f"`kith schedule {words[0]}` did not give every task.")
        return took

    (file := folder / "tasks.json").write_text(json.dumps(_forms(USUAL)))
    with running_kith(folder / "fresh", "serve") as kith:
        report.figure("`kith schedule add` of all", seconds(dict(kith.env), "add", str(file)), "s", at_most=5)
    with running_kith(full, "serve") as kith:
        listing = median(seconds(dict(kith.env), "list") for _ in range(TRIES))
        report.figure("`kith schedule list --json`", listing, "s", at_most=0.8)
        if idle:
            time.sleep(SETTLE_SECONDS)
            before = wake_ups(kith.process.pid)
            time.sleep(idle)
            report.figure("Wake-ups in an idle minute", (wake_ups(kith.process.pid) - before) * 60 / idle, at_most=30)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="bench scale", description=__doc__)
    parser.add_argument("--quick", action="store_true", help=f"leave out the home of {LARGE:,} tasks")
    parser.add_argument("--starts", type=int, default=7, help="how many starts the medians are of")
    parser.add_argument("--idle", type=int, default=60, help="how many seconds wake-ups are counted for; 0 for none")
    given, report = parser.parse_args(arguments), Report()
    counts = (0, USUAL) if given.quick else (0, USUAL, LARGE)
    with tempfile.TemporaryDirectory() as folder:
        homes = {count: Path(folder, str(count)) for count in counts}
        for count, home in homes.items():
            asyncio.run(_fill(home, count))
        seconds, megabytes = _starts(homes, given.starts)
        _beside_empty(report, "Start to ready", "s", seconds)
        _beside_empty(report, "Idle memory", "MB", megabytes)
        late = defaultdict(list)
        for count in counts * 5:
            late[count] += asyncio.run(_lateness(homes[count], RINGS // 5))
        _beside_empty(report, "Median lateness", "ms", {count: median(late[count]) for count in counts})
        report.figure("Lateness in the fullest, 99th percentile", percentile(late[counts[-1]], 99), "ms", at_most=50)
        print(f"With {USUAL:,} tasks:")
        asyncio.run(_in_the_engine(report, homes[USUAL]))
        _by_command(report, Path(folder), homes[USUAL], given.idle)
    return report.status
