"""Years of random use, on the real engine, against an independent model of what should have rung."""

import argparse
import asyncio
import tempfile
from collections import Counter
from datetime import timedelta
from pathlib import Path

from benchmarks.report import Report
from tests.support.simulation import Simulation
from tests.support.virtual import VirtualKith


async def _live(seed: int, years: int) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        async with VirtualKith(Path(folder)) as kith:
            simulation, differs = Simulation(kith, seed), False
            try:
                await simulation.run(timedelta(days=365.25 * years))
            except AssertionError as difference:
                print(f"Seed {seed}: {difference}")
                differs = True
    inbox = simulation.model.inbox
    missed = sum(reminder.missed for reminder in inbox)
    return Counter(steps=simulation.steps.total(), reminders=len(inbox), missed=missed, differs=differs)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="bench simulation", description=__doc__)
    parser.add_argument("--seeds", type=int, default=10, help="how many users (default 10)")
    parser.add_argument("--years", type=int, default=3, help="how long each one lives (default 3)")
    parser.add_argument("--first-seed", type=int, default=100)
    given = parser.parse_args(arguments)
    total: Counter[str] = Counter()
    for seed in range(given.first_seed, given.first_seed + given.seeds):
        total += asyncio.run(_live(seed, given.years))
    report = Report()
    report.figure("Years lived", given.seeds * given.years)
    report.figure("Steps taken", total["steps"])
    report.figure("Reminders compared", total["reminders"], at_least=1)
    report.figure("Of those, missed in an absence", total["missed"])
    report.figure("Users for whom engine and model differ", total["differs"], at_most=0)
    return report.status
