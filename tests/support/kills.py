"""Killing a real engine while it fires, and counting what came of each reminder and script."""

import random
import shutil
import sqlite3
import time
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime

from tests.support.on_desktop import wait_for
from tests.support.served import Notifications, Served

REMINDERS, SCRIPTS = 5, 2
LEAD_SECONDS, APART_SECONDS = 0.25, 0.008
UNFINISHED = """
    SELECT (SELECT count(*) FROM deliveries WHERE owed_since IS NOT NULL)
         + (SELECT count(*) FROM runs WHERE status = 'running')
"""
UNFIRED = "SELECT count(*) FROM tasks WHERE next_fire IS NOT NULL AND NOT built_in"


def kill_while_firing(desktop, folder, *, kills, seed):
    """Counts by name. All but "reminders", "scripts" and "caught" are faults."""
    choose, screen, ran = random.Random(seed), Notifications(desktop), folder / "ran"
    reminders, scripts, shown, caught = [], [], {}, 0
    with Served(folder, desktop) as kith:
        ran.touch()
        process = kith.serve()
        kith.call("mute", on=True)
        # A test that is kept waiting for the processor kills too late, and then needs more tries.
        for round_ in range(3 * kills):
            if round_ >= kills and caught:
                break
            first = time.time() + LEAD_SECONDS
            tasks = kith.call("tasks.add", forms=_forms(round_, first, ran, choose))
            reminders += [task for task in tasks if task["action"]["type"] == "notify"]
            scripts += [task for task in tasks if task["action"]["type"] == "script"]
            _kill_at_work(process, kith.home, first, choose)
            caught += _count_in_copy(kith.home, folder / "copy", UNFINISHED) > 0
            process = kith.serve()
            wait_for(lambda: not _count(kith.home.database, f"SELECT ({UNFINISHED}) + ({UNFIRED})"), "the recovery")
            shown |= {each["id"]: each["summary"] for each in screen.take_all()}
        inbox = kith.call("inbox")
    messages, on_screen, runs = (
        Counter(message["task_id"] for message in inbox),
        Counter(shown.values()),
        Counter(ran.read_text().split()),
    )
    told = {message["task_id"] for message in inbox if "was interrupted" in message["message"]}
    return {
        "reminders": len(reminders),
        "scripts": len(scripts),
        "caught": caught,
        "lost": sum(messages[task["id"]] == 0 for task in reminders + scripts),
        "doubled": sum(messages[task["id"]] > 1 for task in reminders + scripts),
        "never shown": sum(not on_screen[task["description"]] for task in reminders),
        "run twice": sum(runs[task["description"]] > 1 for task in scripts),
        "not run, in silence": sum(not runs[task["description"]] and task["id"] not in told for task in scripts),
    }


def _forms(round_, first, ran, choose):
    kinds = choose.sample(["reminder", "script"], counts=[REMINDERS, SCRIPTS], k=REMINDERS + SCRIPTS)
    forms = []
    for place, kind in enumerate(kinds):
        name, at = f"{kind}-{round_}-{place}", datetime.fromtimestamp(first + place * APART_SECONDS, UTC)
        action = {"type": "script", "command": f"echo {name} >> '{ran}'"} if kind == "script" else None
        forms.append({"description": name, "schedule": {"type": "once", "at": at.isoformat()}, "action": action})
    return forms


def _kill_at_work(process, home, first, choose):
    """The delay counts from the engine's first write, so that a slow machine is caught at work too."""
    log = home.database.with_name("kith.db-wal")
    while time.time() < first - APART_SECONDS:
        time.sleep(0.001)
    before, patience = log.stat().st_mtime_ns, time.monotonic() + 2
    while log.stat().st_mtime_ns == before and time.monotonic() < patience:
        time.sleep(0.0002)
    time.sleep(choose.uniform(0, (REMINDERS + SCRIPTS) * APART_SECONDS))
    process.kill()
    process.communicate()


def _count_in_copy(home, folder, query):
    """Opening the database itself would do the recovery that is the next start's to do."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name in ("kith.db", "kith.db-wal"):
        shutil.copy(home.data / name, folder)
    return _count(folder / "kith.db", query)


def _count(path, query):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(query).fetchone()[0]
