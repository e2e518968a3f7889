"""Hands a folder or a file to every reader. Each takes the files that are its own."""

from collections.abc import Callable
from pathlib import Path

from app.base.errors import BadInput
from app.transfer.arrival import Arrival, Found, Item, refusal
from app.transfer.leaving.files import markers
from app.transfer.leaving.reading import read_export
from app.transfer.readers import jobs, pa_mode, pai, pulses, spec_tasks, workspace
from app.transfer.readers.recognising import recognised
from app.transfer.readers.source import UNCHANGED, Source
from app.transfer.report import MARKER
from app.when.reading import Context

MAX_ITEMS = 200_000
PROGRAMS = "PAI, Clawa, PA mode, OpenClaw, Hermes or nanobot"
AN_EXPORT = "It is an export from Kith. Import that folder by itself."


def read(path: Path, context: Context, advance: Callable[[], None] = lambda: None) -> Arrival:
    """Raises `BadInput` for a file that is broken or too large, and where there is nothing to import."""
    source = Source(path.parent if path.name.lower() == MARKER else path, context, advance)
    exports = markers(source)
    others = [each for each in source.files if not any(each.path.is_relative_to(one.folder) for one in exports)]
    # An archive that was unpacked may have put a folder around it.
    if exports and (exports[0].folder == source.root or (len(exports) == 1 and all(x.name[0] == "." for x in others))):
        arrival = read_export(source, exports[0])
        _require_room(path, len(arrival.items))
        return arrival
    source.files = others
    if not source.whole:
        try:
            source.files = [recognised(each) for each in source.files]
        except OSError as error:
            raise BadInput(f"{path} cannot be read: {error.strerror}.") from error
    items, refused = [], [refusal("file", source.shown(each.folder), AN_EXPORT) for each in exports]
    for found in _from_others(source):
        if isinstance(found, Item):
            items.append(found)
        else:
            refused.append(found)
        _require_room(path, len(items) + len(refused))
    if not (items or refused or source.refused or source.programs or _has_own_files(source)):
        remedy = f"Name a folder or a file of {PROGRAMS}. {UNCHANGED}"
        raise BadInput(f"Kith finds nothing to import in {path}.", remedy)
    return Arrival(tuple(source.programs), tuple(items), (*refused, *source.refused))


def _require_room(path: Path, number: int) -> None:
    if number > MAX_ITEMS:
        raise BadInput(f"{path} holds more than {MAX_ITEMS:,} things to import.", "Import a part at a time.")


def _from_others(source: Source) -> Found:
    yield from pai.read_pai(source)
    yield from spec_tasks.read_tasks(source)
    yield from spec_tasks.read_pulse_settings(source)
    yield from pa_mode.read_memories(source)
    yield from pa_mode.read_conversations(source)
    yield from workspace.read_workspaces(source)
    yield from jobs.read_jobs(source)
    yield from pulses.read_pulses(source, workers=list(workspace.homes(source))[1:])


def _has_own_files(source: Source) -> bool:
    """Such as an empty list of jobs, or a template that was never filled in."""
    return bool(source.named(f"{jobs.NAMES}|{workspace.NAMES}|{pa_mode.NAMES}|{pai.CARD}"))
