"""An identity written out: as Markdown for a person, and as the system prompt for a model."""

from collections.abc import Iterable, Mapping

from app.identity.schema import Identity, Voice

# From this score down a trait is worth a word, and so it is from its mirror image up.
MARKED_BELOW, STRONG_BELOW = 35, 15
TRAIT_WORDS = {
    "enthusiasm": ("understated", "enthusiastic"),
    "energy": ("unhurried", "energetic"),
    "expressiveness": ("reserved", "expressive"),
    "resilience": ("easily discouraged", "persistent"),
    "composure": ("excitable", "composed"),
    "optimism": ("sceptical", "optimistic"),
    "warmth": ("detached", "warm"),
    "formality": ("casual", "formal"),
    "directness": ("tactful", "direct"),
    "precision": ("broad-brush", "precise"),
    "curiosity": ("single-minded", "curious"),
    "playfulness": ("serious", "playful"),
}
MODE_WORDS = {"conversational": "conversation", "operational": "status and errors"}
DYNAMIC_WORDS = {
    "peers": "You work as equals: say so when you disagree.",
    "commander-executor": "They decide and you carry it out: advise only when asked, or when something would go wrong.",
    "mentor-student": "You are their mentor: explain, and help them to do it themselves.",
}


def as_markdown(identity: Identity) -> str:
    core, personality, writing = identity.core, identity.personality, identity.writing
    relationship, autonomy, companion, growth = (
        identity.relationship,
        identity.autonomy,
        identity.companion,
        identity.growth,
    )
    names = {"Name": core.name, "Full name": core.full_name, "Display name": core.display_name, "Color": core.color}
    scores = "\n".join(f"| {trait.capitalize()} | {score} |" for trait, score in personality.traits)
    voices = {
        "Provider": identity.voice.provider,
        "Main": _voice(identity.voice.main),
        "Background work": _voice(identity.voice.algorithm),
    }
    sections = (
        _joined(f"# {core.full_name or core.name}", _facts(names | {"Role": core.role}), core.origin_story),
        _section("Backstory", identity.backstory),
        _section("Personality", personality.base_description, f"| Trait | Of 100 |\n|---|---|\n{scores}"),
        _section("Anchors", _bullets(f"**{each.name}:** {each.description}" for each in personality.anchors)),
        _section("Voice", _facts(voices)),
        _section(
            "Writing",
            writing.style,
            _facts({"Used for": " and ".join(mode for mode, on in writing.modes if on)}),
            *(
                _listed(f"### {name}\n", lines)
                for name, lines in (
                    ("Avoid", writing.avoid),
                    ("Prefer", writing.prefer),
                    ("Examples", writing.examples),
                )
            ),
        ),
        _section(
            "Relationship",
            _facts(
                {
                    "Principal": relationship.principal,
                    "Dynamic": relationship.dynamic,
                    "History": relationship.history_file,
                }
                | _with_others(identity)
            ),
            relationship.interaction_style,
        ),
        _section(
            "Autonomy",
            _facts({"Cost ceiling for an action": f"${autonomy.cost_ceiling_per_action:.2f}"}),
            _listed("### May do alone\n", autonomy.can_initiate),
            _listed("### Must ask first\n", autonomy.must_ask),
        ),
        _section("Companion", _facts({name.capitalize(): text for name, text in companion or ()})),
        _section(
            "Growth",
            _facts(
                {
                    "Created": growth.created_at,
                    "Interactions": growth.interaction_count,
                    "Last grew": growth.last_growth_update,
                }
            ),
            _listed(
                "### First beliefs\n",
                (f"**{each.topic}:** {each.position} ({each.confidence:.0%})" for each in growth.initial_beliefs),
            ),
            _listed("### Learned preferences\n", (each.preference for each in growth.learned_preferences)),
        ),
    )
    return _joined(*sections) + "\n"


def as_prompt(identity: Identity) -> str:
    """Only what shapes a reply, and the traits as words, since every token is paid for on each turn."""
    core, personality, writing = identity.core, identity.personality, identity.writing
    relationship, growth = identity.relationship, identity.growth
    user = relationship.principal or "the user"
    name = core.name if core.full_name in ("", core.name) else f"{core.full_name} ({core.name})"
    manner = ", ".join(filter(None, (_in_words(trait, score) for trait, score in personality.traits)))
    neutral = " and ".join(MODE_WORDS[mode] for mode, styled in writing.modes if not styled)
    lines = (
        f"You are {name}, {core.role or f'the assistant of {user}'}.",
        core.origin_story,
        _said("Backstory", identity.backstory),
        _said("Character", personality.base_description),
        _said("Manner", manner),
        _listed("What shaped you:", (f"{each.name}: {each.description}" for each in personality.anchors)),
        _said("Style", writing.style),
        _listed("Never write:", writing.avoid),
        _listed("Prefer:", writing.prefer),
        _listed("How you sound:", writing.examples),
        _said("Use a neutral style for", neutral),
        f"You speak with {user}. {DYNAMIC_WORDS[relationship.dynamic]}",
        relationship.interaction_style,
        *(_said(label, text) for label, text in _with_others(identity).items()),
        _said("Ask before", "; ".join(each.replace("_", " ") for each in identity.autonomy.must_ask)),
        _said("Companion", "; ".join(text for _, text in identity.companion or () if text)),
        _listed("Your beliefs:", (f"{each.topic}: {each.position}" for each in growth.initial_beliefs)),
        _listed(f"What {user} prefers:", (each.preference for each in growth.learned_preferences)),
    )
    return "\n".join(filter(None, lines))


def _with_others(identity: Identity) -> dict[str, str]:
    return {f"With {name.removesuffix('_dynamic')}": text for name, text in identity.relationship.others.items()}


def _in_words(trait: str, score: int) -> str:
    from_the_end = min(score, 100 - score)
    word = TRAIT_WORDS[trait][score > 50]
    return "" if from_the_end > MARKED_BELOW else f"very {word}" if from_the_end <= STRONG_BELOW else word


def _voice(voice: Voice | None) -> str:
    return f"{voice.voice_id or 'the usual voice'}, speed {voice.speed:g}, volume {voice.volume:g}" if voice else ""


def _joined(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))


def _section(title: str, *blocks: str) -> str:
    return _joined(f"## {title}", *blocks) if any(blocks) else ""


def _bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}".rstrip().replace("\n", "\n  ") for line in lines)


def _listed(heading: str, lines: Iterable[str]) -> str:
    return f"{heading}\n{bullets}" if (bullets := _bullets(lines)) else ""


def _facts(facts: Mapping[str, object]) -> str:
    return _bullets(f"**{name}:** {value}" for name, value in facts.items() if value)


def _said(label: str, text: str) -> str:
    return f"{label}: {text}" if text else ""
