"""SIGKILL for a real engine while reminders and scripts fire, on a real desktop."""

import argparse
import json
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.report import Report
from benchmarks.running import until
from tests.support.kills import kill_while_firing
from tests.support.on_desktop import Desktop, end
from tests.support.served import Notifications, Served, in_seconds


def _seconds_to_digest(desktop: Desktop, folder: Path) -> float:
    """From starting the program until the pop-up for four missed reminders is on screen."""
    screen = Notifications(desktop)
    with Served(folder, desktop) as kith:
        # Nothing over a minute old can be added, a slow command included, and by the start it is over a minute late.
        forms = [{"description": "missed", "schedule": in_seconds(-45)}] * 4
        kith.says("schedule", "add", "-", typed=json.dumps(forms))
        time.sleep(16)
        began, process = time.monotonic(), kith.start("serve")
        took = until(screen.count) - began
        end(kith.ready(process))
    if not screen.take_all()[-1]["summary"].startswith("While you were away"):
        raise RuntimeError("The pop-up was not the digest.")
    return took


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="bench kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=200, help="how many times (default 200)")
    parser.add_argument("--absences", type=int, default=5, help="how many starts with missed reminders are timed")
    parser.add_argument("--seed", type=int, default=100)
    given = parser.parse_args(arguments)
    with Desktop() as desktop, tempfile.TemporaryDirectory() as folder:
        found = kill_while_firing(desktop, Path(folder), kills=given.kills, seed=given.seed)
        digests = [_seconds_to_digest(desktop, Path(folder, str(number))) for number in range(given.absences)]
    report = Report()
    report.figure("Kills", given.kills)
    report.figure("Of those, with a delivery or a script under way", found["caught"], at_least=1)
    report.figure("Reminders due", found["reminders"])
    report.figure("Scripts due", found["scripts"])
    report.figure("Missing from the inbox", found["lost"], at_most=0)
    report.figure("In the inbox twice", found["doubled"], at_most=0)
    report.figure("Reminders that never reached the screen", found["never shown"], at_most=0)
    report.figure("Scripts that ran twice", found["run twice"], at_most=0)
    report.figure("Scripts that did not run, with the user not told", found["not run, in silence"], at_most=0)
    report.figure("From a start to “While you were away”, median", median(digests), "s", at_most=2)
    return report.status
