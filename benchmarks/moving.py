"""A year of use, exported and imported into an empty home, from each command's start to its end."""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

from app.api.local import calls_here
from app.base.home import Home
from benchmarks.report import Report

SECONDS = 30
STALL_MILLISECONDS = 200
TICK_SECONDS = 0.005
LISTINGS = ("schedule history", "inbox", "identity history", "diary", "growth log", "memory list", "history list")


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--home", type=Path, help="a home to export, in place of a new sample of a year")
    given, report = parser.parse_args(arguments), Report()
    with tempfile.TemporaryDirectory() as scratch:
        old, new, folder = given.home or Path(scratch, "old"), Path(scratch, "new"), Path(scratch, "export")
        if not given.home:
            _kith(Path(scratch, "own"), "demo", "--days", "365", "--into", str(old))
        began, before = time.perf_counter(), os.times()
        exported = _kith(old, "export", str(folder))
        report.figure("export", time.perf_counter() - began, "s")
        imported = _kith(new, "import", str(folder), "--trust")
        report.figure("the round trip", time.perf_counter() - began, "s", at_most=SECONDS)
        report.figure("the round trip, CPU", sum(os.times()[2:4]) - sum(before[2:4]), "s")
        report.figure("the export's size", exported["bytes"] / 1000, "kB")
        report.figure("items imported", len(imported["imported"]), at_least=sum(exported["counts"].values()))
        differing = [each for each in LISTINGS if _kith(old, *each.split()) != _kith(new, *each.split())]
        report.figure(f"listings that differ {', '.join(differing)}", len(differing), at_most=0)
        stall = asyncio.run(_longest_stall(Home.at(old), Path(scratch, "again")))
        report.figure("the loop's longest stall during an export", stall * 1000, "ms", at_most=STALL_MILLISECONDS)
    return report.status


def _kith(home: Path, *words: str) -> Any:
    command = [sys.executable, "-m", "ui.launch", *words, "--json"]
    done = subprocess.run(command, env=os.environ | {"KITH_HOME": str(home)}, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout)


async def _longest_stall(home: Home, folder: Path) -> float:
    async with calls_here(home) as calls:
        exporting, longest = asyncio.ensure_future(calls.engine.exports.run(str(folder))), 0.0
        while not exporting.done():
            began = time.perf_counter()
            await asyncio.sleep(TICK_SECONDS)
            longest = max(longest, time.perf_counter() - began - TICK_SECONDS)
        await exporting
        return longest


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
