"""`kith demo`."""

import asyncio
import json
import os
import shlex
import shutil
import sys
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from app.base.clock import SystemClock
from app.base.errors import BadInput, Unavailable
from app.base.home import Home
from app.base.text import counted
from app.cli.session import Json, Session, is_terminal

MAX_DAYS = 1830
BAR = 30


def demo(session: Session, given: Namespace) -> None:
    if not 1 <= given.days <= MAX_DAYS:
        raise BadInput(f"--days must be from 1 to {MAX_DAYS:,}.")
    if given.into is not None:
        with _kept_if_finished(_vacant(given.into, session.home)) as folder:
            made = _make(session, Home.at(folder), given.days)
        look = f"Open it with: KITH_HOME={shlex.quote(str(folder))} kith"
        session.show(made, lambda each: [f"{_in_words(each)} It is in {folder}.", look])
        return
    if lacking := session.desktop.lacking():
        raise Unavailable(f"{lacking} The sample cannot be shown.", "`kith demo --into DIR` makes one for commands.")
    with tempfile.TemporaryDirectory(prefix="kith-sample-", ignore_cleanup_errors=True) as name:
        made = _make(session, home := Home.at(Path(name)), given.days)
        session.show(made, lambda each: f"{_in_words(each)} It is removed when you close it.")
        sys.stdout.flush()
        # For whatever it starts, and whatever names itself after the home.
        os.environ["KITH_HOME"] = name
        session.desktop.run(home, background=False)


def _vacant(given: str, own: Home) -> Path:
    remedy = "Name a new or an empty folder."
    if not given.strip():
        raise BadInput("--into needs a folder.", remedy)
    folder = Path(given).expanduser().absolute()
    if folder.exists() and not folder.is_dir():
        raise BadInput(f"{folder} is not a folder.", remedy)
    if folder.exists() and any(folder.iterdir()):
        raise BadInput(f"{folder} is not empty.", remedy)
    if not os.environ.get("KITH_HOME") and folder.resolve() in (own.data.resolve(), own.config.parent.resolve()):
        raise BadInput(f"{folder} is where your own Kith lives.", "Name another folder.")
    return folder


@contextmanager
def _kept_if_finished(folder: Path) -> Iterator[Path]:
    was_there = folder.exists()
    try:
        yield folder
    except BaseException:
        for made in list(folder.iterdir()) if was_there else [folder]:
            made.unlink() if made.is_file() else shutil.rmtree(made, ignore_errors=True)
        raise


def _make(session: Session, home: Home, days: int) -> str:
    from app.api.host import stop_on_signals
    from app.demo.making import make

    live, stopping = is_terminal(sys.stderr), asyncio.Event()

    def progress(lived: int) -> None:
        if stopping.is_set():
            raise asyncio.CancelledError
        if live:
            bar = ("#" * (BAR * lived // days)).ljust(BAR, ".")
            print(f"\r[{bar}] day {lived:,} of {days:,}", end="", file=sys.stderr, flush=True)

    async def run() -> str:
        stop_on_signals(stopping)
        return json.dumps(asdict(await make(home, days, SystemClock(), progress)))

    if live or not session.as_json:
        print(f"Living through {counted(days, 'day')} with a made-up user…", file=sys.stderr, flush=True)
    try:
        return asyncio.run(run())
    except asyncio.CancelledError:
        raise KeyboardInterrupt from None
    finally:
        if live:
            print(file=sys.stderr)


def _in_words(made: Json) -> str:
    entries = f"{made['diary_entries']:,} diary {'entry' if made['diary_entries'] == 1 else 'entries'}"
    opinions, events = counted(made["opinions"], "opinion"), counted(made["growth_events"], "growth event")
    return f"The sample has {entries}, {opinions} and {events}."
