"""Adding, listing, changing and restoring memories, and the standing instructions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from sqlalchemy import ColumnElement, delete, func, insert, select

from app.base import journal
from app.base.database import Transaction, new_id
from app.base.errors import BadInput
from app.base.journal import Entry
from app.base.text import printable
from app.base.validation import Limit
from app.memory import judging, shelf
from app.memory.memory import MAX_INSTRUCTIONS, MAX_MEMORY, Category, Memory, Origin
from app.memory.memory_store import instructions, memories
from app.memory.parts import Parts
from app.memory.shelf import CURRENT, Placed
from app.memory.words import without_log_lines


@dataclass(frozen=True, slots=True)
class Shelved:
    """A page of the current memories, the pinned first."""

    pinned: int
    others: int
    memories: list[Memory]


def drafted(
    text: str, origin: Origin, at: datetime, *, category: Category | None = None, rationale: str = "", said: str = ""
) -> Memory:
    """Raises `BadInput` for what cannot be a memory. `said` is the user's own words, if they were others."""
    if not (text := _bounded(text, "memory", MAX_MEMORY)):
        raise BadInput("The memory is empty.", 'Try "my passport is in the blue folder".')
    if not (text := without_log_lines(text)):
        raise BadInput("That is a line from a log, and those are not remembered.", "Say what it means instead.")
    rationale = _bounded(rationale, "rationale", MAX_MEMORY)
    category = category or ("decisions" if rationale else judging.category_of(text))
    rationale = rationale or (judging.rationale_of(text) if category == "decisions" else "")
    return Memory(new_id(), text, category, at, origin, judging.importance_of(f"{text} {said}", origin), rationale)


class Keeping:
    def __init__(self, parts: Parts) -> None:
        self._database, self._clock = parts.database, parts.clock

    async def add(
        self,
        text: str,
        *,
        category: Category | None = None,
        rationale: str = "",
        pinned: bool = False,
        origin: Origin = "added",
    ) -> Memory:
        """Gives the one that was there, if it says the same."""
        draft = drafted(text, origin, self._clock.now(), category=category, rationale=rationale)
        return (await self.keep(replace(draft, pinned=pinned))).memory

    async def foresee(self, draft: Memory) -> Placed:
        return await self._database.read(lambda tx: shelf.foresee(tx, draft))

    async def keep(self, draft: Memory, *, exchange: int | None = None) -> Placed:
        return await self._database.write(lambda tx: shelf.keep(tx, draft, exchange=exchange))

    async def get(self, memory_id: str) -> Memory:
        return await self._database.read(lambda tx: shelf.get(tx, memory_id))

    async def named(self, ids: Sequence[str]) -> list[Memory]:
        found = await self._database.read(lambda tx: shelf.fetch(tx, memories.c.id.in_(list(ids))))
        return sorted(found, key=lambda memory: ids.index(memory.id))

    async def listed(
        self, *, limit: Limit = None, category: Category | None = None, search: str = "", superseded: bool = False
    ) -> list[Memory]:
        """Newest first."""
        where = [*_filters(category, search), *([] if superseded else [CURRENT])]
        return await self._database.read(lambda tx: shelf.fetch(tx, *where, limit=limit))

    async def page(self, *, offset: int, limit: int, category: Category | None = None, search: str = "") -> Shelved:
        where = [*_filters(category, search), CURRENT]

        def page(tx: Transaction) -> Shelved:
            counting = select(memories.c.pinned, func.count()).where(*where).group_by(memories.c.pinned)
            counts = {pinned: count for pinned, count in tx.execute(counting)}  # noqa: C416 (a result has `keys`)
            found = shelf.fetch(tx, *where, first=[memories.c.pinned.desc()], limit=limit, offset=offset)
            return Shelved(counts.get(True, 0), counts.get(False, 0), found)

        return await self._database.read(page)

    async def history(self, memory_id: str, *, limit: Limit = None) -> list[Memory]:
        """The version in force, and then all that it took the place of."""

        def history(tx: Transaction) -> list[Memory]:
            latest = shelf.latest_version(tx, shelf.get(tx, memory_id))
            return [latest, *shelf.earlier_versions(tx, latest)][:limit]

        return await self._database.read(history)

    async def edit(
        self, memory_id: str, *, text: str | None = None, category: Category | None = None, rationale: str | None = None
    ) -> Memory:
        """Other words make a new version, with a new id."""

        def edit(tx: Transaction) -> Memory:
            old = _current(tx, memory_id)
            # A reason that was read from the old words goes with them.
            kept = "" if text is not None and old.rationale in old.text else old.rationale
            new = drafted(
                old.text if text is None else text,
                "edited",
                self._clock.now(),
                category=category or old.category,
                rationale=kept if rationale is None else rationale,
            )
            if (new.text, new.rationale) == (old.text, old.rationale):
                shelf.change(tx, old.id, category=new.category)
                return replace(old, category=new.category)
            new = replace(
                old,
                id=new.id,
                text=new.text,
                category=new.category,
                rationale=new.rationale,
                at=new.at,
                origin="edited",
            )
            shelf.add(tx, new)
            shelf.change(tx, old.id, superseded_by=new.id)
            return new

        return await self._database.write(edit)

    async def pin(self, memory_id: str, *, on: bool = True) -> Memory:
        def pin(tx: Transaction) -> Memory:
            memory = _current(tx, memory_id)
            shelf.change(tx, memory.id, pinned=on)
            return replace(memory, pinned=on)

        return await self._database.write(pin)

    async def restore(self, memory_id: str, *, beside: bool = False) -> Memory:
        """It takes the place of the version in force, unless `beside`, or that one sums up several."""

        def restore(tx: Transaction) -> Memory:
            if not (old := shelf.get(tx, memory_id)).superseded_by:
                raise BadInput("That memory is in force already.", "`kith memory history ID` shows its older versions.")
            latest = shelf.latest_version(tx, old)
            successors = [each.superseded_by for each in shelf.earlier_versions(tx, latest)]
            swaps = not beside and (latest.origin != "summary" or len(set(successors)) == len(successors))
            pinned = latest.pinned if swaps else old.pinned
            shelf.change(tx, old.id, superseded_by=None, pinned=pinned)
            if swaps:
                shelf.change(tx, latest.id, superseded_by=old.id)
            journal.record(tx, Entry(self._clock.now(), "restored", old.id))
            return replace(old, superseded_by=None, pinned=pinned)

        return await self._database.write(restore)

    async def instructions(self) -> str:
        return await self._database.read(lambda tx: tx.execute(select(instructions.c.text)).scalar() or "")

    async def instruct(self, text: str) -> str:
        """In place of all that were there."""
        text = _bounded(text, "text of the instructions", MAX_INSTRUCTIONS)

        def instruct(tx: Transaction) -> None:
            tx.execute(delete(instructions))
            tx.execute_many(insert(instructions), [{"text": text}] * bool(text))

        await self._database.write(instruct)
        return text


def _current(tx: Transaction, memory_id: str) -> Memory:
    if (memory := shelf.get(tx, memory_id)).superseded_by:
        raise BadInput(
            f"That is an older version of the memory {shelf.latest_version(tx, memory).id}.", "Restore it first."
        )
    return memory


def _filters(category: Category | None, search: str) -> list[ColumnElement[bool]]:
    return [shelf.mentions(search[:MAX_MEMORY]), *([memories.c.category == category] if category else [])]


def _bounded(text: str, what: str, most: int) -> str:
    if len(text := printable(text).strip()) > most:
        raise BadInput(f"The {what} has {len(text):,} characters, and the limit is {most:,}.", "Shorten it.")
    return text
