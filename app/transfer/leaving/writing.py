"""Everything that the user has made, from one snapshot of the database, as files."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, tzinfo
from pathlib import Path

from app.base.database import Transaction, engine_for, plain_errors
from app.base.documents import as_yaml
from app.base.errors import BadInput
from app.base.home import Home
from app.base.settings import Settings
from app.base.sheets import Record, Sheet, written
from app.base.zones import wall
from app.growth import carrying as growth
from app.identity import store as identities
from app.identity.store import Assistant
from app.identity.writing import as_markdown
from app.memory import carrying as memory
from app.people import carrying as people
from app.routines.packs import carrying as packs
from app.routines.pulses import folders
from app.schedule import carrying as schedule
from app.schedule import runs
from app.transfer.leaving import layout
from app.transfer.leaving.ical import calendar_of
from app.transfer.leaving.settings import travelling
from app.transfer.leaving.staging import Folder, staged
from app.transfer.report import KINDS, MARKER, Exported, Refused, Step

README = """\
# An export from Kith

These are plain text files, and they are private: they hold your conversations and whatever you were reminded of.
`kith import THIS_FOLDER` brings them into any Kith. Times are in UTC.

- `DA/`: each assistant's identity and its revisions, diary, opinions and growth log
- `tasks/`: the tasks to come, those that have ended, and their log
- `schedule.ics`: the coming times, for a calendar
- `inbox/`: what Kith has told you
- `history/`: the conversations, listed in `index.json`
- `memory/` and `instructions.md`: what is remembered, and your standing instructions
- `people.json`, `pulses/`, `packs/`, `heartbeat/`: people, routines, and what is watched for
- `config.toml`: your settings, without accounts or servers

You may edit them before you import. `DA_IDENTITY.md`, `schedule.ics` and `config.toml` are not read back.
"""


@dataclass(slots=True)
class _Export:
    tx: Transaction
    folder: Folder
    home: Home
    now: datetime
    zone: tzinfo
    counts: Counter[str] = field(default_factory=Counter)
    left_out: list[Refused] = field(default_factory=list)


def write(
    target: Path, home: Home, settings: Settings, now: datetime, zone: tzinfo, advance: Callable[[Step | None], None]
) -> Exported:
    """On a connection of its own, so that neither a reminder nor a listing waits for it."""
    if target.resolve().is_relative_to(home.pulses.resolve()):
        raise BadInput("That is where Kith keeps its pulses.", "Choose another folder.")
    steps = {
        "Assistants": _assistants,
        "Tasks": _tasks,
        "The calendar": _calendar,
        "Conversations": _conversations,
        "Memories": _memories,
        "People": _people,
        "Pulses": _pulses,
        "The inbox and the rest": _rest,
    }
    with staged(target, lambda: advance(None)) as folder:
        with plain_errors(home.database), engine_for(home.database).connect() as connection:
            connection.exec_driver_sql("BEGIN")
            export = _Export(Transaction(connection), folder, home, now, zone)
            for done, (doing, step) in enumerate(steps.items()):
                advance(Step(doing, done, len(steps) + 1))
                step(export)
        folder.text(layout.SETTINGS, travelling(settings))
        folder.text("README.md", README)
        folder.json(MARKER, {"format": layout.FORMAT, "exported_at": written(now), "zone": str(zone)})
        advance(Step("Saving", len(steps), len(steps) + 1))
    counts = {kind: export.counts[kind] for kind in KINDS if export.counts[kind]}
    return Exported(str(target), layout.FORMAT, len(folder.files), folder.size, counts, tuple(export.left_out))


def _assistants(export: _Export) -> None:
    everyone = identities.everyone(export.tx)
    listed = {
        each.id: {
            "role": each.role,
            "enabled": each.enabled,
            "created": str(wall(each.created_at, export.zone).date()),
            "channels": list(each.channels),
            "created_at": written(each.created_at),
        }
        for each in everyone
    }
    primary = next((each.id for each in everyone if each.role == "primary"), None)
    export.folder.text(layout.REGISTRY, as_yaml({"version": 1, "primary": primary, "das": listed}))
    export.counts["assistant"] = len(everyone)
    for each in everyone:
        _assistant(export, each, f"{layout.ASSISTANTS}/{each.id}/")


def _assistant(export: _Export, assistant: Assistant, at: str) -> None:
    tx, folder, counts = export.tx, export.folder, export.counts

    def its(sheet: Sheet) -> Iterator[Record]:
        return _filed(sheet.records(tx, sheet.table.c.assistant_id == assistant.id), {}, "assistant_id")

    folder.text(at + layout.IDENTITY, as_yaml(assistant.identity.data()))
    folder.text(at + "DA_IDENTITY.md", as_markdown(assistant.identity))
    revisions = (
        {"number": each.number, "at": written(each.at), "author": each.author, "reason": each.reason}
        | {"preset": each.preset, "identity": each.identity.data()}
        for each in reversed(identities.revisions(tx, assistant.id))
    )
    folder.lines(at + layout.REVISIONS, revisions)
    diary = _filed(growth.diary_records(tx, assistant.id), {}, "assistant_id")
    counts["diary"] += folder.lines(at + layout.DIARY, diary, even_empty=True)
    counts["growth"] += folder.lines(
        at + layout.GROWTH, _filed(its(growth.EVENTS), layout.EVENT_NAMES), even_empty=True
    )
    opinions = [{"topic": each["topic"]} | each for each in its(growth.OPINIONS)]
    folder.text(at + layout.OPINIONS, as_yaml({"opinions": [each for each in opinions if "state" not in each]}))
    folder.lines(at + layout.PAST_OPINIONS, [each for each in opinions if "state" in each])
    counts["opinion"] += sum(each.get("state") != "deleted" for each in opinions)
    for name, sheet in layout.OF_AN_ASSISTANT.items():
        folder.lines(at + name, its(sheet))


def _tasks(export: _Export) -> None:
    for name, ended in ((layout.TASKS, False), (layout.ENDED_TASKS, True)):
        records = list(schedule.task_records(export.tx, ended=ended))
        export.folder.lines(name, records, even_empty=True)
        export.counts["task"] += sum("owner" not in each for each in records)
    for name, (sheet, column) in layout.OF_A_TASK.items():
        export.folder.lines(name, sheet.records(export.tx, sheet.table.c[column].in_(schedule.CARRIED_IDS)))


def _calendar(export: _Export) -> None:
    tasks, taken = schedule.coming(export.tx), runs.taken(export.tx, schedule.COMING, since=export.now)
    data = bytearray()
    for piece in calendar_of(((each, taken[each.id]) for each in tasks), now=export.now, zone=export.zone):
        export.folder.advance()
        data += piece
    export.folder.data("schedule.ics", data)


def _conversations(export: _Export) -> None:
    sessions: list[Record] = []
    for thread in _filed(list(memory.THREADS.records(export.tx)), layout.THREAD_NAMES):
        stamp = thread["started"][:19].replace("T", "_").replace(":", "-")
        name = f"{stamp}_{len(sessions) + 1}.jsonl"
        turns: Iterable[Record] = memory.TURNS.records(export.tx, memory.TURNS.table.c.conversation_id == thread["id"])
        if thread.get("off_record"):
            # Its words are to be erased when it ends, which no file of an export would be.
            turns, thread["digest"] = (), ""
        export.folder.lines(f"history/{name}", _filed(turns, layout.TURN_NAMES, "conversation_id"), even_empty=True)
        summarized = thread.get("summarised_through", 0) >= thread.get("exchanges", 0)
        sessions.append(thread | {"summarized": summarized, "file": name})
    export.folder.json(layout.INDEX, {"sessions": sessions})
    export.counts["conversation"] = len(sessions)


def _memories(export: _Export) -> None:
    counts = {}
    for category in layout.SAID_AS:
        records = memory.MEMORIES.records(export.tx, memory.MEMORIES.table.c.category == category)
        items = [
            {"id": each["id"], "date": str(wall(datetime.fromisoformat(each["at"]), export.zone).date())} | each
            for each in _filed(records, layout.memory_names(category), "category")
        ]
        export.folder.json(layout.memories_of(category), {"items": items})
        counts[category] = len(items)
    export.folder.json("memory/meta.json", {"last_updated": written(export.now), "counts": counts})
    export.counts["memory"] = sum(counts.values())
    if text := memory.instructions(export.tx):
        export.folder.text(layout.INSTRUCTIONS, f"{text}\n")
        export.counts["instruction"] = 1


def _people(export: _Export) -> None:
    export.folder.json(layout.PEOPLE, found := people.dump(export.tx))
    export.counts["person"] = sum(each["kind"] != "self" for each in found.get("people", ()))


def _pulses(export: _Export) -> None:
    for place in folders.places(root := export.home.pulses):
        folder, names = place.folder(root), [folders.PULSE, folders.AGENTS, folders.NOTES]
        if not (folder / folders.PULSE).exists():
            continue
        with suppress(OSError):
            others = (each.name for each in folder.iterdir() if each.name not in (*names, folders.RESULTS))
            reason = "A pulse takes along only its job, instructions, notes and results."
            export.left_out += [Refused("file", str(folder / each), reason) for each in others if each[0] != "."]
            if not (results := folder / folders.RESULTS).is_symlink():
                names += sorted(f"{results.name}/{each.name}" for each in results.glob("*.md"))
        for name in names:
            export.folder.advance()
            try:
                data = folders.read_bytes(folder / name)
            except BadInput as error:
                export.left_out.append(Refused("file", str(folder / name), error.title))
                continue
            if data is not None:
                export.folder.data(f"{place.folder(Path(layout.PULSES)).as_posix()}/{name}", data)
                export.counts["pulse"] += name == folders.PULSE


def _rest(export: _Export) -> None:
    notes = packs.NOTES.records(export.tx, packs.NOTES.table.c.subject.startswith(packs.NOTED_AS))
    export.folder.lines(layout.PACKS_LOG, notes)
    for name, (sheet, kind, _) in layout.PLAIN.items():
        export.counts[kind] += export.folder.lines(name, sheet.records(export.tx))


def _filed(records: Iterable[Record], names: layout.Names, *implied: str) -> Iterator[Record]:
    """Under the file's names, and without what the file's place tells."""
    return ({names.get(name, name): each for name, each in record.items() if name not in implied} for record in records)
