"""Backing up every day and on request, and restoring."""

import asyncio
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from app.base import backups, schema
from app.base.clock import Clock
from app.base.database import Damaged, Database
from app.base.errors import BadInput
from app.base.events import Replaced
from app.base.health import Caution
from app.base.home import Home
from app.identity.registry import Registry
from app.schedule import store, upkeep
from app.schedule.claim import hold_scripts_due
from app.schedule.runner import Runner
from app.schedule.task import Upkeep
from app.when.schedule import Recurring

JOB, TITLE = "backup", "Back up the database"
DAILY = timedelta(days=1)
# Long enough for a new home to hold something worth keeping.
FIRST_AFTER = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Saved:
    file: Path


@dataclass(frozen=True, slots=True)
class Restored:
    file: Path | None
    previous: Path | None
    """Where the data that it replaced is kept."""


class Backups:
    def __init__(self, home: Home, database: Database, clock: Clock, runner: Runner, registry: Registry) -> None:
        self._registry = registry
        self._home = home
        self._database = database
        self._clock = clock
        self._runner = runner
        runner.register(JOB, lambda _: asyncio.to_thread(backups.back_up, home, "daily", clock.now()))

    async def schedule_daily(self) -> None:
        now = self._clock.now()
        daily = Recurring(every_seconds=int(DAILY.total_seconds()), start=now + FIRST_AFTER)
        zone, job = self._clock.zone(), Upkeep(JOB)
        if not await self._database.read(lambda tx: upkeep.next_run(tx, job), urgent=True):
            await self._database.write(lambda tx: upkeep.repeat(tx, job, TITLE, daily, now=now, zone=zone))

    async def save(self, file: Path | None = None) -> Saved:
        return Saved(await asyncio.to_thread(self._save, file))

    async def restore(self, file: Path | None) -> Restored:
        """With no file, Kith starts empty. The caller's process holds the home's lock."""
        now = self._clock.now()
        previous = await self._database.replace_file(
            lambda: schema.restore(self._home, file, now, lambda tx: hold_scripts_due(tx, now))
        )
        await self.schedule_daily()
        await self._registry.load()
        self._runner.recover()
        await self._database.write(lambda tx: tx.emit(Replaced()))
        return Restored(file, previous)

    async def check(self) -> str:
        found = await asyncio.to_thread(self._check)
        if (daily := await self._database.read(lambda tx: store.find(tx, JOB))) and daily.failures:
            remedy = f"Check that there is room in {self._home.backups}, then run `kith schedule run {JOB}`."
            raise Caution("The database is sound, but the last daily backup failed.", remedy)
        return found

    def _save(self, file: Path | None) -> Path:
        if file is None:
            return backups.back_up(self._home, "manual", self._clock.now())
        if file.is_dir():
            file /= f"kith-{self._clock.now().strftime(backups.STAMP)}.db"
        if not file.parent.is_dir():
            raise BadInput(f"There is no folder {file.parent}.", "Create it first.")
        if file.exists() and not (file.is_file() and (not file.stat().st_size or backups.is_backup(file))):
            raise BadInput(f"{file} exists and is not a backup, so it was left alone.", "Choose another name.")
        backups.copy_database(self._home.database, file)
        return file

    def _check(self) -> str:
        try:
            backups.verify_file(self._home.database)
        except Damaged as error:
            raise schema.NeedsRestore(error.title, backups.newest_sound_backup(self._home)) from error
        if not (made := backups.backups_in(self._home)):
            return "Sound. The first daily backup is still to come."
        if backups.newest_sound_backup(self._home) != made[0]:
            raise Caution(f"The database is sound, but the backup {made[0]} is not.", "Make one with `kith backup`.")
        return f"Sound. The newest backup is {made[0].name}."
