"""Keeping one task for each pulse, in step with its file."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from datetime import datetime

from app.base.database import Transaction
from app.delivery import inbox
from app.identity import store as identities
from app.routines.pulses import store
from app.routines.pulses.parts import OWNER, Parts
from app.routines.pulses.stamps import Stamps
from app.routines.pulses.store import Compiled
from app.routines.pulses.survey import Found, survey
from app.schedule import owned
from app.schedule.follow import read_follow
from app.schedule.task import Compose, Task


class Compiler:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._lock = asyncio.Lock()
        self.stamps = Stamps()
        """Of the files as they were last compiled."""

    async def compile(self) -> list[Found]:
        """Writes nothing if the tasks are in step already."""
        async with self._lock:
            # Until it has succeeded, each wake tries again.
            self.stamps.doubtful, stamps = True, Stamps()
            root, database, clock, *_ = self._parts
            known, assistants = await database.read(lambda tx: (store.compiled(tx), identities.everyone(tx)))
            context = replace(self._parts.here.context(), zone=clock.zone())
            found = await asyncio.to_thread(survey, root, known, assistants, context, stamps)
            wanted = {each.place.name: kept for each in found if (kept := _kept(each, known.get(each.place.name)))}
            now, zone, day = context.now, context.zone, self._parts.settings.now.day

            def keep(tx: Transaction) -> None:
                store.keep(tx, wanted)
                owned.keep(tx, OWNER, _drafts(tx, wanted, now), now=now, zone=zone, day=day)

            if wanted != known or not await database.read(
                lambda tx: owned.in_step(tx, OWNER, _drafts(tx, wanted, now), now=now, zone=zone, day=day)
            ):
                await database.write(keep)
            # Adding or enabling an assistant changes no file.
            stamps.doubtful |= any(each.ownerless for each in found)
            self.stamps = stamps
            return found


def _kept(found: Found, known: Compiled | None) -> Compiled | None:
    """A broken file may only be half saved, so its task keeps its place until it is due."""
    if found.starter:
        return None
    if found.definition and found.schedule:
        return Compiled(found.title, found.definition.schedule, found.schedule, found.on and not found.ownerless)
    return known


def _drafts(tx: Transaction, wanted: Mapping[str, Compiled], now: datetime) -> list[Task]:
    """One whose file has gone stays, switched off, if removing it would take its messages out of the inbox."""
    drafts = {task.id: task for task in (_task(name, each, now) for name, each in wanted.items())}
    gone = [task for task in owned.of(tx, OWNER) if task.id not in drafts]
    spoke = [task for task in gone if inbox.newest(tx, limit=1, task_id=task.id)]
    return [*drafts.values(), *(replace(task, status="paused") for task in spoke)]


def _task(name: str, pulse: Compiled, now: datetime) -> Task:
    return Task(
        f"{OWNER}:{name}",
        pulse.title,
        pulse.schedule,
        now,
        now,
        Compose(OWNER, name),
        status="active" if pulse.enabled else "paused",
        respects_pause=True,
        follow=read_follow({"kind": "output"}),
    )
