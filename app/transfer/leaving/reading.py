"""Kith's own export, read without loss. A record that is wrong stops the import, since others may depend on it."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, time
from functools import partial
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError

from app.base.errors import BadInput
from app.base.sheets import Day, Record, Sheet, Text, Time
from app.base.text import printable
from app.base.validation import first_problem
from app.base.zones import instant
from app.growth import carrying as growth
from app.identity.presets import PresetName
from app.identity.schema import Identity, identity_from
from app.identity.store import Author, Revision, Role
from app.memory import carrying as memory
from app.people import carrying as people
from app.routines.packs import carrying as packs
from app.routines.pulses import folders, grammar
from app.schedule import carrying as schedule
from app.transfer.arrival import Arrival, Character, Found, Item, Pulse, item, refusal
from app.transfer.leaving import layout
from app.transfer.leaving.files import Files
from app.transfer.leaving.own import Belongings, OwnInstructions, OwnPerson, OwnTask, Row
from app.transfer.readers.source import MAX_MARKDOWN, UNCHANGED, File, Source
from app.transfer.report import MARKER, OWN, Refused

Model = TypeVar("Model", bound=BaseModel)
_Word = Annotated[str, Field(pattern=r"^[\w-]{1,100}$")]
_ONLY_TO_READ = re.compile(r"readme\.md|schedule\.ics|config\.toml|memory/meta\.json|.*/da_identity\.md|(.*/)?\..*")
SETTINGS_STAY = "Settings are not applied, since they name servers. Copy what you want into Kith's own config.toml."


class _Marker(BaseModel):
    format: int = Field(ge=1)


class _Listed(BaseModel):
    role: Role = "worker"
    enabled: bool = True
    created: Day | None = None
    created_at: Time | None = None
    channels: tuple[_Word, ...] | None = ()


class _Registry(BaseModel):
    das: dict[_Word, _Listed] | None = None


class _Revision(BaseModel):
    number: int = Field(ge=1, le=2**31)
    at: Time
    author: Author
    reason: Text = ""
    preset: PresetName = "custom"
    identity: Identity


def read_export(source: Source, marker: File) -> Arrival:
    files, belongings = Files(source, marker), Belongings()
    if (made := files.whole(MARKER, partial(_checked, _Marker))) and made.format > layout.FORMAT:
        cause = f"This export has format {made.format}, and this Kith reads up to {layout.FORMAT}."
        raise BadInput(cause, f"Update Kith. {UNCHANGED}")
    readers = (_assistants, _tasks, _conversations, _memories, _people, _pulses, _rest)
    found = [each for read in readers for each in read(files, belongings)]
    found += [
        refusal("file", name, "It is no part of an export, or belongs to something that is not listed.")
        for name in files.unread()
        if not _ONLY_TO_READ.fullmatch(name.lower())
    ]
    for file in files.parts(layout.SETTINGS):
        if re.search(r"(?m)^\[|^# To set up", source.raw(file, MAX_MARKDOWN)):
            found.append(refusal("setting", layout.SETTINGS, SETTINGS_STAY))
    items = tuple(each for each in found if isinstance(each, Item))
    return Arrival((OWN,), items, (*(each for each in found if isinstance(each, Refused)), *source.refused), belongings)


def _assistants(files: Files, belongings: Belongings) -> Found:
    registry = files.whole(layout.REGISTRY, partial(_checked, _Registry))
    for ref, listed in ((registry and registry.das) or {}).items():
        at, zone = f"{layout.ASSISTANTS}/{ref}/", files.source.context.zone
        read = files.each(at + layout.REVISIONS, partial(_checked, _Revision))
        earlier = [each for _, each in sorted({each.number: Revision(**dict(each)) for each in read}.items())]
        if not (identity := files.whole(at + layout.IDENTITY, identity_from) or (earlier and earlier[-1].identity)):
            yield refusal("assistant", ref, f"There is no {at}{layout.IDENTITY}.")
            continue
        born = listed.created_at or (
            instant(datetime.combine(listed.created, time()), zone) if listed.created else None
        )
        stamp = born.timestamp() if born else None
        character = Character(
            ref,
            identity,
            listed.role,
            listed.enabled,
            created_at=born,
            earlier=tuple(earlier),
            channels=listed.channels or (),
        )
        yield item("assistant", identity.core.name, character, (OWN, ref, stamp))
        yield from _growth(files, belongings, ref, stamp)


def _growth(files: Files, belongings: Belongings, ref: str, born: float | None) -> Found:
    at, own = f"{layout.ASSISTANTS}/{ref}/", {"assistant_id": ref}

    def opinion(record: Record) -> Record:
        return growth.OPINIONS.checked({"judged_on": record.get("last_confirmed"), **record, **own})

    for row in files.each(at + layout.DIARY, lambda record: growth.diary_row(record | own)):
        yield _item("diary", str(row["date"]), growth.PAGES, row, born)
    opinions = [
        *files.each(at + layout.OPINIONS, opinion, under="opinions"),
        *files.each(at + layout.PAST_OPINIONS, opinion),
    ]
    for row in _in_order(opinions):
        if row["state"] == "deleted":
            belongings.rows[growth.OPINIONS].append(row)
        else:
            yield _item("opinion", row["belief"], growth.OPINIONS, row)
    for row in _rows(files, at + layout.GROWTH, growth.EVENTS, layout.EVENT_NAMES, **own):
        yield _item("growth", row["details"], growth.EVENTS, row)
    for name, sheet in layout.OF_AN_ASSISTANT.items():
        belongings.rows[sheet] += _rows(files, at + name, sheet, None, **own)


def _tasks(files: Files, belongings: Belongings) -> Found:
    def read(record: Record) -> Record:
        return schedule.task_of(record, files.source.context)._asdict()

    for row in _in_order(each for name in (layout.TASKS, layout.ENDED_TASKS) for each in files.each(name, read)):
        if (task := row["task"]).owner:
            belongings.rows[schedule.TASKS].append(row)
        else:
            yield item(
                "task", task.description, OwnTask(task, row["edited"]), (OWN, task.id, task.created_at.timestamp())
            )
    for name, (sheet, _) in layout.OF_A_TASK.items():
        belongings.rows[sheet] += _rows(files, name, sheet)


def _conversations(files: Files, belongings: Belongings) -> Found:
    def read(record: Record) -> tuple[Record, object]:
        name = record.pop("file", None)
        record.pop("summarized", None)
        row = memory.THREADS.checked({"last_at": record.get("ended_at") or record.get("started_at"), **record})
        return row, name or f"{row['id']}.jsonl"

    for thread, name in files.each(layout.INDEX, read, layout.THREAD_NAMES, under="sessions"):
        if not files.parts(f"history/{name}"):
            yield refusal("conversation", str(name), "Its file is not there.")
            continue
        turns = list(_rows(files, f"history/{name}", memory.TURNS, layout.TURN_NAMES, conversation_id=thread["id"]))
        belongings.rows[memory.TURNS] += turns
        thread["exchanges"] = max([thread["exchanges"], *(each["exchange"] for each in turns)])
        said = thread["summary"] or next((each["text"] for each in turns), "")
        yield _item("conversation", said or f"{thread['started_at']:%Y-%m-%d}", memory.THREADS, thread)


def _memories(files: Files, belongings: Belongings) -> Found:
    def read(category: str, record: Record) -> Record:
        day = record.pop("date", None)
        return memory.MEMORIES.checked({"at": day and f"{day}T12:00:00Z", **record, "category": category})

    rows = (
        row
        for each in layout.SAID_AS
        for row in files.each(layout.memories_of(each), partial(read, each), layout.memory_names(each), under="items")
    )
    for row in _in_order(rows):
        yield _item("memory", row["text"], memory.MEMORIES, row)
    for file in files.parts(layout.INSTRUCTIONS):
        if text := printable(files.source.raw(file, MAX_MARKDOWN)).strip():
            yield item("instruction", text, OwnInstructions(text), (OWN, text))


def _people(files: Files, belongings: Belongings) -> Found:
    belongings.people = files.whole(layout.PEOPLE, lambda data: people.checked(data or {})) or belongings.people
    for each in belongings.people.people:
        if each.kind != "self":
            yield item("person", each.name, OwnPerson(each.id), (OWN, each.id))


def _pulses(files: Files, belongings: Belongings) -> Found:
    known = "|".join(map(re.escape, (folders.PULSE, folders.AGENTS, folders.NOTES)))
    shape = re.compile(
        rf"[^/]+/(?:@([^/]+)/)?([^/@.][^/]*)/(?:({known})|{folders.RESULTS}/([^/\\:]+\.md))", re.IGNORECASE
    )
    found: dict[tuple[str | None, str], dict[str, str]] = {}
    for file in files.under(layout.PULSES):
        if not (fits := shape.fullmatch(files.name_of(file))):
            yield refusal("file", files.name_of(file), "A pulse brings only its job, instructions, notes and results.")
            continue
        name = f"{fits[3][:-3].upper()}.md" if fits[3] else f"{folders.RESULTS}/{fits[4]}"
        found.setdefault((fits[1], fits[2]), {})[name] = files.source.raw(file, folders.MAX_FILE)
    for (owner, name), texts in found.items():
        try:
            text = grammar.switched(texts.get(folders.PULSE, ""), on=False)
        except BadInput as error:
            yield refusal("pulse", name, error)
            continue
        yield item(
            "pulse",
            f"{owner}:{name}" if owner else name,
            Pulse(name, texts, filed_under=owner or ""),
            (OWN, owner, name, text),
        )


def _rest(files: Files, belongings: Belongings) -> Found:
    belongings.rows[packs.NOTES] += _rows(files, layout.PACKS_LOG, packs.NOTES)
    for name, (sheet, kind, named_by) in layout.PLAIN.items():
        for row in _rows(files, name, sheet):
            if kind:
                yield _item(kind, row[named_by] or row["kind"], sheet, row)
            else:
                belongings.rows[sheet].append(row)


def _rows(files: Files, name: str, sheet: Sheet, names: layout.Names | None = None, **implied: str) -> Iterator[Record]:
    return files.each(name, lambda record: sheet.checked(record | implied), names)


def _item(kind: str, name: str, sheet: Sheet, row: Record, *besides: object) -> Item[Row]:
    return item(kind, name, Row(sheet, row), (OWN, *sheet.key_of(row), *besides))


def _in_order(rows: Iterable[Record]) -> list[Record]:
    """Those that were added by hand come last."""
    return sorted(rows, key=lambda row: (row["seq"] is None, row["seq"] or 0))


def _checked(model: type[Model], data: Any) -> Model:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise BadInput(first_problem(error)[1]) from None
