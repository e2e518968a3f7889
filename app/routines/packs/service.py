"""Packs: routines that come with Kith. Until one is switched on, nothing but this file and the tables is loaded."""

import asyncio
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from sqlalchemy import select

from app.base.clock import Clock
from app.base.database import Database
from app.base.live_settings import LiveSettings
from app.base.work import Work
from app.identity.registry import Registry
from app.llm.gateway import Gateway
from app.people.service import People
from app.routines.packs.tables import choices
from app.schedule.agenda import Agenda
from app.schedule.board import Board
from app.schedule.here import Here
from app.schedule.runner import Runner
from app.schedule.runs import Run
from app.schedule.task import Outcome, Postponed, Task
from app.sources.service import Sources

if TYPE_CHECKING:
    from app.routines.packs.choosing import Choosing

OWNER = "pack"


class Packs:
    def __init__(
        self,
        *,
        database: Database,
        clock: Clock,
        settings: LiveSettings,
        here: Here,
        registry: Registry,
        gateway: Gateway,
        runner: Runner,
        board: Board,
        agenda: Agenda,
        sources: Sources,
        people: People,
        work: Work,
    ) -> None:
        self._database = database
        self._given = (database, clock, settings, here, registry, gateway, board, agenda, sources, people, work)
        runner.register_composer(OWNER, self._compose)

    @cached_property
    def choosing(self) -> "Choosing":
        from app.routines.packs.choosing import Choosing
        from app.routines.packs.parts import Parts

        return Choosing(Parts(*self._given))

    async def loaded(self) -> "Choosing":
        """For a caller on the window's loop."""
        if "choosing" not in vars(self):
            await asyncio.to_thread(lambda: import_module("app.routines.packs.choosing").shipped())
        return self.choosing

    async def start(self) -> None:
        """Again after a restore."""
        if await self._database.read(lambda tx: tx.execute(select(choices.c.item).filter_by(enabled=True)).first()):
            await (await self.loaded()).keep_in_step()

    async def _compose(self, task: Task, run: Run) -> Outcome | Postponed:
        parts = (await self.loaded()).parts
        from app.routines.packs.composing import compose

        return await compose(parts, task, run)
