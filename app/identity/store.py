"""The registry of assistants, and every revision of each one's identity."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    delete,
    func,
    insert,
    select,
    text,
    update,
)

from app.base.database import Instant, Transaction, metadata
from app.identity.presets import PresetName
from app.identity.schema import Identity

Role = Literal["primary", "worker", "specialist"]
Author = Literal["user", "growth", "import"]

_assistants = Table(
    "assistants",
    metadata,
    Column("seq", Integer, primary_key=True),
    Column("id", Text, nullable=False, unique=True),
    Column("role", Text, nullable=False),
    Column("enabled", Boolean, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("channels", Text, nullable=False),
    Index(None, "role", unique=True, sqlite_where=text("role = 'primary'")),
)

_revisions = Table(
    "revisions",
    metadata,
    Column("assistant_id", ForeignKey("assistants.id", ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("at", Instant, nullable=False),
    Column("author", Text, nullable=False),
    Column("reason", Text, nullable=False),
    Column("preset", Text, nullable=False),
    Column("identity", Text, nullable=False),
)


@dataclass(frozen=True, slots=True)
class Revision:
    number: int
    at: datetime
    author: Author
    reason: str
    preset: PresetName
    """The interview's last answer to that question, which the identity itself does not tell."""
    identity: Identity


@dataclass(frozen=True, slots=True)
class Assistant:
    id: str
    """Made from its first name, and kept when it is renamed."""
    role: Role
    enabled: bool
    created_at: datetime
    channels: tuple[str, ...]
    latest: Revision

    @property
    def identity(self) -> Identity:
        return self.latest.identity

    @property
    def name(self) -> str:
        return self.identity.core.name


@dataclass(frozen=True, slots=True)
class Scores:
    """The traits of one revision."""

    number: int
    at: datetime
    author: Author
    reason: str
    traits: Mapping[str, int]


def everyone(tx: Transaction, *, role: Role | None = None) -> list[Assistant]:
    """The primary first, and then the oldest."""
    query = select(_assistants).order_by(_assistants.c.role != "primary", _assistants.c.seq)
    return [
        Assistant(
            row.id,
            row.role,
            row.enabled,
            row.created_at,
            tuple(row.channels.split()),
            revisions(tx, row.id, limit=1)[0],
        )
        for row in tx.execute(query.filter_by(role=role) if role else query).all()
    ]


def revisions(
    tx: Transaction, assistant_id: str, *, up_to: int | None = None, limit: int | None = None
) -> Sequence[Revision]:
    """Newest first."""
    query = select(_revisions).filter_by(assistant_id=assistant_id).order_by(_revisions.c.number.desc()).limit(limit)
    rows = tx.execute(query if up_to is None else query.where(_revisions.c.number <= up_to))
    return [
        Revision(
            row.number, row.at, row.author, row.reason, row.preset, Identity.model_validate(json.loads(row.identity))
        )
        for row in rows
    ]


def scores(tx: Transaction, assistant_id: str, *, first: int = 1) -> list[Scores]:
    """From that revision on, without reading the rest of each identity."""
    columns = _revisions.c
    traits = func.json_extract(columns.identity, "$.personality.traits")
    query = select(columns.number, columns.at, columns.author, columns.reason, traits).order_by(columns.number)
    rows = tx.execute(query.where(columns.assistant_id == assistant_id, columns.number >= first))
    return [Scores(number, at, author, reason, json.loads(stored)) for number, at, author, reason, stored in rows]


def first_since(tx: Transaction, assistant_id: str, since: datetime) -> int | None:
    """The lowest number among the revisions of that time or later. A clock that was set back leaves them unsorted."""
    query = select(func.min(_revisions.c.number)).filter_by(assistant_id=assistant_id).where(_revisions.c.at >= since)
    number: int | None = tx.execute(query).scalar()
    return number


def enrol(tx: Transaction, assistant: Assistant) -> None:
    tx.execute(insert(_assistants), {"id": assistant.id, "created_at": assistant.created_at, **_standing(assistant)})
    add_revision(tx, assistant.id, assistant.latest)


def save_standing(tx: Transaction, assistant: Assistant) -> None:
    tx.execute(update(_assistants).filter_by(id=assistant.id).values(_standing(assistant)))


def add_revision(tx: Transaction, assistant_id: str, revision: Revision) -> None:
    row = {name: getattr(revision, name) for name in ("number", "at", "author", "reason", "preset")}
    tx.execute(
        insert(_revisions), row | {"assistant_id": assistant_id, "identity": json.dumps(revision.identity.data())}
    )


def replace_revision(tx: Transaction, assistant_id: str, revision: Revision) -> None:
    tx.execute(delete(_revisions).filter_by(assistant_id=assistant_id, number=revision.number))
    add_revision(tx, assistant_id, revision)


def rewrite(tx: Transaction, assistant_id: str, holding: str, change: Callable[[Identity], Identity]) -> None:
    """Changes every revision that holds those words, which is only for forgetting them."""
    holds = func.instr(_revisions.c.identity, json.dumps(holding)) > 0
    query = select(_revisions.c.number, _revisions.c.identity).filter_by(assistant_id=assistant_id).where(holds)
    for number, stored in tx.execute(query).all():
        changed = json.dumps(change(Identity.model_validate(json.loads(stored))).data())
        tx.execute(update(_revisions).filter_by(assistant_id=assistant_id, number=number).values(identity=changed))


def remove(tx: Transaction, assistant_id: str) -> None:
    tx.execute(delete(_assistants).filter_by(id=assistant_id))


def _standing(assistant: Assistant) -> dict[str, object]:
    return {"role": assistant.role, "enabled": assistant.enabled, "channels": " ".join(assistant.channels)}
