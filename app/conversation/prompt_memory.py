"""What a model is reminded of before it replies, within a budget of tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo

from app.base.database import Transaction
from app.base.text import one_line
from app.base.zones import wall
from app.conversation.tools.tool import Scene
from app.llm.tokens import tokens_in
from app.memory import self_memory, shelf
from app.memory.memory import Memory, Promise, Strategy
from app.memory.parts import Parts
from app.memory.words import telling

MOST_RELEVANT, MOST_PINNED, MOST_PROMISES, MOST_STRATEGIES = 8, 30, 5, 2
PROMISES_READ = 50
LONGEST_QUERY = 2000
STILL_OF_NOTE = timedelta(days=30)
"""How long a promise with no deadline is brought up unasked."""
_MEMORIES, _PROMISES, _STRATEGIES = "Remembered, in the user's words:", "Your promises:", "What you have tried before:"


@dataclass(frozen=True, slots=True)
class Recalled:
    text: str = ""
    memory_ids: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Line:
    heading: str
    id: str
    text: str


async def recalled(parts: Parts, scene: Scene, *, tokens: int) -> Recalled:
    said, zone = scene.said[:LONGEST_QUERY], parts.here.context().zone
    hits = []
    if said:
        hits = await parts.recall.search(
            said, limit=MOST_RELEVANT, only="memory", assistant_id=scene.assistant_id, hurried=True
        )
    found = [hit.id for hit in sorted(hits, key=lambda hit: not hit.sure) if not hit.outside]
    sure = {hit.id for hit in hits if hit.sure}
    own = None if await is_primary(parts, scene) else scene.assistant_id
    return _fitted(await parts.database.read(lambda tx: list(_lines(tx, scene, found, sure, own, zone))), tokens)


async def is_primary(parts: Parts, scene: Scene) -> bool:
    return scene.assistant_id is None or (await parts.registry.get(scene.assistant_id)).role == "primary"


def worded(memory: Memory, zone: tzinfo) -> str:
    why = "" if memory.rationale in memory.text else f" Why: {memory.rationale}"
    return f"{one_line(memory.text + why)} ({_day(memory.at, zone)})"


def _lines(
    tx: Transaction, scene: Scene, found: Sequence[str], sure: set[str], own: str | None, zone: tzinfo
) -> Iterator[_Line]:
    """The most needed first."""
    words, visible = telling(scene.said[:LONGEST_QUERY]), (shelf.CURRENT, shelf.visible_to(scene.assistant_id))
    hits = sorted(shelf.fetch(tx, *visible, shelf.among(found)), key=lambda each: found.index(each.id))
    relevant = [each for each in hits if each.id in sure or words & telling(f"{each.text} {each.rationale}")]
    pinned = shelf.fetch(tx, *visible, shelf.PINNED, limit=MOST_PINNED)
    promised = self_memory.promised(tx, scene.at, self_memory.made_by(own), limit=PROMISES_READ)
    asked = not words.isdisjoint(telling("promise"))
    owed = [each for each in promised if asked or _is_pending(each, scene.at)][: MOST_PROMISES * (1 + asked)]
    tried = self_memory.tried_by(tx, own)
    fitting = sorted(tried, key=lambda each: -len(words & telling(each.situation)))[:MOST_STRATEGIES]
    yield from (_Line(_MEMORIES, each.id, worded(each, zone)) for each in relevant[:2])
    yield from (_Line(_PROMISES, each.id, _promise(each, zone)) for each in owed)
    yield from (_Line(_MEMORIES, each.id, worded(each, zone)) for each in (*pinned, *relevant[2:]))
    yield from (_Line(_STRATEGIES, each.id, _strategy(each)) for each in fitting if words & telling(each.situation))


def _fitted(lines: Sequence[_Line], tokens: int) -> Recalled:
    kept: dict[str, list[_Line]] = {}
    for line in dict.fromkeys(lines):
        needed = tokens_in(f"- {line.text}\n" + f"{line.heading}\n" * (line.heading not in kept))
        if needed <= tokens:
            tokens -= needed
            kept.setdefault(line.heading, []).append(line)
    text = "\n".join(part for heading, its in kept.items() for part in (heading, *(f"- {each.text}" for each in its)))
    return Recalled(text, tuple(line.id for its in kept.values() for line in its))


def _is_pending(promise: Promise, now: datetime) -> bool:
    return promise.state == "open" and now - (promise.deadline or promise.at) <= STILL_OF_NOTE


def _promise(promise: Promise, zone: tzinfo) -> str:
    due = f", due {wall(promise.deadline, zone):%Y-%m-%d %H:%M}" if promise.deadline else ""
    ring = ", its reminder is set" if promise.task_id and promise.state == "open" else ""
    return f"To {promise.text} (made {_day(promise.at, zone)}, {promise.state}{due}{ring})"


def _strategy(strategy: Strategy) -> str:
    rated = f" (rated {strategy.rating} of 10)" if strategy.rating else ""
    return f"{strategy.situation}: {strategy.approach}. Outcome: {strategy.outcome}{rated}"


def _day(at: datetime, zone: tzinfo) -> str:
    return f"{wall(at, zone):%Y-%m-%d}"
