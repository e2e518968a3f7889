"""What a model finds in a stretch of conversation, and keeping it. Nothing of it is taken on trust."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from app.base.database import Transaction, new_id
from app.base.errors import BadInput
from app.base.text import one_line
from app.memory import judging, promising, self_memory, shelf
from app.memory.keeping import drafted
from app.memory.memory import CATEGORIES, Category, Memory, Promise, Strategy
from app.memory.transcript import Stretch, usable
from app.memory.turn import Thread, Turn
from app.memory.words import telling
from app.when.reading import Context

MOST_MEMORIES, MOST_OF_ITS_OWN = 80, 5
LONGEST_LESSON = 200


def _known_category(value: Any) -> Any:
    """Not every server holds a model to the schema."""
    return next((each for each in CATEGORIES if each.startswith(str(value).lower()[:4] or "?")), "facts")


class Fact(BaseModel):
    text: str
    category: Annotated[Category, BeforeValidator(_known_category)] = "facts"
    rationale: str = ""
    exchange: int = 0
    same_as: int = 0
    replaces: list[int] = []
    weighty: bool = False


class Pledge(BaseModel):
    text: str
    when: str = ""
    exchange: int = 0


class Lesson(BaseModel):
    situation: str
    approach: str
    outcome: str
    exchange: int = 0


class Findings(BaseModel):
    summary: str
    topics: list[str] = []
    memories: list[Fact] = []
    promises: list[Pledge] = []
    fulfilled: list[int] = []
    strategies: list[Lesson] = []


@dataclass(frozen=True, slots=True)
class Briefing:
    """What the model was shown. It names memories and promises by their places in these lists, from 1."""

    thread: Thread
    stretch: Stretch
    known: Sequence[Memory]
    promised: Sequence[Promise]


def keep(tx: Transaction, findings: Findings, briefing: Briefing, context: Context) -> int:
    """Returns how many memories are new."""
    new = 0
    for fact in findings.memories[:MOST_MEMORIES]:
        with suppress(BadInput):
            new += _keep_fact(tx, fact, briefing)
    if briefing.thread.kind == "imported":
        return new
    for place, promise in enumerate(briefing.promised, 1):
        # One that has a task is fulfilled with it, so that no model's slip can silence a reminder.
        if place in findings.fulfilled and not promise.task_id:
            self_memory.fulfil(tx, promise, context.now)
    for pledge in findings.promises[:MOST_OF_ITS_OWN]:
        source = _source(pledge.text, pledge.exchange, briefing, "assistant")
        if source and (text := promising.tidied(pledge.text)):
            exchange, when = briefing.stretch.exchanges[source.exchange], one_line(pledge.when, width=100)
            promising.keep(tx, text, when, exchange, context)
    for lesson in findings.strategies[:MOST_OF_ITS_OWN]:
        _keep_lesson(tx, lesson, briefing)
    return new


def _keep_fact(tx: Transaction, fact: Fact, briefing: Briefing) -> bool:
    imported = briefing.thread.kind == "imported"
    if not (source := _source(fact.text, fact.exchange, briefing, None if imported else "user")):
        return False
    rationale = fact.rationale if fact.category == "decisions" else ""
    draft = drafted(one_line(fact.text), "summary", source.at, category=fact.category, rationale=rationale)
    draft = replace(
        draft,
        importance=judging.importance_of(source.text, "summary", weighty=fact.weighty),
        conversation_id=source.conversation_id,
        turn_id=source.id,
    )
    known = dict(enumerate(briefing.known, 1))
    if (same := known.get(fact.same_as)) and not fact.replaces and _could_repeat(draft, same):
        shelf.repeat(tx, shelf.get(tx, same.id), draft, source.exchange)
        return False
    replaces = [known[place].id for place in fact.replaces if place in known]
    return not shelf.keep(tx, draft, exchange=source.exchange, replaces=replaces).known


def _could_repeat(draft: Memory, known: Memory) -> bool:
    """A small model fills in a number for the sake of it, and the new fact would be lost."""
    words, had = telling(draft.text), telling(known.text)
    slot = judging.slot_of(draft.text)
    if slot and slot == judging.slot_of(known.text):
        return False
    return 2 * len(words & had) > min(len(words), len(had))


def _keep_lesson(tx: Transaction, lesson: Lesson, briefing: Briefing) -> None:
    told = (lesson.situation, lesson.approach, lesson.outcome)
    situation, approach, outcome = (one_line(each, width=LONGEST_LESSON) for each in told)
    if situation and approach and (source := _source(" ".join(told), lesson.exchange, briefing, "assistant")):
        where = (source.rating, source.conversation_id, source.exchange, briefing.thread.assistant_id)
        self_memory.add_strategy(tx, Strategy(new_id(), situation, approach, outcome, source.at, *where))


def _source(text: str, number: int, briefing: Briefing, role: str | None) -> Turn | None:
    """The turn that shares most words with it. The model's own number settles a tie."""
    words = telling(text)
    said = [turn for each in briefing.stretch.exchanges.values() for turn in usable(each) if role in (None, turn.role)]
    return max(
        said,
        key=lambda turn: (len(words & telling(turn.text)) + (turn.exchange == number), turn.exchange == number),
        default=None,
    )
