"""Forgotten words leave the notes about people too."""

from app.base.database import Transaction
from app.memory.derived import Gone, eraser


@eraser
def _cut_notes(tx: Transaction, gone: Gone) -> None:
    if trace := gone.trace:
        from app.people.noting import rewrite_notes

        rewrite_notes(tx, lambda notes: trace.cut(notes, closely=False) if trace.says(notes) else notes)
