"""Reading every pulse's file. Whatever is wrong with one is that one's error."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import resources
from app.base.errors import BadInput, KithError
from app.base.text import one_line, quoted
from app.identity.store import Assistant
from app.routines.pulses import folders, grammar
from app.routines.pulses.folders import PULSE, STARTERS, Place
from app.routines.pulses.grammar import Definition
from app.routines.pulses.parts import OWNER
from app.routines.pulses.stamps import Stamps
from app.routines.pulses.store import Compiled
from app.routines.pulses.timing import schedule_of
from app.when.reading import Context
from app.when.schedule import Schedule

MAX_PULSES = 200
MAX_ENTRIES = 2000
"""Of the folder, beyond which nothing is looked at."""
GENERAL = ("check-in", "hey-clawa")


@dataclass(frozen=True, slots=True)
class Found:
    place: Place
    title: str
    definition: Definition | None = None
    schedule: Schedule | None = None
    error: str = ""
    worker: Assistant | None = None
    starter: bool = False
    """It comes with Kith, and has no folder yet."""

    @property
    def task_id(self) -> str:
        return f"{OWNER}:{self.place.name}"

    @property
    def on(self) -> bool:
        return bool(self.definition and self.definition.enabled)

    @property
    def ownerless(self) -> bool:
        return bool(self.place.owner) and not (self.worker and self.worker.enabled)


def survey(
    root: Path, known: Mapping[str, Compiled], assistants: Sequence[Assistant], context: Context, stamps: Stamps
) -> list[Found]:
    stamps.take(root)
    try:
        for owner in folders.owners(root)[:MAX_ENTRIES]:
            stamps.take(root / f"{folders.OWNER_MARK}{owner}")
        places = list(islice(folders.places(root), MAX_ENTRIES))
    except OSError as error:
        raise KithError(f"The folder {root} cannot be read: {error.strerror}.") from error
    found: list[Found] = []
    # A new pulse must not push one that runs over the limit.
    for place in sorted(places, key=lambda each: each.name not in known):
        stamps.take(place.folder(root) / PULSE)
        if each := _read(place.folder(root), place, known.get(place.name), context, room=len(found) < MAX_PULSES):
            found.append(_with_owner(each, assistants))
    for place in map(Place, STARTERS):
        if not os.path.lexists(place.folder(root) / PULSE) and all(each.place != place for each in found):
            found.append(replace(_parsed(starter_text(place), place, None, context), starter=True))
    return sorted(found, key=lambda each: (each.starter, each.place.owner, each.place.id))


def starter_text(place: Place) -> str:
    return (Path(resources.__file__).parent / "pulses" / place.id / PULSE).read_text("utf-8")


def _read(folder: Path, place: Place, known: Compiled | None, context: Context, *, room: bool) -> Found | None:
    text = None
    try:
        if (text := folders.read(folder / PULSE)) is None:
            _refuse_a_lookalike(folder)
            return None
        if not all(map(folders.is_fit, filter(None, place))):
            raise BadInput("Its folder's name cannot be an id.", "Rename it with letters, digits and dashes.")
        if not room:
            raise BadInput(f"There can be at most {MAX_PULSES} pulses.", "Remove one.")
        return _parsed(text, place, known, context)
    except BadInput as error:
        title = grammar.title_in(text or "") or (known.title if known else one_line(place.id))
        return Found(place, title, error=str(error))


def _parsed(text: str, place: Place, known: Compiled | None, context: Context) -> Found:
    pulse = grammar.parse(text)
    goes_on = known and known.said == pulse.schedule and (known.enabled or not pulse.enabled)
    return Found(
        place, pulse.title, pulse, known.schedule if known and goes_on else schedule_of(pulse.schedule, context)
    )


def _refuse_a_lookalike(folder: Path) -> None:
    with suppress(OSError):
        for path in islice(folder.iterdir(), MAX_ENTRIES):
            if path.name.lower() in ("pulse.md", "pulse.md.txt", "pulse.txt") and path.name != PULSE:
                raise BadInput(f"Its file is named {path.name}.", f"Rename it to {PULSE}.")


def _with_owner(found: Found, assistants: Sequence[Assistant]) -> Found:
    if not (owner := found.place.owner.casefold()):
        return found
    worker = next((each for each in assistants if owner in (each.id, each.name.casefold())), None)
    if worker is None:
        error = f"There is no assistant named {quoted(found.place.owner)}. `kith da add` adds one."
    else:
        error = "" if worker.enabled else f"{worker.name} is disabled. `kith da enable {worker.id}` enables it."
    return replace(found, worker=worker, error=found.error or error)
