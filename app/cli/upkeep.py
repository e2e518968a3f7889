"""`status`, `doctor`, `quit`, `backup` and `restore`."""

import json
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from app.api.client import NotAnswering, find_engine
from app.base.errors import BadInput
from app.base.instance import announced, is_locked, lock_pauses
from app.cli.messages import paused
from app.cli.session import Json, Session
from app.cli.table import short_time

_WHERE = {"tray": "in the tray", "terminal": "in a terminal", "serve": "with no windows"}


def status(session: Session, given: Namespace) -> int:
    def in_words(found: Json) -> Iterator[str]:
        if found["running"]:
            yield f"Kith is running {_WHERE[found['mode']]} (process {found['pid']}, port {found['port']})."
        else:
            yield "Kith is not running, so nothing will ring. Start it with `kith`."
        yield f"Active tasks: {found['active_tasks']:,}. Overdue: {found['overdue']:,}. Zone: {found['zone']}."
        if coming := found["next"]:
            yield f"Next: {coming['title']}, {short_time(coming['at'])}."
        if found["paused"]:
            yield paused(found)
        if found["muted"]:
            yield "Speech is muted."
        troubled = [each for each in found["checks"] if each["status"] != "ok"]
        yield from _checks([each for each in troubled if found["running"] or each["name"] != "runner"])

    # Raises if the engine has stalled, where a call would quietly do without it.
    find_engine(session.home)
    result = session.call("status")
    session.show(result, in_words)
    return 0 if json.loads(result)["healthy"] else 1


def doctor(session: Session, given: Namespace) -> int:
    checks = json.loads(session.call("doctor"))
    try:
        find_engine(session.home)
    except NotAnswering as error:
        stalled = {"name": "runner", "status": "failed", "detail": error.title, "remedy": error.remedy}
        checks = [stalled if each["name"] == "runner" else each for each in checks]
    session.show(json.dumps(checks, ensure_ascii=False), _checks)
    return 1 if any(each["status"] == "failed" for each in checks) else 0


def quit_(session: Session, given: Namespace) -> None:
    def in_words(result: Json) -> str:
        if not result["stopped"]:
            return "Kith is not running."
        coming = result["next"]
        missed = (
            f" Unless it runs by then, it will miss “{coming['title']}”, {short_time(coming['at'])}." if coming else ""
        )
        return f"Kith has stopped.{missed}"

    engine = find_engine(session.home)
    coming = json.loads(engine.call("quit", {})) if engine else None
    pauses = lock_pauses(session.home)
    while engine and not _has_let_go(session, engine.pid):
        time.sleep(next(pauses))
    session.show(json.dumps({"stopped": engine is not None, "next": coming}, ensure_ascii=False), in_words)


def backup(session: Session, given: Namespace) -> None:
    session.show(session.call("backup", file=_absolute(given.file)), lambda saved: f"Saved {saved['file']}")


def restore(session: Session, given: Namespace) -> None:
    def in_words(result: Json) -> str:
        kept = f" What was there before is kept as {result['previous']}" if result["previous"] else ""
        return f"{'Restored.' if result['file'] else 'Kith starts empty.'}{kept}"

    if bool(given.file) == given.empty:
        raise BadInput("Give either the backup's file or --empty.", f"The backups are in {session.home.backups}")
    session.show(session.call("restore", file=_absolute(given.file)), in_words)


def _has_let_go(session: Session, pid: int) -> bool:
    if (instance := announced(session.home)) and instance.pid != pid:
        return True
    return not is_locked(session.home)


def _absolute(file: str | None) -> str | None:
    """The engine has another working folder."""
    return str(Path(file).expanduser().absolute()) if file else None


def _checks(checks: list[Json]) -> Iterator[str]:
    for check in checks:
        yield f"{check['status']:<8} {check['name']:<14} {check['detail']}"
        if check["remedy"]:
            yield f"{'':<23} {check['remedy']}"
