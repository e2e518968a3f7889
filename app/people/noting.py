"""Changing the notes of everyone at once."""

from collections.abc import Callable

from sqlalchemy import select, update

from app.base.database import Transaction
from app.people.tables import people


def rewrite_notes(tx: Transaction, rewritten: Callable[[str], str]) -> None:
    for person_id, notes in tx.execute(select(people.c.id, people.c.notes).where(people.c.notes != "")).all():
        if (new := rewritten(notes)) != notes:
            tx.execute(update(people).filter_by(id=person_id).values(notes=new))
