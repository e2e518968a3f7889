from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.autonomy import queue
from app.autonomy.action import Action
from app.base.events import Changed
from app.growth.mood import rules
from app.growth.mood.companion import remark
from app.identity.schema import Companion
from app.llm.tokens import tokens_in
from tests.support.living import DAY, rate, talk

MINUTE = timedelta(minutes=1)


@pytest.fixture
async def moods(kith):
    await kith.meet()
    return kith.engine.moods.keeping


async def on_days(kith, days, said, **details):
    for _ in range(days):
        thread = await talk(kith, said, **details)
        await kith.asleep_until(DAY)
    return thread


async def switch_off(kith):
    kith.home.config.write_text("[da]\nenabled = false\n")
    kith.engine.settings.refresh()


@pytest.mark.parametrize(
    ("said", "mood"),
    [("thanks, that helped", "cheerful"), ("haha, good one", "playful"), ("why is that?", "curious"), ("ok", "calm")],
)
async def test_a_mood_follows_what_is_said_and_passes_by_itself(kith, moods, said, mood):
    for _ in range(2):
        await talk(kith, said)
    now = await moods.standing()
    await kith.asleep_until(2 * DAY)
    later = await moods.standing()

    assert (now.mood, later.mood) == (mood, "calm")
    assert now.energy > later.energy == 50


async def test_setting_reminders_makes_it_focused(kith, moods):
    for what in ("stretch", "call Tom"):
        await kith.ask(f"remind me at 5pm to {what}")

    assert (await moods.standing()).mood == "focused"


async def test_a_low_rating_reaches_the_very_next_prompt(kith, moods, llm):
    await rate(kith, 2)
    llm.say("Understood.")

    await kith.ask("tell me about otters")

    [asked] = [each for each in llm.requests if each.tools]
    assert "checking twice" in asked.system
    assert (await moods.standing()).trust < 50


async def test_it_catches_up_after_a_reply_with_nobody_looking(kith, moods, llm):
    for said in ("haha, otters", "and why do they hold hands"):
        llm.say("They do.")
        await kith.ask(said)
        await kith.until(MINUTE)

    assert "light joke" in await kith.engine.moods.for_prompt("wren")


@pytest.mark.parametrize(("state", "trust"), [("approved", 51), ("denied", 49)])
async def test_a_decided_approval_moves_trust(kith, moods, state, trust):
    def decide(tx):
        petition = queue.Petition(Action("run_command", "Run a command", "ls"), "", "conversation", "")
        queue.settle(tx, queue.ask(tx, petition, kith.clock.now()), state, kith.clock.now())

    await kith.engine.database.write(decide)

    assert (await moods.standing()).trust == trust


async def test_each_assistant_has_its_own(kith, moods):
    await kith.engine.registry.add("Scout")
    thread = await talk(kith, "and then", thread=await kith.engine.history.with_assistant("scout"))
    reply = (await kith.engine.history.transcript(thread.id)).items[-1]
    await kith.engine.history.rate(reply.id, 1)

    assert [(await moods.standing(da=name)).mood for name in ("Wren", "Scout")] == ["calm", "careful"]


async def test_what_comes_up_on_several_days_is_shared_until_it_is_long_past(kith, moods):
    await on_days(kith, 2, "haha, the goose incident")
    await on_days(kith, 2, "I was at the pottery")
    await on_days(kith, 3, "I was at the allotment")
    shown = await moods.standing()
    await kith.asleep_until(100 * DAY)

    assert (shown.shared_topics, shown.inside_jokes) == (("allotment",), ("goose incident",))
    assert "allotment" in shown.prompt
    assert tokens_in(shown.prompt) <= 55
    assert (await moods.standing()).shared_topics == ()


async def test_nothing_outside_private_or_off_the_record_is_shared(kith, moods):
    unrecorded = await kith.engine.history.aside(off_record=True)
    for _ in range(3):
        await talk(kith, "I was at the clinic", thread=unrecorded)
        await talk(kith, "what does it say", "Invest in the pyramid, haha pyramid scheme", outside=True)
        await kith.ask("remind me privately at 5pm to collect the antibiotics")
        await kith.asleep_until(DAY)

    shown = await moods.standing()
    assert (shown.shared_topics, shown.inside_jokes) == ((), ())


@pytest.mark.parametrize("looked", [True, False])
async def test_what_is_forgotten_leaves_the_topics(kith, moods, looked):
    await kith.ask("remember that I am moving to Lisbon")
    await on_days(kith, 3, "I was in Lisbon")
    await on_days(kith, 3, "I was at the allotment")
    if looked:
        assert set((await moods.standing()).shared_topics) == {"Lisbon", "allotment"}

    await kith.ask("forget that I am moving to Lisbon")

    assert "Lisbon" not in await kith.engine.moods.for_prompt("wren")
    assert (await moods.standing()).shared_topics == ("allotment",)


async def test_a_forgotten_conversation_takes_its_jokes_along(kith, moods):
    thread = await on_days(kith, 2, "haha, the goose incident")
    assert (await moods.standing()).inside_jokes

    await kith.engine.memories.forgetting.conversation(thread.id)

    assert (await moods.standing()).inside_jokes == ()


async def test_a_reset_is_for_good(kith, moods):
    first = await moods.standing()
    await on_days(kith, 3, "I was at the allotment")
    await moods.standing()
    await rate(kith, 10, 10)

    assert await moods.reset() == first
    await kith.until(DAY)
    assert await moods.standing() == first


async def test_looking_writes_nothing_when_nothing_is_new(kith, moods):
    await on_days(kith, 1, "hello there")
    await moods.standing()
    await kith.until(MINUTE)
    kith.engine.events.subscribe(Changed, (writes := []).append)

    await moods.standing()
    await kith.engine.moods.for_prompt("wren")
    await kith.engine.settled()

    assert writes == []


async def test_switched_off_it_tells_a_model_nothing_and_the_companion_is_silent(kith, moods):
    await kith.meet({"companion": {"name": "Biscuit"}})
    await switch_off(kith)
    await rate(kith, 1)

    assert await kith.engine.moods.for_prompt("wren") == ""
    assert await kith.engine.moods.remark() is None
    assert (await moods.standing()).mood == "calm"


async def test_a_companion_remarks_on_one_day_in_five(kith, moods):
    assert await kith.engine.moods.remark() is None
    await kith.meet({"companion": {"name": "Biscuit", "species": "cat", "personality": "maximum sass"}})
    heard = []
    for _ in range(11):
        heard.append(await kith.engine.moods.remark())
        await kith.asleep_until(DAY)

    assert [day for day, each in enumerate(heard) if each] == [0, 5, 10]
    assert len({each.words for each in heard if each}) == 3
    assert heard[0].gesture == "Biscuit flicks an ear."


def test_a_companion_speaks_in_its_own_manner():
    manners = ("Chaotic gremlin", "lazy", "an eager pup", "old and wise", "")

    assert len({remark(Companion(name="B", personality=each), "calm", 5).words for each in manners}) == len(manners)


@given(st.lists(st.tuples(st.integers(-(10**5), 10**6), st.sampled_from(list(rules.EFFECTS)), st.integers(1, 60))))
def test_no_history_takes_a_number_out_of_its_range(bursts):
    start = datetime(2027, 1, 1, tzinfo=UTC)
    signs = [(start + minutes * MINUTE, sign) for minutes, sign, times in bursts for _ in range(times)]

    shown = rules.rapport(rules.moved(rules.Feeling(start), signs), (), ())

    assert all(0 <= each <= 100 for each in (shown.energy, shown.familiarity, shown.trust))
    assert "stay kind" in shown.prompt
