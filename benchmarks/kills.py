"""SIGKILL for a real engine while reminders and scripts fire, on a real desktop."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.report import Report
from tests.support.kills import kill_while_firing
from tests.support.on_desktop import Desktop


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="bench kills", description=__doc__)
    parser.add_argument("--kills", type=int, default=200, help="how many times (default 200)")
    parser.add_argument("--seed", type=int, default=100)
    given = parser.parse_args(arguments)
    with Desktop() as desktop, tempfile.TemporaryDirectory() as folder:
        found = kill_while_firing(desktop, Path(folder), kills=given.kills, seed=given.seed)
    report = Report()
    report.figure("Kills", given.kills)
    report.figure("Of those, with a delivery or a script under way", found["caught"], at_least=1)
    report.figure("Reminders due", found["reminders"])
    report.figure("Scripts due", found["scripts"])
    report.figure("Missing from the inbox", found["lost"], at_most=0)
    report.figure("In the inbox twice", found["doubled"], at_most=0)
    report.figure("Reminders that never reached the screen", found["never shown"], at_most=0)
    report.figure("Reminders that reached it twice, as a crash allows", found["shown again"])
    report.figure("Scripts that ran twice", found["run twice"], at_most=0)
    report.figure("Scripts that did not run, with the user not told", found["not run, in silence"], at_most=0)
    return report.status
