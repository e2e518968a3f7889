"""Keeping what an export holds. What is here already stays as it is, and nothing that was under way goes on."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable
from dataclasses import replace

from app.base import journal
from app.base.events import Replaced
from app.base.sheets import Record, Sheet
from app.delivery import carrying as delivery
from app.growth import carrying as growth
from app.heartbeat import carrying as heartbeat
from app.heartbeat.quieting import MAX_QUIETED
from app.heartbeat.watching import MAX_WATCHES
from app.memory import arriving
from app.memory import carrying as memory
from app.memory.memory import MAX_INSTRUCTIONS
from app.people import carrying as people
from app.people import returning as new_people
from app.routines.packs import carrying as packs
from app.routines.pulses import carrying as pulses
from app.schedule import adding, chains, store
from app.schedule import carrying as schedule
from app.schedule.task import Prompt, Task
from app.sources import carrying as sources
from app.transfer.arrival import Arrival, Character, Item
from app.transfer.leaving import layout
from app.transfer.leaving.own import Belongings, OwnInstructions, OwnPerson, OwnTask, Row
from app.transfer.report import HERE_ALREADY
from app.transfer.writer.tasks import effect_of
from app.transfer.writer.writing import Writing

CUT_OFF = "it was under way when the export was made"
_MOST = {heartbeat.WATCHES: MAX_WATCHES, heartbeat.QUIETED: MAX_QUIETED}


def write_export(writing: Writing, arrival: Arrival) -> None:
    if arrival.belongings:
        _Return(writing, arrival, arrival.belongings).write()
        if writing.imported:
            # Packs, pulses, people and growth plan their tasks from what is stored.
            writing.tx.emit(Replaced())


class _Return:
    def __init__(self, writing: Writing, arrival: Arrival, belongings: Belongings) -> None:
        self._writing, self._tx, self._arrival, self._belongings = writing, writing.tx, arrival, belongings
        self._items = defaultdict[Sheet, list[Item[Row]]](list)
        for item in arrival.of(Row):
            self._items[item.value.sheet].append(item)
        self._tasks: dict[str, Task] = {}
        """Those that have arrived now."""
        self._live: set[str] = set()
        """The messages that have arrived unanswered."""

    def write(self) -> None:
        self._write_tasks()
        messages = self._keep(delivery.MESSAGES, self._at_rest)
        for row in self._belongings.rows[delivery.DELIVERIES]:
            row |= delivery.owed_no_more(row, live=row["message_id"] in self._live, now=self._writing.now)
        self._attach(delivery.DELIVERIES, "message_id", messages)
        self._attach(heartbeat.NUDGES, "message_id", messages)
        self._attach(memory.TURNS, "conversation_id", self._keep(memory.THREADS))
        talks = {key for (key,) in memory.THREADS.keys(self._tx)}

        def in_a_talk(row: Record) -> bool:
            return "conversation_id" not in row or row["conversation_id"] in talks

        self._attach(memory.TELLINGS, "memory_id", self._keep(memory.MEMORIES), in_a_talk)
        self._attach(packs.SAID, "item", chosen := self._keep(packs.CHOICES))
        self._attach(packs.NOTES, "subject", {packs.NOTED_AS + each for each in chosen})
        for sheet in list(self._items):
            self._keep(sheet)
        born = {each.value.ref for each in self._arrival.of(Character) if self._writing.was_taken(each)}
        for sheet in (growth.OPINIONS, *layout.OF_AN_ASSISTANT.values()):
            self._attach(sheet, "assistant_id", born, in_a_talk)
        sources.add_ratings(self._tx, self._belongings.rows[sources.RATINGS])
        self._write_instructions()
        self._write_people()
        if self._writing.imported:
            self._attach(heartbeat.DEALT_WITH, "state", {"settled"})

    def _keep(self, sheet: Sheet, change: Callable[[Record], Record] = lambda row: row) -> set[str]:
        """Gives the first part of each new row's key."""
        writing, known, rows = self._writing, sheet.keys(self._tx), []
        for item in writing.fresh(self._items.pop(sheet, ())):
            if not (row := self._rehomed(sheet, item.value.values)):
                writing.refuse(item, "Its assistant is not here.")
            elif sheet.key_of(row) in known:
                writing.refuse(item, HERE_ALREADY)
            elif sheet in _MOST and len(known) >= _MOST[sheet]:
                writing.refuse(item, f"That list is full, with {_MOST[sheet]} entries.")
            else:
                known.add(sheet.key_of(row))
                rows.append(change(row))
                writing.keep(item)
        sheet.add(self._tx, rows)
        return {row[sheet.key[0]] for row in rows}

    def _attach(
        self, sheet: Sheet, column: str, to: Container[str], fits: Callable[[Record], object] = lambda _: True
    ) -> None:
        wanted = [row for row in self._belongings.rows[sheet] if row[column] in to and fits(row)]
        rows: Iterable[Record] = filter(None, (self._rehomed(sheet, row) for row in wanted))
        if sheet.key and wanted:
            known = sheet.keys(self._tx)
            rows = {key: row for row in rows if (key := sheet.key_of(row)) not in known}.values()
        sheet.add(self._tx, list(rows))

    def _rehomed(self, sheet: Sheet, row: Record) -> Record | None:
        """An assistant has another id here if its own was taken."""
        if assistant := self._writing.assistants.get(row.get("assistant_id") or " "):
            return row | {"assistant_id": assistant.id}
        needs_one = "assistant_id" in row and not sheet.table.c.assistant_id.nullable
        return None if needs_one else row

    def _write_tasks(self) -> None:
        writing, items = self._writing, self._arrival.of(OwnTask)
        owned = [row["task"] for row in self._belongings.rows[schedule.TASKS]]
        wanted = [*(each.value.task for each in items), *owned]
        ids = {task.id: task for task in store.having(self._tx, "id", [each.id for each in wanted])}
        keys = set(adding.by_key(self._tx, [each.idempotency_key for each in wanted if each.idempotency_key]))
        for item in writing.fresh(items):
            task = item.value.task
            if other := ids.get(task.id):
                same = other.created_at == task.created_at
                writing.refuse(
                    item, HERE_ALREADY if same else f"Another task has the id {task.id}. Change it in the file."
                )
            elif task.idempotency_key in keys:
                writing.refuse(item, "A task with its idempotency key is there already.")
            else:
                if isinstance(task.action, Prompt) and (its := writing.assistants.get(task.action.da or " ")):
                    task = replace(task, action=replace(task.action, da=its.id))
                why = self._why_paused(task)
                task = replace(task, status="paused", next_fire=None, planned_in=None) if why else task
                ids[task.id] = self._tasks[task.id] = task
                keys |= {task.idempotency_key} if task.idempotency_key else set()
                writing.keep(item, why, review=bool(why))
        # They come only with their pack or pulse, which then takes them over or removes them.
        owners = {"pulse": bool(writing.files), "pack": self._brings_packs()}
        for task in owned:
            if owners[task.owner] and task.id not in ids and task.id.startswith(f"{task.owner}:"):
                self._tasks[task.id] = replace(task, idempotency_key=None)
        for row in self._belongings.rows[pulses.COMPILED]:
            row["enabled"] &= writing.trust
        self._attach(pulses.COMPILED, "name", {each.removeprefix("pulse:") for each in self._tasks})
        store.add(self._tx, list(self._tasks.values()))
        # Only for cycles: a task may name one that has since been removed.
        chains.check(self._tx, ())
        cut_off = [row for row in self._belongings.rows[schedule.RUNS] if row["status"] in ("running", "waiting")]
        for row in cut_off:
            row.update(status="interrupted", ended_at=writing.now)
        self._attach(schedule.RUNS, "task_id", self._tasks)
        self._attach(schedule.LOG, "subject", self._tasks)
        ids_cut_off = [row["task_id"] for row in cut_off if row["task_id"] in self._tasks]
        journal.record(self._tx, *(journal.Entry(writing.now, "interrupted", each, CUT_OFF) for each in ids_cut_off))
        self._attach(schedule.CUES, "task_id", self._tasks, lambda row: self._may_go_on(row, "due_at"))

    def _brings_packs(self) -> bool:
        known = packs.CHOICES.keys(self._tx)
        fresh = [each.value.values for each in self._items[packs.CHOICES] if not self._writing.came_before(each)]
        return any(packs.CHOICES.key_of(row) not in known for row in fresh)

    def _why_paused(self, task: Task) -> str:
        if task.status != "active" or not (effect := effect_of(task)):
            return ""
        if not self._writing.trust:
            return f"It is paused until you resume it, since it would {effect}."
        overdue = task.next_fire and task.next_fire <= self._writing.now
        return "It is paused, since it is overdue and may have run after the export was made." if overdue else ""

    def _may_go_on(self, row: Record, due: str) -> bool:
        """Whether a queued run or an open message may stay so. Either can start its task's action or pipeline."""
        if not (task := self._tasks.get(row["task_id"])):
            return False
        if task.owner or not effect_of(task):
            return True
        return self._writing.trust and not (row[due] and row[due] <= self._writing.now)

    def _at_rest(self, message: Record) -> Record:
        """An approval cannot be answered here. The rest only inform, but for a reminder."""
        if message["kind"] == "reminder":
            stays = not message["task_id"] or self._may_go_on(message, "ring_again_at")
        else:
            stays = message["kind"] != "approval" and not message["ladder"]
        if message["state"] not in ("open", "snoozed"):
            return message | {"ring_again_at": None}
        if stays:
            self._live.add(message["id"])
            return message
        return message | {"state": "expired", "ring_again_at": None, "closed_at": self._writing.now}

    def _write_instructions(self) -> None:
        for item in self._writing.fresh(self._arrival.of(OwnInstructions)):
            if item.value.text in memory.instructions(self._tx):
                self._writing.refuse(item, HERE_ALREADY)
            elif arriving.instruct(self._tx, item.value.text):
                self._writing.keep(item)
            else:
                self._writing.refuse(item, f"The instructions can have {MAX_INSTRUCTIONS:,} characters in all.")

    def _write_people(self) -> None:
        known, new = new_people.ids(self._tx), set()
        for item in self._writing.fresh(self._arrival.of(OwnPerson)):
            if item.value.id in known:
                self._writing.refuse(item, HERE_ALREADY)
            else:
                new.add(item.value.id)
                self._writing.keep(item)
        if new or (not known and self._belongings.people.removed):
            people.load(self._tx, new_people.only(self._belongings.people, new, beside=known))
