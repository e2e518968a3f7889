"""An assistant's diary.jsonl, opinions.yaml and growth.jsonl."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Any, get_args

from app.base.database import new_id
from app.base.errors import BadInput
from app.base.text import one_line
from app.growth import arriving, state
from app.growth.arithmetic import OBSERVED, STATED, Held
from app.growth.event_store import Logged
from app.growth.plain import Words
from app.growth.records import EVENT_TYPES, DayMood, Value
from app.growth.records import Source as Grounds
from app.transfer.arrival import Found, Item, item, refusal
from app.transfer.readers.fields import Fields, as_text, folded
from app.transfer.readers.source import File, Source

NAMES = r"diary\.jsonl|opinions\.ya?ml|growth\.jsonl"
MAX_WORDS = 2000
MOST_LISTED = 50
EVIDENCE = "It was imported."


def read_growth(source: Source, file: File, owner: str) -> Found:
    """`owner` is a character's `ref`. A file of any other name is a diary, as those in diary-archive/ are."""
    if file.name.startswith("opinions."):
        document = source.yaml(file)
        lists = {"opinions": document.data} if isinstance(document.data, list) else document.data or {}
        records = [
            (f"{document.name}, line {document.lines.get((name, str(place)), 1)}", each, name != "opinions")
            for name, listed in lists.items()
            for place, each in enumerate(listed if isinstance(listed, list) else ())
        ]
        marked = ((where, {"archived": old} | each if isinstance(each, dict) else each) for where, each, old in records)
        return _each("opinion", marked, lambda given: _opinion(given, owner, source.today))
    lines = ((where, source.cleaned(each, file)) for where, each in source.records(file))
    if file.name == "growth.jsonl":
        return _each("growth", lines, lambda given: _event(given, owner, source))
    return _each("diary", lines, lambda given: _page(given, owner))


def _each(kind: str, records: Iterable[tuple[str, Any]], read: Callable[[Fields], Item[Any]]) -> Found:
    for where, record in records:
        try:
            yield read(Fields(record))
        except BadInput as error:
            yield refusal(kind, Fields(record).text("topic", "details", "detail", "date") or where, f"{where}: {error}")


def _page(given: Fields, owner: str) -> Item[Any]:
    if not (day := given.day("date")):
        raise BadInput("It has no date.")
    # PAI writes 0 for a day with no rating.
    rating = _between(given, "avgrating", 0, 10) or None
    topics, moments = (
        [_short(each) for each in given.texts(name)[:MOST_LISTED]] for name in ("topics", "notablemoments")
    )
    words = Words(topics, moments, _short(given.text("learning")) or None)
    mood = next((each for each in get_args(DayMood) if each == given.word("mood")), None)
    page = arriving.page_of(owner, day, int(_between(given, "interactioncount", 0, 10**6) or 0), rating, mood, words)
    return item("diary", str(day), page, day)


def _opinion(given: Fields, owner: str, today: date) -> Item[Any]:
    topic, belief = one_line(given.text("topic")), one_line(given.text("belief", "position"))
    if not (topic and belief):
        raise BadInput("An opinion needs a topic and a belief.")
    if len(topic) > MAX_WORDS or len(belief) > MAX_WORDS:
        raise BadInput(f"Its topic or its belief is over {MAX_WORDS:,} characters long.")
    grounds: Grounds = next((each for each in get_args(Grounds) if each == given.word("source")), "observation")
    confidence = _between(given, "confidence", 0, 1)
    first = given.day("firstobserved", "lastconfirmed") or today
    last = given.day("lastconfirmed") or first
    held = Held(
        id=new_id(),
        assistant_id=owner,
        key=state.key_of("topic", topic),
        topic=topic,
        belief=belief,
        confidence=(STATED if grounds == "stated" else OBSERVED) if confidence is None else confidence,
        source=grounds,
        evidence=_short(given.text("evidence")) or EVIDENCE,
        first_observed=first,
        last_confirmed=last,
        judged_on=last,
        evidence_count=int(_between(given, "evidencecount", 0, 10**9) or 1),
        state="archived" if given.switch("archived", usually=False) else "held",
    )
    return item("opinion", topic, held, (topic.casefold(), belief.casefold()))


def _event(given: Fields, owner: str, source: Source) -> Item[Any]:
    """One of a type that Kith lacks is kept as a milestone."""
    at, details = given.moment("timestamp", "date", zone=source.context.zone), _short(given.text("details", "detail"))
    if not (at and details):
        raise BadInput("An event needs a time and its details.")
    known = next((each for each in EVENT_TYPES if folded(each) == given.word("type")), None)
    subject = _short(given.text("subject", "trait", "topic") or ("" if known else given.text("type").replace("_", " ")))
    before, after = _value(given.get("before")), _value(given.get("after"))
    evidence = _short(given.text("evidence")) or EVIDENCE
    event = Logged(owner, at, known or "milestone", subject, details, before, after, evidence, "model")
    return item("growth", details, event, (given.text("timestamp", "date"), details, before, after))


def _between(given: Fields, name: str, low: float, high: float) -> float | None:
    if (number := given.number(name)) is not None and not low <= number <= high:
        raise BadInput(f'Its "{name}" can be from {low:,} to {high:,}, not {number:g}.')
    return number


def _short(text: str) -> str:
    return one_line(text[: 2 * MAX_WORDS], width=MAX_WORDS)


def _value(given: object) -> Value:
    plain = isinstance(given, int | float) and not isinstance(given, bool) and abs(given) < 10**15
    return given if plain and isinstance(given, int | float) else _short(as_text(given)) or None
