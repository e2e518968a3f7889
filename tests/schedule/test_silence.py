"""What happens when no answer comes, what counts as done, and what waits for the user."""

from datetime import timedelta
from itertools import accumulate

import pytest

from app.autonomy import queue
from app.autonomy.action import Action
from app.autonomy.approval import PATIENCE, SENSITIVE_PATIENCE
from app.base.errors import BadInput
from app.schedule.follow import read_follow
from app.schedule.ladders import ladder_of
from tests.support.virtual import Witness, cron, once

NINE = once("2027-03-01T09:00")
ASKS = {"kind": "user_done"}


async def minutes_of_rings(kith, channel, *, hours):
    """After nine o'clock."""
    nine, rung, deliver = kith.at("09:00"), [], channel.deliver

    async def noting(announcement):
        rung.append((kith.clock.now() - nine) // timedelta(minutes=1))
        await deliver(announcement)

    channel.deliver = noting
    await kith.until(nine + timedelta(hours=hours))
    return rung


@pytest.fixture
def ntfy(kith):
    channel = Witness("ntfy")
    channel.remote = True
    kith.engine.dispatcher.add(channel)
    return channel


@pytest.mark.parametrize(
    ("fields", "rings", "state", "closed"),
    [
        ({"kind": "reminder"}, [0], "open", None),
        ({"kind": "followup"}, [0], "open", None),
        ({"completion": ASKS}, [0, 60], "skipped", 120),
        ({"completion": {"followup_after_minutes": 15}}, [0, 15], "skipped", 30),
        ({"kind": "checkin"}, [0, 1440], "expired", 2880),
        ({"kind": "approval"}, [0, 30, 150], "expired", 270),
        ({"kind": "approval", "no_reply": {"sensitive": True}}, [0, 30], "expired", 60),
        ({"no_reply": {"max_retries": 0, "terminal_status": "expired"}}, [0], "expired", 60),
        (
            {"metadata": {"no_reply_policy": {"max_retries": 3, "retry_cadence_minutes": [5, 10]}}},
            [0, 5, 15, 25],
            "skipped",
            35,
        ),
        ({"escalation": "gentle"}, [0, 30, 150], "open", None),
        ({"escalation": "firm", "completion": ASKS}, [0, 10, 30, 60], "skipped", 120),
    ],
)
async def test_silence_is_met_with_the_policy_of_the_task(kith, fields, rings, state, closed):
    await kith.add("stretch", NINE, **fields)

    assert await minutes_of_rings(kith, kith.screen, hours=72) == rings
    [message] = await kith.inbox()
    assert message.state == state
    assert (message.closed_at and (message.closed_at - message.due_at) // timedelta(minutes=1)) == closed
    assert bool(kith.screen.showing) == (state == "open")


@pytest.mark.parametrize(("sensitive", "patience"), [(False, PATIENCE), (True, SENSITIVE_PATIENCE)])
def test_a_models_approval_waits_as_long_as_a_tasks(sensitive, patience):
    rungs, last_wait, _ = ladder_of(read_follow({"kind": "approval", "no_reply": {"sensitive": sensitive}}))
    waits = [*(rung.minutes for rung in rungs), last_wait]

    assert tuple(timedelta(minutes=each) for each in accumulate(waits)) == patience


async def test_a_daily_check_in_comes_once_a_day(kith):
    await kith.add("How are you?", cron("0 9 * * *"), kind="checkin")

    assert await minutes_of_rings(kith, kith.screen, hours=60) == [0, 1440, 2880]
    assert [message.state for message in await kith.inbox()] == ["open", "expired", "expired"]
    assert kith.voice.heard[0].spoken == "How are you?"


async def test_nothing_ends_unseen_while_kith_is_off(kith):
    task = await kith.add("stretch", NINE, completion=ASKS)
    await kith.until("09:01")
    await kith.off_until("09:20")
    assert len(kith.screen.heard) == 1

    await kith.off_until("15:00")
    await kith.until("16:01")
    assert await kith.log(task) == ["added", "fired", "retried", "skipped"]


async def test_a_policy_may_end_in_failure(kith):
    pipeline = {"on_fail": {"description": "call the surgery"}}
    await kith.add("pills", NINE, no_reply={"terminal_status": "failed"}, pipeline=pipeline)
    await kith.until("11:01")

    assert [(each.text, each.state) for each in await kith.inbox()] == [
        ("call the surgery", "open"),
        ("pills", "expired"),
    ]


@pytest.mark.parametrize(
    ("escalation", "on_the_phone"),
    [
        ({"ladder": "firm"}, []),
        ({"steps": [{"channel": "ntfy"}]}, [0]),
        ({"ladder_key": "firm", "cross_channel": True}, [30, 60]),
        ({"steps": [{"delay_minutes": 5}, {"delay_minutes": 7, "channel_key": "ntfy"}]}, [12]),
        ({"steps": [{"after_minutes": 5, "channel": "phone"}], "cross_channel": False}, []),
        ({"ladder": "must_do", "cross_channel": True}, [15]),
    ],
)
async def test_a_ladder_reaches_the_phone_only_by_choice(kith, ntfy, escalation, on_the_phone):
    await kith.add("pills", NINE, escalation=escalation)

    assert await minutes_of_rings(kith, ntfy, hours=2) == on_the_phone


async def test_must_do_is_the_ladder_that_never_ends(kith):
    task = await kith.add("pills", NINE, escalation="must_do", completion=ASKS)

    assert task.must_do
    assert await minutes_of_rings(kith, kith.screen, hours=3) == list(range(0, 181, 5))


@pytest.mark.parametrize(
    ("fields", "channels"),
    [
        ({"priority": "low"}, {"desktop"}),
        ({}, {"desktop", "voice"}),
        ({"priority": "high"}, {"desktop", "voice", "ntfy"}),
        ({"priority": "high", "action": {"channel": "desktop"}}, {"desktop"}),
        ({"priority": "low", "channels": ["phone"]}, {"desktop", "ntfy"}),
        ({"action": {"channel": "NTFY"}}, {"desktop", "voice", "ntfy"}),
    ],
)
async def test_priority_picks_the_channels_unless_the_task_does(kith, ntfy, fields, channels):
    await kith.add("pills", NINE, **fields)
    await kith.until("09:01")

    assert {each.name for each in (kith.screen, kith.voice, ntfy) if each.heard} == channels


async def test_an_event_completes_a_task_only_after_it_has_rung(kith):
    task = await kith.add("pills", NINE, completion={"kind": "event", "params": {"name": "box"}})
    await kith.engine.triggers.event("box")
    await kith.until("09:10")
    assert (await kith.inbox())[0].state == "open"

    await kith.engine.triggers.event("box")
    await kith.until("12:00")
    assert await kith.log(task) == ["added", "fired", "done"]
    assert kith.screen.showing == {}


async def test_one_task_is_done_with_another(kith):
    other = await kith.add("run", {"type": "manual"})
    await kith.add("exercise", NINE, completion={"kind": "task_done", "task": other.id})
    await kith.until("09:10")
    await kith.engine.answers.done(other.id)

    assert (await kith.inbox())[0].state == "completed"


async def test_writing_to_kith_answers_a_check_in_that_asks_for_a_reply(kith):
    await kith.add("How was the day?", NINE, kind="checkin", completion="user_replied_within")
    await kith.until("09:10")
    kith.engine.triggers.active()
    assert (await kith.inbox())[0].state == "open"

    await kith.ask("fine, thanks")
    assert (await kith.inbox())[0].state == "completed"


async def test_an_approval_that_has_expired_cannot_be_granted(kith):
    task = await kith.add(
        "Pay the rent?", cron("0 9 * * *"), kind="approval", pipeline={"on_complete": {"description": "paid"}}
    )
    await kith.until("09:01")
    assert [button.label for button in kith.screen.heard[0].buttons] == ["Approve", "Snooze", "Deny"]
    await kith.until("14:00")

    assert await kith.engine.answers.answer_message((await kith.inbox())[0].id, "done") is None
    with pytest.raises(BadInput, match="not waiting"):
        await kith.engine.answers.done(task.id)
    assert len(await kith.inbox()) == 1


async def test_open_questions_and_approvals_wait_for_the_user(kith):
    await kith.add("stretch", NINE)
    await kith.add("How are you?", NINE, kind="checkin")
    put_off = await kith.add("Call Pat", NINE, kind="followup")
    await kith.until("09:05")
    await kith.engine.answers.snooze(put_off.id)
    petition = queue.Petition(Action("run_command", "Run a command", "ls"), "why", "conversation", "")
    await kith.engine.database.write(lambda tx: queue.ask(tx, petition, kith.clock.now()))
    await kith.ask("remind me to buy milk")

    waiting = await kith.engine.board.waiting()
    assert [(each.kind, kith.on_the_wall(each.expires_at)) for each in waiting] == [
        ("approval", "2027-03-01T13:35"),
        ("checkin", "2027-03-03T09:00"),
        ("question", "2027-03-01T09:15"),
    ]
