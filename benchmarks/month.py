"""A month of use in one process, on the virtual clock: nothing may grow."""

import argparse
import asyncio
import gc
import os
import re
import sys
import tempfile
import threading
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import aiohttp
import psutil

from app.api.calls import Calls
from app.api.server import Server
from app.base import heap
from benchmarks.api_load import READ
from benchmarks.report import Report
from tests.support.dovecot import PASSWORD, Account, Dovecot
from tests.support.fortnight import MONDAY, TOM, Fortnight, model_of
from tests.support.scripted_model import ScriptedModel
from tests.support.virtual import VirtualKith

WEEK = 7
# By then what loads late is loaded, and the statements of a weekly job and of its second round are compiled.
WARM_DAYS = 2 * WEEK
LOOKS = ("08:20", "13:20", "17:45", "21:00")
# Some 23 days lie between the two weeks, with hundreds of messages and calls: ten objects kept of each would show.
MOST_MEGABYTES, MOST_BLOCKS = 1, 3000
TOKEN = "benchmark"


class Held(NamedTuple):
    megabytes: float
    blocks: int
    threads: int
    handles: int
    tasks: int


class Month(Fortnight):
    """The fortnight's home, on a machine that is opened four times a day."""

    async def live_one(self, day: int) -> None:
        self.account.receive(f"Could you look at draft {day}?", TOM, at=self.kith.clock.now())
        for clock in LOOKS:
            await self.kith.asleep_until(clock)
            await self._look()


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bench month", description=__doc__)
    parser.add_argument("--days", type=int, default=30, help=f"how many, after {WARM_DAYS} in which the caches fill")
    given, report = parser.parse_args(arguments), Report()
    if given.days < 2 * WEEK:
        parser.error(f"the first week is compared with the last, so it takes at least {2 * WEEK} days")
    heap.share()
    os.environ.update(KITH_SECRET_WORK=PASSWORD)
    with tempfile.TemporaryDirectory() as folder, Dovecot() as dovecot, ScriptedModel() as model:
        model.respond = model_of
        nights = asyncio.run(live(report, Path(folder), dovecot.account(), model, given.days))
    # A leak raises the floor, and a connection that happens to be open one night does not.
    first, last = (Held(*map(min, zip(*week, strict=True))) for week in (nights[:WEEK], nights[-WEEK:]))
    for name, before, after, unit, most in (
        ("memory", first.megabytes, last.megabytes, "MB", MOST_MEGABYTES),
        ("Python's allocated blocks", first.blocks, last.blocks, "", MOST_BLOCKS),
        ("threads", first.threads, last.threads, "", 0),
        ("open files and sockets", first.handles, last.handles, "", 0),
        ("asyncio tasks", first.tasks, last.tasks, "", 0),
    ):
        report.figure(f"Growth in {name}", after - before, unit, at_most=most, beside=f"from {before:,.0f}")
    return report.status


async def live(report: Report, folder: Path, account: Account, model: ScriptedModel, days: int) -> list[Held]:
    nights, asked = [], 0
    async with VirtualKith(folder, now=f"{MONDAY}T06:30") as kith:
        await (life := Month(kith, account)).begin()
        await model.connect(kith)
        await kith.engine.pulses.keeper.create("Trains", "every day at 8:20am", "Look for delays on the line to Bath.")
        server = Server(Calls(kith.engine), token=TOKEN, mode="serve")
        await server.listen(0, lambda _: None)
        for day in range(WARM_DAYS + days):
            await life.live_one(day)
            await use_the_api(server.port, day)
            await kith.engine.settled()
            asked += len(model.requests)
            # What the stand-ins have noted is not Kith's.
            for notes in (model.requests, model.visits, kith.screen.heard, kith.voice.heard, kith.voice.showing):
                notes.clear()
            kith.screen.showing.clear()
            empty_bounded_caches()
            await kith.engine.database.lighten()
            nights.append(held())
        await server.stop()
        report.figure(f"Messages in {WARM_DAYS + days} days", len(await kith.inbox()), at_least=5 * days)
        report.figure("Calls to the model", asked, at_least=3 * days)
    return nights[WARM_DAYS:]


async def use_the_api(port: int, day: int) -> None:
    headers = {"Authorization": f"Bearer {TOKEN}"}
    async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", headers=headers, raise_for_status=True) as http:
        for path in READ:
            await (await http.get(path)).read()
        for hours in (11, 15, 18):
            text = f"remind me in {hours} hours to water plant {day}"
            await (await http.post("/da/schedule", json={"text": text})).read()
        for stream in (True, False):
            talk = {"message": f"what else is there to know about otters, beyond fact {day}?", "stream": stream}
            await (await http.post("/v1/chat", json=talk)).read()


def empty_bounded_caches() -> None:
    """Some take months to fill, and would pass for a leak. One with no limit is left to show."""
    re.purge()
    kind = type(lru_cache(len))
    for each in gc.get_objects():
        if type(each) is kind and each.cache_info().maxsize:
            each.cache_clear()
    gc.collect()


def held() -> Held:
    process = psutil.Process()
    memory = process.memory_info()
    # The loop's pool starts a thread whenever jobs happen to overlap, and has a fixed limit.
    pooled = sum(thread.name.startswith("asyncio_") for thread in threading.enumerate())
    return Held(
        (memory.rss - memory.shared) / 2**20,
        sys.getallocatedblocks(),
        process.num_threads() - pooled,
        process.num_fds(),
        len(asyncio.all_tasks()),
    )
