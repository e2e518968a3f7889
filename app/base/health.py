"""Whether each part works and, where one does not, how to mend it. Each part registers its own check."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from app.base.errors import KithError

log = logging.getLogger(__name__)
PROBE_SECONDS = 15

Probe = Callable[[], Awaitable[str]]
"""Says what it found, or raises `KithError` with what is wrong."""


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    status: Literal["ok", "warning", "failed"]
    detail: str
    remedy: str = ""


@dataclass(frozen=True, slots=True)
class _Registered:
    probe: Probe
    vital: bool
    slow: bool


class Health:
    def __init__(self) -> None:
        self._probes: dict[str, _Registered] = {}
        self._excuses: dict[str, Probe] = {}

    def register(self, name: str, probe: Probe, *, vital: bool = False, slow: bool = False) -> None:
        """Reminders are at risk when a vital check fails. A slow one is made only on request."""
        self._probes[name] = _Registered(probe, vital, slow)

    def excuse(self, name: str, excuse: Probe) -> None:
        """For when that check fails: `excuse` says why this machine has no need of the part, or else nothing."""
        self._excuses[name] = excuse

    async def check(self, *, thorough: bool = True) -> list[Check]:
        wanted = [(name, each) for name, each in self._probes.items() if thorough or not each.slow]
        return list(await asyncio.gather(*(self._check(name, each) for name, each in wanted)))

    async def _check(self, name: str, registered: _Registered) -> Check:
        found = await _run(name, registered)
        if found.status != "ok" and name in self._excuses and (excuse := await self._excuses[name]()):
            return Check(name, "ok", excuse)
        return found


class Caution(KithError):
    """Worth knowing, but no fault: a warning even from a vital check."""


async def _run(name: str, registered: _Registered) -> Check:
    try:
        return Check(name, "ok", await asyncio.wait_for(registered.probe(), PROBE_SECONDS))
    except KithError as error:
        problem = error
    except TimeoutError:
        problem = KithError(f"No answer in {PROBE_SECONDS} seconds.", "Try again; if it stays so, restart Kith.")
    except Exception as error:
        log.exception("The %s check broke", name)
        problem = KithError(f"The check itself broke: {error!r}.", "The log has the details.")
    failed = registered.vital and not isinstance(problem, Caution)
    return Check(name, "failed" if failed else "warning", problem.title, problem.remedy)
