"""Twenty clients read the API as fast as they can while reminders fire."""

import argparse
import asyncio
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime, timedelta
from itertools import cycle, islice
from pathlib import Path

import aiohttp

from app.base.home import Home
from app.base.instance import announced
from benchmarks.report import Report, percentile
from benchmarks.running import running_kith

CLIENTS, TASKS, REMINDERS, APART_SECONDS = 20, 200, 100, 0.25
READ = ("/da/schedule", "/da/health", "/da/identity", "/da/diary", "/da/opinions", "/da/people", "/metrics", "/health")


def task(description: str, at: datetime) -> dict[str, object]:
    return {"description": description, "schedule": {"type": "once", "at": at.isoformat()}, "speech": "off"}


async def measure(home: Home, report: Report, tasks: int, reminders: int) -> None:
    address, token = f"http://127.0.0.1:{announced(home).port}", home.token.read_text().strip()
    statuses, waits = Counter[int](), []
    async with aiohttp.ClientSession(address, headers={"Authorization": f"Bearer {token}"}) as http:

        async def call(name: str, **arguments: object) -> list[dict[str, str]]:
            async with http.post(f"/call/{name}", json=arguments, raise_for_status=True) as answer:
                return await answer.json()

        async def read(number: int) -> None:
            for path in islice(cycle(READ), number, None):
                began = time.monotonic()
                async with http.get(path) as answer:
                    await answer.read()
                statuses[answer.status] += 1
                waits.append(time.monotonic() - began)
                if datetime.now(UTC) > end:
                    return

        await call("interview", answers={"principal": "Sam", "name": "Wren"})
        later = datetime.now(UTC) + timedelta(days=30)
        await call("tasks.add", forms=[task(f"later {n}", later + timedelta(hours=n)) for n in range(tasks)])
        first = datetime.now(UTC) + timedelta(seconds=3)
        times = [first + timedelta(seconds=n * APART_SECONDS) for n in range(reminders)]
        await call("tasks.add", forms=[task(f"soon {n}", at) for n, at in enumerate(times)])
        end, began = times[-1] + timedelta(seconds=1), time.monotonic()
        await asyncio.gather(*map(read, range(CLIENTS)))
        seconds = time.monotonic() - began
        fired = [each for each in await call("inbox") if each["message"].startswith("soon")]

    late = [(datetime.fromisoformat(m["sent_at"]) - datetime.fromisoformat(m["due_at"])).total_seconds() for m in fired]
    report.figure(f"requests a second, {CLIENTS} clients, {tasks:,} tasks", statuses.total() / seconds)
    report.figure("a request's wait, 99th percentile", 1000 * percentile(waits, 99), "ms")
    report.figure("errors", statuses.total() - statuses[200], at_most=0)
    report.figure("reminders that fired", len(fired), at_least=reminders)
    report.figure("lateness, median", 1000 * percentile(late, 50), "ms")
    report.figure("lateness, worst", 1000 * max(late), "ms", at_most=100)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=TASKS)
    parser.add_argument("--reminders", type=int, default=REMINDERS, help="how many fire meanwhile")
    given, report = parser.parse_args(arguments), Report()
    with tempfile.TemporaryDirectory() as folder:
        (home := Home.at(Path(folder))).config.write_text("[api]\nport = 0\n")
        with running_kith(Path(folder), "serve"):
            asyncio.run(measure(home, report, given.tasks, given.reminders))
    return report.status
