"""The task list, the tray's glance and the agenda."""

from datetime import timedelta

import pytest

from app.base.errors import BadInput
from app.schedule.board import Section
from tests.support.virtual import cron, every, once


async def board(kith, sections=tuple(Section), **filters):
    await kith.engine.settled()
    found = await kith.engine.board.lines(sections, **filters)
    return [(line.section.name, line.task.description) for line in found.lines]


async def agenda(kith, **stretch):
    return [(kith.on_the_wall(item.at)[5:], item.title) for item in await kith.engine.agenda.days(**stretch)]


@pytest.fixture
async def lived_in(kith):
    await kith.add("tomorrow", once("2027-03-02T00:00"))
    await kith.add("tonight", once("2027-03-01T23:59"))
    await kith.add("whenever", {"type": "manual"})
    await kith.add("held", cron("0 9 * * *"), status="paused")
    await kith.add("missed", once("2027-03-01T09:00"))
    snoozed = await kith.add("snoozed", once("2027-03-01T09:30"))
    first, second = [await kith.add(name, once("2027-03-01T20:00")) for name in ("ended first", "ended second")]
    await kith.engine.answers.done(first.id)
    await kith.asleep_until("10:00")
    await kith.engine.tasks.cancel(second.id)
    await kith.engine.answers.snooze(snoozed.id)
    return kith


async def test_each_task_stands_in_its_section(lived_in):
    assert await board(lived_in) == [
        ("OVERDUE", "missed"),
        ("TODAY", "snoozed"),
        ("TODAY", "tonight"),
        ("UPCOMING", "tomorrow"),
        ("ANYTIME", "whenever"),
        ("PAUSED", "held"),
        ("HISTORY", "ended second"),
        ("HISTORY", "ended first"),
    ]


async def test_a_missed_line_shows_its_own_time_and_a_snoozed_one_its_return(lived_in):
    found = await lived_in.engine.board.lines([Section.OVERDUE, Section.TODAY], limit=2)

    lines = [(lived_in.on_the_wall(line.at)[11:], line.missed, line.snoozed) for line in found.lines]
    assert lines == [("09:00", True, False), ("10:10", False, True)]
    assert found.counts == {Section.OVERDUE: 1, Section.TODAY: 2}


async def test_the_glance_counts_the_overdue_and_names_what_comes(lived_in):
    glance = await lived_in.engine.board.glance()

    assert (glance.overdue, [text for _, text in glance.coming]) == (1, ["snoozed", "tonight", "tomorrow"])
    assert await lived_in.engine.board.count() == 3


async def test_a_task_is_overdue_from_its_deadline_until_it_is_done(kith):
    task = await kith.add("taxes", {"type": "manual"}, deadline="2027-03-01T12:00")
    before = await kith.engine.board.glance()
    await kith.until(before.changes_at)
    after = await kith.engine.board.glance()

    assert (before.overdue, after.overdue, after.changes_at) == (0, 1, None)
    assert await board(kith) == [("OVERDUE", "taxes")]
    await kith.engine.answers.done(task.id)
    assert await board(kith) == [("HISTORY", "taxes")]


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("CAFE zoe", ["Café with Zoë"]),
        ("#home", ["pay 100% of the rent"]),
        ("%", ["pay 100% of the rent"]),
        ("_", []),
        ("' OR 1=1 --", []),
        ("database", []),
    ],
)
async def test_search_ignores_case_and_accents_and_takes_signs_as_text(kith, search, found):
    await kith.add("Café with Zoë", cron("0 9 * * *"))
    await kith.add("pay 100% of the rent", cron("0 9 * * *"), tags=["home"])

    assert [text for _, text in await board(kith, search=search)] == found


async def test_the_agenda_merges_fires_and_follows_what_was_answered(kith):
    pills = await kith.add("pills", cron("0 9 * * *"))
    tea = await kith.add("tea", once("2027-03-01T08:00"))
    await kith.add("dentist", once("2027-03-02T14:00"))
    await kith.engine.tasks.cancel((await kith.add("gone", cron("0 7 * * *"))).id)
    await kith.engine.settled()
    await kith.engine.answers.snooze(tea.id)
    await kith.engine.answers.done(pills.id)

    assert await agenda(kith, days=3) == [
        ("03-01T08:10", "tea"),
        ("03-02T09:00", "pills"),
        ("03-02T14:00", "dentist"),
        ("03-03T09:00", "pills"),
    ]


async def test_the_agenda_reaches_into_the_past_and_ends_at_the_same_time_on_the_wall(kith):
    await kith.add("pills", cron("0 9 * * *"))
    await kith.asleep_until("2027-03-27T12:00")

    assert await agenda(kith, start="2027-03-27T09:00", days=2) == [("03-27T09:00", "pills"), ("03-28T09:00", "pills")]


async def test_a_huge_agenda_is_refused_unless_it_is_limited(kith, monkeypatch):
    monkeypatch.setattr("app.schedule.agenda.MAX_ITEMS", 1000)
    await kith.add("tick", every(1))

    with pytest.raises(BadInput, match="--limit"):
        await kith.engine.agenda.days(days=3000)
    [_, second] = await kith.engine.agenda.days(days=3000, limit=2)
    assert second.at == kith.at(timedelta(minutes=2))
