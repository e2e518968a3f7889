"""`kith import`."""

import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby

from app.api.client import News, Tell
from app.base.errors import BadInput
from app.base.text import counted, one_line
from app.cli.session import Json, Session, is_terminal
from app.transfer.report import CAME_BEFORE, HERE_ALREADY, OWN, WAITING, in_numbers

NAME_WIDTH = 70
MOST_OF_A_KIND = 8
"""Tasks and pulses are all shown."""
WORTH_TELLING = 2000


def import_(session: Session, given: Namespace) -> None:
    if not given.path:
        raise BadInput("The path is empty.", "Name a folder or a file, such as ~/.openclaw.")
    # The engine may have been started in another folder. A link keeps its name, which tells what the file is.
    path = os.path.abspath(os.path.expanduser(given.path))  # noqa: PTH100, PTH111
    with showing_progress() as tell:
        report = session.follow("import", tell, path=path, dry_run=given.dry_run, trust=given.trust)
    session.show(json.dumps(report, ensure_ascii=False), lambda told: _in_words(told, dry_run=given.dry_run))


@contextmanager
def showing_progress() -> Iterator[Tell]:
    """On standard error: one line that a terminal redraws, and elsewhere a line for each tenth of a long job."""
    redraws, shown = is_terminal(sys.stderr), -1

    def tell(news: News) -> None:
        nonlocal shown
        done, total = news["done"], news["total"]
        line = news["doing"] + f": {done:,}" * bool(done or total) + f" of {total:,}" * bool(total)
        if redraws:
            print(f"\r{line}\x1b[K", end="", file=sys.stderr, flush=True)
        elif line == WAITING:
            print(line, file=sys.stderr, flush=True)
        elif total >= WORTH_TELLING and 10 * done // total > shown:
            shown = 10 * done // total
            print(line, file=sys.stderr, flush=True)

    try:
        yield tell
    finally:
        if redraws:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)


def _in_words(report: Json, *, dry_run: bool) -> Iterator[str]:
    imported, source = report["imported"], f" from {' and '.join(report['sources'])}" * bool(report["sources"])
    refused = [each for each in report["refused"] if each["reason"] not in (CAME_BEFORE, HERE_ALREADY)]
    if imported:
        yield f"{'Would import' if dry_run else 'Imported'}{source}: {in_numbers(each['kind'] for each in imported)}."
        yield from _lines(imported, "note", own=OWN in report["sources"])
    else:
        yield f"There is nothing new to import{source}."
    if before := sum(each["reason"] == CAME_BEFORE for each in report["refused"]):
        yield f"{counted(before, 'item')} came with an earlier import."
    if here := sum(each["reason"] == HERE_ALREADY for each in report["refused"]):
        yield f"Here already: {counted(here, 'item')}."
    if refused:
        yield f"\nLeft out ({len(refused):,}):"
        yield from _lines(refused, "reason")
    waiting = {each["kind"] for each in imported if each["review"]}
    if dry_run:
        yield "\nNothing was changed." + " Run it again without --dry-run to import." * bool(imported)
        if waiting and OWN in report["sources"]:
            yield "If you made this export yourself, --trust keeps its jobs running and its autonomy as it was."
    elif waiting:
        ways = {"task": ("schedule list", "schedule resume ID"), "pulse": ("pulse list", "pulse enable NAME")}
        yield ""
        for kind, (listing, starting) in ways.items():
            if kind in waiting:
                yield f"`kith {listing}` shows the paused {kind}s, and `kith {starting}` starts one."


def _lines(items: list[Json], detail: str, *, own: bool = False) -> Iterator[str]:
    width = max(len(each["kind"]) for each in items)
    for kind, its in groupby(items, key=lambda each: each["kind"]):
        all_ = list(its)
        shown = all_ if kind in ("task", "pulse", "assistant") else all_[:MOST_OF_A_KIND]
        if own and kind == "task":
            # Most of an export's tasks have long ended.
            shown = [each for place, each in enumerate(all_) if place < MOST_OF_A_KIND or each["review"]]
        for each in shown:
            yield f"  {kind:{width}}  {one_line(each['name'], width=NAME_WIDTH)}"
            if each[detail]:
                yield f"  {'':{width}}    {each[detail]}"
        if len(shown) < len(all_):
            yield f"  {kind:{width}}  and {len(all_) - len(shown):,} more, which --json lists"
