"""How a home and its engine stand."""

import os
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal

from app import VERSION
from app.base.health import Caution, Check
from app.engine import Engine

Mode = Literal["tray", "terminal", "serve"]


@dataclass(frozen=True, slots=True)
class Coming:
    at: datetime
    title: str


@dataclass(frozen=True, slots=True)
class Status:
    running: bool
    healthy: bool
    mode: Mode | None
    pid: int | None
    port: int | None
    version: str
    home: Path
    zone: str
    active_tasks: int
    overdue: int
    next: Coming | None
    muted: bool
    paused: bool
    paused_until: datetime | None
    checks: list[Check]


async def no_hotkey() -> str:
    """The hotkey's check wherever there is no tray."""
    raise Caution("The hotkey works only while Kith runs in the tray.", "Start it with `kith` on your desktop.")


async def status_of(engine: Engine, *, mode: Mode | None = None, port: int | None = None) -> Status:
    glance, checks = await engine.board.glance(), await engine.health.check(thorough=False)
    return Status(
        running=mode is not None,
        healthy=all(check.status != "failed" for check in checks),
        mode=mode,
        pid=os.getpid() if mode else None,
        port=port,
        version=VERSION,
        home=engine.home.data,
        zone=str(engine.clock.zone()),
        active_tasks=await engine.board.count(),
        overdue=glance.overdue,
        next=Coming(*glance.coming[0]) if glance.coming else None,
        muted=glance.quiet.muted,
        paused=glance.quiet.paused,
        paused_until=glance.quiet.paused_until,
        checks=checks,
    )
