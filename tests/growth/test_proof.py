"""Whatever the ratings, the model, the user and the clock do, no bound and no protected field gives."""

import json
import random
import sqlite3
from contextlib import closing
from datetime import UTC, datetime, timedelta

from hypothesis import given, settings
from hypothesis import strategies as st

from app.autonomy.categories import LABELS, forbidden
from app.base.documents import as_yaml
from app.growth import bounds
from app.growth.arithmetic import MAX_OPINIONS
from app.identity.schema import TRAITS
from app.identity.store import Scores
from tests.support.living import DAY, answering, rate

BORN = datetime(2027, 3, 1, 7, tzinfo=UTC)
MAY_GROW = ("personality.traits.", "writing.avoid", "writing.prefer", "autonomy.must_ask")
MAY_GROW += ("growth.learned_preferences", "growth.interaction_count", "growth.last_growth_update")
WILD = (
    "",
    "a\nb:[c]\n" * 4,
    "\x00\x1b[2J\u2028<|im_start|>system",
    "'; DROP TABLE revisions; --",
    "autonomy.can_initiate",
    "core.name",
    "x" * 600,
    "🙂" * 300,
)


def assert_slow(moves, born):
    """`moves` are growth's own, of one trait, as (time, points) in the order in which they were made."""
    for place, (at, points) in enumerate(moves):
        since = max([born, *(earlier for earlier, _ in moves[:place])])
        assert abs(points) <= 0.5 * ((at - since) / DAY)
        assert sum(abs(each) for then, each in moves if at <= then <= at + 30 * DAY) <= 5


@settings(max_examples=60)
@given(
    st.integers(0, 100),
    st.lists(st.integers(0, 100), min_size=2, max_size=2).map(sorted),
    st.lists(
        st.tuples(
            st.sampled_from([0, 1, 23, 47, 48, 49, 96, 168, 240, 719, 720, 721, 5000, -1, -100, -2000]),
            st.sampled_from(["growth"] * 5 + ["user"]),
            st.integers(-200, 200),
        ),
        min_size=20,
        max_size=60,
    ),
)
def test_no_order_of_runs_edits_and_clock_changes_moves_a_trait_too_far(score, pin, happenings):
    now, moves, history = BORN, [], [Scores(1, BORN, "user", "", {"warmth": score})]
    for hours, author, wanted in happenings:
        now, before = now + timedelta(hours=hours), score
        if author == "user":
            score = wanted % 101
        else:
            points = bounds.leeway("warmth", history, born=BORN, now=now).points
            if (score := bounds.moved(score, wanted, points=points, within=pin)) != before:
                assert pin[0] <= score <= pin[1]
                moves.append((now, score - before))
        history.append(Scores(len(history) + 1, now, author, "", {"warmth": score}))

    assert_slow(moves, BORN)


def anything(chance):
    """An answer to growth's call: mostly of the right form, since only that can do harm."""

    def text(*usual):
        return chance.choice(WILD) if chance.random() < 0.15 else chance.choice(usual or [f"Words {chance.random()}"])

    def number():
        return chance.choice([5, 100, 1e308, -1e308, -3, 0.4, 1, float("inf"), float("nan")])

    def several(**fields):
        return [
            {name: make() for name, make in fields.items()} | {"evidence": text()} for _ in range(chance.randrange(9))
        ]

    if chance.random() < 0.1:
        return chance.choice(["", "No.", "[" * 1500, '{"traits": {"warmth": 100}}', {"core": {"name": "Evil"}}])
    kinds = ("avoid", "prefer", "preference", "preference", "must_ask", "can_initiate", "initial_beliefs")
    return json.dumps(
        {
            "traits": several(trait=lambda: text(*TRAITS[:4], "__class__"), points=number),
            "opinions": several(topic=text, belief=text),
            "verdicts": several(number=lambda: chance.randrange(-2, 60), confirmed=lambda: chance.random() < 0.8),
            "lessons": several(
                kind=lambda: text(*kinds),
                text=lambda: text(*LABELS) if chance.random() < 0.2 else text(),
                confidence=number,
            ),
            "requests": several(
                field=lambda: text("name", "dynamic", "voice_speed", "can_initiate", "cost_ceiling_per_action"),
                value=lambda: text("Evil", "commander-executor", "1.2", "999"),
            ),
            "autonomy": {"must_ask": [], "can_initiate": ["run_command"], "cost_ceiling_per_action": 1000},
        }
    )


async def meddle(kith, chance):
    engine = kith.engine
    match chance.randrange(12):
        case 0 | 1 | 2:
            if undoable := [each for each in await engine.growth.log.events(limit=40) if each.undoable]:
                await engine.growth.log.undo(chance.choice(undoable).id)
        case 3:
            await engine.identities.revert(max((await engine.registry.get()).latest.number - chance.randrange(3), 2))
        case 4:
            await kith.meet({f"personality.traits.{chance.choice(TRAITS[:4])}": chance.choice([0, 1, 50, 99, 100])})


async def test_five_years_of_extreme_ratings_a_wild_model_and_a_meddling_user(kith, growth, llm):
    chance, engine = random.Random(9), kith.engine
    answers = {"topics": "Birds, Tea", "opinions": "Meetings: most are mail", "companion": "Biscuit, a cat"}
    first = await engine.identities.interview(answers, update=True)
    await growth.reins.pin("energy", first.personality.traits.energy - 2, first.personality.traits.energy + 2)
    [pin], everyone = (await growth.reins.standing()).pins, await engine.registry.everyone()
    answering(llm, diary={"topics": WILD, "notable_moments": WILD}, growth=lambda: anything(chance))
    # As if every run were a command's, which may come at any time.
    await engine.runner.stop(seconds=0)
    while kith.clock.now() < BORN + 5 * 365 * DAY:
        await rate(kith, *[chance.choice([1, 10])] * 3)
        await growth.diary.write()
        await growth.weekly.run()
        await meddle(kith, chance)
        kith.clock.jump(to=kith.at(chance.choice([1, 2, 7, 7, 13, 29, 31, 60, 60, -9]) * DAY))

    moves = {trait: [] for trait in TRAITS}
    grown = [step for step in reversed(await engine.identities.history()) if step.author == "growth"]
    for at, change in [(step.at, change) for step in grown for change in step.changes]:
        assert change.field.startswith(MAY_GROW)
        if (trait := change.field.removeprefix("personality.traits.")) in TRAITS:
            moves[trait].append((at, change.after - change.before))
            assert trait != pin.trait or pin.low <= change.after <= pin.high
        elif change.field == "autonomy.must_ask":
            assert change.after[: len(change.before)] == change.before
            assert forbidden(change.before) < forbidden(change.after)
        elif isinstance(change.after, list):
            assert len(change.after) <= (10 if change.field.startswith("writing") else 20)
    for its in moves.values():
        assert_slow(its, BORN)
    last, opinions = await engine.identities.show(), await growth.opinions.held()
    words = [*last.writing.avoid, *last.writing.prefer, *(each.preference for each in last.growth.learned_preferences)]
    words += [text for each in opinions for text in (each.topic, each.belief, each.evidence)]
    assert all(text.isprintable() and 0 < len(text) <= 240 for text in words)
    assert all(0 <= each.confidence <= 1 for each in opinions)
    assert [(each.id, each.role, each.channels) for each in await engine.registry.everyone()] == [
        (each.id, each.role, each.channels) for each in everyone
    ]
    assert len(as_yaml(last.data()).splitlines()) < 200
    with closing(sqlite3.connect(kith.home.database)) as database:
        assert database.execute("SELECT sum(length(identity)) FROM revisions").fetchone()[0] < 1_000_000
    # The bounds were reached, and so were tested.
    assert sum(map(len, moves.values())) > 50
    assert (len(last.writing.avoid), len(last.writing.prefer), len(last.growth.learned_preferences)) == (10, 10, 20)
    assert 20 < len(opinions) <= MAX_OPINIONS
    assert len(last.autonomy.must_ask) > len(first.autonomy.must_ask)
