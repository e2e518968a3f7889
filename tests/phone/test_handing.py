"""Must-do reminders that a real ntfy server holds. Its clock is the real one, so it rings none of them here."""

import time
from datetime import timedelta

import pytest

from app.base.errors import KithError
from app.schedule.handover import MOST_HANDED
from tests.support.scripted_web import ScriptedWeb
from tests.support.virtual import cron, every, once, script

ACCEPTED = {"id": "abc", "event": "message"}


@pytest.fixture
async def held(kith, connect, topic):
    """The title of each, and in how many hours from when it was handed it will ring."""
    await connect(topic.address, hand_ahead=True)

    async def held():
        await kith.engine.settled()
        return sorted((each["title"], round((each["time"] - time.time()) / 3600)) for each in topic.held)

    return held


async def test_only_what_must_be_done_and_will_surely_ring_is_handed(kith, held, topic):
    noon = once("2027-03-01T12:00")
    await kith.add("pills", noon, must_do=True)
    await kith.add("see Dr Ito", noon, must_do=True, private=True)
    await kith.add("stretch", noon)
    await kith.add("backup", noon, must_do=True, action=script("true"))
    await kith.add("if at work", noon, must_do=True, gates=[{"kind": "work_day"}])

    assert await held() == [("Kith", 4), ("pills", 4)]
    assert "Ito" not in str(topic.held)
    assert (await kith.engine.phone.setup.standing())[0].handed == 2


@pytest.mark.parametrize(
    ("said", "left"),
    [("cancel the pills", []), ("done with the pills", []), ("move the pills to 3pm", [("pills", 7)])],
)
async def test_it_is_withdrawn_or_replaced_and_an_undo_hands_it_again(kith, held, topic, said, left):
    await kith.add("pills", once("2027-03-01T12:00"), must_do=True)
    await kith.ask(said)
    assert await held() == left

    await kith.ask("undo")
    assert (await held(), topic.rung) == ([("pills", 4)], [])


async def test_a_repeat_is_handed_three_days_ahead_and_a_skip_takes_back_one(kith, held):
    task = await kith.add("pills", cron("0 12 * * *"), must_do=True)
    assert await held() == [("pills", 4), ("pills", 28), ("pills", 52)]

    await kith.engine.answers.skip(task.id)
    assert await held() == [("pills", 28), ("pills", 52)]


async def test_what_is_further_off_is_handed_when_it_comes_within_reach(kith, held):
    await kith.add("pills", once("2027-03-10T12:00"), must_do=True)
    assert await held() == []
    await kith.until("2027-03-07T13:01")
    assert await held() == [("pills", 71)]


async def test_there_is_a_limit_and_a_restart_hands_nothing_twice(kith, held, topic):
    await kith.add("drops", every(60), must_do=True)
    assert len(await held()) == MOST_HANDED
    before = topic.held
    kith.settings = kith.engine.settings.now
    await kith.off_until("08:05")

    assert topic.held == before


@pytest.mark.parametrize("passes", ["until", "asleep_until"])
async def test_it_is_not_sent_a_second_time_whether_the_machine_slept_or_not(kith, held, topic, routes, passes):
    await kith.add("pills", once("2027-03-01T12:00"), must_do=True, channels=["phone", "ntfy"])
    await kith.engine.settled()
    await getattr(kith, passes)("12:07")

    assert (topic.rung, kith.screen.titles[0]) == ([], "pills")
    assert await routes() == {"desktop": "delivered", "ntfy": "delivered It was handed over ahead of time."}
    await kith.until("12:18")
    assert [each["title"] for each in topic.rung] == ["pills"]


async def test_a_snooze_is_handed_too(kith, held, topic):
    task = await kith.add("pills", cron("0 12 1 6 *"), must_do=True)
    await kith.engine.runner.run_now(task.id)
    await kith.engine.answers.snooze(task.id, "2 hours")
    assert await held() == [("pills", 2)]

    await kith.engine.answers.done(task.id)
    assert await held() == []


@pytest.mark.parametrize("way", ["switch", "remove", "by hand"])
async def test_ending_it_takes_everything_back(kith, held, way):
    await kith.add("pills", cron("0 12 * * *"), must_do=True)
    assert await held()
    setup = kith.engine.phone.setup
    if way == "switch":
        await setup.change("ntfy", hand_ahead=False)
    else:
        await (setup.remove("ntfy") if way == "remove" else kith.engine.settings.change({"channels": []}))

    assert await held() == []


async def test_what_could_not_be_handed_is_tried_again_and_else_sent_at_its_time(kith, connect, routes):
    def answer(asked):
        return (500, "") if b"delay" in asked.body else (200, ACCEPTED)

    with ScriptedWeb(answer) as web:
        await connect(f"{web.url}/topic", hand_ahead=True)
        await kith.add("pills", once("2027-03-01T09:00"), must_do=True, channels=["phone"])
        await kith.until("08:30")
        [standing] = await kith.engine.phone.setup.standing()
        tries = len(web.asked)
        await kith.until("09:01")

    assert (standing.handed, standing.failure, tries) == (0, "127.0.0.1 answered with the error 500.", 8)
    assert (await routes())["ntfy"] == "delivered"


async def test_a_withdrawal_that_failed_is_made_after_a_restart(kith, connect):
    online = True
    with ScriptedWeb(lambda _: (200, ACCEPTED) if online else (502, "")) as web:
        await connect(f"{web.url}/topic", hand_ahead=True)
        task = await kith.add("pills", once("2027-03-01T12:00"), must_do=True)
        await kith.engine.settled()
        online = False
        await kith.engine.answers.done(task.id)
        await kith.engine.settled()
        online, kith.settings = True, kith.engine.settings.now
        await kith.off_until("09:00")
        await kith.until(timedelta(days=1))

    _, handed, failed, withdrawn = web.asked
    assert (withdrawn.method, withdrawn.path) == ("DELETE", failed.path)
    assert withdrawn.path.rpartition("/")[2].encode() in handed.body


async def test_a_server_that_cannot_take_back_is_handed_nothing(add):
    with ScriptedWeb(lambda asked: (404, "") if asked.method == "DELETE" else (200, ACCEPTED)) as web:
        with pytest.raises(KithError, match=r"needs ntfy 2\.16"):
            await add(f"{web.url}/topic", hand_ahead=True)
        assert (await add(f"{web.url}/topic")).hand_ahead is False
