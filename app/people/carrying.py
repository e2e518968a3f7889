"""All that is known of people as plain data, for export and import."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, ValidationError
from sqlalchemy import Table, insert, select

from app.base.database import Transaction
from app.base.errors import BadInput
from app.base.text import one_line, printable
from app.base.validation import first_problem
from app.people import editing, merging, store, tables
from app.people.cadence import MAX_YEARS
from app.people.graph import KNOWS
from app.people.items import MAX_NAME, MAX_NOTES, MAX_PEOPLE, SELF, How, Origin, Platform, Source, Standing
from app.people.names import MAX_HANDLE, handle_in
from app.people.service import PeopleChanged

_TABLES = {
    name: getattr(tables, name) for name in ("people", "handles", "relationships", "contacts", "merges", "removed")
}
_Id = Annotated[str, Field(min_length=1, max_length=64)]
_Line = Annotated[str, Field(max_length=MAX_HANDLE), AfterValidator(one_line)]


def _plausible(at: datetime) -> datetime:
    if not 1970 < at.year < 3000:
        raise ValueError("its year is out of range.")
    return at


_Time = Annotated[AwareDatetime, AfterValidator(_plausible)]


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class _Person(_Record):
    id: _Id
    name: Annotated[str, Field(min_length=1, max_length=MAX_NAME), AfterValidator(one_line)]
    kind: Literal["person", "organisation", "self"]
    origin: Origin
    outside: bool
    vip: bool
    notes: Annotated[str, Field(max_length=MAX_NOTES), AfterValidator(printable)]
    created_at: _Time


class _Handle(_Record):
    handle: _Line
    platform: Platform
    person_id: _Id
    standing: Standing
    source: Source
    seen_at: _Time


class _Relationship(_Record):
    id: _Id
    from_id: _Id
    to_id: _Id
    kind: Literal["knows", "works_at"]
    months: int = Field(ge=0, le=13 * MAX_YEARS)
    days: int = Field(ge=0, le=366 * MAX_YEARS)
    since: _Time
    task_id: _Id | None
    raised_at: _Time | None
    passed_at: _Time | None


class _Contact(_Record):
    id: _Id
    person_id: _Id
    at: _Time
    how: How
    ref: _Line
    via: _Line
    struck: bool


class _Merge(_Record):
    id: _Id
    kept_id: _Id
    other_id: _Id
    at: _Time
    why: _Line
    undone_at: _Time | None


class _Removed(_Record):
    digest: _Id
    until: _Time


class Carried(_Record):
    people: tuple[_Person, ...] = Field(default=(), max_length=MAX_PEOPLE + 1)
    handles: tuple[_Handle, ...] = ()
    relationships: tuple[_Relationship, ...] = ()
    contacts: tuple[_Contact, ...] = ()
    merges: tuple[_Merge, ...] = ()
    removed: tuple[_Removed, ...] = ()


def dump(tx: Transaction) -> dict[str, list[dict[str, Any]]]:
    found = {name: _records(tx, table) for name, table in _TABLES.items()}
    return found if any(found.values()) else {}


def checked(data: object) -> Carried:
    try:
        carried = Carried.model_validate(data)
    except ValidationError as error:
        raise BadInput(f"The people cannot be read. {first_problem(error)[1]}") from None
    others = {each.id for each in carried.people if each.kind != SELF} - {SELF}
    named = [each.person_id for each in carried.handles] + [each.person_id for each in carried.contacts]
    named += [one for each in carried.merges for one in (each.kept_id, each.other_id)]
    named += [each.to_id for each in carried.relationships]
    named += [each.from_id for each in carried.relationships if each.kind != KNOWS]
    if missing := next((each for each in named if each not in others), None):
        raise BadInput(f"The people cannot be read. There is nobody with the id {missing!r}.")
    ids = {each.id for each in carried.people}
    for each in carried.relationships:
        if each.kind == KNOWS and not (each.from_id == SELF and SELF in ids and each.months + each.days):
            raise BadInput(
                f"The people cannot be read. The relationship {each.id!r} is not the user's, or has no cadence."
            )
    if wrong := next((x.handle for x in carried.handles if handle_in(x.handle) != (x.platform, x.handle)), None):
        raise BadInput(f"The people cannot be read. {wrong[:60]!r} is not a handle of its platform.")
    return carried


def load(tx: Transaction, carried: Carried) -> int:
    """Adds what is missing, leaves the rest as it is, and gives the number of new people."""
    before = store.count(tx)
    stored = set(tx.execute(select(tables.people.c.id)).scalars())
    for name, table in _TABLES.items():
        rows = [each.model_dump() for each in getattr(carried, name)]
        if name == "people":
            rows = [row | {"whole_id": row["id"]} for row in rows]
        elif name == "merges":
            # One who is here already may have been merged in another way since.
            rows = [row for row in rows if row["other_id"] not in stored]
        tx.execute_many(insert(table).prefix_with("OR IGNORE"), rows)
    if (after := store.count(tx)) > MAX_PEOPLE:
        raise BadInput(f"That would make {after:,} people, and the limit is {MAX_PEOPLE:,}.")
    merging.regroup(tx)
    tx.gathering(PeopleChanged)
    return after - before


def add_named(
    tx: Transaction, name: str, *, now: datetime, addresses: Sequence[str] = (), notes: str = "", vip: bool = False
) -> str:
    tx.gathering(PeopleChanged)
    return editing.add_named(tx, name, now=now, addresses=addresses, notes=notes, vip=vip)


def _records(tx: Transaction, table: Table) -> list[dict[str, Any]]:
    columns = [each for each in table.columns if each.name != "whole_id"]
    return [
        {name: value.isoformat() if isinstance(value, datetime) else value for name, value in row._asdict().items()}
        for row in tx.execute(select(*columns).order_by(*table.primary_key))
    ]
