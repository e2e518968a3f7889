"""What a 5,000-event calendar and a 50,000-message mailbox cost: CPU, stalls of the event loop, and idle memory."""

import argparse
import asyncio
import gc
import json
import os
import random
import ssl
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from datetime import datetime, timedelta
from pathlib import Path

from app.base.home import Home
from benchmarks.report import Report
from benchmarks.running import KITH, pss_megabytes, running_kith, until
from tests.support.calendars import calendar, event
from tests.support.dovecot import PASSWORD, Dovecot, answers, free_port
from tests.support.on_desktop import Desktop, end
from tests.support.radicale import Radicale
from tests.support.virtual import VirtualKith

EVENTS, MAILS, ROUNDS = 5000, 50_000, 15
CPU_MS, STALL_MS, IDLE_MEGABYTES = 200, 200, 72
# The heartbeat has a benchmark of its own.
SETTINGS = "[api]\nport = 0\n[da]\nenabled = false\n"
Entry = dict[str, object]
# Like Google's, it answers no conditional request.
FEED = """
import http.server, sys
class Feed(http.server.SimpleHTTPRequestHandler):
    def do_GET(self):
        del self.headers["If-Modified-Since"]
        super().do_GET()
http.server.HTTPServer(("127.0.0.1", int(sys.argv[1])), Feed).serve_forever()
"""


def large_calendar(title: str = "Meeting") -> str:
    """Two years back and half a year ahead. One in twenty repeats weekly, and each has guests and a description."""
    pick, today = random.Random(7), datetime.now().replace(minute=0, second=0)
    notes = "DESCRIPTION:" + "Notes for the meeting. " * 15 + "https://meet.google.com/abc-defg-hij"
    guests = [f"ATTENDEE;CN=Guest {n};PARTSTAT=ACCEPTED:mailto:guest{n}@example.org" for n in range(4)]
    entries = []
    for number in range(EVENTS):
        start = today.replace(hour=pick.randrange(8, 18)) + timedelta(pick.randrange(-730, 180))
        lines = ["DTSTAMP:20260101T000000Z", notes, *guests, *["RRULE:FREQ=WEEKLY"] * (number % 20 == 0)]
        name = title if number == 0 else f"Meeting {number}"
        entries.append(event(name, f";TZID=Europe/Berlin:{start:%Y%m%dT%H%M%S}", *lines, uid=f"e{number}"))
    return calendar(*entries)


async def cost(job: Callable[[], Awaitable[object]]) -> tuple[float, float, float]:
    """The CPU of this process, the CPU of its children, and the loop's longest stall, in milliseconds."""
    stall, running = 0.0, asyncio.ensure_future(job())
    own, children = time.process_time(), sum(os.times()[2:4])
    while not running.done():
        asleep = time.monotonic()
        await asyncio.wait([running], timeout=0.01)
        stall = max(stall, time.monotonic() - asleep - 0.01)
    running.result()
    return 1000 * (time.process_time() - own), 1000 * (sum(os.times()[2:4]) - children), 1000 * stall


async def refreshes(
    report: Report, folder: Path, name: str, lists: dict[str, list[Entry]], change: Callable[[], object]
) -> None:
    (home := Home.at(folder / name)).create()
    home.config.write_text(SETTINGS)
    async with VirtualKith(home.data, now=f"{datetime.now():%Y-%m-%dT%H:%M}") as kith:
        sources = kith.engine.sources
        # As the real program does once it has started.
        gc.freeze()

        async def first() -> None:
            await kith.engine.settings.change(lists)
            await kith.engine.settled()

        async def changed() -> None:
            assert (await sources.refresh()).calendars

        async def read() -> None:
            await sources.events(now := kith.clock.now(), now + timedelta(hours=2))
            await sources.mail(unread=True, backlog=False)
            await sources.unread_count()

        _, _, first_stall = await cost(first)
        assert [each.count for each in await sources.standing()] == [EVENTS, MAILS], await sources.standing()
        unchanged = [await cost(lambda: kith.until(timedelta(minutes=5))) for _ in range(ROUNDS)]
        assert not any(each.stale for each in await sources.standing())
        change()
        own, children, stall = await cost(changed)
        cpu = statistics.median(each[0] + each[1] for each in unchanged)
        report.figure(f"{name}: CPU of an unchanged refresh", cpu, "ms", at_most=CPU_MS)
        report.figure(f"{name}: CPU of a changed one, with its child", own + children, "ms")
        report.figure(f"{name}: longest stall, first or changed", max(first_stall, stall), "ms", at_most=STALL_MS)
        report.figure(
            f"{name}: CPU to read two hours and the new mail", min([(await cost(read))[0] for _ in range(3)]), "ms"
        )


def idle_megabytes(folder: Path, lists: dict[str, list[Entry]], env: dict[str, str]) -> float:
    """After the first sync, which is the worst case."""
    (home := Home.at(folder)).create()
    tables = [
        f"[[{name}]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in entry.items())
        for name, entries in lists.items()
        for entry in entries
    ]
    home.config.write_text("\n".join([SETTINGS, *tables]))
    with running_kith(folder, "serve", env=env) as kith:

        def statuses() -> set[str]:
            return {
                each["status"]
                for each in json.loads(subprocess.check_output([KITH, "sources", "--json"], env=kith.env))
            }

        until(lambda: "waiting" not in statuses())
        assert statuses() <= {"ok"}
        time.sleep(2)
        return pss_megabytes(kith.process.pid)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bench sources", description=__doc__)
    parser.add_argument("--caldav", action="store_true", help="also with Radicale, which takes minutes to fill")
    given, report = parser.parse_args(arguments), Report()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        dovecot, port = stack.enter_context(Dovecot()), free_port()
        (account := dovecot.account()).fill(MAILS)
        # A server has indexed its mail long before Kith comes.
        with account.imap():
            pass
        (path := folder / "large.ics").write_text(large_calendar())
        serve = [sys.executable, "-c", FEED, str(port)]
        stack.callback(end, subprocess.Popen(serve, cwd=folder, stderr=subprocess.DEVNULL))
        until(lambda: answers(port))
        mail = [account.entry(security="tls", port=dovecot.tls_port, timeout_seconds=600)]
        # The system's own certificates are loaded as well, as they are for a user.
        (trusted := folder / "trusted.pem").write_text(dovecot.authority.file.read_text() + system_certificates())
        os.environ.update(SSL_CERT_FILE=str(trusted), KITH_SECRET_WORK=PASSWORD, KITH_SECRET_DAV=PASSWORD)
        ways: dict[str, Entry] = {
            "file": {"source": str(path)},
            "feed": {"source": f"http://127.0.0.1:{port}/large.ics"},
        }
        for name, entry in ways.items():
            renamed = large_calendar(name)
            lists = {"calendars": [entry], "mailboxes": mail}
            asyncio.run(refreshes(report, folder, name, lists, lambda: path.write_text(renamed)))  # noqa: B023
        if given.caldav:
            dav = stack.enter_context(Radicale(folder)).account()
            dav.send("PUT", "large/", large_calendar())
            lists = {"calendars": [dav.entry(timeout_seconds=600)], "mailboxes": mail}
            new = event("New", f"{datetime.now():%Y%m%d}")
            asyncio.run(refreshes(report, folder, "CalDAV", lists, lambda: dav.put("large/new.ics", new)))
        del os.environ["KITH_SECRET_WORK"]
        env = stack.enter_context(Desktop()).env | {"SSL_CERT_FILE": str(trusted)}
        subprocess.run(
            [KITH, "secret", "set", "work"], input=PASSWORD.encode(), env=env, check=True, capture_output=True
        )
        bare = idle_megabytes(folder / "bare", {}, env)
        full = idle_megabytes(folder / "full", {"calendars": [ways["feed"]], "mailboxes": mail}, env)
        report.figure("kith serve, idle with no source", bare, "MB")
        report.figure("kith serve, idle with the feed and the mailbox", full, "MB", at_most=IDLE_MEGABYTES)
    return report.status


def system_certificates() -> str:
    return Path(found).read_text() if (found := ssl.get_default_verify_paths().cafile) else ""
