"""Start-up, idling and response on the test desktop, beside the bare program."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median

from Xlib import XK, X
from Xlib.ext import xtest

from app.api.client import find_engine
from app.base.home import Home
from app.base.sample import MARK
from benchmarks.report import PEERS, Report, percentile
from benchmarks.running import KITH, Started, let_settle, pss_megabytes, running_kith, until, wake_ups
from tests.support.on_desktop import Desktop, end
from tests.support.x_screen import XScreen
from ui.quick_ask import TITLE
from ui.theme.tokens import KITH_COLOUR

SETTLE_SECONDS = 5
PRESSES = 30
FIRES_APART = timedelta(milliseconds=437)
COMMANDS = 21


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bench lightness")
    parser.add_argument("--starts", type=int, default=9, help="how many starts the medians are of")
    parser.add_argument("--idle", type=int, default=60, help="how many seconds wake-ups are counted for")
    parser.add_argument("--fires", type=int, default=100, help="how many reminders are timed")
    parser.add_argument("--home", type=Path, help="a sample home, of which a copy stands in for the empty one")
    given, report = parser.parse_args(arguments), Report()
    with (
        Desktop() as desktop,
        closing(XScreen(desktop.env["DISPLAY"])) as screen,
        tempfile.TemporaryDirectory() as folder,
    ):
        home = as_own(given.home, Path(folder, "home")) if given.home else empty(Path(folder, "home"))
        start_up(report, desktop, screen, home, given.starts)
        idle(report, desktop, home, given.idle)
        if not given.home:
            with_packs(report, desktop, empty(Path(folder, "packs")), given.idle)
        with running_kith(home, "--background", env=desktop.env) as kith:
            let_settle(kith.process.pid, seconds=SETTLE_SECONDS)
            # A sample has no hotkey.
            if not given.home:
                hotkey(report, screen)
            commands(report, kith)
            lateness(report, desktop, home, given.fires)
    return report.status


def as_own(sample: Path, home: Path) -> Path:
    """A sample is first brought up to date by a silent engine, which no user's home is."""
    shutil.copytree(sample, home)
    (home / MARK).unlink(missing_ok=True)
    return home


def empty(home: Path) -> Path:
    home.mkdir()
    (home / "config.toml").write_text("[api]\nport = 0\n")
    return home


@contextmanager
def running_bare(desktop: Desktop) -> Iterator[tuple[int, float]]:
    """Its process id, and how long it took to start."""
    began = time.monotonic()
    process = subprocess.Popen([sys.executable, "-P", "-m", "benchmarks.bare"], env=desktop.env, stdout=subprocess.PIPE)
    try:
        assert process.stdout is not None
        assert process.stdout.readline()
        yield process.pid, time.monotonic() - began
    finally:
        end(process)


def start_up(report: Report, desktop: Desktop, screen: XScreen, home: Path, starts: int) -> None:
    """The two programs take turns, so that a change in the machine's load reaches both."""
    bare, icon, ready = [], [], []
    for _ in range(starts):
        with running_bare(desktop) as (_, seconds):
            bare.append(seconds)
        with ThreadPoolExecutor() as watcher:
            seen = watcher.submit(until, lambda: screen.in_tray(KITH_COLOUR))
            with running_kith(home, env=desktop.env) as kith:
                icon.append(seen.result() - kith.began)
                ready.append(kith.ready_seconds)
        until(lambda: not screen.in_tray(KITH_COLOUR))
    report.figure("Bare program ready", median(bare), "s")
    report.figure("Tray icon visible", median(icon), "s")
    report.figure("  as a share of the bare program's time", median(icon) / median(bare), at_most=0.5)
    report.figure("Engine ready", median(ready), "s", at_most=2, beside=f"the bare program {median(bare):.2f}")
    report.figure("  as a multiple of the bare program's time", median(ready) / median(bare), at_most=1.7)


def idle(report: Report, desktop: Desktop, home: Path, seconds: int) -> None:
    """One at a time, since programs that run together share their libraries' pages."""
    with running_bare(desktop) as (pid, _):
        time.sleep(SETTLE_SECONDS)
        bare = pss_megabytes(pid)
    report.figure("Bare program's memory (PSS)", bare, "MB")
    for name, words in {"In the tray": ["--background"], "With the main window open": []}.items():
        memory, woken = at_rest(desktop, home, words, seconds)
        report.figure(f"{name}: memory (PSS)", memory, "MB")
        report.figure("  as a multiple of the bare program's", memory / bare, at_most=1.6)
        report.figure(f"{name}: wake-ups a minute", woken, at_most=30)
    served(report, "kith serve", desktop, home, seconds)


def at_rest(desktop: Desktop, home: Path, words: list[str], seconds: int) -> tuple[float, float]:
    """The megabytes, and the wake-ups a minute."""
    with running_kith(home, *words, env=desktop.env) as kith:
        let_settle(kith.process.pid, seconds=SETTLE_SECONDS)
        before = wake_ups(kith.process.pid)
        time.sleep(seconds)
        return pss_megabytes(kith.process.pid), (wake_ups(kith.process.pid) - before) * 60 / seconds


def served(report: Report, name: str, desktop: Desktop, home: Path, seconds: int) -> None:
    memory, woken = at_rest(desktop, home, ["serve"], seconds)
    report.figure(f"{name}: memory (PSS)", memory, "MB", at_most=72, beside=PEERS["memory"])
    report.figure(f"{name}: wake-ups a minute", woken, at_most=30, beside=PEERS["wake-ups"])


def with_packs(report: Report, desktop: Desktop, home: Path, seconds: int) -> None:
    with running_kith(home, "serve"):
        engine = find_engine(Home.at(home))
        assert engine
        engine.call("interview", {"answers": {"principal": "Sam", "name": "Wren"}})
        for pack in json.loads(engine.call("pack.list", {})):
            engine.call("pack.enable", {"name": pack["id"]})
        for person in ("Pat", "Jo", "Priya"):
            engine.call("ask", {"text": f"keep in touch with {person} every two weeks"})
    served(report, "With every pack on and three people", desktop, home, seconds)


def hotkey(report: Report, screen: XScreen) -> None:
    def press(*symbols: int) -> float:
        codes = [screen.server.keysym_to_keycode(symbol) for symbol in symbols]
        began = time.monotonic()
        for kind, code in [*((X.KeyPress, code) for code in codes), *((X.KeyRelease, code) for code in codes[::-1])]:
            xtest.fake_input(screen.server, kind, code)
        screen.server.sync()
        return began

    waits = []
    for _ in range(PRESSES):
        began = press(XK.XK_Control_L, XK.XK_Alt_L, XK.XK_space)
        waits.append((until(lambda: screen.focused_title() == TITLE) - began) * 1000)
        time.sleep(0.2)
        press(XK.XK_Escape)
        until(lambda: TITLE not in screen.titles())
        time.sleep(0.2)
    report.figure("Hotkey to focused quick-ask, first press", waits[0], "ms", at_most=50)
    report.figure("Hotkey to focused quick-ask, median", median(waits), "ms", at_most=50)
    report.figure(f"Hotkey to focused quick-ask, worst of {PRESSES}", max(waits), "ms")


def commands(report: Report, kith: Started) -> None:
    for words in (["schedule", "list"], ["show", "tasks"]):
        waits = []
        for _ in range(COMMANDS):
            began = time.monotonic()
            subprocess.run([KITH, *words], env=kith.env, check=True, stdout=subprocess.DEVNULL)
            waits.append((time.monotonic() - began) * 1000)
        report.figure(f"kith {' '.join(words)}, median", median(waits), "ms", at_most=150)


def lateness(report: Report, desktop: Desktop, home: Path, fires: int) -> None:
    """With the main window open. A monitor on the bus notes when each notification is sent."""
    engine, first = find_engine(Home.at(home)), datetime.now(UTC).replace(microsecond=0) + timedelta(seconds=4)
    assert engine
    due = [first + number * FIRES_APART for number in range(fires)]
    forms = [{"description": "tea", "schedule": {"type": "once", "at": at.isoformat()}} for at in due]
    monitor = desktop.spawn("dbus-monitor", "--profile", "member=Notify", stdout=subprocess.PIPE, text=True)
    engine.call("tasks.add", {"forms": forms})
    sent = (float(line.split()[1]) for line in monitor.stdout if line.split()[-1] == "Notify")
    # One that comes before the reminder is due is about something else, such as a meeting.
    on_screen = [next(at_bus - at for at_bus in sent if at_bus >= at) * 1000 for at in map(datetime.timestamp, due)]
    in_inbox = [
        (datetime.fromisoformat(each["sent_at"]) - datetime.fromisoformat(each["due_at"])).total_seconds() * 1000
        for each in json.loads(engine.call("inbox", {}))
        if each["message"] == "tea"
    ]
    report.figure("A reminder enters the inbox late by, 99th percentile", percentile(in_inbox, 99), "ms", at_most=50)
    report.figure("Its notification is sent late by, median", median(on_screen), "ms", beside=PEERS["lateness"])
    report.figure("Its notification is sent late by, 99th percentile", percentile(on_screen, 99), "ms", at_most=50)
