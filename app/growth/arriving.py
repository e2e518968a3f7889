"""Keeping a diary, opinions and a growth log that were made elsewhere."""

from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import date

from sqlalchemy import insert, select

from app.base.database import Transaction
from app.growth import mind
from app.growth.arithmetic import MAX_OPINIONS, Held, strength
from app.growth.day import Tally
from app.growth.diary_store import Page
from app.growth.plain import Words
from app.growth.records import DayMood
from app.growth.tables import diary, opinions


def page_of(
    assistant_id: str, day: date, interactions: int, rating: float | None, mood: DayMood | None, words: Words
) -> Page:
    """Only the mean of its ratings is known, so that counts as one."""
    tally = Tally(interactions, messages=interactions, ratings=int(bool(rating)), points=rating or 0, mood=mood)
    return Page(assistant_id, day, tally, words, words, closed=True)


def days_written(tx: Transaction, assistant_id: str) -> set[date]:
    return set(tx.execute(select(diary.c.date).filter_by(assistant_id=assistant_id)).scalars())


def adopt(tx: Transaction, assistant_id: str, new: Sequence[Held]) -> list[Held]:
    """As they were kept, in the same order. They displace none: one is archived if its topic or the room is taken."""
    taken, kept = {each.key for each in mind.held_by(tx, assistant_id)}, {}
    for each in sorted(new, key=strength, reverse=True):
        fits = each.key not in taken and len(taken) < MAX_OPINIONS
        kept[each.id] = replace(each, state="archived") if each.state == "held" and not fits else each
        taken |= {each.key} if kept[each.id].state == "held" else set()
    ordered = [replace(kept[each.id], assistant_id=assistant_id) for each in new]
    tx.execute_many(insert(opinions), [{its.name: getattr(each, its.name) for its in fields(Held)} for each in ordered])
    return ordered
