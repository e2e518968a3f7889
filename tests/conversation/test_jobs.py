"""Prompt tasks, and work that is handed to another assistant."""

import asyncio
from datetime import timedelta

import pytest

from app.schedule.board import CURRENT
from tests.support.scripted_model import FAST, SMART
from tests.support.virtual import cron, every, once

NINE = "2027-03-01T09:00"


async def job(kith, schedule=None, **fields):
    return await kith.add(
        "stats", schedule or once(NINE), action={"type": "prompt", "prompt": "Check the stats."}, **fields
    )


async def said(kith):
    return [message.text for message in reversed(await kith.inbox())]


async def test_a_prompt_runs_through_the_loop_and_delivers_its_result(kith, llm):
    await kith.ask("every Monday at 3pm, check newsletter stats")
    llm.say("Let me see.", calls=[("list_tasks", {})])
    llm.say("**412** readers.")
    await kith.until("15:00")

    [message], [task] = await kith.inbox(), await kith.engine.tasks.active()
    assert (message.text, message.kind, message.task_id) == ("**412** readers.", "result", task.id)
    assert kith.screen.titles == ["412 readers."]
    assert (llm.requests[0].model, llm.requests[0].last.text) == (FAST, "check newsletter stats")

    llm.say("Up by ten.", usage=False)
    await kith.ask("is that good?")
    assert "**412** readers." in llm.requests[-1].text


async def test_it_can_ask_for_the_smart_tier(kith, llm):
    await kith.add("think", once(NINE), action={"type": "prompt", "model": "sonnet"})
    llm.say("Thought.")
    await kith.until("09:00")

    assert (llm.requests[0].model, llm.requests[0].last.text) == (SMART, "think")


async def test_in_an_outage_it_waits_across_a_restart_and_delays_no_reminder(kith, llm):
    task = await job(kith)
    await kith.add("pills", once("2027-03-01T09:01"))
    llm.down = True
    await kith.until("09:05")

    assert await said(kith) == ["pills"]
    assert [each.id for each in await kith.engine.tasks.active()] == [task.id]
    assert [line.waits_for_model for line in (await kith.engine.board.lines(CURRENT)).lines] == [True, False]
    await kith.until("10:00")
    await kith.off_until("10:01")
    llm.down = False
    llm.say("All is well.")
    await kith.until("11:00")

    pills, notice, result = await said(kith)
    assert (pills, result) == ("pills", "All is well.")
    assert "is waiting" in notice
    assert await kith.log(task) == ["added", "fired", "waiting", "told", "succeeded"]


async def test_with_no_model_it_says_so_and_runs_as_soon_as_one_is_connected(kith, scripted):
    await job(kith)
    await kith.until("09:01")
    assert "is waiting" in (await said(kith))[0]

    scripted.say("All is well.")
    await scripted.connect(kith)
    await kith.until(timedelta())
    assert (await said(kith))[1:] == ["All is well."]


async def test_over_the_budget_it_waits_for_the_next_day(kith, scripted):
    await scripted.connect(kith, priced=True, daily_budget=0.01)
    scripted.say("Pricey.", usage=(1000, 19_000))
    await kith.add("first", once("2027-03-01T08:30"), action={"type": "prompt"})
    await job(kith)
    await kith.until("23:59")
    assert len(scripted.requests) == 1

    scripted.say("All is well.")
    await kith.until("00:01")
    assert (await said(kith))[-1] == "All is well."


async def test_runs_do_not_pile_up_in_an_outage_and_the_task_is_never_given_up(kith, llm):
    task = await job(kith, every(10))
    llm.down = True
    await kith.until("09:05")
    llm.down, llm.respond = False, lambda request: "All is well."
    await kith.until("09:09")

    notice, result = await said(kith)
    assert ("is waiting" in notice, result) == (True, "All is well.")
    assert await kith.next_fire(task) == "2027-03-01T09:10"


@pytest.mark.parametrize("ending", ["cancel", "limit"])
async def test_one_that_waits_can_be_cancelled_or_be_too_late(kith, llm, ending):
    task = await job(kith, max_lateness_seconds=120 if ending == "limit" else None)
    llm.down = True
    await kith.until("09:01")
    if ending == "cancel":
        await kith.engine.tasks.cancel(task.id)
    await kith.until("09:05")
    llm.down = False
    await kith.until("12:00")

    assert await said(kith) == []
    assert "skipped" in await kith.log(task)


async def test_an_outage_half_way_repeats_no_tool(kith, llm):
    await job(kith)
    llm.say(calls=[("create_task", {"text": "tomorrow at 9am thank the readers"})])
    llm.fail(503, times=3)
    llm.say("All is well.")
    await kith.until("09:05")

    assert [task.description for task in await kith.engine.tasks.active()] == ["thank the readers"]
    assert (await said(kith))[0].startswith("All is well.\n\nSaved")


@pytest.mark.parametrize("had_effect", [False, True])
async def test_one_that_was_cut_off_runs_again_only_if_it_had_no_effect(kith, llm, monkeypatch, had_effect):
    monkeypatch.setattr("app.engine.SCRIPTS_DRAIN_SECONDS", 0)
    await job(kith)
    llm.say(calls=[("create_task", {"text": "tomorrow at 9am thank them"}) if had_effect else ("list_tasks", {})])
    held = llm.hold()
    living = asyncio.ensure_future(kith.until("09:00"))
    await held.reached()
    living.cancel()
    llm.say("All is well.")
    await kith.off_until("09:10")

    [message] = await said(kith)
    assert "was interrupted" in message if had_effect else message == "All is well."


async def test_a_job_that_needs_approval_delivers_its_result_once_it_is_given(kith, llm):
    task = await job(kith)
    llm.say(calls=[("run_command", {"command": "echo 412"})])
    await kith.until("09:00")
    assert kith.screen.titles == ["Run a command?"]

    llm.say("412 readers.")
    await kith.press("Approve")
    result = (await kith.inbox())[0]
    assert (result.text, result.task_id, result.outside) == ("412 readers.", task.id, True)
    assert len(kith.screen.heard) == 2


async def test_a_job_cannot_schedule_jobs_by_itself(kith, llm):
    await job(kith, cron("0 9 * * *"))
    llm.say(calls=[("create_task", {"text": "every minute look up the news"})])
    await kith.until("09:05")

    assert [each.title for each in await kith.engine.approvals.waiting()] == ["Schedule a job"]


async def test_a_worker_has_its_own_identity_and_permissions_and_speaks_through_the_primary(kith, llm):
    await kith.meet({"growth.initial_beliefs": [{"topic": "otters", "position": "underrated"}]})
    await kith.engine.registry.add("Scout")

    def respond(request):
        if "You are Scout" in request.system:
            return "Three models are worth a look."
        return "On it."

    llm.say(calls=[("delegate", {"da": "scout", "task": "Compare e-bikes."})])
    llm.respond = respond
    assert "Scout is working on “Compare e-bikes.”" in await kith.ask("ask Scout to research e-bikes")

    [work] = [each for each in llm.requests if "You are Scout" in each.system]
    assert [each.text for each in work.messages] == ["Compare e-bikes."]
    assert "otters" not in work.text
    assert "delegate" not in work.tools
    [popup], [spoken] = kith.screen.heard, kith.voice.heard
    assert (popup.title, popup.sender, spoken.voices) == ("Scout reports: Three models are worth a look.", "Wren", None)


async def test_a_worker_may_not_do_what_only_the_primary_may(kith, llm):
    await kith.meet()
    await kith.engine.registry.add("Scout")
    await kith.add("work", once(NINE), action={"type": "prompt", "da": "Scout"})
    llm.say(calls=[("create_task", {"text": "tomorrow at 9am call Jo"})])
    await kith.until("09:00")

    assert [each.action for each in await kith.engine.approvals.waiting()] == ["create_task"]


async def test_a_job_for_an_assistant_that_is_gone_fails_visibly(kith, llm):
    await kith.add("work", once(NINE), action={"type": "prompt", "da": "Nobody"})
    await kith.until("09:00")

    assert "no assistant named “Nobody”" in (await said(kith))[0]
