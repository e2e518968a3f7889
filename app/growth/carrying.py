"""The diary, opinions, the growth log and the mood, for export and import."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Annotated, Any, Literal

from pydantic import Field

from app.base.database import Transaction
from app.base.sheets import Record, Share, Sheet
from app.growth import arriving, diary_store, event_store, state, tables
from app.growth.arithmetic import Held
from app.growth.day import Tally
from app.growth.diary_store import Page
from app.growth.event_store import Logged
from app.growth.mood.tables import mentions, moods
from app.growth.plain import Words
from app.growth.records import Author, EventType, Source, Value

_Score = Annotated[int, Field(ge=0, le=100)]
_WORDS = {"topics": "topics", "notable_moments": "moments", "learning": "learning"}
_WORKED_OUT = ("mood", "avg_rating", "summary")


def _keep_pages(tx: Transaction, rows: Sequence[Record]) -> None:
    pages = []
    for row in rows:
        tally = replace(row["tally"], interactions=row["interaction_count"])
        pages.append(
            Page(row["assistant_id"], row["date"], tally, row["plain"], row["prose"], row["closed"], row["counted"])
        )
    diary_store.save(tx, *pages)


def _keep_opinions(tx: Transaction, rows: Sequence[Record]) -> None:
    for owner, its in groupby(sorted(rows, key=lambda row: row["assistant_id"]), key=lambda row: row["assistant_id"]):
        held = [replace(Held(**row), key=row["key"] or state.key_of("topic", row["topic"])) for row in its]
        arriving.adopt(tx, owner, held)


PAGES = Sheet(
    tables.diary,
    kinds={"tally": Tally, "plain": Words, "prose": Words},
    usual={"closed": True},
    shown=("interaction_count",),
    nested=("tally", "plain", "prose"),
    left_out=("searched",),
    keep=_keep_pages,
)
OPINIONS = Sheet(
    tables.opinions,
    kinds={"state": Literal["held", "archived", "deleted"], "confidence": Share, "source": Source},
    usual={"state": "held", "evidence_count": 1},
    required=("topic", "belief", "confidence", "source"),
    shown=("evidence_count",),
    numbered=True,
    keep=_keep_opinions,
)
EVENTS = Sheet(
    tables.events,
    kinds={"type": EventType, "author": Author, "before": Value, "after": Value, "restore": dict[str, Any]},
    usual={"before": None, "after": None, "restore": {}, "author": "rules"},
    required=("type", "details"),
    nested=("before", "after", "restore"),
    keep=lambda tx, rows: event_store.add(tx, *(Logged(**row) for row in rows)),
)
STATES = Sheet(tables.states, {"pins": dict[str, tuple[_Score, _Score]]}, usual={"pins": {}}, nested=("pins",))
HOLDS = Sheet(tables.holds)
OFFERS = Sheet(tables.offers, required=("state",))
MOODS = Sheet(moods, {"pulls": dict[str, float]}, usual={"pulls": {}}, nested=("pulls",))
MENTIONS = Sheet(mentions, required=("conversation_id",))


def diary_records(tx: Transaction, assistant_id: str) -> Iterator[Record]:
    """The day's words stand once, at the top, so that an edit there counts."""
    own = tables.diary.c.assistant_id == assistant_id
    for record, page in zip(list(PAGES.records(tx, own)), reversed(diary_store.fetch(tx, own)), strict=True):
        entry = page.entry(archived=False)
        for name in _WORDS.values():
            record["prose" if page.prose else "plain"].pop(name, None)
        told = ("interaction_count", "topics", "mood", "avg_rating", "notable_moments", "learning", "summary")
        yield {"date": record["date"]} | {name: getattr(entry, name) for name in told} | record


def diary_row(record: Record) -> Record:
    """An entry that was added by hand has no tally, and gets one from its mood and its rating."""
    rest = {name: value for name, value in record.items() if name not in (*_WORDS, *_WORKED_OUT)}
    rating = record.get("avg_rating")
    rest.setdefault("tally", {"mood": record.get("mood"), "ratings": int(bool(rating)), "points": rating or 0})
    rest.setdefault("plain", {})
    which = "plain" if rest.get("prose") is None else "prose"
    if isinstance(rest[which], dict):
        rest[which] = rest[which] | {inner: record[name] for name, inner in _WORDS.items() if record.get(name)}
    return PAGES.checked(rest)
