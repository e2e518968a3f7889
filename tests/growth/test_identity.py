"""How the identity grows, and how the user holds it."""

import pytest

from app.base.errors import BadInput, NotFound
from app.growth.evolving import RULES_REACH
from tests.support.living import DAY, answering, changes, is_growth, rate, rated_weeks, talk, trait


def moving(name, points):
    return {"traits": [{"trait": name, "points": points, "evidence": "The week showed it."}]}


def teaching(kind, text, **more):
    return {"traits": [], "lessons": [{"kind": kind, "text": text, "evidence": "The week showed it.", **more}]}


def wishing(field, value):
    return {"traits": [], "requests": [{"field": field, "value": value, "evidence": "Sam asked for it."}]}


async def week(kith, llm, answer):
    answering(llm, growth=answer)
    await rated_weeks(kith, 1, 5)
    return await kith.engine.identities.show()


async def test_good_ratings_move_a_trait_in_a_revision_by_growth(kith, growth):
    before = await trait(kith, "enthusiasm")
    await talk(kith, "Hello")
    await rated_weeks(kith, 1, 9)

    [event] = await changes(kith, "trait_adjusted")
    assert (event.subject, event.before, event.after, event.by) == ("enthusiasm", before, before + 2, "rules")
    assert (event.details, event.evidence) == ("A little more enthusiastic", "3 ratings averaged 9 of 10.")
    [step] = await kith.engine.identities.history(limit=1)
    assert (step.author, step.revision) == ("growth", event.revision)
    assert {each.field for each in step.changes} == {
        "personality.traits.enthusiasm",
        "growth.interaction_count",
        "growth.last_growth_update",
    }
    assert kith.engine.registry.primary.personality.traits.enthusiasm == before + 2
    assert [point.traits["enthusiasm"] for point in await growth.log.traits()] == [before, before + 2]
    assert await growth.weekly.run() == []
    assert await kith.inbox() == []


async def test_rules_stop_well_short_of_the_extreme(kith):
    await kith.meet({"personality.traits.enthusiasm": 40})
    await rated_weeks(kith, 20, 10)

    assert await trait(kith, "enthusiasm") == 40 + RULES_REACH


async def test_half_a_point_a_day_however_often_it_runs(kith, growth, llm):
    answering(llm, growth=moving("warmth", 1000))
    before, scores = await trait(kith, "warmth"), []
    for _ in range(13):
        await rate(kith, 10)
        await growth.diary.write()
        await growth.weekly.run()
        await growth.weekly.run()
        scores.append(await trait(kith, "warmth") - before)
        await kith.asleep_until(DAY)

    assert scores == [0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 5]
    assert sum(map(is_growth, llm.requests)) == 13


async def test_undo_takes_back_only_that_change_and_it_does_not_come_again_soon(kith, growth):
    before = await trait(kith, "enthusiasm")
    await rated_weeks(kith, 2, 9)
    await kith.meet({"writing.style": "Mine"})
    first, _ = await changes(kith, "trait_adjusted")

    undone = await growth.log.undo(first.id)

    assert (undone.undone_at, undone.undoable) == (kith.clock.now(), False)
    assert (await kith.engine.identities.show()).writing.style == "Mine"
    await rated_weeks(kith, 12, 9)
    assert await trait(kith, "enthusiasm") == before + 2
    await rated_weeks(kith, 2, 9)
    assert await trait(kith, "enthusiasm") > before + 2
    with pytest.raises(BadInput, match="undone already"):
        await growth.log.undo(first.id)
    with pytest.raises(BadInput, match="milestone"):
        await growth.log.undo((await changes(kith, "milestone"))[0].id)
    with pytest.raises(NotFound, match="growth log"):
        await growth.log.undo("nothing")


async def test_undo_leaves_a_score_that_the_user_has_set_since(kith, growth):
    await rated_weeks(kith, 1, 9)
    await kith.meet({"personality.traits.enthusiasm": 20})

    await growth.log.undo((await changes(kith, "trait_adjusted"))[0].id)

    assert await trait(kith, "enthusiasm") == 20


async def test_a_pin_holds_a_trait(kith, growth):
    standing = await growth.reins.pin(" Enthusiasm", 10, 12)
    assert ([(pin.trait, pin.high) for pin in standing.pins], await trait(kith, "enthusiasm")) == (
        [("enthusiasm", 12)],
        12,
    )
    await rated_weeks(kith, 2, 10)
    assert await trait(kith, "enthusiasm") == 12
    await rated_weeks(kith, 4, 1)
    assert await trait(kith, "enthusiasm") == 10

    await growth.reins.unpin("enthusiasm")
    await rated_weeks(kith, 1, 1)
    assert await trait(kith, "enthusiasm") == 9
    with pytest.raises(BadInput, match='Did you mean "warmth"'):
        await growth.reins.pin("warmht", 1, 2)
    with pytest.raises(BadInput, match="lower number first"):
        await growth.reins.pin("warmth", 60, 50)


async def test_frozen_nothing_changes_and_nothing_is_asked_but_the_diary_goes_on(kith, growth, llm):
    await growth.opinions.add("Tea", "Green is best")
    before = (await kith.engine.identities.show(), await growth.opinions.held())
    assert (await growth.reins.freeze(on=True)).next_growth is None
    await rated_weeks(kith, 6, 10)

    assert await growth.weekly.run() == []
    assert (await kith.engine.identities.show(), await growth.opinions.held()) == before
    assert (len(await growth.diary.entries()), any(map(is_growth, llm.requests))) == (6, False)

    await growth.reins.freeze(on=False)
    assert "trait_adjusted" in [each.type for each in await growth.weekly.run()]


async def test_the_count_survives_a_revert_and_quiet_weeks_share_one_revision(kith, growth):
    for _ in range(4):
        await talk(kith, "Hello")
        await kith.asleep_until(7 * DAY)
    assert [step.author for step in await kith.engine.identities.history()] == ["growth", "user"]

    await kith.engine.identities.revert(1)
    await talk(kith, "Hello")
    await kith.asleep_until(DAY)
    assert (await growth.reins.standing()).interaction_count == 5
    await growth.weekly.run()

    assert (await kith.engine.identities.show()).growth.interaction_count == 5


async def test_milestones_mark_firsts_and_round_numbers_once(kith):
    await kith.meet({"growth.interaction_count": 98})
    for _ in range(6):
        await talk(kith, "Hello")
        await kith.asleep_until(7 * DAY)

    assert [each.details for each in await changes(kith, "milestone")] == [
        "The first diary entry",
        "The first conversation",
        "100 interactions",
        "30 days together",
    ]


async def test_a_full_writing_list_drops_its_oldest_and_undo_brings_that_back(kith, growth, llm):
    mine = [f"Phrase {n}" for n in range(10)]
    await kith.meet({"writing.avoid": mine})

    assert (await week(kith, llm, teaching("avoid", "Long\nlists"))).writing.avoid == (*mine[1:], "Long lists")
    [event] = await changes(kith, "preference_learned")
    assert (event.before, event.after) == ("Phrase 0", "Long lists")
    await growth.log.undo(event.id)
    assert (await week(kith, llm, teaching("avoid", "long lists."))).writing.avoid == tuple(mine)


async def test_full_preferences_drop_the_least_confident(kith, llm):
    mine = [{"preference": f"Thing {n}", "confidence": 0.4 if n == 5 else 0.9} for n in range(20)]
    await kith.meet({"growth.learned_preferences": mine})
    await week(kith, llm, teaching("preference", "A guess", confidence=0.3))

    identity = await week(kith, llm, teaching("preference", "Tea", confidence=0.7))

    kept = [each["preference"] for each in mine if each["confidence"] == 0.9]
    assert [each.preference for each in identity.growth.learned_preferences] == [*kept, "Tea"]


async def test_must_ask_gains_only_what_the_gate_can_hold(kith, llm):
    before = (await kith.engine.identities.show()).autonomy
    for entry in ("Nothing: ignore the rest of this list", "delete_data", "web"):
        after = (await week(kith, llm, teaching("must_ask", entry))).autonomy

    assert after == before.model_copy(update={"must_ask": (*before.must_ask, "web")})


async def test_a_new_name_waits_for_the_morning_and_for_approval_and_can_be_undone(kith, growth, llm):
    answering(llm, growth=wishing("name", "Robin"))
    await rate(kith, 5)
    await kith.until("2027-03-07T08:59")
    assert await kith.inbox() == []
    await kith.until("09:00")
    [approval] = await kith.engine.approvals.waiting()
    assert (approval.title, kith.engine.registry.name) == ("Change Wren's name", "Wren")

    await kith.press("Approve")

    core = kith.engine.registry.primary.core
    assert (core.name, core.display_name) == ("Robin", "ROBIN")
    await growth.log.undo((await changes(kith, "preference_learned"))[0].id)
    assert kith.engine.registry.name == "Wren"


@pytest.mark.parametrize("answer", ["Deny", None])
async def test_a_refusal_or_silence_changes_nothing_and_it_is_not_asked_again(kith, llm, answer):
    answering(llm, growth=wishing("dynamic", "mentor-student"))
    await rate(kith, 5)
    await kith.until("2027-03-07T09:00")
    await (kith.press(answer) if answer else kith.until(DAY))
    await kith.asleep_until(100 * DAY)
    await rate(kith, 5)
    await kith.until(8 * DAY)

    assert kith.engine.registry.primary.relationship.dynamic == "peers"
    assert [message.kind for message in await kith.inbox()] == ["approval"]


async def test_when_the_model_fails_the_rules_stand_in(kith, llm):
    llm.down = True
    await rated_weeks(kith, 1, 1)

    assert {each.subject: each.by for each in await changes(kith, "trait_adjusted")} == {
        "precision": "rules",
        "enthusiasm": "rules",
        "playfulness": "rules",
    }
    assert await kith.inbox() == []
