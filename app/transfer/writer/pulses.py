"""Pulses, whose folders appear with the transaction or not at all."""

import os
import shutil
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from app.base.errors import BadInput, KithError
from app.base.home import OWNER_ONLY_FOLDER
from app.routines.pulses import folders, grammar
from app.routines.pulses.folders import MAX_ID, PULSE, Place
from app.routines.pulses.parts import OWNER
from app.schedule import store
from app.schedule.carrying import TASKS
from app.transfer.arrival import Arrival, Character, Pulse
from app.transfer.readers.pulses import OUTSIDE
from app.transfer.report import HERE_ALREADY
from app.transfer.writer.writing import Writing

OFF = "It is off until you switch it on, since it would run a prompt."


def write_pulses(writing: Writing, arrival: Arrival) -> None:
    for item in writing.fresh(arrival.of(Pulse)):
        pulse = item.value
        owner = None if pulse.owner is None else writing.assistants.get(pulse.owner)
        if not owner and pulse.owner in writing.assistants:
            writing.refuse(item, "Its assistant is not here.")
            continue
        files = (
            dict(pulse.files)
            if writing.trust
            else {**pulse.files, PULSE: grammar.switched(pulse.files[PULSE], on=False)}
        )
        if folders.NOTES in files and not writing.trust and not files[folders.NOTES].startswith(OUTSIDE):
            files[folders.NOTES] = f"{OUTSIDE}\n{files[folders.NOTES]}"
        stem = pulse.id if folders.is_fit(pulse.id) else folders.free_place(writing.pulses, pulse.id).id
        names = (stem if number == 1 else f"{stem[: MAX_ID - 6]}-{number}" for number in count(1))
        under = owner.id if owner and owner.role != "primary" else _worker(writing, arrival, pulse.filed_under)
        if _has_stayed(writing, arrival, Place(pulse.id, pulse.filed_under)):
            writing.refuse(item, HERE_ALREADY)
            continue
        places = (Place(name, under) for name in names)
        place = next(each for each in places if _is_free(writing, each) or _holds(writing, each, files[PULSE]))
        if _is_free(writing, place):
            writing.files[place.folder(writing.pulses)] = files
            renamed = f"Its id is {place.name}." * (place.name != item.name)
            writing.keep(item, OFF * (not writing.trust), renamed, review=not writing.trust)
        else:
            writing.remember(item)
            writing.refuse(item, "The same pulse is there already.")


def _has_stayed(writing: Writing, arrival: Arrival, place: Place) -> bool:
    """Whether an export's pulse is the one in that place, however it was edited since. Its task tells."""
    if not arrival.belongings or _is_free(writing, place):
        return False
    here = store.find(writing.tx, f"{OWNER}:{place.name}")
    carried = (row["task"] for row in arrival.belongings.rows[TASKS])
    return here is not None and any((each.id, each.created_at) == (here.id, here.created_at) for each in carried)


def _worker(writing: Writing, arrival: Arrival, filed_under: str) -> str:
    """The folder keeps its name, unless its worker has had to take another."""
    for each in arrival.of(Character):
        was, now = (each.value.ref, each.value.identity.core.name), writing.assistants.get(each.value.ref)
        if now and now.id != each.value.ref and filed_under.casefold() in map(str.casefold, was):
            return now.id
    return filed_under


def place_folders(root: Path, wanted: Mapping[Path, Mapping[str, str]], undo: ExitStack) -> None:
    """Each folder is written aside and then moved in, whole. `undo` takes them out again."""
    try:
        if wanted:
            _make(root, undo)
            with TemporaryDirectory(prefix=".import-", dir=root) as aside:
                for number, files in enumerate(wanted.values()):
                    _write(Path(aside) / str(number), files)
                for number, folder in enumerate(wanted):
                    _make(folder.parent, undo)
                    (Path(aside) / str(number)).rename(folder)
                    undo.callback(shutil.rmtree, folder, ignore_errors=True)
    except OSError as error:
        raise KithError(f"Kith cannot write in {root}: {error.strerror}.", "Nothing was changed.") from error


def _write(folder: Path, files: Mapping[str, str]) -> None:
    folder.mkdir(OWNER_ONLY_FOLDER)
    for name, text in files.items():
        (folder / name).parent.mkdir(OWNER_ONLY_FOLDER, exist_ok=True)
        folders.write(folder / name, text.encode())


def _make(folder: Path, undo: ExitStack) -> None:
    def remove() -> None:
        with suppress(OSError):
            folder.rmdir()

    if not folder.is_dir():
        folder.mkdir(OWNER_ONLY_FOLDER)
        undo.callback(remove)


def _is_free(writing: Writing, place: Place) -> bool:
    folder = place.folder(writing.pulses)
    # Some disks do not tell capitals from small letters.
    return not os.path.lexists(folder) and str(folder).lower() not in {str(each).lower() for each in writing.files}


def _holds(writing: Writing, place: Place, text: str) -> bool:
    """Switched on or off. A crash just before the commit leaves such a one."""
    with suppress(BadInput):
        there = folders.read(place.folder(writing.pulses) / PULSE) or ""
        return grammar.switched(there, on=False) == grammar.switched(text, on=False)
    return False
