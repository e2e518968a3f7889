"""How each source has fared, and when the user should hear of it."""

import json
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import delete, select
from sqlalchemy.dialects.sqlite import insert

from app.base.database import Transaction
from app.base.errors import KithError
from app.sources.attempt import Cursor
from app.sources.errors import Refused
from app.sources.items import Standing
from app.sources.source import Source
from app.sources.tables import sources

EVERY = timedelta(minutes=5)
STALE_AFTER = 3 * EVERY
TOLD_AFTER_FAILURES = 4
"""The second try comes after a minute, so this takes five to ten minutes of being awake."""
SAME_TRY = timedelta(seconds=45)
REFUSED_REMEDY = "Kith has stopped trying. Give a new password in Settings, under Accounts, or with `kith secret set`."


@dataclass(frozen=True, slots=True)
class State:
    id: str
    title: str = ""
    cursor: Cursor = field(default_factory=dict)
    count: int | None = None
    warnings: tuple[str, ...] = ()
    tried_at: datetime | None = None
    succeeded_at: datetime | None = None
    failure: str = ""
    remedy: str = ""
    failures: int = 0
    refused: bool = False
    told: bool = False


def succeeded(state: State, now: datetime) -> State:
    return replace(state, tried_at=now, succeeded_at=now, failure="", remedy="", failures=0, refused=False, told=False)


def failed(state: State, error: KithError, now: datetime) -> State:
    """Failures count only while Kith stays awake, and those in quick succession count as one."""
    since = abs(now - state.tried_at) if state.tried_at and state.failures else STALE_AFTER
    failures = 1 if since >= STALE_AFTER else state.failures + (since >= SAME_TRY)
    refused = isinstance(error, Refused)
    return replace(
        state,
        tried_at=now if since >= SAME_TRY else state.tried_at,
        failure=error.title,
        remedy=error.remedy or (REFUSED_REMEDY if refused else ""),
        failures=failures,
        refused=refused,
        # An outage ends by itself and a refusal does not, so that is news even during one.
        told=state.told and (state.refused or not refused),
    )


def worth_telling(state: State) -> bool:
    """One that has never worked was set up wrongly, and no wait will mend that."""
    lasting = state.refused or not state.succeeded_at or state.failures >= TOLD_AFTER_FAILURES
    return bool(state.failure) and lasting and not state.told


def standing(source: Source, state: State, now: datetime) -> Standing:
    return Standing(
        id=source.id,
        kind=source.kind,
        name=source.name(state.title),
        where=source.where,
        status="refused" if state.refused else "failing" if state.failure else "ok" if state.tried_at else "waiting",
        stale=bool(state.failure) or not state.succeeded_at or now - state.succeeded_at > STALE_AFTER,
        last_success=state.succeeded_at,
        failure=state.failure,
        remedy=state.remedy,
        warnings=state.warnings,
        count=state.count,
        hosted_model=source.entry.hosted_model,
    )


def every_state(tx: Transaction) -> dict[str, State]:
    found = {}
    for row in tx.execute(select(sources)):
        fields: dict[str, Any] = {"cursor": json.loads(row.cursor), "warnings": tuple(json.loads(row.warnings))}
        found[row.id] = State(**row._asdict() | fields)
    return found


def save(tx: Transaction, state: State) -> None:
    row = asdict(state) | {"cursor": json.dumps(state.cursor), "warnings": json.dumps(state.warnings)}
    tx.execute(insert(sources).values(row).on_conflict_do_update(index_elements=["id"], set_=row))


def remove(tx: Transaction, source_id: str) -> None:
    """With its events or mail."""
    tx.execute(delete(sources).filter_by(id=source_id))
