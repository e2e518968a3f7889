"""How long the window's loop is held while a long task list is scrolled, searched and changed."""

import asyncio
import gc
import os
import tempfile
import time
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from functools import partial
from itertools import pairwise
from pathlib import Path

import qasync
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.report import Report
from tests.support.at_the_windows import at_the_windows
from tests.support.on_desktop import Desktop
from ui.theme.style import Theme

TASKS = 10_000
FRAME_SECONDS = 0.016
KEYSTROKE_SECONDS = 0.08
WORDS = ("call", "email", "water", "pay", "review", "book", "renew")


def main(arguments: list[str]) -> int:
    report = Report()
    with Desktop() as desktop, tempfile.TemporaryDirectory() as folder:
        os.environ.update(desktop.env)
        application = QApplication([])
        theme = Theme(application, "light")
        with qasync.QEventLoop(application) as loop:
            loop.run_until_complete(measure(report, theme, Path(folder), int(arguments[0]) if arguments else TASKS))
    return report.status


async def measure(report: Report, theme: Theme, folder: Path, count: int) -> None:
    async with at_the_windows(folder, theme) as user:
        # As the tray app does once it has started.
        gc.freeze()
        await user.kith.engine.tasks.add(
            [form(number, user.kith.at(timedelta(hours=1 + number))) for number in range(count)]
        )
        user.shell.show("tasks")
        await asyncio.sleep(1)
        page = user.shell.window.page
        bar = page.rows.verticalScrollBar()
        assert page.rows.content.rowCount() > count
        wheel = [partial(bar.setValue, 120 * step) for step in range(300)]
        drag = [partial(bar.setValue, bar.maximum() * step // 200) for step in range(201)]
        typed = [text[:length] for text in ("review number 77", "e", "nothing") for length in range(len(text) + 1)]
        search = [partial(page.search.setText, text) for text in [*typed, ""]]
        add = [lambda: user.shell.jobs.spawn(user.kith.remind("at noon to eat"))] * 20
        for name, steps, apart in (
            ("scrolling by wheel", wheel, FRAME_SECONDS),
            ("dragging from end to end", drag, FRAME_SECONDS),
            ("typing a search", search, KEYSTROKE_SECONDS),
            ("tasks are added", add, KEYSTROKE_SECONDS),
        ):
            report.figure(f"Longest stall while {name}", await longest_stall(steps, apart), "ms", at_most=50)
        began = time.monotonic()
        page.search.setText("review")
        await user.shell.jobs.finished()
        report.figure("From a keystroke to the search's result", (time.monotonic() - began) * 1000, "ms")


def form(number: int, at: datetime) -> dict[str, object]:
    once, cron = (
        {"type": "once", "at": at.isoformat()},
        {"type": "recurring", "cron": f"{number % 60} {number % 24} * * {number % 7}"},
    )
    return {"description": f"{WORDS[number % len(WORDS)]} number {number}", "schedule": once if number % 2 else cron}


async def longest_stall(steps: Iterable[Callable[[], object]], apart: float) -> float:
    """The longest wait of a timer that asks to tick each millisecond."""
    ticks = [time.monotonic()]
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.monotonic()))
    timer.start()
    for step in steps:
        step()
        await asyncio.sleep(apart)
    await asyncio.sleep(0.5)
    timer.stop()
    return max(after - before for before, after in pairwise(ticks)) * 1000
