"""Each assistant's diary, opinions and growth log."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from app.growth import arriving, diary_store, event_store
from app.growth.arithmetic import Held
from app.growth.diary_store import Page
from app.growth.event_store import Logged
from app.identity.store import Assistant
from app.transfer.arrival import FIRST, Arrival, Item
from app.transfer.writer.assistants import primary_of
from app.transfer.writer.writing import Writing

Owned = TypeVar("Owned", Page, Held, Logged)


def write_diaries(writing: Writing, arrival: Arrival) -> None:
    for assistant, items in _by_owner(writing, arrival.of(Page)):
        written, pages = arriving.days_written(writing.tx, assistant.id), []
        for item in writing.fresh(items, within=_scope(assistant)):
            page = replace(item.value, assistant_id=assistant.id)
            if page.date in written:
                writing.refuse(item, f"{assistant.name} has an entry for that day already.")
                continue
            # An identity that brings a count has counted these days.
            if assistant.identity.growth.interaction_count and page.counted is None and not page.tally.hours:
                page = replace(page, counted=page.tally.interactions)
            pages.append(page)
            writing.keep(item, within=_scope(assistant))
        diary_store.save(writing.tx, *pages)


def write_opinions(writing: Writing, arrival: Arrival) -> None:
    for assistant, items in _by_owner(writing, arrival.of(Held)):
        new = []
        for item in writing.fresh(items, within=_scope(assistant)):
            writing.remember(item, within=_scope(assistant))
            new.append(item)
        for item, kept in zip(new, arriving.adopt(writing.tx, assistant.id, [each.value for each in new]), strict=True):
            note = "It is archived, since its topic or the room is taken." * (kept.state != item.value.state)
            writing.keep(item, note, within=_scope(assistant))


def write_events(writing: Writing, arrival: Arrival) -> None:
    for assistant, items in _by_owner(writing, arrival.of(Logged)):
        events = []
        for item in writing.fresh(items, within=_scope(assistant)):
            events.append(replace(item.value, assistant_id=assistant.id))
            writing.keep(item, within=_scope(assistant))
        event_store.add(writing.tx, *sorted(events, key=lambda each: each.at))


def _by_owner(writing: Writing, items: list[Item[Owned]]) -> Iterator[tuple[Assistant, list[Item[Owned]]]]:
    grouped = defaultdict(list)
    for item in items:
        grouped[item.value.assistant_id].append(item)
    for ref, its in grouped.items():
        if (
            assistant := primary_of(writing)
            if ref == FIRST and ref not in writing.assistants
            else writing.assistants[ref]
        ):
            yield assistant, its
        else:
            for item in its:
                writing.refuse(item, "Its assistant is not here.")


def _scope(assistant: Assistant) -> str:
    """An id passes to the next assistant of that name, once one is removed."""
    return f"{assistant.id} {round(assistant.created_at.timestamp() * 1000)}"
