"""Opinions: their arithmetic, where they come from, and the user's say."""

from datetime import date

import pytest

from app.base.errors import BadInput, NotFound
from app.growth.arithmetic import MAX_OPINIONS
from app.growth.opinions import MAX_BELIEF, MAX_TOPIC
from app.llm.tokens import tokens_in
from tests.support.living import DAY, answering, changes, rate, talk

TEA = {"topic": "Tea", "belief": "Sam drinks tea.", "evidence": "It came up twice."}


async def held(kith, **options):
    return {each.topic: each for each in await kith.engine.growth.opinions.held(**options)}


async def working_week(kith, first="09:10", last="17:10", said="Status?"):
    """From a Monday morning to the next."""
    for _ in range(5):
        for at in (first, last):
            await kith.asleep_until(at)
            await talk(kith, said)
    await kith.asleep_until(2 * DAY)
    await kith.asleep_until("08:00")


async def test_a_stated_opinion_follows_the_arithmetic_and_each_step_is_logged(kith, growth):
    stated = await growth.opinions.add(" Meetings\n", "Mornings are best")
    confirmed = await growth.opinions.confirm(stated.id)
    contradicted = await growth.opinions.contradict(f" {stated.id} ")

    assert [each.confidence for each in (stated, confirmed, contradicted)] == [0.8, 0.81, 0.66]
    assert (contradicted.topic, contradicted.source, contradicted.evidence_count) == ("Meetings", "stated", 2)
    assert [(each.type, each.subject, each.before, each.after) for each in await growth.log.events()] == [
        ("opinion_updated", "Meetings", 0.81, 0.66),
        ("opinion_updated", "Meetings", 0.8, 0.81),
        ("opinion_formed", "Meetings", None, 0.8),
    ]


async def test_an_unconfirmed_opinion_fades_once_for_each_month(kith, growth):
    opinion = await growth.opinions.add("Meetings", "Mornings are best")
    for days, confidence in ((29, 0.8), (1, 0.78), (0, 0.78), (65, 0.74), (-90, 0.74), (90, 0.74)):
        await kith.asleep_until(days * DAY + (DAY / 24 if days == 29 else 0 * DAY))
        await growth.weekly.run()
        assert (await held(kith))["Meetings"].confidence == confidence

    await growth.opinions.confirm(opinion.id)
    await kith.asleep_until(29 * DAY)
    assert (await held(kith))["Meetings"].confidence == 0.753


async def test_a_weak_opinion_is_archived_after_ninety_days_and_can_come_back(kith, growth):
    opinion = await growth.opinions.add("Meetings", "Mornings are best")
    for _ in range(6):
        weakest = await growth.opinions.contradict(opinion.id)
    await kith.asleep_until(89 * DAY)
    await growth.weekly.run()
    assert (weakest.confidence, list(await held(kith))) == (0, ["Meetings"])

    await kith.asleep_until(DAY)
    assert await held(kith) == {}
    assert (await held(kith, archived=True))["Meetings"].archived

    await growth.log.undo((await changes(kith, "opinion_pruned"))[0].id)
    await kith.asleep_until(30 * DAY)
    assert list(await held(kith)) == ["Meetings"]


async def test_of_too_many_the_weakest_gives_way_but_never_to_a_weaker(kith, growth, llm):
    added = [await growth.opinions.add(f"Topic {n}", f"Belief {n}") for n in range(MAX_OPINIONS)]
    await growth.opinions.contradict(added[7].id)
    await growth.opinions.add("One more", "It matters")
    answering(llm, growth={"traits": [], "opinions": [TEA]})
    await rate(kith, 5)
    await kith.asleep_until(7 * DAY)

    assert set(await held(kith)) == {each.topic for each in added} - {"Topic 7"} | {"One more"}
    await growth.log.undo((await changes(kith, "opinion_pruned"))[0].id)
    assert len(found := await held(kith)) == MAX_OPINIONS
    assert "Topic 7" in found


async def test_saying_it_again_confirms_and_saying_otherwise_replaces(kith, growth):
    first = await growth.opinions.add("Tea", "Green is best")
    again = await growth.opinions.add("tea", "green is best.")
    other = await growth.opinions.add("TEA", "Black is best")

    assert (again.id, again.confidence) == (first.id, 0.81)
    assert await growth.opinions.held() == [other]


async def test_the_interview_seeds_opinions_once(kith, growth):
    await kith.engine.identities.interview({"topics": "Gardening", "opinions": "Meetings: most are mail"}, update=True)

    seeded = await held(kith)
    assert {topic: (each.confidence, each.source) for topic, each in seeded.items()} == {
        "Gardening": (0.8, "stated"),
        "Meetings": (0.8, "stated"),
    }
    await growth.opinions.delete(seeded["Gardening"].id)
    await kith.asleep_until(200 * DAY)
    assert list(await held(kith)) == ["Meetings"]
    assert len((await kith.engine.identities.show()).growth.initial_beliefs) == 2


async def test_rules_notice_hours_and_manner_and_grow_sure_enough_for_the_prompt(kith, growth, llm):
    await kith.engine.settings.change({"model.provider": "none"})
    await working_week(kith)
    hours = (await held(kith))["Hours"]
    assert (hours.belief, hours.confidence) == ("Sam is usually around from 09:00 to 18:00.", 0.5)
    assert (hours.source, hours.first_observed) == ("observation", date(2027, 3, 7))
    assert await growth.weekly.run() == []
    assert await growth.for_prompt("wren") == ""

    for _ in range(5):
        await working_week(kith)

    assert (await held(kith))["Hours"].confidence == pytest.approx(1 - 0.5 * 0.95**5)
    assert (await held(kith))["Weekends"].belief == "Sam keeps weekends free."
    identity = await kith.engine.identities.show()
    assert [each.preference for each in identity.growth.learned_preferences] == ["Short replies"]
    await llm.connect(kith)
    llm.say("Hello.")
    await kith.ask("What do you make of me?")
    assert "- Sam is usually around from 09:00 to 18:00.\n" in llm.requests[0].system


async def test_other_hours_contradict_the_old_opinion_and_form_a_new_one(kith, growth):
    await working_week(kith)
    await working_week(kith, "14:10", "22:10")

    hours = {each.belief[-15:-1]: each.confidence for each in await growth.opinions.held() if each.topic == "Hours"}
    assert hours == {"09:00 to 18:00": 0.35, "14:00 to 23:00": 0.5}
    assert (await held(kith))["Late hours"].evidence == "Active after 22:00 on 5 of 5 days."


async def test_what_the_user_deleted_or_doubted_is_left_alone_for_a_while(kith, growth):
    await working_week(kith)
    found = await held(kith)
    deleted = await growth.opinions.delete(found["Hours"].id)
    await growth.opinions.contradict(found["Length of messages"].id)
    await working_week(kith)

    assert {topic: each.confidence for topic, each in (await held(kith)).items()} == {"Length of messages": 0.35}
    with pytest.raises(NotFound):
        await growth.opinions.confirm(found["Hours"].id)
    await growth.log.undo(deleted.id)
    assert (await held(kith))["Hours"].confidence == 0.5


async def test_undo_takes_back_one_step_of_an_opinion(kith, growth):
    opinion = await growth.opinions.add("Tea", "Green is best")
    await kith.asleep_until(DAY)
    await growth.opinions.confirm(opinion.id)
    await growth.opinions.contradict(opinion.id)
    contradiction, confirmation, forming = await growth.log.events()

    await growth.log.undo(confirmation.id)
    assert (await held(kith))["Tea"].confidence == 0.65
    await growth.log.undo(contradiction.id)
    now = (await held(kith))["Tea"]
    assert (now.confidence, now.evidence_count, now.last_confirmed) == (0.8, 1, opinion.last_confirmed)
    await growth.log.undo(forming.id)
    assert await held(kith, archived=True) == {}


async def test_a_model_infers_and_judges_and_is_told_what_was_rejected(kith, growth, llm):
    verdict = {"number": 1, "confirmed": True, "evidence": "Again."}
    answering(llm, growth={"traits": [], "opinions": [TEA, TEA | {"topic": "Drinks"}], "verdicts": [verdict] * 5})
    for _ in range(2):
        await rate(kith, 5)
        await kith.asleep_until(7 * DAY)

    [tea] = await growth.opinions.held()
    assert (tea.source, tea.confidence, tea.evidence) == ("inference", 0.525, "Again.")
    await growth.opinions.delete(tea.id)
    await rate(kith, 5)
    await kith.asleep_until(7 * DAY)
    assert await held(kith) == {}
    assert '"rejected": ["Deleted: Sam drinks tea."]' in llm.requests[-1].text


async def test_the_prompt_gets_the_most_confident_within_its_budget(growth):
    for n in range(20):
        last = await growth.opinions.add(f"Topic {n}", "A belief of a usual length, with a reason")
    await growth.opinions.confirm(last.id)

    prompt = await growth.for_prompt("wren")

    assert prompt.startswith("Your opinions:\n- Topic 19: ")
    assert 100 < tokens_in(prompt) <= 130


@pytest.mark.parametrize(
    ("topic", "belief", "cause"),
    [(" ", "x", "topic is empty"), ("t" * (MAX_TOPIC + 1), "x", "limit is 80"), ("t", "x" * (MAX_BELIEF + 1), "240")],
)
async def test_bad_input_is_refused(growth, topic, belief, cause):
    with pytest.raises(BadInput, match=cause):
        await growth.opinions.add(topic, belief)


async def test_with_no_assistant_the_lists_are_empty(kith):
    growth = kith.engine.growth

    assert [await growth.diary.entries(), await growth.opinions.held(), await growth.log.events()] == [[], [], []]
