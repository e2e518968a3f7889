"""Reading and writing memories, inside a transaction."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Integer, and_, cast, func, literal, select, true, update
from sqlalchemy.dialects.sqlite import insert

from app.base import journal
from app.base.database import Transaction
from app.base.errors import NotFound
from app.base.journal import Entry
from app.memory import judging
from app.memory.memory import Memory
from app.memory.memory_store import memories, tellings
from app.memory.recall.words import split
from app.memory.words import gist, telling

MOST_WORDS_SOUGHT = 40
CURRENT = memories.c.superseded_by.is_(None)
PINNED = memories.c.pinned
WEIGHTIEST = (memories.c.pinned.desc(), memories.c.importance.desc())
_FIELDS = tuple(field.name for field in fields(Memory))
_SELECT = select(*(memories.c[name] for name in _FIELDS))
_NEWEST_FIRST = (memories.c.at.desc(), memories.c.seq.desc())


@dataclass(frozen=True, slots=True)
class Placed:
    """What keeping a draft comes to."""

    memory: Memory
    known: bool = False
    """Whether it was remembered already. `memory` is then the one that was there."""
    replaced: tuple[Memory, ...] = ()


def fetch(
    tx: Transaction,
    *where: ColumnElement[bool],
    first: Sequence[ColumnElement[Any]] = (),
    limit: int | None = None,
    offset: int = 0,
) -> list[Memory]:
    query = _SELECT.where(*where).order_by(*first, *_NEWEST_FIRST).limit(limit).offset(offset)
    return [Memory(*row) for row in tx.execute(query)]


def get(tx: Transaction, memory_id: str) -> Memory:
    if not (found := fetch(tx, memories.c.id == memory_id.strip())):
        raise NotFound(f"There is no memory {memory_id[:40]!r}.", "`kith memory list` shows the ids.")
    return found[0]


def visible_to(assistant_id: str | None) -> ColumnElement[bool]:
    return memories.c.assistant_id.is_(None) | (memories.c.assistant_id == assistant_id)


def among(ids: Collection[str]) -> ColumnElement[bool]:
    return memories.c.id.in_(ids)


def of_category(category: str) -> ColumnElement[bool]:
    return memories.c.category == category


def added_after(moment: datetime) -> ColumnElement[bool]:
    """Those that were written in directly, and not told in a conversation."""
    return (memories.c.origin == "added") & (memories.c.at > moment)


def mentions(words: str) -> ColumnElement[bool]:
    """True for those in which each word starts a word, whatever its case and accents."""
    starts = (f" {word}" if word.isascii() else word for word in split(words)[:MOST_WORDS_SOUGHT])
    return and_(true(), *(func.instr(memories.c.searched, start) > 0 for start in starts))


def sharing(
    tx: Transaction, words: Collection[str], *where: ColumnElement[bool], least: int, limit: int
) -> list[Memory]:
    """The current ones that hold at least so many of these telling words, those with most first."""
    sought = sorted(words, key=lambda word: (-len(word), word))[:MOST_WORDS_SOUGHT]
    held = (cast(func.instr(memories.c.searched, f" {word} ") > 0, Integer) for word in sought)
    shared: ColumnElement[int] = sum(held, literal(0))
    enough = shared >= max(min(least, len(sought)), 1)
    return fetch(tx, CURRENT, enough, *where, first=(shared.desc(), memories.c.importance.desc()), limit=limit)


def latest_version(tx: Transaction, memory: Memory) -> Memory:
    while memory.superseded_by:
        memory = get(tx, memory.superseded_by)
    return memory


def earlier_versions(tx: Transaction, memory: Memory) -> list[Memory]:
    """Newest first."""
    chain = select(memories.c.id).filter_by(superseded_by=memory.id).cte(recursive=True)
    chain = chain.union(select(memories.c.id).join(chain, memories.c.superseded_by == chain.c.id))
    return fetch(tx, memories.c.id.in_(select(chain.c.id)))


def foresee(tx: Transaction, draft: Memory, *, replaces: Collection[str] = ()) -> Placed:
    """What `keep` would do."""
    its_own = (CURRENT, memories.c.assistant_id.is_not_distinct_from(draft.assistant_id))
    slot = judging.slot_of(draft.text)
    same = next(iter(fetch(tx, *its_own, memories.c.gist == gist(draft.text))), None)
    if same and _has_other_value(same, draft, slot):
        same = None
    rivals = memories.c.id.in_(list(replaces)) | ((memories.c.slot == slot) & bool(slot and not same))
    replaced = tuple(each for each in fetch(tx, *its_own, rivals) if each != same)
    return Placed(same or draft, same is not None, replaced)


def keep(tx: Transaction, draft: Memory, *, exchange: int | None = None, replaces: Collection[str] = ()) -> Placed:
    placed = foresee(tx, draft, replaces=replaces)
    # A conversation that is summarised late must not undo what was said after it.
    newer = next((each for each in placed.replaced if each.at > draft.at and each.id not in replaces), None)
    newer = newer or next((each for each in placed.replaced if each.at > draft.at and each.origin != "summary"), None)
    replaced = () if newer else placed.replaced
    if placed.known:
        memory = repeat(tx, placed.memory, draft, exchange)
    else:
        memory = replace(
            draft,
            importance=max([draft.importance, *(each.importance for each in replaced)]),
            pinned=draft.pinned or any(each.pinned for each in replaced),
            superseded_by=newer.id if newer else None,
        )
        add(tx, memory)
        note_telling(tx, memory.id, draft.conversation_id, exchange)
    for each in replaced:
        change(tx, each.id, superseded_by=memory.id)
        journal.record(tx, Entry(draft.at, "superseded", each.id, memory.id))
    return Placed(memory, placed.known, replaced)


def repeat(tx: Transaction, memory: Memory, again: Memory, exchange: int | None) -> Memory:
    """One exchange counts once, however often it is read."""
    if not note_telling(tx, memory.id, again.conversation_id, exchange):
        return memory
    importance = judging.repeated(max(memory.importance, again.importance))
    pinned = memory.pinned or again.pinned
    change(tx, memory.id, importance=importance, mentions=memory.mentions + 1, pinned=pinned)
    return replace(memory, importance=importance, mentions=memory.mentions + 1, pinned=pinned)


def note_telling(tx: Transaction, memory_id: str, conversation_id: str | None, exchange: int | None) -> bool:
    """False if that telling was known."""
    if conversation_id is None or exchange is None:
        return True
    row = {"memory_id": memory_id, "conversation_id": conversation_id, "exchange": exchange}
    return tx.execute(insert(tellings).on_conflict_do_nothing(), row).rowcount > 0


def add(tx: Transaction, memory: Memory) -> None:
    said = f"{memory.text} {memory.rationale}"
    derived = {
        "gist": gist(memory.text),
        "slot": judging.slot_of(memory.text),
        "searched": f" {' '.join(dict.fromkeys([*split(said), *sorted(telling(said))]))} ",
    }
    tx.execute(insert(memories), {name: getattr(memory, name) for name in _FIELDS} | derived)
    journal.record(tx, Entry(memory.at, "remembered", memory.id, memory.origin))


def change(tx: Transaction, memory_id: str, **values: object) -> None:
    tx.execute(update(memories).filter_by(id=memory_id).values(values))


def _has_other_value(known: Memory, draft: Memory, slot: str) -> bool:
    """In a password, a capital or a mark is all the difference."""
    return slot.startswith("what ") and known.text.rstrip(" .").split()[-1] != draft.text.rstrip(" .").split()[-1]
