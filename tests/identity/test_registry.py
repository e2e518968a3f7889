import asyncio
import sqlite3
from contextlib import closing

import pytest

from app.base.errors import BadInput, NotFound
from app.identity.changes import Difference, with_values


@pytest.fixture
async def juno(kith):
    return await kith.engine.identities.interview({"principal": "Sam", "name": "Juno"})


async def standing(kith):
    return [(each.id, each.role, each.enabled) for each in await kith.engine.registry.everyone()]


async def test_every_change_is_a_revision_that_can_be_compared_and_brought_back(kith, juno):
    identities = kith.engine.identities
    cooler = await identities.edit(with_values(juno, {"personality.traits.warmth": 20}).data(), author="growth")
    await identities.edit(with_values(cooler, {"core.color": "0e8"}).data(), author="import")
    assert await identities.compare(1) == [
        Difference("core.color", "#6260E0", "#00ee88"),
        Difference("personality.traits.warmth", 85, 20),
    ]

    assert await identities.revert(1) == juno
    await kith.off_until("09:00")
    history = await kith.engine.identities.history()
    assert [(step.revision, step.author, len(step.changes)) for step in history] == [
        (4, "user", 2),
        (3, "import", 1),
        (2, "growth", 1),
        (1, "user", 0),
    ]
    assert await kith.engine.identities.history(limit=1) == history[:1]
    assert (kith.engine.registry.primary, await kith.engine.identities.show(revision=2)) == (juno, cooler)


async def test_saving_it_unchanged_makes_no_revision_and_an_unknown_one_is_refused(kith, juno):
    await kith.engine.identities.edit(juno.data())

    with pytest.raises(NotFound, match="no revision 2"):
        await kith.engine.identities.revert(2)


async def test_two_edits_from_the_same_revision_both_hold(kith, juno):
    for change in ({"personality.traits.warmth": 20}, {"backstory": "Found in a teapot."}):
        saved = await kith.engine.identities.edit(with_values(juno, change).data(), based_on=1)

    assert (saved.personality.traits.warmth, saved.backstory) == (20, "Found in a teapot.")


async def test_there_is_always_exactly_one_primary(kith, juno):
    registry = kith.engine.registry
    await registry.add("Scout")
    await registry.add("Zoë Two", role="specialist")
    await registry.set_enabled("SCOUT", on=False)
    assert await standing(kith) == [
        ("juno", "primary", True),
        ("scout", "worker", False),
        ("zoe-two", "specialist", True),
    ]

    await asyncio.gather(registry.make_primary("zoë two"), registry.make_primary("scout"))
    assert await standing(kith) == [("scout", "primary", True), ("juno", "worker", True), ("zoe-two", "worker", True)]
    assert registry.primary.autonomy == juno.autonomy
    assert (registry.name, (await registry.get("juno")).channels) == ("Scout", ("background", "voice"))


async def test_the_primary_cannot_be_disabled_removed_or_demoted(kith, juno):
    registry = kith.engine.registry
    for attempt in (
        registry.set_enabled("juno", on=False),
        registry.remove("juno"),
        registry.set_role("juno", "worker"),
        registry.set_channels("juno", []),
    ):
        with pytest.raises(BadInput, match="is the primary"):
            await attempt


async def test_a_worker_knows_the_user_has_a_colour_of_its_own_and_must_ask_before_it_notifies(kith, juno):
    scout = (await kith.engine.registry.add("Scout")).identity
    interviewed = await kith.engine.identities.interview({"preset": "creative"}, da="scout")

    assert (scout.relationship.principal, scout.core.color != juno.core.color) == ("Sam", True)
    assert "send_notification" in interviewed.autonomy.must_ask
    assert (interviewed.core.name, kith.engine.registry.primary) == ("Scout", juno)


async def test_names_are_unique_and_an_id_outlasts_a_renaming(kith, juno):
    registry = kith.engine.registry
    with pytest.raises(BadInput, match="Another assistant is named"):
        await registry.add("JUNO")
    await kith.engine.identities.interview({"name": "Io"}, update=True)
    await registry.add("Juno")
    await registry.add("助手")

    assert [(each.id, each.name) for each in await registry.everyone()] == [
        ("juno", "Io"),
        ("juno-2", "Juno"),
        ("assistant", "助手"),
    ]
    assert (await registry.get("juno")).name == "Juno"


async def test_a_removed_assistant_takes_its_revisions_with_it(kith, juno):
    await kith.engine.registry.add("Scout", preset="mentor")
    await kith.engine.identities.name_user("Alex")
    await kith.engine.registry.remove("scout")

    assert (
        (await kith.engine.registry.add("Scout")).latest.number,
        kith.engine.registry.primary.relationship.principal,
    ) == (1, "Alex")


async def test_a_restored_backup_brings_its_assistant_back_at_once(kith, juno):
    backup = await kith.engine.backups.save()
    await kith.engine.identities.interview({"name": "Io"})
    await kith.engine.backups.restore(backup.file)

    assert kith.engine.registry.name == "Juno"


async def test_an_identity_that_cannot_be_read_stops_no_reminder(kith, juno):
    await kith.remind("at 9am to stretch")
    with closing(sqlite3.connect(kith.home.database)) as database, database:
        database.execute("UPDATE revisions SET identity = '{'")
    await kith.off_until("08:30")
    await kith.until("09:00")

    assert kith.screen.titles == ["stretch"]
