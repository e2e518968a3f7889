"""Keeping each assistant's mood, and bringing it up to date."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta, tzinfo

from sqlalchemy import Integer, bindparam, delete, func, insert, literal_column, select

from app.base.database import Transaction
from app.base.zones import machine_zone, wall
from app.growth.mood import signs
from app.growth.mood.rules import Feeling, Sign, moved
from app.growth.mood.tables import mentions, moods
from app.identity.store import Assistant, everyone
from app.memory import on_record
from app.memory.derived import Gone
from app.memory.on_record import Talk

SHARED_FROM_DAYS = {signs.TOPIC: 3, signs.JOKE: 2}
MOST_SHOWN, MOST_MENTIONS = 8, 800
MENTIONS_LAST = timedelta(days=90)
INSTANT = timedelta(milliseconds=1)
_EVER = datetime(9000, 1, 1, tzinfo=UTC)
_MOOD = select(moods).where(moods.c.assistant_id == bindparam("id"))
_SAVE = insert(moods).prefix_with("OR REPLACE")
_MENTION = insert(mentions).prefix_with("OR IGNORE")
_ROW = literal_column("rowid", Integer)
_ITS = mentions.c.assistant_id == bindparam("id")
_SHARED = (
    select(mentions.c.kind, func.max(mentions.c.words))
    .where(_ITS, mentions.c.kind == bindparam("kind"), mentions.c.day >= bindparam("since"))
    .group_by(mentions.c.key)
    .having(func.count() >= bindparam("days"))
    .order_by(func.count().desc(), func.max(mentions.c.day).desc(), func.min(_ROW))
    .limit(MOST_SHOWN)
)
_NEWEST = select(_ROW).select_from(mentions).where(_ITS)
_NEWEST = _NEWEST.order_by(_ROW.desc()).limit(MOST_MENTIONS)
_PRUNE = delete(mentions).where(_ITS, (mentions.c.day < bindparam("since")) | _ROW.not_in(_NEWEST.correlate(None)))


@dataclass(frozen=True, slots=True)
class Kept:
    assistant_id: str
    through: datetime
    feeling: Feeling
    hushed_on: date | None = None
    """The day on which the companion was last dismissed."""


def find(tx: Transaction, assistant_id: str) -> Kept | None:
    if not (row := tx.execute(_MOOD, {"id": assistant_id}).first()):
        return None
    feeling = Feeling(row.at, json.loads(row.pulls), row.lift, row.familiarity, row.trust)
    return Kept(assistant_id, row.through, feeling, row.hushed_on)


def of(tx: Transaction, assistant: Assistant) -> Kept:
    return find(tx, assistant.id) or Kept(assistant.id, assistant.created_at, Feeling(assistant.created_at))


def save(tx: Transaction, kept: Kept) -> None:
    feeling = {name: getattr(kept.feeling, name) for name in ("at", "lift", "familiarity", "trust")}
    own = {"assistant_id": kept.assistant_id, "through": kept.through, "hushed_on": kept.hushed_on}
    tx.execute(_SAVE, own | feeling | {"pulls": json.dumps(kept.feeling.pulls)})


def shared(tx: Transaction, assistant_id: str, kind: str, today: date) -> tuple[str, ...]:
    """Those that came up on most days first."""
    values = {"id": assistant_id, "kind": kind, "since": today - MENTIONS_LAST, "days": SHARED_FROM_DAYS[kind]}
    return tuple(words for _, words in tx.execute(_SHARED, values))


def is_for(assistant: Assistant, whose: str | None) -> bool:
    return whose == assistant.id if whose else assistant.role == "primary"


def news(
    tx: Transaction, assistant: Assistant, since: datetime, before: datetime
) -> tuple[list[tuple[datetime, Sign]], list[Talk]]:
    """The signs in their order, and the exchanges among them."""
    talks = [each for each in on_record.talks(tx, since, before) if is_for(assistant, each.assistant_id)]
    talks = [each for each in talks if not each.job]
    found = [(talk.at, sign) for talk in talks for sign in signs.signs_in(talk)]
    found += [(at, sign) for at, whose, sign in signs.verdicts(tx, since, before) if is_for(assistant, whose)]
    return sorted(found, key=lambda each: each[0]), talks


def take_in(tx: Transaction, assistant: Assistant, before: datetime, zone: tzinfo) -> None:
    if (kept := of(tx, assistant)).through >= before:
        return
    found, talks = news(tx, assistant, kept.through, before)
    save(tx, replace(kept, through=before, feeling=moved(kept.feeling, found)))
    since = wall(before, zone).date() - MENTIONS_LAST
    rows = [
        {"assistant_id": assistant.id, "kind": kind, "key": key, "day": wall(talk.at, zone).date(), "words": words}
        | {"conversation_id": talk.conversation_id, "exchange": talk.number}
        for talk in talks
        for kind, key, words in signs.mentioned_in(talk.said)
    ]
    tx.execute_many(_MENTION, rows)
    tx.execute(_PRUNE, {"id": assistant.id, "since": since})


def reset(tx: Transaction, assistant: Assistant, now: datetime) -> None:
    save(tx, replace(of(tx, assistant), through=now, feeling=Feeling(now)))
    tx.execute(delete(mentions).filter_by(assistant_id=assistant.id))


def forget(tx: Transaction, gone: Gone) -> None:
    """One shared word is enough, as a topic is no more than that."""
    # What has not been taken in yet would otherwise bring the word back later.
    for assistant in everyone(tx) if gone.trace else ():
        if talks := news(tx, assistant, of(tx, assistant).through, _EVER)[1]:
            take_in(tx, assistant, talks[-1].at + INSTANT, machine_zone())
    exchanges = set(gone.exchanges)
    for row in tx.execute(select(mentions)).all():
        said_there = row.conversation_id == gone.conversation_id or (row.conversation_id, row.exchange) in exchanges
        if said_there or (gone.trace and gone.trace.touches(row.words)):
            tx.execute(
                delete(mentions).filter_by(assistant_id=row.assistant_id, kind=row.kind, key=row.key, day=row.day)
            )
