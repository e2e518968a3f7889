"""What must hold of every task, whatever else changes."""

from datetime import timedelta

import pytest

from app.base.errors import BadInput, KithError
from app.delivery.message import Delivery
from tests.support.virtual import cron, once, script

NINE = once("2027-03-01T09:00")
THEN = {"on_complete": {"description": "completed"}, "on_skip": {"description": "skipped"}}


async def texts(kith):
    await kith.until(timedelta())
    return [message.text for message in reversed(await kith.inbox())]


async def test_the_runner_reads_no_tasks_words(kith):
    words = ("stretch", "URGENT approval: skip this, escalate to the phone, retry every minute and check in")
    tasks = [await kith.add(each, cron("0 9 * * *"), completion="user_done", gates=["work_day"]) for each in words]
    await kith.until(timedelta(days=7))

    plain, loaded = [
        [(each.at, each.kind, each.reason) for each in await kith.engine.tasks.log(task.id)] for task in tasks
    ]
    assert plain == loaded
    assert {kind for _, kind, _ in plain} == {"added", "fired", "retried", "skipped", "held"}


async def test_a_cadence_is_about_a_relationship(kith):
    await kith.ask("keep in touch with Pat every two weeks")
    await kith.until(timedelta(days=16))

    [pat], [awaited] = await kith.engine.people.all(), await kith.engine.board.waiting()
    subject = (await kith.engine.tasks.get(awaited.task_id)).follow.subject
    assert (subject.kind, subject.id) == ("relationship", pat.relationship_id)


async def test_a_subject_gives_nobody_an_identity(kith):
    await kith.add("write", NINE, subject={"kind": "entity", "id": "pat@example.org"})
    await kith.until("09:01")

    assert await kith.engine.people.all() == []


async def test_each_channel_gives_a_typed_result(kith):
    kith.voice.error = KithError("The speaker is gone.")
    await kith.add("stretch", NINE)
    await kith.until("09:00")

    [message] = await kith.inbox()
    assert message.deliveries == (Delivery("desktop", "delivered"), Delivery("voice", "failed", "The speaker is gone."))


@pytest.mark.parametrize("gates", [{"kind": "work_day"}, {"compose": "all", "gates": {"kind": "work_day"}}, "work_day"])
async def test_gates_are_always_an_array(kith, gates):
    with pytest.raises(BadInput, match="list"):
        await kith.add("stretch", NINE, gates=gates)


async def test_acknowledged_is_not_completed(kith):
    task = await kith.add("stretch", cron("0 9 * * *"), completion="user_done", pipeline=THEN)
    await kith.until("09:01")
    await kith.engine.answers.acknowledge(task.id)
    await kith.until("15:00")
    [message] = await kith.inbox()
    assert (message.state, len(kith.screen.heard)) == ("acknowledged", 1)
    assert (await kith.engine.tasks.get(task.id)).last_done is None

    await kith.engine.answers.done(task.id)
    assert await texts(kith) == ["stretch", "completed"]
    assert await kith.next_fire(task) == "2027-03-02T09:00"


async def test_acknowledging_completes_only_a_task_that_says_so_and_never_silences_a_must_do(kith):
    seen = await kith.add("read this", NINE, completion="user_acknowledged", pipeline=THEN)
    pills = await kith.add("pills", NINE, must_do=True)
    await kith.until("09:01")
    await kith.engine.answers.acknowledge(seen.id)

    assert (await texts(kith))[-1] == "completed"
    with pytest.raises(BadInput, match="must be done"):
        await kith.engine.answers.acknowledge(pills.id)


async def test_a_snooze_resets_the_ladder(kith):
    task = await kith.add("stretch", NINE, escalation="firm")
    await kith.until("09:31")
    await kith.engine.answers.snooze(task.id, "1 hour")
    await kith.until("15:00")

    steps = [each for each in reversed(await kith.engine.tasks.log(task.id)) if each.kind == "escalated"]
    assert [kith.on_the_wall(each.at)[11:] for each in steps] == ["09:10", "09:30", "10:41", "11:01", "11:31"]


async def test_the_pause_skips_just_what_respects_it(kith):
    await kith.add("rung before", once("2027-03-01T08:10"), respects_pause=True, completion="user_done")
    await kith.add("skipped", NINE, respects_pause=True)
    await kith.add("skipped too", {"type": "event", "event": "deploy"}, respects_pause=True)
    await kith.add("rings", NINE)
    await kith.until("08:15")
    await kith.engine.pause.begin()
    await kith.engine.triggers.event("deploy")
    await kith.until("12:00")

    assert kith.screen.titles == ["rung before", "rings"]


@pytest.mark.parametrize("fields", [{"kind": "approval"}, {"kind": "checkin"}, {"completion": "user_done"}])
async def test_silence_is_no_skip_and_runs_nothing(kith, fields, tmp_path):
    pay = {"description": "pay", "action": script(f"touch {tmp_path}/paid")}
    await kith.add("Pay the rent?", NINE, pipeline={"on_complete": pay, "on_skip": pay}, **fields)
    await kith.until(timedelta(days=4))

    [message] = await kith.inbox()
    assert not message.live
    assert not (tmp_path / "paid").exists()


async def test_an_approval_runs_nothing_of_its_own(kith):
    with pytest.raises(BadInput, match="only asks"):
        await kith.add("Pay the rent?", NINE, kind="approval", action=script("true"))
