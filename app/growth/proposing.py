"""Has the smart model read a week of the diary and propose changes. It sees no message, and decides nothing."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from math import isfinite

from pydantic import BaseModel

from app.autonomy.categories import LABELS
from app.base.text import one_line
from app.growth import state
from app.growth.arithmetic import Held
from app.growth.bounds import POINTS_IN_WINDOW
from app.growth.diary_store import Page
from app.growth.evolving import MUST_ASK, PREFERENCES
from app.growth.opinions import MAX_BELIEF, MAX_TOPIC
from app.growth.plain import summary_of, user_of
from app.growth.proposal import Addition, Finding, ListField, Proposal, Step, Wish
from app.growth.prose import as_data
from app.identity.store import Assistant
from app.llm.errors import ModelError
from app.llm.gateway import Gateway
from app.llm.request import Request, Said
from app.llm.tokens import tokens_in

log = logging.getLogger(__name__)

INSTRUCTIONS = files("resources").joinpath("prompts", "growth.md").read_text("utf-8").strip()
MAX_OUTPUT, MOST_TOKENS, SCHEMA_TOKENS = 900, 4000, 600
MOST_NEW_OPINIONS, MOST_VERDICTS, MOST_LESSONS = 3, 10, 3
LONGEST_EVIDENCE, LONGEST_SHOWN = 200, 120
_LISTS: dict[str, ListField] = {
    "avoid": "writing.avoid",
    "prefer": "writing.prefer",
    "preference": PREFERENCES,
    "must_ask": MUST_ASK,
}
_PROTECTED = {"name": "core.name", "dynamic": "relationship.dynamic", "voice_speed": "voice.main.speed"}


class TraitChange(BaseModel):
    trait: str
    points: float
    evidence: str = ""


class NewOpinion(BaseModel):
    topic: str
    belief: str
    evidence: str = ""


class Verdict(BaseModel):
    number: int
    confirmed: bool
    evidence: str = ""


class Lesson(BaseModel):
    kind: str
    text: str
    confidence: float = 0.5
    evidence: str = ""


class Asked(BaseModel):
    field: str
    value: str
    evidence: str = ""


class Growth(BaseModel):
    traits: list[TraitChange]
    opinions: list[NewOpinion] = []
    verdicts: list[Verdict] = []
    lessons: list[Lesson] = []
    requests: list[Asked] = []


@dataclass(frozen=True, slots=True)
class Briefing:
    assistant: Assistant
    pages: Sequence[Page]
    """Oldest first."""
    opinions: Sequence[Held]
    """The most confident first."""
    rejected: Sequence[str]


async def proposal_for(gateway: Gateway, briefing: Briefing) -> Proposal | None:
    """None on any failure, since the rules can stand in."""
    try:
        context = (await gateway.abilities("smart")).context
        room = min(context - MAX_OUTPUT - SCHEMA_TOKENS - tokens_in(INSTRUCTIONS), MOST_TOKENS)
        said = Said("user", _worded(briefing, room))
        request = Request(
            "growth", INSTRUCTIONS, (said,), tier="smart", max_output=MAX_OUTPUT, assistant_id=briefing.assistant.id
        )
        answer, _ = await gateway.structured(request, Growth)
    except ModelError as error:
        log.info("Rules stand in for the model: %s", type(error).__name__)
        return None
    return read(answer, briefing)


def read(answer: Growth, briefing: Briefing) -> Proposal:
    """What has no evidence is dropped, since the user could not question it."""
    steps = [
        Step(each.trait.strip().lower(), round(min(max(each.points, -POINTS_IN_WINDOW), POINTS_IN_WINDOW)), why)
        for each in answer.traits
        if isfinite(each.points) and (why := _evidence(each))
    ]
    additions = [
        Addition(field, each.text, why, round(each.confidence, 2) if isfinite(each.confidence) else 0.5)
        for each in answer.lessons
        if (field := _LISTS.get(each.kind.strip().lower())) and (why := _evidence(each))
    ]
    # The rules judge their own opinions, from the numbers.
    shown = {number: each for number, each in enumerate(briefing.opinions, 1) if each.source != "observation"}
    verdicts = [
        Finding(held.key, held.topic, held.belief, why, each.confirmed)
        for each in answer.verdicts
        if (held := shown.get(each.number)) and (why := _evidence(each))
    ]
    taken = {state.key_of("topic", each.topic) for each in briefing.opinions}
    new = [
        Finding(key, topic, belief, why)
        for each in answer.opinions
        if (topic := one_line(each.topic, width=MAX_TOPIC)) and (key := state.key_of("topic", topic)) not in taken
        if (belief := one_line(each.belief, width=MAX_BELIEF)) and (why := _evidence(each))
    ]
    wishes = (
        Wish(path, one_line(each.value, width=LONGEST_SHOWN), why)
        for each in answer.requests
        if (path := _PROTECTED.get(each.field.strip().lower())) and (why := _evidence(each))
    )
    findings = (*verdicts[:MOST_VERDICTS], *new[:MOST_NEW_OPINIONS])
    since = briefing.pages[0].date
    return Proposal("model", tuple(steps), tuple(additions[:MOST_LESSONS]), findings, next(wishes, None), since)


def _evidence(given: TraitChange | NewOpinion | Verdict | Lesson | Asked) -> str:
    return one_line(given.evidence, width=LONGEST_EVIDENCE)


def _worded(briefing: Briefing, tokens: int) -> str:
    identity = briefing.assistant.identity
    days = [
        " ".join(
            [f"{page.date:%a %Y-%m-%d}:", summary_of(page.tally), *page.words.moments, page.words.learning or ""]
        ).strip()
        + (f" Topics: {', '.join(page.words.topics)}." if page.words.topics else "")
        for page in reversed(briefing.pages)
    ]
    lists = {
        "diary": days,
        "opinions": [
            f"{number}. {one_line(f'{each.topic}: {each.belief}', width=LONGEST_SHOWN)}"
            for number, each in enumerate(briefing.opinions, 1)
        ],
        "avoid": [one_line(each, width=LONGEST_SHOWN) for each in identity.writing.avoid],
        "prefer": [one_line(each, width=LONGEST_SHOWN) for each in identity.writing.prefer],
        "preferences": [one_line(each.preference, width=LONGEST_SHOWN) for each in identity.growth.learned_preferences],
        "rejected": [one_line(each, width=LONGEST_SHOWN) for each in briefing.rejected],
    }
    fixed = {
        "name": identity.core.name,
        "user": user_of(identity),
        "dynamic": identity.relationship.dynamic,
        "voice_speed": identity.voice.main.speed,
        "traits": dict(identity.personality.traits),
        "kinds_of_action": list(LABELS),
    }
    while tokens_in(text := as_data(fixed | lists)) > tokens and any(lists.values()):
        max(lists.values(), key=lambda lines: sum(map(len, lines))).pop()
    return text
