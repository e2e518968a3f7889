"""Tasks that a higher part keeps, and whose text it makes as they fire."""

import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from app.base.errors import BadInput
from app.base.events import Changed
from app.schedule import performing
from app.schedule.form import read_form
from app.schedule.streaks import Streak
from app.schedule.task import Compose, Outcome, Postponed
from tests.support.virtual import cron, every

DAILY, WORK = cron("0 9 * * *"), {"type": "anchor", "anchor": "work_start"}


def draft(kith, name, schedule=DAILY, **fields):
    task = read_form({"description": name, "schedule": schedule, **fields}).task(kith.engine.here.context())
    return replace(task, id=f"test:{name}", action=Compose("test", name))


def says(kith, *outcomes):
    """The last is repeated."""
    left = list(outcomes)

    async def compose(task, run):
        return left.pop(0) if len(left) > 1 else left[0]

    kith.engine.runner.register_composer("test", compose)


async def keep(kith, *drafts):
    return await kith.engine.tasks.keep("test", drafts)


async def test_an_empty_text_posts_nothing_and_the_log_says_why(kith):
    says(kith, Outcome(reason="nothing is overdue"))
    [task] = await keep(kith, draft(kith, "follow"))
    await kith.until("09:01")

    [entry, *_] = await kith.engine.tasks.log(task.id)
    assert (await kith.inbox(), entry.kind, entry.reason) == ([], "silent", "nothing is overdue")


async def test_quiet_hours_hold_it_and_its_policy_but_not_a_run_by_hand(kith):
    says(kith, Outcome("Drink water"))
    [task] = await keep(kith, draft(kith, "water", cron("0 23 * * *"), completion="user_done"))
    await kith.until("2027-03-02T07:59")
    assert kith.screen.heard == []

    await kith.until("10:01")
    assert kith.screen.titles == ["Drink water"] * 2
    await kith.until("22:30")
    await kith.engine.runner.run_now(task.id)
    await kith.engine.settled()
    assert len(kith.screen.heard) == 3


async def test_one_that_is_postponed_quietly_comes_as_the_same_run(kith):
    says(kith, Postponed("a conversation is under way", quiet=True, needs_user=True), Outcome("Here"))
    [task] = await keep(kith, draft(kith, "pulse", kind="output"))
    await kith.until("10:00")

    assert [message.kind for message in await kith.inbox()] == ["result"]
    assert await kith.log(task) == ["added", "fired", "waiting", "succeeded"]


async def test_it_never_overlaps_itself(kith):
    began, gate = asyncio.Event(), asyncio.Event()

    async def compose(task, run):
        began.set()
        await gate.wait()
        return Outcome("late")

    kith.engine.runner.register_composer("test", compose)
    [task] = await keep(kith, draft(kith, "slow", every(1)))
    for _ in range(2):
        kith.clock.jump(to=kith.at(timedelta(minutes=1)))
        kith.engine.runner.look()
        await began.wait()
        await kith.engine.runner.turns.finished()
    with pytest.raises(BadInput, match="running now"):
        await kith.engine.runner.run_now(task.id)
    gate.set()

    assert await kith.log(task) == ["added", "fired", "skipped", "succeeded"]


async def test_a_slow_one_does_not_keep_back_the_others_of_its_anchor(kith, monkeypatch):
    monkeypatch.setattr(performing, "GATHER_SECONDS", 0.01)
    shown, deliver = asyncio.Event(), kith.screen.deliver

    async def noting(announcement):
        await deliver(announcement)
        shown.set()

    async def compose(task, run):
        await shown.wait()
        return Outcome("the brief")

    kith.screen.deliver = noting
    kith.engine.runner.register_composer("test", compose)
    await keep(kith, draft(kith, "brief", WORK))
    await kith.add("pills", WORK)
    await kith.until("09:01")

    assert kith.screen.titles == ["pills", "the brief"]


async def test_failures_are_told_once_and_pause_nothing(kith):
    says(kith, Outcome(failure="its file is broken"))
    [task] = await keep(kith, draft(kith, "pulse"))
    await kith.until(timedelta(days=7))

    assert len(await kith.inbox()) == 1
    assert (await kith.engine.tasks.get(task.id)).status == "active"


@pytest.mark.parametrize("schedule", [DAILY, every(90), WORK, {"type": "recurring", "rrule": "FREQ=WEEKLY"}])
async def test_keeping_the_same_again_writes_nothing(kith, schedule):
    says(kith, Outcome("hello"))
    await keep(kith, draft(kith, "one", schedule, kind="checkin", gates=["work_day"]))
    await kith.until("12:07")
    changes = []
    kith.engine.events.subscribe(Changed, changes.append)
    await keep(kith, draft(kith, "one", schedule, kind="checkin", gates=["work_day"]))

    assert changes == []


async def test_switched_on_again_it_fires_nothing_stale_and_keeps_its_streak(kith):
    says(kith, Outcome("Drink water"))
    [task] = await keep(kith, draft(kith, "water"))
    for answer in ("done", "done", "skip", "done"):
        await kith.until("09:30")
        await getattr(kith.engine.answers, answer)(task.id)
    await keep(kith, draft(kith, "water", status="paused"))
    await kith.until(timedelta(days=3))
    await keep(kith, draft(kith, "water"))
    await kith.until("09:30")

    assert len(await kith.inbox()) == 5
    assert await kith.engine.tasks.streak(task.id) == Streak(current=1, best=2)


async def test_they_are_their_owners_to_list_change_and_remove(kith):
    says(kith, Outcome("hello"))
    kept, gone = await keep(kith, draft(kith, "kept"), draft(kith, "gone"))
    await kith.until("09:01")
    assert await kith.engine.tasks.active() == []
    with pytest.raises(BadInput, match="belongs to a routine"):
        await kith.engine.tasks.cancel(gone.id)

    await keep(kith, draft(kith, "kept", cron("0 10 * * *")))
    assert [task.id for task in await kith.engine.tasks.active(built_in=True) if task.owner == "test"] == [kept.id]
    assert await kith.next_fire(kept) == "2027-03-01T10:00"
    assert [message.task_id for message in await kith.inbox()] == [kept.id]
