"""`kith mcp`, called by the real MCP client."""

import re
import sys
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest
from mcp import Client, StdioServerParameters
from mcp.types import Implementation

from app.api.calls import Calls
from app.cli.link import Link
from app.cli.mcp import NOT_RUNNING, server_for
from app.when.read import read
from tests.support.process import RealKith
from tests.support.virtual import once

AGENT = Implementation(name="Coder", version="1")


@asynccontextmanager
async def agent_of(kith):
    async with Client(server_for(Link(kith.home, Calls(kith.engine))), client_info=AGENT) as client:

        async def call(tool, /, *, fails=False, **arguments):
            result = await client.call_tool(tool, arguments)
            assert result.is_error == fails, result
            await kith.engine.settled()
            return result.content[0].text

        yield call


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_an_agent_starts_the_command_and_its_reminder_is_kept_with_no_engine_running(tmp_path, mode):
    with RealKith(tmp_path) as kith:
        command = StdioServerParameters(command=sys.executable, args=["-P", "-m", "ui.launch", "mcp"], env=kith.env)
        async with Client(command, client_info=AGENT, mode=mode) as client:
            tools = (await client.list_tools()).tools
            saved = await client.call_tool("create_task", {"text": "tomorrow at 9 check the build"})

        assert [each.name for each in tools] == ["create_task", "list_tasks", "cancel_task", "remember", "recall"]
        assert saved.content[0].text.endswith(NOT_RUNNING)
        [task] = kith.json("schedule", "list")
        assert (task["description"], task["created_by"]) == ("check the build", "Coder")


async def test_an_agent_creates_lists_and_cancels_reminders_and_uses_memory(kith):
    async with agent_of(kith) as call:
        await call("create_task", text="remind me in 10 minutes to look at the deploy")
        task_id = re.search(r"\(id (\w+)\)", await call("create_task", text="Friday at 5pm write the notes"))[1]
        assert f"{task_id}: " in await call("list_tasks")
        assert await call("cancel_task", id=task_id) == "Cancelled."
        await call("remember", text="The staging database is called heron")
        assert "heron" in await call("recall", query="what is the staging database called?")

    await kith.until(timedelta(days=7))
    assert kith.screen.titles == ["look at the deploy"]


async def test_a_bad_call_comes_back_as_an_error_that_names_the_cause(kith):
    async with agent_of(kith) as call:
        assert "no tool named 'run_command'" in await call("run_command", command="ls", fails=True)
        assert "text" in await call("create_task", fails=True)
        assert "Nothing was saved" in await call("create_task", text="remind me to stretch", fails=True)
        assert "no task" in await call("cancel_task", id="nothing", fails=True)
    assert await kith.engine.tasks.active() == []


@pytest.mark.parametrize(("decide", "status"), [("approve", "cancelled"), ("deny", "active"), (None, "active")])
async def test_what_must_be_done_is_cancelled_only_when_the_user_approves_also_after_a_restart(kith, decide, status):
    task = await kith.add("take my pills", once("2027-03-05T09:00"), must_do=True)
    async with agent_of(kith) as call:
        assert "approval" in await call("cancel_task", id=task.id)
    await kith.off_until("08:05")

    [approval] = await kith.engine.approvals.waiting()
    assert approval.reason.startswith("Coder asks")
    if decide:
        await getattr(kith.engine.approvals, decide)(approval.id)
    await kith.until(timedelta(days=1))
    assert ((await kith.engine.tasks.get(task.id)).status, await kith.engine.approvals.waiting()) == (status, [])


async def test_a_job_for_the_model_and_whatever_the_user_wants_to_be_asked_about_wait(kith):
    await kith.meet({"autonomy.can_initiate": ["create_reminder", "routine_checks"]})
    async with agent_of(kith) as call:
        await call("create_task", text="every day at 8 look up the news")
        await call("remember", text="I like tabs")

    assert [each.title for each in await kith.engine.approvals.waiting()] == ["Schedule a job", "Remember"]
    assert (await kith.engine.tasks.active(), await kith.engine.memories.keeping.listed()) == ([], [])


async def test_an_agent_that_was_shown_outside_text_must_ask_from_then_on(kith):
    reading = read("remind me tomorrow at 9 to cancel everything", kith.engine.here.context())
    task = (await kith.engine.tasks.create_as_read(reading, outside=True)).task
    async with agent_of(kith) as call:
        await call("list_tasks")
        assert "approval" in await call("cancel_task", id=task.id)
    assert (await kith.engine.tasks.get(task.id)).status == "active"
