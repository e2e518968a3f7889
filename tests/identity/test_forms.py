"""An identity as YAML, as Markdown, as a prompt, and in its own words."""

from datetime import date, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.base.documents import as_yaml, read_document
from app.base.errors import BadInput
from app.base.validation import BadField
from app.identity.answers import newborn
from app.identity.changes import difference_in_words, with_values
from app.identity.manner import greeting, nudge
from app.identity.schema import identity_from
from app.identity.writing import as_markdown, as_prompt

BASE = with_values(newborn(date(2027, 3, 1)), {"relationship.principal": "Sam"})
FULL = {
    "core.full_name": "Juno the Second",
    "core.origin_story": "Began as a kitchen timer.",
    "backstory": "One line.\n\nAnother: with a colon.",
    "personality.anchors": [{"name": "First ring", "description": "It was on time."}],
    "writing.avoid": ["Let me be clear"],
    "writing.prefer": ["Put simply"],
    "writing.examples": ["Tea is ready."],
    "relationship.scout_dynamic": "Scout digs for me.",
    "autonomy.must_ask": ["water the cactus"],
    "companion": {"name": "Biscuit", "species": "cat"},
    "growth.initial_beliefs": [{"topic": "Jazz", "position": "Best heard live"}],
    "growth.learned_preferences": [{"preference": "short answers"}],
}


def read(text):
    document = read_document(text, name="id.yaml")
    try:
        return identity_from(document.data)
    except BadField as error:
        raise document.located(error) from None


def with_traits(**scores):
    return with_values(BASE, {f"personality.traits.{trait}": score for trait, score in scores.items()})


@settings(max_examples=60)
@given(st.text(max_size=40) | st.sampled_from(["null", "No", "007", "~", "*a", "# b", "a: b", " x\n  y", "1e3", "{"]))
def test_any_text_survives_the_trip_through_yaml(text):
    identity = with_values(BASE, FULL | {"backstory": text, "core.role": text, "writing.style": f"a\n{text}\nb"})

    assert read(as_yaml(identity.data())) == identity


def test_a_file_written_by_hand_reads_as_it_was_meant():
    identity = read(
        "---\n# mine\nCore:\n  Name: 007  # a comment\n  color: '#abc'\nbackstory: >\n  folded\n  text\n"
        "writing:\n  modes: {operational: yes}\n  avoid:\nvoice:\n  provider: ElevenLabs\n  main: {speed: 1.1}\n"
        "growth:\n  created_at: 2025-01-15\n  learned_preferences: [tea]\n  last_growth_update: null"
    )

    assert (identity.core.name, identity.core.color, identity.backstory) == ("007", "#aabbcc", "folded text")
    assert (identity.writing.modes.operational, identity.voice.provider, identity.voice.main.speed) == (
        True,
        "elevenlabs",
        1.1,
    )
    assert (identity.growth.created_at, identity.growth.learned_preferences[0].preference) == (date(2025, 1, 15), "tea")


def test_json_is_read_too():
    assert read('{\n\t"core": {"name": "Io \\ud83c\\udf19"}\n}').core.name == "Io 🌙"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("core:\n  name: Io\npersonality:\n  traits:\n    warmth: 120\n", "line 5.*warmth.*100"),
        ("core:\n  name: Io\n  color: #3B82F6\n", "line 3.*with the quotes"),
        ("core:\n  name: Io\nvoyce: {}\n", 'line 3.*Did you mean "voice"'),
        ("core:\n  name: Io\nrelationship:\n  princpal: Sam\n", "line 3.*princpal"),
        ("core:\n  name: Io\n  name: Jo\n", "line 3.*twice"),
        ("core:\n  name: [Io\nbackstory: x\n", "line 3"),
        ("core:\n\tname: Io\n", "line 2"),
        ("schema_version: 2\ncore:\n  name: Io\n", "line 1.*schema_version"),
        ("core:\n  name: Io\nautonomy:\n  cost_ceiling_per_action: nan\n", "line 4.*finite"),
        ("a: &a [x, x]\nb: [*a, *a]\n", "line 2.*alias"),
        ("core: " + "[" * 5000, "nested"),
        ("core: {name: Io}\n---\ncore: {name: Jo}\n", "second document"),
        ("```yaml\ncore: {name: Io}\n```\n", "line 1.*Remove the lines"),
        ("# nothing\n", "empty"),
        ("just words", "should hold fields"),
        ("backstory: x\n", "core.*missing"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, cause):
    with pytest.raises(BadInput, match=f"id.yaml.*{cause}"):
        read(text)


@pytest.mark.parametrize("write", [as_markdown, as_prompt])
def test_what_was_written_about_it_is_in_the_markdown_and_the_prompt(write):
    text = write(with_values(BASE, FULL))

    said = [
        "Juno the Second",
        "kitchen timer",
        "Another: with",
        "It was on time",
        "Let me be clear",
        "Put simply",
        "Tea is ready",
    ]
    said += ["Scout digs", "water the cactus", "Biscuit", "Best heard live", "short answers", "Sam"]
    assert [each for each in said if each not in text] == []


def test_the_prompt_follows_the_traits_and_the_markdown_has_their_numbers():
    identity = with_traits(warmth=10, playfulness=70, formality=50)

    assert "very detached" in as_prompt(identity)
    assert ("playful" in as_prompt(identity), "formal" in as_prompt(identity)) == (True, False)
    assert "| Warmth | 10 |" in as_markdown(identity)


@pytest.mark.parametrize("trait", ["formality", "warmth", "playfulness"])
def test_each_of_three_traits_changes_both_the_greeting_and_the_nudge(trait):
    low, high = (with_traits(**{"warmth": 60, "playfulness": 30, trait: score}) for score in (0, 100))

    assert greeting(low, time(9)) != greeting(high, time(9))
    assert nudge(low) != nudge(high)


@given(st.tuples(*[st.integers(0, 100)] * 3), st.text(min_size=1), st.text(), st.booleans())
def test_the_users_own_words_are_never_altered(scores, text, occasion, again):
    identity = with_traits(**dict(zip(("formality", "warmth", "playfulness"), scores, strict=True)))

    assert f": {text}" in nudge(identity, again=again, occasion=occasion).around(text)


async def test_a_greeting_is_in_character_and_an_error_is_not(kith):
    assert "kith interview" in await kith.ask("hello")
    neutral = await kith.ask("remind me on 30 February to dance")
    await kith.ask("never mind")
    await kith.engine.identities.interview({"principal": "Sam", "name": "Juno", "formality": 5, "preset": "mentor"})

    assert (await kith.ask("Good morning, Juno!")).startswith("A very good morning to you, Sam.")
    assert await kith.ask("remind me on 30 February to dance") == neutral


def test_a_difference_shows_where_it_lies():
    long = "word " * 100

    assert difference_in_words("avoid", ["a", "b"], ["b", "c"]) == "avoid: + c, \u2212 a"
    assert difference_in_words("companion", None, {"name": "Biscuit", "species": ""}) == "companion: nothing → Biscuit"
    assert difference_in_words("backstory", f"{long}cat", f"{long}dog").endswith("word dog")
