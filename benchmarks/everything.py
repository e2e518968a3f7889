"""Every benchmark in turn, each in a process of its own, and then what was missed."""

import argparse
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.report import MISSED, NOT_RUN, Lacking

LONGEST_SECONDS = 900


class Step(NamedTuple):
    title: str
    words: tuple[str, ...]
    """A benchmark's name and arguments, in which {year} and {data} stand for those folders."""
    full: str = ""
    quick: str | None = ""
    """More arguments for each kind of run. None leaves out a step whose targets another one covers."""


STEPS = (
    Step("A sample home", ("demo", "--keep", "{year}")),
    Step("An empty home", ("lightness",), "--starts 5 --idle 40", "--starts 3 --idle 20 --fires 25"),
    Step(
        "A year-old home",
        ("lightness", "--home", "{year}"),
        "--starts 5 --idle 40",
        "--starts 3 --idle 20 --fires 25",
    ),
    Step("Reading sentences", ("reading", "{data}")),
    Step("Many tasks", ("scale",), "--starts 3 --idle 25", "--starts 3 --idle 0 --quick"),
    Step("A long list in the window", ("long_list",)),
    Step("Years of random use", ("simulation",), "--seeds 2", "--seeds 1 --years 1"),
    Step("Kills", ("kills",), "--kills 30 --absences 3", "--kills 6 --absences 1"),
    Step("Speech, and memory after it and a model", ("speech",), "--reminders 2", "--reminders 1"),
    Step("Hearing", ("hearing",), "--takes 3", "--takes 1"),
    Step("Talking", ("talk",), "--turns 15 --exchanges 150", "--turns 7 --exchanges 150"),
    Step("The window while talking", ("window_stalls",), quick="openai"),
    Step("The gateway", ("gateway",), quick=None),
    Step("Large sources", ("sources",), quick=None),
    Step("A working week", ("week",)),
    Step("A fortnight of packs", ("fortnight",)),
    Step("Recall", ("recall", "{data}/recall")),
    Step("Recall over 100,000 turns", ("recall_speed", "{data}/recall")),
    Step("Forgetting", ("forgetting",), quick=None),
    Step("The API under load", ("api_load",), quick="--reminders 40"),
    Step("Export and import", ("moving", "--home", "{year}")),
    Step("A month in one process", ("month",)),
)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bench all", description=__doc__)
    parser.add_argument("--quick", action="store_true", help="fewer repeats, and the same targets")
    parser.add_argument("--data", type=Path, help="a folder with reminders.jsonl, times.jsonl and the folder recall")
    parser.add_argument("--year", type=Path, metavar="HOME", help="a sample of a year, in place of making one")
    parser.add_argument("--only", nargs="+", choices=sorted({step.words[0] for step in STEPS}), metavar="NAME")
    given, began = parser.parse_args(arguments), time.monotonic()
    summary: dict[str, list[str]] = {"Missed": [], "Not run": [], "Failed": []}
    with tempfile.TemporaryDirectory() as scratch:
        for step in STEPS:
            name, more = step.words[0], step.quick if given.quick else step.full
            if more is None or (given.only and name not in given.only) or (given.year and name == "demo"):
                continue
            print(f"\n== {step.title}: {name} {more}".rstrip(), flush=True)
            try:
                words = _filled(step, given.year or Path(scratch, "year"), given.data)
                findings = list(_run([*words, *more.split()]))
            except Lacking as lack:
                print(f"{NOT_RUN}{lack}")
                findings = [("Not run", str(lack))]
            for kind, finding in findings:
                summary[kind].append(f"{step.title}: {finding}")
    print(f"\n== Summary, after {(time.monotonic() - began) / 60:.1f} minutes")
    for kind, lines in summary.items():
        print(f"{kind}: {len(lines) or 'none'}", *lines, sep="\n  ")
    return 1 if summary["Missed"] or summary["Failed"] else 0


def _filled(step: Step, year: Path, data: Path | None) -> list[str]:
    if "--home" in step.words and not year.is_dir():
        raise Lacking("It needs a sample of a year: run `demo` too, or name one with --year.")
    if not data and "{data}/recall" in step.words:
        raise Lacking("It needs conversations with questions: name their folder with --data.")
    return [word.format(year=year, data=data) for word in step.words if data or word != "{data}"]


def _run(words: list[str]) -> Iterator[tuple[str, str]]:
    """Passes on what the benchmark prints, and yields each line for the summary with its heading."""
    command, began = [sys.executable, "-P", "-u", "-m", "benchmarks", *words], time.monotonic()
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as process:
        # Interrupted, it still ends the servers that it started.
        overdue = threading.Timer(LONGEST_SECONDS, process.send_signal, [signal.SIGINT])
        overdue.daemon = True
        overdue.start()
        above = ""
        for line in process.stdout or ():
            print(line, end="", flush=True)
            if line.startswith(NOT_RUN):
                yield "Not run", line.removeprefix(NOT_RUN).strip()
            elif MISSED in line:
                yield "Missed", " ".join(f"{above if line[0] == ' ' else ''} {line}".split())
            above = above if line[0] == " " else line.partition("  ")[0] + ","
        overdue.cancel()
    print(f"({time.monotonic() - began:.0f} s)")
    if process.returncode not in (0, 1, Lacking.STATUS):
        yield "Failed", f"it ended with status {process.returncode}; its error is above."
