"""What a user can do with pulses."""

import asyncio
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from app.base.errors import BadInput, KithError, Unavailable
from app.base.text import one_line, quoted
from app.base.validation import BadField, Limit
from app.identity import store as identities
from app.identity.registry import named
from app.llm.route import WHERE
from app.routines.pulses import folders, grammar, listing
from app.routines.pulses.compiling import Compiler
from app.routines.pulses.folders import PULSE
from app.routines.pulses.grammar import Definition
from app.routines.pulses.listing import Pulse
from app.routines.pulses.parts import Parts
from app.routines.pulses.running import Running
from app.routines.pulses.survey import MAX_PULSES, Found, starter_text
from app.routines.pulses.timing import schedule_of
from app.when.fires import next_fire
from app.when.schedule import Once

ABANDONED_AFTER = timedelta(minutes=15)
"""A command that was killed leaves its run open until an engine starts. One that is running knows better."""


class Keeper:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self.compiler = Compiler(parts)
        self.running = Running(parts, self.compiler)

    async def catch_up(self) -> list[Found]:
        everyone = await self.compiler.compile()
        await self.running.file_late_results(everyone)
        return everyone

    async def all(self, limit: Limit = None) -> list[Pulse]:
        everyone = await self.catch_up()
        return await self._shown(everyone[:limit], everyone)

    async def get(self, name: str) -> Pulse:
        everyone = await self.catch_up()
        return (await self._shown([await self._meant(name, everyone)], everyone))[0]

    async def runnable(self, name: str) -> Pulse:
        """Raises with the reason why it cannot be run now."""
        pulse = await self.get(name)
        title = quoted(pulse.title)
        if pulse.error:
            raise BadInput(f"{title} cannot run.", pulse.error)
        if pulse.needs_model:
            raise Unavailable(f"{title} needs a model, and none is connected.", f"Connect one {WHERE}.")
        if pulse.state == "running" and pulse.last_run and self._parts.clock.now() - pulse.last_run < ABANDONED_AFTER:
            raise BadInput(f"{title} is running now.", "Wait until it ends.")
        if pulse.state == "awaits approval":
            raise BadInput(f"{title} waits for your approval.", "`kith approvals list` shows what for.")
        return pulse

    async def run(self, name: str) -> Pulse:
        """Also in quiet hours, and if it is off. Returns when the run has ended, or has to wait."""
        pulse = await self.runnable(name)
        await self.folder(pulse.name)
        await self._parts.runner.run_now((await self._meant(pulse.name, await self.catch_up())).task_id)
        return await self.get(pulse.name)

    async def switch(self, name: str, *, on: bool) -> Pulse:
        """Changes one word of its file."""
        pulse = await self.get(name)
        if pulse.folder or on:
            path = await self.folder(pulse.name) / PULSE
            await asyncio.to_thread(folders.edit, path, lambda text: grammar.switched(text, on=on))
        return await self.get(pulse.name)

    async def folder(self, name: str) -> Path:
        """One that comes with Kith gets its folder now."""
        found, root = await self._meant(name, await self.catch_up()), self._parts.root
        if found.starter:
            await asyncio.to_thread(lambda: folders.create(root, found.place, starter_text(found.place)))
        return found.place.folder(root)

    async def create(self, title: str, schedule: str, job: str, da: str | None = None) -> Pulse:
        """Raises `BadField`, and then has written nothing."""
        pulse, context = Definition(one_line(title), one_line(schedule), job.strip()), self._parts.here.context()
        if problems := _problems(pulse):
            raise BadField(problems)
        try:
            read = await asyncio.to_thread(schedule_of, pulse.schedule, context)
        except BadInput as error:
            raise BadField({("schedule",): str(error)}) from None
        if isinstance(read, Once) and not next_fire(read, after=context.now, zone=context.zone):
            raise BadField({("schedule",): "That time has passed."})
        everyone, root = await self.catch_up(), self._parts.root
        if sum(not each.starter for each in everyone) >= MAX_PULSES:
            raise KithError(f"There can be at most {MAX_PULSES} pulses.", "Remove one first.")
        worker = await self._parts.database.read(lambda tx: named(tx, da)) if da else None
        owner = worker.id if worker and worker.role != "primary" else ""
        place = await asyncio.to_thread(folders.free_place, root, pulse.title, owner)
        await asyncio.to_thread(folders.create, root, place, grammar.written(pulse))
        return await self.get(f"{owner or listing.MAIN}:{place.id}")

    async def _meant(self, name: str, everyone: list[Found]) -> Found:
        primary = await self._parts.database.read(lambda tx: identities.everyone(tx, role="primary"))
        return listing.meant(name, everyone, [name for each in primary for name in (each.id, each.name)])

    async def _shown(self, wanted: list[Found], everyone: list[Found]) -> list[Pulse]:
        context, root, connected = self._parts.here.context(), self._parts.root, self._parts.gateway.connected
        at_machine = replace(context, zone=self._parts.clock.zone())
        standings = await self._parts.database.read(lambda tx: listing.standings(tx, wanted, at_machine))
        return await asyncio.to_thread(
            lambda: [
                listing.shown(each, everyone, standings.get(each.task_id), root, at_machine, connected=connected)
                for each in wanted
            ]
        )


def _problems(pulse: Definition) -> dict[tuple[str, ...], str]:
    problems: dict[tuple[str, ...], str] = {}
    for name, text, limit, missing in (
        ("title", pulse.title, grammar.MAX_TITLE, "Give it a title."),
        ("schedule", pulse.schedule, grammar.MAX_TITLE, "Say when it runs, or write manual."),
        ("job", pulse.body, grammar.MAX_BODY, "Say what it is to do."),
    ):
        if not 0 < len(text) <= limit:
            problems[name,] = (
                f"The {name} has {len(text):,} characters, and the limit is {limit:,}." if text else missing
            )
    return problems
