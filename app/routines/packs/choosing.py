"""Listing, previewing, switching and retiming."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice

from app.base.database import Transaction
from app.base.errors import BadInput
from app.base.validation import Limit
from app.base.zones import instant, wall
from app.delivery.holding import quiet_until
from app.routines.packs import needs, store
from app.routines.packs.catalogue import Item, Pack, named, shipped
from app.routines.packs.compiling import drafts, is_meant, is_on, lateness, task_id, when_of
from app.routines.packs.composing import written
from app.routines.packs.parts import Parts
from app.routines.packs.records import ItemState, PackState, Sample
from app.routines.packs.scene import Scene
from app.routines.packs.service import OWNER
from app.routines.packs.store import Choice, Choices
from app.routines.packs.timing import When, read_when
from app.routines.packs.writers.named import WRITERS
from app.routines.packs.writers.rhythm import HABIT
from app.schedule import owned
from app.schedule.streaks import streak
from app.schedule.task import Task
from app.when.fires import fires

USUAL = ("default", "usual", "reset")


class Choosing:
    """A `name` is a pack's or an item's."""

    def __init__(self, parts: Parts) -> None:
        self.parts = parts

    async def listed(self, *, name: str | None = None, limit: Limit = None) -> list[PackState]:
        """Those that are off too."""
        packs = [named(name)[0]] if name else shipped()[:limit]
        there = await needs.at_hand(self.parts)

        def read(tx: Transaction) -> list[PackState]:
            choices, tasks = store.chosen(tx), {task.id: task for task in owned.of(tx, OWNER)}
            return [self._pack(tx, pack, choices, tasks, there) for pack in packs]

        return await self.parts.database.read(read)

    async def enable(self, name: str) -> PackState:
        await self.switch({item.id: True for item in named(name)[1]})
        return await self._state(name)

    async def disable(self, name: str) -> PackState:
        await self.switch({item.id: False for item in named(name)[1]})
        return await self._state(name)

    async def switch(self, wanted: Mapping[str, bool]) -> None:
        """By the items' ids."""

        def switched(choices: Choices, now: datetime) -> Choices:
            before = {item: choices.get(item) or Choice(False, None, now) for item in wanted}
            return {
                item: Choice(on, before[item].when, now) for item, on in wanted.items() if on != before[item].enabled
            }

        await self._change(switched)

    async def retime(self, name: str, text: str) -> PackState:
        """It leaves the item on or off, as it is. "default" gives back the pack's own time."""
        pack, items = named(name)
        usual = text.strip().lower() in USUAL
        if len(items) > 1 and not usual:
            raise BadInput(
                f"{pack.title} has {len(items)} items, each with its own time.", f"Name one, such as {items[0].id}."
            )

        def retimed(choices: Choices, now: datetime) -> Choices:
            times = {item.id: item.when if usual else self._read(text, when_of(item, choices)) for item in items}
            return {
                item.id: replace(
                    choices.get(item.id) or Choice(False, None, now),
                    when=None if times[item.id] == item.when else times[item.id],
                )
                for item in items
                if times[item.id] != when_of(item, choices)
            }

        await self._change(retimed)
        return await self._state(name)

    def reading(self, name: str, text: str, before: str) -> tuple[str, str]:
        """How `retime` would read the text for an item that comes `before`, and what quiet hours make of it."""
        when = self._read(text, read_when(before))
        return str(when), self._caution(named(name)[1][0], when)

    def _read(self, text: str, before: When) -> When:
        return read_when(text, before=before, day=self.parts.settings.now.day)

    def _caution(self, item: Item, when: When) -> str:
        settings, zone = self.parts.settings.now, self.parts.clock.zone()
        at = instant(datetime.combine(wall(self.parts.clock.now(), zone), when.clock(settings.day)), zone)
        if is_meant(item, when) or not (end := quiet_until(settings.notify, at, zone)):
            return ""
        if end - at <= lateness([item]):
            return f"Quiet hours hold it until {wall(end, zone):%H:%M}."
        return f"It will not come, as that is in quiet hours ({settings.notify.quiet_hours})."

    async def preview(self, name: str) -> list[Sample]:
        """From the real data, whatever the day and the hour. It sends nothing and notes nothing."""
        choices, there = await self.parts.database.read(store.chosen), await needs.at_hand(self.parts)
        return [
            Sample(
                each.item.id,
                each.item.title,
                str(when_of(each.item, choices)),
                "\n".join(each.lines),
                each.silence,
                " ".join(dict.fromkeys(needs.REMEDIES[need] for need in needs.missing(each.item, there))),
                WRITERS[each.item.writer].spoken,
                each.pen.outside,
                each.pen.confidential,
            )
            for each in await written(Scene(self.parts), named(name)[1], choices, due_at=None)
        ]

    async def keep_in_step(self) -> None:
        """A release may have changed a pack."""
        parts = self.parts

        def in_step(tx: Transaction) -> bool:
            now, zone, day = parts.clock.now(), parts.clock.zone(), parts.settings.now.day
            return owned.in_step(tx, OWNER, self._drafts(tx), now=now, zone=zone, day=day)

        if not await parts.database.read(in_step):
            await parts.database.write(self._keep)

    async def _change(self, changes: Callable[[Choices, datetime], Choices]) -> None:
        def change(tx: Transaction) -> None:
            changed = changes(store.chosen(tx), self.parts.clock.now())
            store.choose(tx, changed)
            store.forget_notes(tx, [item for item, choice in changed.items() if not choice.enabled])
            self._keep(tx)

        await self.parts.database.write(change)

    def _drafts(self, tx: Transaction) -> list[Task]:
        return drafts(shipped(), store.chosen(tx), owned.of(tx, OWNER), self.parts.here.context())

    def _keep(self, tx: Transaction) -> None:
        clock = self.parts.clock
        owned.keep(tx, OWNER, self._drafts(tx), now=clock.now(), zone=clock.zone(), day=self.parts.settings.now.day)

    async def _state(self, name: str) -> PackState:
        return (await self.listed(name=name))[0]

    def _pack(
        self, tx: Transaction, pack: Pack, choices: Choices, tasks: Mapping[str, Task], there: Mapping[str, bool]
    ) -> PackState:
        items = tuple(self._item(tx, item, choices, tasks, there) for item in pack.items)
        note = needs.summary([each.missing for each in items])
        return PackState(pack.id, pack.title, pack.about, pack.icon, any(each.enabled for each in items), note, items)

    def _item(
        self, tx: Transaction, item: Item, choices: Choices, tasks: Mapping[str, Task], there: Mapping[str, bool]
    ) -> ItemState:
        when, lacking = when_of(item, choices), needs.missing(item, there)
        task = tasks.get(task_id(item, when)) if is_on(item, choices) else None
        run = streak(tx, task_id(item, when)) if item.writer == HABIT else None
        last = next(iter(store.logged(tx, item.id, limit=1)), None)
        return ItemState(
            id=item.id,
            title=item.title,
            about=item.about,
            enabled=is_on(item, choices),
            when=str(when),
            retimed=when != item.when,
            next_fire=self._next_fire(task, when) if task else None,
            task_id=task.id if task else None,
            needs=WRITERS[item.writer].needs,
            missing=lacking,
            note=f"Needs {needs.in_words(lacking)}." if lacking else self._caution(item, when),
            streak=run.current if run else None,
            best_streak=run.best if run else None,
            last_run=last.at if last else None,
            last_silence=last.reason if last else "",
        )

    def _next_fire(self, task: Task, when: When) -> datetime | None:
        if not (task.next_fire and when.weekdays):
            return task.next_fire
        zone = self.parts.clock.zone()
        coming = chain([task.next_fire], islice(fires(task.schedule, after=task.next_fire, zone=zone), 7))
        return next((at for at in coming if wall(at, zone).weekday() in when.weekdays), None)
