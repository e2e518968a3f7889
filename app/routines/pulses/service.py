"""Pulses: noticing their files, and the doors to the rest, which loads only once there is a pulse."""

import asyncio
import logging
import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import select

from app.base.clock import Clock
from app.base.database import Database
from app.base.errors import KithError
from app.base.health import Caution, Health
from app.base.home import Home
from app.base.live_settings import LiveSettings
from app.base.text import counted, quoted
from app.base.work import Coalesced, Work
from app.llm.gateway import Gateway
from app.routines.pulses.parts import OWNER, Parts
from app.routines.pulses.stamps import Stamps
from app.routines.pulses.tables import pulses
from app.schedule.here import Here
from app.schedule.runner import Runner
from app.schedule.runs import Run
from app.schedule.task import Outcome, Postponed, Task

if TYPE_CHECKING:
    from app.conversation.jobs import Jobs
    from app.conversation.requests import Plan
    from app.routines.pulses.keeper import Keeper
    from app.when.reading import Context

log = logging.getLogger(__name__)
_COMMAND = re.compile(r"\s*/pulses?(?:\s+(.*))?", re.IGNORECASE | re.DOTALL)


class Pulses:
    def __init__(
        self,
        *,
        home: Home,
        database: Database,
        clock: Clock,
        settings: LiveSettings,
        here: Here,
        gateway: Gateway,
        runner: Runner,
        work: Work,
        jobs: "Callable[[], Jobs]",
        talking: Callable[[], bool],
    ) -> None:
        self._parts = Parts(home.pulses, database, clock, settings, here, gateway, runner, work, jobs, talking)
        self._keeper: Keeper | None = None
        self._stamps = Stamps()
        self._stop_watching: Callable[[], None] | None = None
        self._failing = False
        self._following = Coalesced(self._follow, work)
        runner.register_composer(OWNER, self._when_due)

    @property
    def keeper(self) -> "Keeper":
        if self._keeper is None:
            from app.routines.pulses.keeper import Keeper

            self._keeper = Keeper(self._parts)
        return self._keeper

    async def loaded(self) -> "Keeper":
        """For the window's thread, which may not wait for an import."""
        if self._keeper is None:
            await asyncio.to_thread(import_module, "app.routines.pulses.keeper")
        return self.keeper

    async def start(self) -> None:
        """Again after a restore."""
        self._stop_watching = self._stop_watching or self._parts.clock.watch(self._look)
        self._following.request()

    async def close(self) -> None:
        if self._stop_watching:
            self._stop_watching()
            self._stop_watching = None

    def register_check(self, health: Health) -> None:
        health.register("pulses", self._check)

    async def hear(self, text: str, context: "Context") -> "Plan | None":
        if not (command := _COMMAND.fullmatch(text)):
            return None
        keeper = await self.loaded()
        from app.routines.pulses.hearing import plan_for

        return await plan_for(command[1] or "", keeper, self._parts.work, context)

    def _look(self) -> None:
        if (self._keeper.compiler.stamps if self._keeper else self._stamps).outdated:
            self._following.request()

    async def _follow(self) -> None:
        try:
            if self._keeper or await self._in_use():
                await (await self.loaded()).catch_up()
        except KithError as error:
            if not self._failing:
                log.warning("The pulses cannot be compiled: %s", type(error).__name__)
            self._stamps.doubtful = self._failing = True
        else:
            self._failing = False

    async def _in_use(self) -> bool:
        """Also if the folder has gone, and tasks of it are left."""
        self._stamps = Stamps()
        self._stamps.take(self._parts.root)
        return _holds_anything(self._parts.root) or await self._parts.database.read(
            lambda tx: tx.execute(select(pulses.c.name).limit(1)).first() is not None
        )

    async def _when_due(self, task: Task, run: Run) -> Outcome | Postponed:
        return await (await self.loaded()).running.run(task, run)

    async def _check(self) -> str:
        if not _holds_anything(self._parts.root):
            return "There are none."
        own = [each for each in await (await self.loaded()).all() if each.folder]
        if broken := [each for each in own if each.error]:
            more = f" `kith pulse list` shows {len(broken) - 1} more." * (len(broken) > 1)
            raise Caution(f"The pulse {quoted(broken[0].name)} cannot run.", f"{broken[0].error}{more}")
        if waiting := sum(each.needs_model and each.next_fire is not None for each in own):
            raise Caution(f"No model is connected for {counted(waiting, 'pulse')}.", "Connect one in Settings.")
        return f"{counted(len(own), 'pulse')}, {sum(each.enabled for each in own)} switched on."


def _holds_anything(folder: Path) -> bool:
    try:
        return any(folder.iterdir())
    except OSError as error:
        return not isinstance(error, FileNotFoundError | NotADirectoryError)
