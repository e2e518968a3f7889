"""How well and how fast sentences are read, beside dateparser and recurrent."""

import json
import statistics
import time
import warnings
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from app.when.read import read
from app.when.reading import MAX_TEXT, Context
from benchmarks.report import NOT_RUN, Lacking, Report

OWN_SENTENCES = Path(__file__).parents[1] / "tests" / "when" / "sentences"
OWN_NOW = "2026-03-04T10:15"
OWN_ZONE = "America/New_York"
LEAST_RIGHT = {"reminders": 95, "times": 82}
MOST_WRONG_REMINDERS = 2
MEDIAN_MS = 1
WORST_MS = 10
FIRES_COMPARED = 3
PROSE = ("remind me tomorrow at 5 to " + "write to the landlord about the leak, and ask who will pay. " * 40)[:MAX_TEXT]

Answer = tuple[str, list[datetime]]
"""The kind, and the first fires on the wall."""


@dataclass(frozen=True, slots=True)
class Case:
    text: str
    context: Context
    kind: str
    """Empty where any kind will do, and `fires` are the values accepted for the first."""
    fires: tuple[str, ...]

    def verdict(self, answer: Answer) -> str:
        kind, fires = answer
        shown = [at.isoformat() for at in fires[:FIRES_COMPARED]]
        if not shown:
            return "right" if self.kind in ("ask", "none") else "asked"
        if not self.kind:
            return "right" if shown[0].startswith(self.fires) else "wrong"
        same = len(shown) == len(self.fires) and all(map(str.startswith, shown, self.fires))
        return "right" if same and kind == self.kind else "wrong"


def _context(now: str, zone: str) -> Context:
    return Context(datetime.fromisoformat(now).replace(tzinfo=ZoneInfo(zone)), ZoneInfo(zone))


def outside_cases(path: Path) -> list[Case]:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    return [
        Case(f"remind me: {row['text']}", _context(row["now"], "UTC"), "", tuple(row["accept"]))
        if "accept" in row
        else Case(
            row["text"], _context(row["now"], row["tz"]), row["expect"]["kind"], tuple(row["expect"].get("next", ()))
        )
        for row in rows
    ]


def own_cases(path: Path) -> list[Case]:
    """A line is `TEXT => KIND FIRES`; the files' README has the details."""
    cases = []
    for line in path.read_text(encoding="utf-8").splitlines():
        text, _, label = line.rpartition(" => ")
        kind, *fires = label.split()
        dated = tuple(at if at[:4].isdigit() else f"{OWN_NOW[:4]}-{at}" for at in fires)
        cases.append(Case(text, _context(OWN_NOW, OWN_ZONE), kind, dated))
    return cases


def by_kith(case: Case) -> Answer:
    reading = read(case.text, case.context)
    return reading.kind, [at.astimezone(case.context.zone).replace(tzinfo=None) for at in reading.next]


def by_dateparser(case: Case) -> Answer:
    from dateparser.search import search_dates

    zone = case.context.zone
    settings = {"RELATIVE_BASE": case.context.now.replace(tzinfo=None), "PREFER_DATES_FROM": "future"}
    found = search_dates(case.text, languages=["en"], settings=settings) or []
    return "once", [at.astimezone(zone).replace(tzinfo=None) if at.tzinfo else at for _, at in found[:1]]


def by_recurrent(case: Case) -> Answer:
    from dateutil.rrule import rrulestr
    from recurrent.event_parser import RecurringEvent  # type: ignore[import-untyped]

    now = case.context.now.replace(tzinfo=None)
    found: Any = RecurringEvent(now_date=now).parse(case.text)
    if not isinstance(found, str):
        return "once", [found] if found else []
    return "recurring", list(islice(rrulestr(found, dtstart=now).xafter(now), FIRES_COMPARED))


def _forgiving(reader: Callable[[Case], Answer]) -> Callable[[Case], Answer]:
    """A library that raises has scheduled nothing."""

    def answer(case: Case) -> Answer:
        try:
            with warnings.catch_warnings(action="ignore"):
                return reader(case)
        except Exception:
            return "ask", []

    return answer


def _shares(verdicts: Sequence[str]) -> tuple[float, float]:
    """Right, and wrong silently, in per cent."""
    return 100 * verdicts.count("right") / len(verdicts), 100 * verdicts.count("wrong") / len(verdicts)


def _score(
    report: Report, name: str, cases: Sequence[Case], others: dict[str, Callable[[Case], Answer]], misses: bool
) -> None:
    answers = [by_kith(case) for case in cases]
    verdicts = list(map(Case.verdict, cases, answers))
    theirs = {reader: _shares([case.verdict(answer(case)) for case in cases]) for reader, answer in others.items()}
    right, wrong = _shares(verdicts)
    beside = [", ".join(f"{reader} {shares[place]:.1f}" for reader, shares in theirs.items()) for place in (0, 1)]
    least, most = LEAST_RIGHT.get(name, LEAST_RIGHT["reminders"]), None if name == "times" else MOST_WRONG_REMINDERS
    report.figure(f"{name}, {len(cases):,} cases: right", right, "%", at_least=least, beside=beside[0])
    report.figure("  wrong silently", wrong, "%", at_most=most, beside=beside[1])
    if name == "times" and theirs:
        report.figure("  ahead of dateparser by", right - theirs["dateparser"][0], "points", at_least=0.1)
    for case, verdict, (kind, fires) in zip(cases, verdicts, answers, strict=True):
        if misses and verdict != "right":
            got = " ".join(f"{at:%Y-%m-%dT%H:%M}" for at in fires[:FIRES_COMPARED])
            print(f"  {verdict}: {case.text}\n      wanted {case.kind} {' '.join(case.fires)}; got {kind} {got}")


def _milliseconds(text: str, context: Context) -> float:
    """Processor time, the best of three, which leaves out what the rest of the machine was doing."""
    times = []
    for _ in range(3):
        started = time.thread_time()
        read(text, context)
        times.append(1000 * (time.thread_time() - started))
    return min(times)


def _speed(report: Report, cases: Sequence[Case]) -> None:
    times = [_milliseconds(case.text, case.context) for case in cases]
    longest = " ".join(case.text for case in cases)[:MAX_TEXT]
    report.figure("A sentence, median", statistics.median(times), "ms", at_most=MEDIAN_MS)
    report.figure("A sentence, worst", max(times), "ms", at_most=WORST_MS)
    report.figure(f"{len(longest):,} characters of them in one", _milliseconds(longest, cases[0].context), "ms")
    report.figure(f"{MAX_TEXT:,} characters of prose", _milliseconds(PROSE, cases[0].context), "ms")


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(prog="bench reading", description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, help="a folder with reminders.jsonl and times.jsonl")
    parser.add_argument("--kith-only", action="store_true", help="leave out the other libraries")
    parser.add_argument("--misses", action="store_true", help="print each sentence that Kith does not get right")
    given = parser.parse_args(arguments)
    try:
        sets = {name: outside_cases(given.data / f"{name}.jsonl") for name in LEAST_RIGHT} if given.data else {}
    except OSError as error:
        raise Lacking(f"{error.filename} cannot be read: {error.strerror}.") from error
    if not sets:
        print(f"{NOT_RUN}The outside sentences, since no folder of them was named.")
    sets |= {path.stem: own_cases(path) for path in sorted(OWN_SENTENCES.glob("*.txt"))}
    others = {} if given.kith_only else {"dateparser": _forgiving(by_dateparser), "recurrent": _forgiving(by_recurrent)}
    report = Report()
    for name, cases in sets.items():
        _score(report, name, cases, others, given.misses)
    _speed(report, [case for cases in sets.values() for case in cases])
    return report.status
