"""Taking what was forgotten, or made private, out of the diary and out of all that was drawn from it."""

import re
import sys
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from functools import partial

from sqlalchemy import ColumnElement, delete, false, func, or_, select, true, update

from app.base.database import Transaction
from app.base.text import one_line
from app.delivery.erasing import erase_about
from app.growth import diary_store, event_store, mind, state
from app.growth.diary_store import Page
from app.growth.event_store import Logged
from app.growth.evolving import LISTS, MUST_ASK, without
from app.growth.parts import ACCEPTED, OFFERED
from app.growth.plain import LONGEST_TOPIC, Words
from app.growth.tables import diary, events, offers, opinions, work_notes
from app.identity import store
from app.identity.store import Assistant
from app.memory.derived import Gone
from app.memory.erasure import MOST_ANCHORS
from app.memory.recall.words import split
from app.memory.trace import GONE, Trace

Test = Callable[[str], bool]
_EVENT_WORDS = events.c.subject + " " + events.c.details + " " + events.c.evidence


def forget(tx: Transaction, gone: Gone) -> None:
    """A model may have put it in other words, so a day on which it was said loses all that a model wrote of it."""
    trace = gone.trace or Trace([])
    likely = or_(_holding(diary.c.searched, split(" ".join(trace.anchors))), *_spoken_on(gone))
    for assistant in store.everyone(tx):
        its = state.of(tx, assistant)
        state.save(tx, replace(its, erasures=its.erasures + 1))
        removed: dict[date, list[str]] = {}
        for page in diary_store.fetch(tx, diary.c.assistant_id == assistant.id, likely):
            if (cut := _cut(page, gone, trace, _echo_test(trace, assistant))) != page:
                diary_store.save(tx, cut)
                removed[page.date] = _lost(page, cut)
        _forget_drawn(tx, assistant, trace, removed)
    for number, title, phase in tx.execute(select(*work_notes.c["seq", "title", "phase"])).all():
        if trace.says(f"{title} {phase}"):
            tx.execute(delete(work_notes).filter_by(seq=number))


def hide_tasks(tx: Transaction, task_ids: Sequence[str]) -> None:
    """For those that have been made private since they were written of."""
    for assistant in store.everyone(tx):
        removed: dict[date, list[str]] = {}
        for page in diary_store.fetch(tx, diary.c.assistant_id == assistant.id, _holding(diary.c.plain, task_ids)):
            names = [name for task_id, name in page.plain.tasks.items() if task_id in task_ids]
            names += [one_line(name, width=LONGEST_TOPIC) for name in names]
            plain = _kept(page.plain, partial(_holds_any, names))
            diary_store.save(tx, cut := replace(page, plain=plain, prose=None))
            removed[page.date] = _lost(page, cut)
        _forget_drawn(tx, assistant, Trace([]), removed)
    for opinion in mind.fetch(tx, opinions.c.task_id.in_(task_ids)):
        _erase_opinion(tx, opinion.id)
    for event in event_store.fetch(tx, events.c.target.in_(task_ids)):
        event_store.save(tx, replace(event, subject="A private reminder", details=f"It now rings at {event.after}."))
        erase_about(tx, ACCEPTED + event.id)
    for offer_id in tx.execute(select(offers.c.id).where(offers.c.task_id.in_(task_ids))).scalars().all():
        erase_about(tx, OFFERED + offer_id)


def _spoken_on(gone: Gone) -> list[ColumnElement[bool]]:
    """The days that may hold those exchanges. The lasting conversation alone would be every day."""
    numbers: dict[str, list[int]] = {gone.conversation_id: [0, sys.maxsize]} if gone.conversation_id else {}
    for where, number in gone.exchanges:
        numbers.setdefault(where, []).append(number)
    if len(numbers) > MOST_ANCHORS:
        return [true()]
    first, last = (partial(_end_of_span, end=end) for end in (0, 1))
    spans = ((where, min(each), max(each)) for where, each in numbers.items() if where.isalnum())
    return [(first(where) <= high) & (last(where) >= low) for where, low, high in spans]


def _end_of_span(conversation_id: str, *, end: int) -> ColumnElement[int]:
    return func.json_extract(diary.c.tally, f'$.exchanges."{conversation_id}"[{end}]')


def _holds_any(names: Sequence[str], text: str) -> bool:
    return any(name in text for name in names)


def _holding(column: ColumnElement[str], words: Collection[str]) -> ColumnElement[bool]:
    return or_(false(), *map(column.contains, words)) if len(words) <= MOST_ANCHORS else true()


def _names(assistant: Assistant) -> list[str]:
    """They stand in nearly every sentence, and so are no sign of anything."""
    return list(filter(None, (assistant.identity.relationship.principal, assistant.name)))


def _echo_test(trace: Trace, assistant: Assistant) -> Test:
    return lambda text: trace.says(text) or trace.echoes(text, asked=" ".join(_names(assistant)))


def _cut(page: Page, gone: Gone, trace: Trace, echoes: Test) -> Page:
    spans = page.tally.exchanges
    whole = gone.conversation_id in spans
    there = whole or any(where in spans and spans[where][0] <= at <= spans[where][1] for where, at in gone.exchanges)

    def unwanted(text: str) -> bool:
        if text in page.plain.talked_of:
            return whole or (trace.touches(text) if there else echoes(text))
        return trace.says(text)

    prose = None if there or (page.prose and any(map(echoes, _texts(page.prose)))) else page.prose
    return replace(page, plain=_kept(page.plain, unwanted), prose=prose)


def _kept(words: Words, unwanted: Test) -> Words:
    return Words(
        [each for each in words.topics if not unwanted(each)],
        [each for each in words.moments if not unwanted(each)],
        None if unwanted(words.learning or "") else words.learning,
        [each for each in words.talked_of if not unwanted(each)],
        {task_id: name for task_id, name in words.tasks.items() if not unwanted(name)},
    )


def _texts(words: Words | None) -> list[str]:
    return [*words.topics, *words.moments, words.learning or ""] if words else []


def _lost(before: Page, after: Page) -> list[str]:
    stays = {*_texts(after.plain), *_texts(after.prose)}
    return [text for text in (*_texts(before.plain), *_texts(before.prose)) if text not in stays]


def _forget_drawn(tx: Transaction, assistant: Assistant, trace: Trace, removed: dict[date, list[str]]) -> None:
    """One shared word is enough for what was drawn from a day that has lost words."""
    names, echoes = re.compile(rf"\b(?:{'|'.join(map(re.escape, _names(assistant)))})\b"), _echo_test(trace, assistant)
    lost = {day: Trace(names.sub("", text) for text in texts) for day, texts in removed.items()}

    def repeats(text: str, sources: Sequence[Trace], *, by_model: bool) -> bool:
        if sources and any(each.touches(names.sub("", text)) for each in (trace, *sources)):
            return True
        return echoes(text) if by_model else trace.says(text)

    likely = _holding(_EVENT_WORDS, trace.anchors)
    if lost:
        likely |= (events.c.drawn_since <= max(lost)) & (events.c.at >= _a_day_before(min(lost)))
    for event in event_store.fetch(tx, events.c.assistant_id == assistant.id, likely):
        since, end = event.drawn_since or date.max, event.at.date() + timedelta(days=1)
        sources = [each for day, each in lost.items() if since <= day <= end]
        _cut_event(tx, event, partial(repeats, sources=sources, by_model=event.author == "model"))
    wishes = select(offers.c.id, offers.c.evidence).filter_by(assistant_id=assistant.id, task_id=None)
    for offer_id, evidence in tx.execute(wishes).all():
        if repeats(evidence, list(lost.values()), by_model=True):
            tx.execute(update(offers).filter_by(id=offer_id).values(evidence=GONE))


def _cut_event(tx: Transaction, event: Logged, unwanted: Test) -> None:
    of_opinion, said = event.type.startswith("opinion"), event.details.partition(": ")[2]
    if of_opinion and (unwanted(said) or unwanted(event.subject) or unwanted(f"{event.subject} {said}")):
        _erase_opinion(tx, event.target)
    elif event.target in LISTS and event.target != MUST_ASK and unwanted(text := str(event.after)):
        store.rewrite(tx, event.assistant_id, text, lambda identity: without(identity, event.target, text))
        tx.execute(delete(events).filter_by(id=event.id))
        displacing = (events.c.target == event.target, func.json_extract(events.c.before, "$") == text)
        tx.execute(update(events).where(*displacing).values(before="null", restore="{}"))
    elif event.restore.get("task") and unwanted(event.details):
        event_store.save(tx, replace(event, subject=GONE, details=f"{GONE} now rings at {event.after}."))
    elif event.author == "model" and unwanted(event.evidence):
        tx.execute(update(events).filter_by(id=event.id).values(evidence=GONE))
        tx.execute(update(opinions).filter_by(id=event.target, evidence=event.evidence).values(evidence=GONE))


def _erase_opinion(tx: Transaction, opinion_id: str) -> None:
    tx.execute(delete(opinions).filter_by(id=opinion_id))
    tx.execute(delete(events).filter_by(target=opinion_id))


def _a_day_before(day: date) -> datetime:
    """Earlier than that day begins in any zone."""
    return datetime.combine(day - timedelta(days=1), time.min, UTC)
