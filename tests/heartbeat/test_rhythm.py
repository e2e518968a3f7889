import json
import subprocess
import sys
from datetime import timedelta

import pytest

from app.base.database import StorageError
from app.base.errors import BadInput
from app.heartbeat import rhythm, store
from app.llm.tokens import tokens_in
from tests.support.calendars import event, with_file
from tests.support.heartbeats import beat, beats, change, headlines, nudges, with_mailbox
from tests.support.virtual import once

MANUAL = {"type": "manual"}
IDLE = """
import asyncio, sys
from pathlib import Path
from tests.support.virtual import VirtualKith
async def live():
    async with VirtualKith(Path(sys.argv[1])) as kith:
        await kith.remind("at 9am to stretch")
        await kith.until("12:00")
        print(sorted(name for name in sys.modules if name.startswith("app.heartbeat.")))
        await kith.engine.heartbeat.signals.set_work("the report")
        await kith.until("13:00")
        print([name for name in ("app.heartbeat.judging", "app.llm.calls", "openai") if name in sys.modules])
asyncio.run(live())
"""


async def built_in(kith):
    await kith.engine.settled()
    return [task.id for task in await kith.engine.tasks.active(built_in=True) if task.id.startswith("heartbeat")]


def test_with_nothing_to_look_at_nothing_heavy_is_loaded(tmp_path):
    loaded = subprocess.check_output([sys.executable, "-c", IDLE, tmp_path], text=True).splitlines()

    assert loaded == [str([f"app.heartbeat.{name}" for name in ("beat", "parts", "rhythm", "service", "tables")]), "[]"]


async def test_it_beats_only_while_there_is_something_to_look_at_and_follows_its_schedule(kith):
    await kith.until("10:00")
    assert (await built_in(kith), await beats(kith)) == ([], [])
    assert "nothing to look at" in (await kith.engine.heartbeat.explaining.why()).reason

    await kith.engine.heartbeat.signals.set_work("the report")
    await kith.until("11:10")
    await change(kith, heartbeat_schedule="20 * * * *")
    await kith.until("12:30")
    await kith.engine.heartbeat.signals.clear_work()
    await kith.until("15:00")

    assert [kith.on_the_wall(each.at)[-5:] for each in await beats(kith)] == ["10:30", "11:00", "11:20", "12:20"]
    assert (await kith.engine.heartbeat.explaining.why()).id == (await beats(kith))[-1].id
    assert await built_in(kith) == []


@pytest.mark.parametrize("line", ["often", "* * * * * *", "0 0 30 2 *", "61 * * * *", ""])
async def test_a_schedule_that_cannot_work_is_refused(kith, line):
    with pytest.raises(BadInput, match="cron line"):
        await change(kith, heartbeat_schedule=line)


async def test_switched_off_it_stays_off_after_a_restart(kith):
    await with_file(kith, event("Standup", "20270301T083000"), event("Review", "20270301T091000"))
    await kith.add("send the form", MANUAL, deadline="2027-03-01T08:40")
    await change(kith, enabled=False)
    await kith.off_until("08:10")
    await kith.until("09:00")

    assert "switched off" in (await beat(kith)).reason
    assert (await built_in(kith), await beats(kith), await kith.inbox()) == ([], [], [])
    await change(kith, enabled=True)
    assert len(await nudges(kith)) == 2


async def test_stalled_work_is_mentioned_once_and_again_only_after_it_has_moved(kith):
    signals = kith.engine.heartbeat.signals
    await signals.set_work("the report", "drafting")
    await kith.asleep_until("2027-03-02T08:00")
    assert await nudges(kith) == []
    await kith.until("09:30")
    for _ in range(3):
        await kith.asleep_until(timedelta(days=40))
    assert await headlines(kith) == ["“the report” has not moved since yesterday at 08:00"]

    assert (await signals.set_work("The report")).phase == "drafting"
    await kith.asleep_until(timedelta(hours=25))
    assert len(await nudges(kith)) == 2


async def test_a_missed_deadline_is_announced_at_its_moment_unless_the_task_is_done_or_rings_by_itself(kith):
    deadline = {"deadline": "2027-03-01T12:07"}
    await kith.add("send the form", once("2027-03-01T09:00"), **deadline)
    await kith.add("see the therapist", MANUAL, private=True, deadline="2027-03-01T15:00")
    await kith.engine.answers.done((await kith.add("done in time", MANUAL, **deadline)).id)
    await kith.engine.tasks.cancel((await kith.add("cancelled", MANUAL, **deadline)).id)
    await kith.add("rings with it", once("2027-03-01T12:07"), **deadline)
    await kith.add("rings soon after", once("2027-03-01T12:30"), **deadline)
    await kith.add("nags", once("2027-03-01T12:00"), must_do=True, **deadline)
    await kith.until("15:01")
    await kith.off_until("2027-05-01T10:00")
    await beat(kith)
    await beat(kith)

    assert [(kith.on_the_wall(each.sent_at)[-5:], each.text) for each in await nudges(kith)] == [
        ("12:07", "“send the form” missed its deadline, today at 12:07"),
        ("15:00", "A private task missed its deadline, today at 15:00"),
    ]
    assert await built_in(kith) == []


async def test_deadlines_are_looked_for_only_once_there_is_one(kith, monkeypatch):
    looks, look = [], rhythm.next_deadline
    monkeypatch.setattr(rhythm, "next_deadline", lambda tx: looks.append(1) or look(tx))
    await kith.remind("at 9am to stretch")
    await kith.until("10:00")
    assert not looks

    task = await kith.add("send the form", MANUAL, deadline="2027-03-01T11:00")
    done = await kith.engine.answers.done(task.id)
    await kith.until("10:30")
    await kith.engine.tasks.undo(done)
    await kith.until("11:00")
    assert await headlines(kith) == ["“send the form” missed its deadline, today at 11:00"]


async def test_the_record_of_beats_is_bounded(kith, monkeypatch):
    monkeypatch.setattr(store, "BEATS_KEPT", 5)
    await kith.engine.heartbeat.signals.set_work("the report")
    await kith.until("14:00")

    assert [kith.on_the_wall(each.at)[-5:] for each in await beats(kith)] == [
        "12:00",
        "12:30",
        "13:00",
        "13:30",
        "14:00",
    ]


async def test_the_bundle_has_every_key(kith):
    await kith.meet()
    worker = await kith.engine.registry.add("Scout")
    await kith.add("look it up", once("2027-03-05T09:00"), action={"type": "prompt", "prompt": "Look.", "da": "Scout"})
    await with_file(kith, event("Standup", "20270301T100000"), event("Lunch", "20270301T120000"))
    await kith.engine.heartbeat.signals.set_work("the report", "drafting")
    await kith.engine.heartbeat.signals.rate(9)
    await kith.asleep_until("08:30")
    reply = await kith.engine.conversation.ask("remind me at 9:45am to stretch")
    await kith.engine.history.rate(reply.turns[0].id, 2)
    await kith.asleep_until("09:00")
    for rating in (5, 3):
        await kith.engine.heartbeat.signals.rate(rating)

    context = (await beat(kith)).context
    assert context.pop("timestamp").startswith("2027-03-01T09:00:00")
    assert context["other_das"][0].pop("last_activity").startswith("2027-03-01T08:00:00")
    assert context == {
        "da_name": "Wren",
        "principal_name": "Sam",
        "upcoming_events": [{"title": "Standup", "starts_in_minutes": 60}],
        "unread_count": 0,
        "vip_unread": [],
        "active_work": {"title": "the report", "phase": "drafting", "last_activity_hours_ago": 1},
        "recent_ratings": [2, 5, 3],
        "mood_indicator": "frustrated",
        "pending_tasks": [{"description": "stretch", "due_in_minutes": 45}],
        "todays_interactions": 1,
        "last_interaction_hours_ago": 0.5,
        "other_das": [{"name": worker.name, "role": "worker", "active_tasks": 1}],
        "stale_sources": [],
        "left_out": {},
    }


@pytest.mark.parametrize("word", ["quarterly ", "四半期"])
async def test_the_bundle_stays_small_however_full_life_is(kith, account, word):
    account.fill(300)
    await with_mailbox(kith, account, vips=["example.net"])
    await with_file(kith, *(event(word * 20, "20270301T093000", uid=f"e{number}") for number in range(30)))
    await kith.engine.tasks.add([{"description": word * 99, "schedule": once("2027-03-01T09:00")}] * 30)
    await kith.engine.heartbeat.signals.set_work(word * 20, word * 6)
    context = (await beat(kith)).context

    assert tokens_in(json.dumps(context, ensure_ascii=False)) <= 500
    assert (context["unread_count"], len(context["vip_unread"]) + context["left_out"]["vip_unread"]) == (300, 300)
    assert all(context[name] for name in ("upcoming_events", "vip_unread", "pending_tasks"))


async def test_a_restore_brings_back_its_rhythm(kith):
    await kith.engine.heartbeat.signals.set_work("the report")
    await kith.engine.settled()
    await kith.engine.backups.save(file := kith.home.data / "then.db")
    await kith.engine.heartbeat.signals.clear_work()
    await kith.engine.settled()
    await kith.engine.backups.restore(file)
    await kith.until("08:31")

    assert [each.context["active_work"]["title"] for each in await beats(kith)] == ["the report"]


async def test_a_deadline_that_passes_while_the_database_is_locked_is_announced_afterwards(kith, monkeypatch):
    async def locked(*_):
        raise StorageError("The database is locked.")

    await kith.add("send the form", MANUAL, deadline="2027-03-01T09:00")
    await kith.engine.settled()
    with monkeypatch.context() as patch:
        patch.setattr("app.heartbeat.beating.bundle_of", locked)
        await kith.until("09:01")
    assert await nudges(kith) == []
    await kith.remind("at 5pm to stretch")

    assert len(await nudges(kith)) == 1
