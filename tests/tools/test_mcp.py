"""Real MCP servers, over stdio and HTTP."""

import json
import socket
import subprocess
import sys
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import psutil
import pytest

from app.conversation.mcp import connection, pool
from tests.support.mcp_server import TOKEN, entry
from tests.support.process import QuickKith
from tests.support.waiting import eventually
from tests.tools.calling import intend, perform

BEARER = {"Authorization": "Bearer {secret:notes}"}
# A server of the 2025 protocol, with a handshake and a listing in pages. Most that people have are such.
OLDER = """
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    page = lambda name: [{"name": name, "inputSchema": {"type": "object"}}]
    result = {
        "initialize": {
            "protocolVersion": "2025-03-26", "capabilities": {"tools": {}}, "serverInfo": {"name": "o", "version": "1"}
        },
        "tools/list": {"tools": page("b")} if "cursor" in line else {"tools": page("a"), "nextCursor": "2"},
        "tools/call": {"content": [], "structuredContent": {"sum": 3}},
    }.get(asked["method"])
    answer = {"result": result} if result else {"error": {"code": -32601, "message": "Method not found"}}
    if "id" in asked:
        print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], **answer}), flush=True)
"""
ON_QTS_LOOP = """
import asyncio, json, pathlib, sys, qasync
from PySide6.QtWidgets import QApplication
from tests.support.virtual import VirtualKith
from tests.tools.calling import perform

async def main():
    async with VirtualKith(pathlib.Path(sys.argv[1])) as kith:
        await kith.engine.settings.change({"mcp_servers": json.loads(sys.argv[2])})
        await kith.engine.mcp.examine()
        tools = await kith.engine.mcp.tools()
        print((await perform(tools, "notes__a")).text, (await perform(tools, "far__picture")).text)

with qasync.QEventLoop(QApplication([])) as loop:
    asyncio.set_event_loop(loop)
    loop.run_until_complete(main())
"""


@pytest.fixture
def starts(tmp_path, monkeypatch):
    monkeypatch.setenv("KITH_SECRET_NOTES", TOKEN)
    monkeypatch.setattr(pool, "FIRST_WAIT_SECONDS", 60)
    (file := tmp_path / "starts").touch()
    return file


def pids(starts):
    return [int(each) for each in starts.read_text().split()]


def is_alive(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def program(starts, code, name="notes"):
    noting = f"import os; print(os.getpid(), file=open({str(starts)!r}, 'a'), flush=True)\n"
    return {"name": name, "command": sys.executable, "args": ["-c", noting + code]}


async def set_up(kith, *servers):
    await kith.engine.settings.change({"mcp_servers": list(servers)})
    return await kith.engine.mcp.tools()


async def test_a_server_is_listed_once_started_for_a_call_and_stopped_when_idle(kith, starts, tmp_path, caplog):
    await set_up(kith, entry(starts, env={"EXTRA": str(tmp_path / "extra")}))
    await kith.off_until("09:00")
    tools = await kith.engine.mcp.tools()
    assert [is_alive(pid) for pid in pids(starts)] == [False]
    assert (tools[0].spec.name, tools[0].spec.description) == ("notes__add_note", "Adds a note.")
    assert tools[0].spec.parameters == {
        "type": "object",
        "properties": {"title": {"type": "string"}, "stars": {"type": "integer", "default": 0}},
        "required": ["title"],
    }

    intent = await intend(tools, "notes__add_note", title="Crème")
    action = intent.action
    assert (action.name, action.detail, action.categories) == ("notes__add_note", '{"title": "Crème"}', ("mcp:notes",))
    assert (action.guarded, action.has_effect, action.risks, len(pids(starts))) == (True, True, (), 1)
    assert (await intend(tools, "notes__tidy")).action.risks == ("delete_data",)

    (tmp_path / "extra").touch()
    result = await intent.perform()
    assert (result.text, result.outside, result.failed) == ("Note 1: Crème", True, False)
    assert (await kith.engine.mcp.tools())[-1].spec.name == "notes__extra"

    await kith.until(timedelta(minutes=4))
    assert (await perform(tools, "notes__add_note", title="again")).text == "Note 2: again"
    child = int((await perform(tools, "notes__misbehave", how="child")).text)
    await kith.until(timedelta(minutes=5))
    await eventually(lambda: not any(map(is_alive, [*pids(starts), child])), "the server and its child to end")
    assert "private words" not in caplog.text


async def test_a_server_that_misbehaves_costs_one_call_and_never_shows_its_secret(kith, starts, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "sk-private")
    tools = await set_up(kith, entry(starts, env={"TOKEN": "{secret:notes}"}))

    async def variable(name, **more):
        return (await (await tools[3].intend(None, {"name": name, **more})).perform()).text

    assert [await variable(name) for name in ("TOKEN", "ANTHROPIC_API_KEY", "KITH_SECRET_NOTES")] == [
        "{secret:notes}",
        "unset",
        "unset",
    ]
    assert await variable("none", times=100_000) == "unset" * 10_000 + "\n\n[The answer goes on.]"
    assert (await perform(tools, "notes__misbehave", how="noise")).text == "done"
    assert (await perform(tools, "notes__picture")).text == "A chart\n\n[Image that cannot be passed on: image/png]"
    refused = await perform(tools, "notes__tidy")
    assert (refused.failed, "The vault is locked." in refused.text) == (True, True)

    crashed = await perform(tools, "notes__misbehave", how="crash")
    assert (crashed.failed, crashed.outside) == (True, True)
    assert "The server stopped. It said: Error: no room for {secret:notes}" in crashed.text
    assert (await perform(tools, "notes__add_note", title="after")).text == "Note 1: after"

    await kith.stop()
    assert [is_alive(pid) for pid in pids(starts)] == [False] * 3
    assert [path for path in kith.home.data.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()] == []


async def test_an_older_server_works_and_follows_its_settings(kith, starts):
    server = program(starts, OLDER)
    tools = await set_up(kith, server)
    assert (await perform(tools, "notes__b")).text == '{"sum": 3}'
    assert (await kith.check("mcp")).detail == "1 MCP server with 2 tools."
    approved_late = await intend(tools, "notes__b")

    assert [each.spec.name for each in await set_up(kith, server | {"tools": ["a"]})] == ["notes__a"]
    assert "have changed, so nothing was done" in (await approved_late.perform()).text
    assert await set_up(kith, server | {"enabled": False}) == []
    await eventually(lambda: not any(map(is_alive, pids(starts))), "the server to stop")
    await set_up(kith, server | {"env": {"VAULT": "another"}})
    assert ((await approved_late.perform()).failed, len(pids(starts))) == (True, 3)


async def test_a_broken_server_is_not_started_on_every_turn_and_spoils_no_other(kith, starts, tmp_path):
    mended = tmp_path / "mended"
    broken = program(starts, f"if not os.path.exists({str(mended)!r}): raise SystemExit('No vault.')\n{OLDER}")
    good = program(tmp_path / "others", OLDER, "good")
    await set_up(kith, broken, {"name": "gone", "command": "no-such-program"}, good)
    await kith.off_until(timedelta(minutes=14))

    assert [each.spec.name for each in await kith.engine.mcp.tools()] == ["good__a", "good__b"]
    check = await kith.check("mcp")
    assert (check.status, len(pids(starts))) == ("warning", 1)
    assert "notes: The server stopped. It said: No vault. gone: There is no program “no-such-program”." in check.detail

    mended.touch()
    await kith.until(timedelta(minutes=1))
    assert len(await kith.engine.mcp.tools()) == 2
    await eventually(lambda: "No vault" not in (kith.home.data / "mcp-tools.json").read_text(), "the second attempt")
    assert len(await kith.engine.mcp.tools()) == 4


async def test_a_server_that_hangs_holds_up_one_turn_and_is_ended_with_kith(kith, starts, monkeypatch):
    monkeypatch.setattr(pool, "FIRST_WAIT_SECONDS", 0.1)
    assert await set_up(kith, program(starts, "import time; time.sleep(60)")) == []
    [pid] = await eventually(lambda: pids(starts), "the server to start")

    monkeypatch.setattr(pool, "FIRST_WAIT_SECONDS", 600)
    assert await kith.engine.mcp.tools() == []
    assert "has not answered yet" in (await kith.check("mcp")).detail
    await kith.stop()
    assert (pids(starts), is_alive(pid)) == ([pid], False)


async def test_a_start_has_a_limit_and_a_damaged_listing_is_made_again(kith, starts, monkeypatch):
    (kith.home.data / "mcp-tools.json").write_text('{"cut": ')
    monkeypatch.setattr(connection, "START_SECONDS", 0.2)
    await set_up(kith, program(starts, "import sys; sys.stdin.read()"))
    assert "did not answer in 0.2 seconds" in (await kith.check("mcp")).detail


async def test_a_server_over_http_gets_its_token_and_a_slow_tool_is_given_up(kith, starts, mcp_url):
    tools = await set_up(kith, {"name": "far", "url": mcp_url, "headers": BEARER, "timeout_seconds": 1})
    slow = await perform(tools, "far__wait")
    assert (slow.failed, slow.text) == (
        True,
        "The server did not answer in 1 second. It may have done some of the work.",
    )
    # On a busy machine a quick tool may miss its one second too.
    for _ in range(30):
        if (quick := await perform(tools, "far__add_note", title="by post")).text != slow.text:
            break
    assert quick.text.endswith(": by post")
    tools = await set_up(kith, {"name": "far", "url": mcp_url, "headers": BEARER})
    assert "title" in (await perform(tools, "far__add_note")).text


async def test_each_way_that_an_address_fails_has_its_own_words(kith, starts, mcp_url, pages):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        await set_up(
            kith,
            {"name": "a", "url": mcp_url},
            {"name": "b", "url": mcp_url.replace("/mcp", "/sse"), "headers": BEARER},
            {"name": "c", "url": f"http://127.0.0.1:{deaf.getsockname()[1]}/mcp"},
            {"name": "d", "url": mcp_url, "headers": {"Authorization": "{secret:absent}"}},
            {"name": "e", "url": pages.add("/", "<p>A home page</p>")},
        )
    errors = [each.error for each in await kith.engine.mcp.known()]
    causes = ["refused Kith (401)", "No MCP server is at", "could not be reached", "KITH_SECRET_ABSENT", "text/html"]
    assert [error for error, cause in zip(errors, causes, strict=True) if cause not in error] == []


def test_both_transports_work_on_the_loop_of_the_tray_app(tmp_path, starts, mcp_url):
    servers = [program(starts, OLDER), {"name": "far", "url": mcp_url, "headers": BEARER}]
    command = [sys.executable, "-c", ON_QTS_LOOP, tmp_path / "home", json.dumps(servers)]
    ran = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, timeout=120)
    assert ran.stdout.startswith('{"sum": 3} A chart'), ran


def test_the_command_lists_each_server_with_its_tools_or_its_error(tmp_path, mcp_url):
    settings = f"""
        [[mcp_servers]]
        name = "notes"
        url = "{mcp_url}"
        headers.Authorization = "Bearer {{secret:notes}}"
        tools = ["add_note"]
        [[mcp_servers]]
        name = "gone"
        command = "no-such-program"
        [[mcp_servers]]
        name = "later"
        command = "other"
        enabled = false
    """
    with QuickKith(tmp_path, settings=settings) as kith:
        said = kith.says("tools", KITH_SECRET_NOTES=TOKEN)
        [notes] = kith.json("tools", "--limit", "1", KITH_SECRET_NOTES=TOKEN)
        kith.home.config.write_text("")
        assert "No MCP server is set up." in kith.says("tools")

    assert said.startswith("notes: 6 tools\n  add_note   Adds a note.\n  tidy       (not offered)\n")
    assert "gone: There is no program “no-such-program”." in said
    assert said.endswith("later: switched off\n")
    assert (list(notes), notes["error"]) == (["name", "enabled", "tools", "error", "checked_at"], None)
    assert notes["tools"][0] == {"name": "add_note", "description": "Adds a note.", "offered": True}
