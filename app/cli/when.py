"""`when`: how a sentence is read. It needs neither the engine nor the database."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator

from app.base.clock import SystemClock
from app.base.errors import BadInput
from app.base.settings import load_settings
from app.base.text import MEGABYTE, printable
from app.base.zones import iso, zone_from_key
from app.cli.session import Json, Session, standard_input, text_of
from app.cli.table import short_time
from app.schedule.here import channels_of, habits_of
from app.schedule.moments import moment_from
from app.when.read import read
from app.when.reading import Context

MAX_BATCH_BYTES = 64 * MEGABYTE


def when(session: Session, given: Namespace) -> None:
    clock, settings = SystemClock(), load_settings(session.home.config)
    here = Context(clock.now(), clock.zone(), habits_of(settings.time, day=settings.day), channels_of(settings))
    if not given.batch:
        if not (text := text_of(given.text)):
            raise BadInput("There is no sentence to read.", 'Try: kith when "tomorrow at 9 call the bank"')
        reading = _reading(text, _context(here, given.now, given.tz))
        session.show(json.dumps(reading, ensure_ascii=False), _in_words)
        return
    if given.text not in ([], ["-"]):
        raise BadInput("With --batch the sentences come from standard input.")
    # Bad flags are the command's fault, and not each line's.
    _context(here, given.now, given.tz)
    for line in standard_input(limit=MAX_BATCH_BYTES).split("\n"):
        if line.strip():
            sys.stdout.write(json.dumps(_batch_line(line, here, given)) + "\n")


def _batch_line(line: str, here: Context, given: Namespace) -> Json:
    try:
        asked = json.loads(line)
    except (ValueError, RecursionError) as error:
        return {"error": f"The line is not JSON: {error}."}
    fields = (
        [asked.get("text"), asked.get("now") or given.now, asked.get("tz") or given.tz]
        if isinstance(asked, dict)
        else []
    )
    if not (fields and isinstance(fields[0], str) and all(isinstance(each, str | None) for each in fields)):
        return {"error": 'A line is an object with "text", and optionally "now" and "tz", all of them strings.'}
    try:
        return _reading(printable(fields[0]), _context(here, fields[1], fields[2]))
    except BadInput as error:
        return {"error": str(error)}


def _context(here: Context, now: str | None, tz: str | None) -> Context:
    zone = zone_from_key(tz) if tz else here.zone
    return Context(moment_from(now, zone) if now else here.now, zone, here.habits, here.channels)


def _reading(text: str, context: Context) -> Json:
    reading = read(text, context)
    return {
        "kind": reading.kind,
        "description": reading.description,
        "next": [iso(at, context.zone) for at in reading.next],
        "summary": reading.summary,
        "assumed": [assumption.text for assumption in reading.assumed],
        "deadline": reading.deadline and iso(reading.deadline, context.zone),
        "must_do": reading.must_do,
        "channels": list(reading.channels),
    }


def _in_words(reading: Json) -> Iterator[str]:
    if reading["kind"] == "none":
        yield "That is not a request to schedule anything."
        return
    yield f"What:     {reading['description']}{' (must do)' if reading['must_do'] else ''}"
    yield f"When:     {reading['summary']}"
    if reading["deadline"]:
        yield f"Deadline: {short_time(reading['deadline'])}"
    for assumption in reading["assumed"]:
        yield f"Note:     {assumption}"
    for place, at in enumerate(reading["next"]):
        yield f"{'Rings:' if place == 0 else '':<9} {short_time(at)}"
