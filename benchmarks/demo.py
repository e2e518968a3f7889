"""How long `kith demo` takes to make a sample home, from the command's start to its end."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.report import Report

SECONDS = {90: 10, 365: 40}


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bench demo", description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="HOME", help="leave the sample of a year there")
    given, report = parser.parse_args(arguments), Report()
    for days, seconds in SECONDS.items():
        with tempfile.TemporaryDirectory() as folder:
            home = given.keep if given.keep and days == max(SECONDS) else Path(folder, "sample")
            words = ["demo", "--days", str(days), "--into", str(home), "--json"]
            began, before = time.perf_counter(), os.times()
            done = subprocess.run(
                [sys.executable, "-m", "ui.launch", *words],
                env=os.environ | {"KITH_HOME": str(Path(folder, "own"))},
                stdout=subprocess.PIPE,
                check=True,
            )
            report.figure(f"{days} days", time.perf_counter() - began, "s", at_most=seconds)
        report.figure(f"{days} days, CPU", sum(os.times()[2:4]) - sum(before[2:4]), "s")
        report.figure(f"{days} days, diary entries", json.loads(done.stdout)["diary_entries"], at_least=days * 0.8)
    return report.status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
