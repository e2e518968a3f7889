"""`kith` by itself, `serve` and `show`: the commands that start an engine or raise its windows."""

import os
import sys
import time
from argparse import Namespace

from app.api.client import AlreadyRunning, Running, find_engine
from app.base.errors import KithError, Unavailable
from app.base.instance import lock_pauses
from app.cli.session import Session


def start(session: Session, given: Namespace) -> None:
    try:
        if (engine := find_engine(session.home)) and engine.mode != "serve":
            raise AlreadyRunning(engine)
        if not (lacking := session.desktop.lacking()):
            session.desktop.run(session.home, background=given.background)
        elif given.background:
            raise Unavailable(f"{lacking} The tray app cannot start.", "`kith serve` needs no display.")
        else:
            from app.cli.terminal import run_in_terminal

            print(f"{lacking} Kith runs in this terminal.", file=sys.stderr, flush=True)
            run_in_terminal(session)
    except AlreadyRunning as running:
        if running.engine.mode != "tray" and not given.background:
            raise
        if not given.background:
            _raise(running.engine, "today")
        said = running.title
        session.show('{"running": true}', lambda _: said)


def serve(session: Session, given: Namespace) -> None:
    from app.cli.terminal import run_unattended

    run_unattended(session)


def show(session: Session, given: Namespace) -> None:
    engine = find_engine(session.home)
    if engine and engine.mode == "terminal":
        raise Unavailable("Kith is running in a terminal, with no windows.", "Quit it, and start it on your desktop.")
    if not engine or engine.mode == "serve":
        engine = _started_tray(session)
    _raise(engine, given.window)
    if session.as_json:
        print(f'{{"window": "{given.window}"}}')


def _raise(engine: Running, window: str) -> None:
    """On Wayland only the token that the desktop gave this process lets the window take the focus."""
    engine.call("show", {"window": window, "activation_token": os.environ.get("XDG_ACTIVATION_TOKEN", "")})


def _started_tray(session: Session) -> Running:
    if lacking := session.desktop.lacking():
        raise Unavailable(f"{lacking} No window can be shown.", "`kith schedule list` and `kith inbox` work anywhere.")
    exit_status, pauses = session.desktop.spawn(), lock_pauses(session.home)
    while not ((engine := find_engine(session.home)) and engine.mode == "tray"):
        if exit_status():
            raise KithError("The tray app did not start.", "Run `kith` to see why.")
        time.sleep(next(pauses))
    return engine
