from datetime import date

import pytest

from app.base.errors import BadInput, NotFound
from app.identity.answers import Answers, newborn
from app.identity.changes import with_values
from app.identity.describing import described
from app.identity.interview import QUESTIONS, Interview

EVERYTHING = {
    "principal": "Sam",
    "name": "Juno",
    "preset": "mentor",
    "formality": 4,
    "voice": "en_GB-cori-high",
    "description": "very curious, and never gloomy",
    "never": "Email my manager; Book flights",
    "companion": "Biscuit, a cat, lazy, and proud",
    "writing": "No emoji",
    "dynamic": "Mentor-Student",
    "topics": "gardening, jazz",
    "opinions": ["Meetings: most could be a message", "Tabs beat spaces in every single way"],
}


@pytest.fixture
def talk():
    return Interview(newborn(date(2027, 3, 1)), "friendly")


def test_there_are_twelve_questions_in_three_phases_and_each_has_its_answer(talk):
    assert [len(talk.questions(depth)) for depth in ("quick", "standard", "deep")] == [5, 10, 12]
    assert (
        [question.key for question in QUESTIONS]
        == list(EVERYTHING)
        == [key for key in Answers.model_fields if key != "traits"]
    )


@pytest.mark.parametrize(
    ("preset", "numbers"),
    {
        "efficient": (90, 95, 40, 20, 70),
        "friendly": (60, 75, 85, 60, 75),
        "creative": (50, 60, 70, 85, 90),
        "mentor": (70, 85, 80, 30, 60),
    }.items(),
)
async def test_a_preset_gives_its_numbers(kith, preset, numbers):
    traits = (await kith.engine.identities.interview({"preset": preset})).personality.traits

    assert (traits.directness, traits.precision, traits.warmth, traits.playfulness, traits.energy) == numbers


def test_each_preset_and_each_level_of_formality_sounds_different(talk):
    for key, count in (("preset", 4), ("formality", 5)):
        assert len({choice.sample for choice in talk.choices(key)} - {""}) == count


def test_a_custom_character_is_asked_to_be_described_even_in_the_quick_interview(talk):
    talk.answer("preset", "custom")

    assert talk.questions("quick")[-1].key == "description"


async def test_every_answer_lands_in_the_identity(kith):
    identity = await kith.engine.identities.interview(EVERYTHING)

    assert (identity.relationship.principal, identity.relationship.dynamic) == ("Sam", "mentor-student")
    assert (identity.core.name, identity.core.full_name, identity.core.display_name) == ("Juno", "Juno", "JUNO")
    assert (identity.voice.provider, identity.voice.main.voice_id) == ("piper", "en_GB-cori-high")
    traits = identity.personality.traits
    assert (traits.formality, traits.precision, traits.curiosity > 90, traits.optimism > 70) == (70, 85, True, True)
    assert identity.autonomy.must_ask[-3:] == ("publish_content", "Email my manager", "Book flights")
    assert (identity.companion.species, identity.companion.personality) == ("cat", "lazy, and proud")
    assert [belief.topic for belief in identity.growth.initial_beliefs] == [
        "gardening",
        "jazz",
        "Meetings",
        "Tabs beat spaces in every",
    ]
    assert (identity.writing.style, identity.growth.created_at) == ("No emoji", date(2027, 3, 1))


async def test_an_update_changes_what_is_answered_anew_and_loses_nothing_learned(kith):
    identities = kith.engine.identities
    learned = {
        "personality.traits.warmth": 77,
        "personality.traits.formality": 73,
        "growth.learned_preferences": ["short answers"],
        "growth.interaction_count": 412,
        "writing.avoid": ["Here's the thing"],
        "companion.relationship": "They ignore each other",
    }
    grown = await identities.edit(with_values(await identities.interview(EVERYTHING), learned).data(), author="growth")

    assert await identities.interview(EVERYTHING, update=True) == grown
    renamed = await identities.interview({"name": "Io"}, update=True)
    assert renamed == with_values(grown, {"core.name": "Io", "core.full_name": "Io", "core.display_name": "IO"})
    assert [step.author for step in await identities.history()] == ["user", "growth", "user"]


async def test_an_update_offers_todays_answers_and_giving_them_back_changes_nothing(kith):
    identity = await kith.engine.identities.interview(EVERYTHING)
    outset = await kith.engine.identities.outset(update=True)
    talk = Interview(outset.identity, outset.preset)
    offered = {question.key: talk.text_of(question.key) for question in QUESTIONS}

    assert (offered["preset"], offered["formality"], offered["topics"]) == ("mentor", "4", "gardening\njazz")
    assert await kith.engine.identities.interview(offered, update=True) == identity


async def test_an_update_can_take_an_answer_back(kith):
    await kith.engine.identities.interview(EVERYTHING)
    identity = await kith.engine.identities.interview({"companion": "", "never": "", "topics": []}, update=True)

    assert (identity.companion, len(identity.autonomy.must_ask), len(identity.growth.initial_beliefs)) == (None, 5, 2)


@pytest.mark.parametrize("said", ["Yes, a dog called Rex", "my dog, named Rex", "Rex the dog", "Rex, a dog"])
def test_a_companion_as_people_name_one(talk, said):
    talk.answer("companion", said)

    assert (talk.result.companion.name, talk.result.companion.species) == ("Rex", "dog")


async def test_a_formality_that_is_given_outranks_the_description(kith):
    identity = await kith.engine.identities.interview({"formality": 3, "description": "a casual pal"})

    assert identity.personality.traits.formality == 50


async def test_there_is_nothing_to_update_before_the_first_interview(kith):
    with pytest.raises(NotFound, match="kith interview"):
        await kith.engine.identities.interview({"name": "Io"}, update=True)


@pytest.mark.parametrize(
    ("answers", "cause"),
    [
        ({"formality": 6}, "formality.*5"),
        ({"formality": True}, "number"),
        ({"preset": "grumpy"}, "efficient"),
        ({"name": " "}, "empty"),
        ({"name": "x" * 61}, "limit is 60"),
        ({"nmae": "Io"}, 'Did you mean "name"'),
        ({"voice": "../../etc/passwd"}, "voice"),
        ({"voice": "piper:../secret"}, "voice_id"),
        ({"traits": {"charm": 5}}, "charm"),
        ({"traits": {"warmth": 101}}, "100"),
    ],
)
async def test_a_bad_answer_is_named_and_nothing_is_saved(kith, answers, cause):
    with pytest.raises(BadInput, match=cause):
        await kith.engine.identities.interview(answers)

    assert await kith.engine.registry.everyone() == []


@pytest.mark.parametrize(
    ("sentence", "high", "low"),
    [
        ("Warm, PLAYFUL and informal!", {"warmth", "playfulness"}, {"formality"}),
        ("a serious butler, speaking properly", {"formality"}, {"playfulness"}),
        ("no jokes or emoji, just bluntness", {"directness"}, {"playfulness", "expressiveness"}),
        ("don\u2019t be formal, but be kind", {"warmth"}, {"formality"}),
        ("calm rather than enthusiastic", {"composure"}, {"enthusiasm"}),
        ("a kind of purple", set(), set()),
    ],
)
def test_a_sentence_becomes_scores(sentence, high, low):
    scores = described(sentence).scores

    assert {trait for trait, score in scores.items() if score > 70} == high
    assert {trait for trait, score in scores.items() if score < 30} == low


def test_degree_counts_and_a_word_never_moves_a_trait_against_its_sense():
    assert (
        described("a bit playful").scores["playfulness"]
        < described("playful").scores["playfulness"]
        < described("very playful").scores["playfulness"]
    )
    assert described("precise", {"precision": 95}).scores["precision"] == 95


def test_what_the_user_adjusts_outranks_their_words_until_the_words_change(talk):
    talk.answer("description", "warm")
    talk.adjust("warmth", 10)
    assert (talk.understanding(), talk.result.personality.traits.warmth) == ("Understood: warm.", 10)

    talk.answer("description", "very warm")
    assert talk.result.personality.traits.warmth > 90
