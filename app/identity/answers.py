"""The interview's answers: reading today's from an identity, and applying new ones to it."""

import re
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError

from app.base.text import one_line
from app.base.validation import AnyCase, BadField, Whole, field_errors
from app.identity import schema
from app.identity.changes import with_values
from app.identity.describing import described
from app.identity.presets import DEFAULT_PRESET, PresetName, presets
from app.identity.schema import Belief, Companion, Core, Dynamic, Identity, Items, Name, Part, Prose, Score, Traits
from app.identity.voice_names import voice_name, voice_named

FORMALITY = {1: 10, 2: 30, 3: 50, 4: 70, 5: 90}
ROLE = "a personal assistant"
A_TOPIC = "This matters to you."
STATED = 0.8
TOPIC_WORDS = 5
INTERACTION_STYLES = {
    "peers": "We think things through together, and either of us may disagree.",
    "commander-executor": "I am given the goal, get it done, and report back.",
    "mentor-student": "I guide and explain, so that each thing gets easier the next time.",
}


def _lines(value: object) -> object:
    return [line for line in re.split(r"[\n;]", value) if line.strip()] if isinstance(value, str) else value


def _topics(value: object) -> object:
    return _lines(value.replace(",", ";") if isinstance(value, str) else value)


def _companion(value: object) -> object:
    """As a line it is "Biscuit, a cat, lazy and proud"."""
    if not isinstance(value, str):
        return [value] if isinstance(value, dict) else value or ()
    if value.strip().lower() in ("", "no", "none", "false"):
        return ()
    value = re.sub(r"^yes\b\W*", "", value.strip(), flags=re.IGNORECASE)
    value = re.sub(r"^([^,]+?),? (?:called|named) ([^,]+)", r"\2, \1", value)
    parts = [part.strip() for part in re.split(r",| the ", value, maxsplit=2)]
    parts[1:2] = [re.sub(r"^(an?|my) ", "", part, flags=re.IGNORECASE) for part in parts[1:2]]
    return [dict(zip(("name", "species", "personality"), parts, strict=False))]


def _known_traits(scores: Mapping[str, int]) -> Mapping[str, int]:
    if stray := [name for name in scores if name not in schema.TRAITS]:
        raise ValueError(f'"{one_line(stray[0], width=40)}" is not one of {", ".join(schema.TRAITS)}.')
    return scores


class Answers(Part):
    """Any may be left out."""

    principal: Name | None = None
    name: Annotated[Name, AfterValidator(schema.filled)] | None = None
    preset: Annotated[PresetName, AnyCase] | None = None
    formality: Annotated[Whole, Field(ge=1, le=5)] | None = None
    voice: (
        Annotated[Annotated[str, Field(max_length=120)], AfterValidator(lambda text: voice_name(*voice_named(text)))]
        | None
    ) = None
    description: Prose | None = None
    traits: Annotated[dict[str, Score], AfterValidator(_known_traits)] | None = None
    """Adjusts what the preset and the description gave."""
    never: Annotated[Items, BeforeValidator(_lines)] | None = None
    companion: Annotated[tuple[Companion, ...], Field(max_length=1), BeforeValidator(_companion)] | None = None
    """Empty for no companion, as None is for no answer."""
    writing: Prose | None = None
    dynamic: Annotated[Dynamic, AnyCase] | None = None
    topics: Annotated[Items, BeforeValidator(_topics)] | None = None
    opinions: Annotated[Items, BeforeValidator(_lines)] | None = None


def answers_from(data: object) -> Answers:
    try:
        return Answers.model_validate(data)
    except ValidationError as error:
        raise BadField(field_errors(error, known=tuple(Answers.model_fields))) from None


def newborn(today: date) -> Identity:
    """What every answer defaults to."""
    name, preset = schema.DEFAULT_NAME, presets()[DEFAULT_PRESET]
    values = {f"personality.traits.{trait}": score for trait, score in preset.traits.items()} | {
        "personality.base_description": preset.description,
        "writing.style": preset.style,
        "relationship.interaction_style": INTERACTION_STYLES["peers"],
        "growth.created_at": today,
    }
    return with_values(Identity(core=Core(name=name, full_name=name, display_name=name.upper(), role=ROLE)), values)


def answers_of(identity: Identity, preset: PresetName) -> Answers:
    """What a preset filled in is not the user's own answer."""
    personality, beliefs, given = identity.personality, identity.growth.initial_beliefs, presets()[preset]
    return Answers(
        principal=identity.relationship.principal,
        name=identity.core.name,
        preset=preset,
        formality=min(FORMALITY, key=lambda level: abs(FORMALITY[level] - personality.traits.formality)),
        voice=voice_name(identity.voice.provider, identity.voice.main.voice_id),
        description="" if personality.base_description == given.description else personality.base_description,
        traits={},
        never=tuple(each for each in identity.autonomy.must_ask if each not in schema.MUST_ASK),
        companion=(identity.companion,) if identity.companion else (),
        writing="" if identity.writing.style == given.style else identity.writing.style,
        dynamic=identity.relationship.dynamic,
        topics=tuple(each.topic for each in beliefs if each.position == A_TOPIC),
        opinions=tuple(_as_opinion(each) for each in beliefs if each.position != A_TOPIC),
    )


def answered(identity: Identity, preset: PresetName, answers: Answers) -> Identity:
    """Only an answer that differs from today's changes anything, so what was learned or edited since is kept."""
    today = answers_of(identity, preset)
    new = {name: value for name, value in answers if value is not None and value != getattr(today, name)}
    if "description" in new and answers.formality:
        # Given beside a description, it is meant even if it is today's.
        new["formality"] = answers.formality
    values = (
        following_names(identity.core, new.get("name", identity.core.name))
        | _character(identity, today, new)
        | _relationship(identity, new)
    )
    if "voice" in new:
        provider, voice_id = voice_named(new["voice"])
        values |= {"voice.provider": provider, "voice.main.voice_id": voice_id}
        if provider != identity.voice.provider and identity.voice.algorithm:
            values["voice.algorithm.voice_id"] = ""
    if "never" in new:
        values["autonomy.must_ask"] = [
            *(each for each in identity.autonomy.must_ask if each in schema.MUST_ASK),
            *new["never"],
        ]
    if "topics" in new or "opinions" in new:
        both = (new.get(name, getattr(today, name)) for name in ("topics", "opinions"))
        values["growth.initial_beliefs"] = _beliefs(identity.growth.initial_beliefs, *both)
    return with_values(identity, values)


def following_names(core: Core, name: str) -> dict[str, object]:
    """The longer names follow the short one, unless the user has given them a form of their own."""

    return {
        "core.name": name,
        "core.full_name": name if core.full_name == core.name else core.full_name,
        "core.display_name": name.upper() if core.display_name == core.name.upper() else core.display_name,
    }


def _character(identity: Identity, today: Answers, new: Mapping[str, Any]) -> dict[str, object]:
    """A number that the user gave outranks one that was read from their words, and that outranks the preset's."""
    preset = presets()[new.get("preset", today.preset)]
    plain = {trait: getattr(Traits(), trait) for trait in presets()[DEFAULT_PRESET].traits}
    scores = dict((preset.traits or plain) if "preset" in new else {})
    scores |= described(new.get("description", ""), dict(identity.personality.traits) | scores).scores
    scores |= {"formality": FORMALITY[new["formality"]]} if "formality" in new else {}
    values: dict[str, object] = {
        f"personality.traits.{name}": score for name, score in (scores | new.get("traits", {})).items()
    }
    if new.keys() & {"preset", "description"}:
        values["personality.base_description"] = new.get("description", today.description) or (
            preset.description if preset.traits else ""
        )
    if new.keys() & {"preset", "writing"}:
        values["writing.style"] = new.get("writing", today.writing) or preset.style
    return values


def _relationship(identity: Identity, new: Mapping[str, Any]) -> dict[str, object]:
    values = {f"relationship.{name}": new[name] for name in ("principal", "dynamic") if name in new}
    if "dynamic" in new and identity.relationship.interaction_style in ("", *INTERACTION_STYLES.values()):
        values["relationship.interaction_style"] = INTERACTION_STYLES[new["dynamic"]]
    if "companion" in new:
        kept = identity.companion.model_dump() if identity.companion else {}
        values["companion"] = kept | new["companion"][0].model_dump(exclude_unset=True) if new["companion"] else None
    return values


def _as_opinion(belief: Belief) -> str:
    whole = belief.position.startswith(belief.topic)
    return belief.position if whole else f"{belief.topic}: {belief.position}"[: schema.MAX_LINE]


def _beliefs(held: Sequence[Belief], topics: Sequence[str], opinions: Sequence[str]) -> list[dict[str, Any]]:
    """One that is named again keeps its confidence."""
    known = {each.topic if each.position == A_TOPIC else _as_opinion(each): each.model_dump() for each in held}

    def stated(opinion: str) -> dict[str, Any]:
        topic, colon, position = (part.strip() for part in opinion.partition(": "))
        if not (colon and topic):
            topic, position = " ".join(opinion.split()[:TOPIC_WORDS]), opinion
        return {"topic": topic, "position": position, "confidence": STATED}

    cared_for = [known.get(topic) or {"topic": topic, "position": A_TOPIC, "confidence": STATED} for topic in topics]
    return cared_for + [known.get(opinion) or stated(opinion) for opinion in opinions]
