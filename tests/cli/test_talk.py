"""`ask`, `chat` and `approvals` with no terminal."""

# ruff: noqa: F811 (fixtures are imported)

import asyncio
import json
import signal
import subprocess
import sys
import threading

import pytest

from app.cli import approvals
from app.cli.chat import LONGEST_LINE_BYTES
from app.cli.running import run_interruptibly
from tests.support.on_desktop import wait_for
from tests.support.process import RealKith
from tests.support.talking import SECONDS, by_itself, talking, talking_engine  # noqa: F401

QUESTION = "what is the capital of Peru?"


@pytest.fixture(params=["talking", "by_itself"])
def anyhow(request):
    return request.getfixturevalue(request.param)


def test_a_reply_is_plain_in_a_pipe_and_holds_nothing_that_a_terminal_obeys(anyhow):
    anyhow.model.say("**Lima**\x1b[2J\u202e.", reasoning="Easy.")

    assert anyhow.says("ask", QUESTION) == "**Lima**.\n"


def test_an_approval_stays_queued_and_then_runs_once(anyhow):
    trace = anyhow.wants_to_run("echo ran >> {}\n# " + "long " * 300 + "end")
    said = anyhow.says("ask", "could you leave a trace?")
    [approval] = anyhow.json("approvals", "list")

    assert f"`kith approvals approve {approval['id']}`" in said
    assert {"id", "action", "detail", "expires_at"} <= approval.keys()
    assert f"  │ echo ran >> {trace}\n  │ # {'long ' * 300}end\n" in anyhow.says("approvals", "list")
    assert not trace.exists()

    anyhow.model.say("It is done.")
    assert anyhow.says("approvals", "approve", approval["id"]) == "It is done.\n"
    assert "approved already" in anyhow.refuses("approvals", "approve", approval["id"])
    assert "approved already" in anyhow.refuses("approvals", "deny", approval["id"])
    assert trace.read_text() == "ran\n"
    assert anyhow.says("approvals", "list") == "Nothing waits for your approval.\n"


def test_what_is_denied_never_runs(talking):
    trace = talking.wants_to_run()
    [approval_id] = talking.json("ask", "could you leave a trace?")["approvals"]

    assert talking.json("approvals", "deny", approval_id)["state"] == "denied"
    assert "denied already" in talking.refuses("approvals", "approve", approval_id)
    assert "There is no approval" in talking.refuses("approvals", "approve", "abc")
    assert not trace.exists()


def test_an_approved_action_may_lead_to_the_next_approval(talking):
    talking.wants_to_run()
    [first] = talking.json("ask", "could you leave a trace?")["approvals"]
    talking.wants_to_run("echo again >> {}")
    said = talking.says("approvals", "approve", first)

    [second] = talking.json("approvals", "list")
    assert f"`kith approvals approve {second['id']}`" in said


def test_characters_that_hide_or_reorder_an_action_are_spelled_out():
    asked = {"title": "Run", "reason": "", "expires_at": "2027-03-01T08:00:00+01:00"}
    _, action, _ = approvals.shown(asked | {"detail": "rm\u00a0-r\tcafé\u200b \u202e\x1b[2J"})
    assert action == "  │ rm⟨U+00A0⟩-r⟨U+0009⟩café⟨U+200B⟩ ⟨U+202E⟩⟨U+001B⟩[2J"


def test_a_failed_turn_names_its_cause_and_can_be_tried_again(anyhow):
    anyhow.model.fail(401)
    complaint = anyhow.refuses("ask", QUESTION, status=1)
    anyhow.model.say("Lima.")

    assert "key" in complaint
    assert "`kith chat retry`" in complaint
    assert anyhow.says("chat", "retry") == "Lima.\n"
    assert "no failed turn" in anyhow.refuses("chat", "retry")


def test_a_failed_turn_with_another_assistant_names_its_conversation(talking):
    talking.json("interview", "--answers", "-", typed='{"principal": "Sam", "name": "Wren"}')
    talking.json("da", "add", "Scout")
    talking.model.fail(401)
    remedy = talking.refuses("ask", QUESTION, "--da", "Scout", status=1).split("`kith ")[-1].partition("`")[0]
    talking.model.say("Lima.")

    assert talking.says(*remedy.split()) == "Lima.\n"
    assert "You are Scout" in talking.model.requests[-1].system


def test_ctrl_c_stops_the_reply(anyhow):
    held = anyhow.model.hold("Once upon a time")
    asking = anyhow.start("ask", "tell me a story")
    assert held.started.wait(SECONDS)
    asking.send_signal(signal.SIGINT)

    assert (asking.wait(SECONDS), asking.stderr.read()) == (130, "")
    anyhow.last_turn_is("stopped")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot signal one thread")
def test_ctrl_c_wakes_a_loop_whose_sleep_it_did_not_interrupt():
    def press():
        wait_for(lambda: sys._current_frames()[threading.main_thread().ident].f_code.co_name == "select", "sleep")
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)

    async def reply():
        asyncio.get_running_loop().call_later(SECONDS, overslept.set)
        threading.Thread(target=press).start()
        await overslept.wait()

    overslept, usual = asyncio.Event(), signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run_interruptibly(reply())
    finally:
        signal.signal(signal.SIGINT, usual)
    assert not overslept.is_set()


def test_a_turn_whose_engine_dies_is_not_run_again_by_the_command(by_itself):
    engine, held = by_itself.serve(), by_itself.model.hold("Once upon a time")
    asking = by_itself.start("ask", "tell me a story")
    assert held.started.wait(SECONDS)
    engine.kill()

    assert asking.wait(SECONDS) == 1
    assert "stopped before it answered" in asking.stderr.read()
    assert len(by_itself.model.requests) == 1


def test_new_archives_and_end_closes(anyhow):
    first = anyhow.json("ask", "remind me in 2 hours to stretch")["conversation"]
    begun = anyhow.json("chat", "new", "--off-record")
    closed = anyhow.json("chat", "end")

    assert (begun["state"], begun["off_record"], closed["state"]) == ("open", True, "closed")
    assert closed["id"] == begun["id"] != first
    assert anyhow.json("chat", "end") is None
    assert anyhow.says("chat", "new") == "A new conversation has begun.\n"


def test_a_piped_chat_is_one_turn_a_line_and_goes_on_after_a_failure(talking):
    talking.model.say("Lima.")
    talking.model.fail(401)
    lines = [QUESTION, "", "and that of Chile?", "x" * 2 * LONGEST_LINE_BYTES, "remind me in 2 hours to stretch"]
    ran = RealKith.run(talking, "chat", "--json", typed="\r\n".join(lines))

    reply, failed, too_long, saved = map(json.loads, ran.output.splitlines())
    assert (ran.status, reply["reply"], saved["task"]["description"]) == (1, "Lima.", "stretch")
    assert failed.keys() == {"error"}
    assert "the limit is 50,000" in too_long["error"]
    assert "kith chat retry" in ran.errors


def test_a_chat_lets_an_engine_start_and_then_uses_it(by_itself):
    chat = by_itself.start("chat", stdin=subprocess.PIPE)

    def say(line):
        print(line, file=chat.stdin, flush=True)
        return chat.stdout.readline()

    assert say("remind me in 2 hours to stretch").startswith("Saved")
    by_itself.serve()
    assert say("remind me in 3 hours to walk").startswith("Saved")
    # Only the process that made a change can take it back.
    by_itself.json("ask", "undo")
    chat.stdin.close()

    assert [each["description"] for each in by_itself.json("schedule", "list")] == ["stretch"]
    assert chat.wait(SECONDS) == 0


@pytest.mark.parametrize(("where", "unloaded"), [("talking", {"asyncio"}), ("by_itself", set())])
def test_a_plain_reminder_loads_no_sdk_and_no_drawing(request, where, unloaded):
    kith = request.getfixturevalue(where)
    kith.env["PYTHONPROFILEIMPORTTIME"] = "1"
    try:
        with kith.terminal("ask", "remind me in 2 hours to stretch") as terminal:
            loaded = {line.rpartition("|")[2].strip() for line in terminal.shows("Saved").splitlines()}
    finally:
        del kith.env["PYTHONPROFILEIMPORTTIME"]

    assert "app.cli.replying" in loaded
    assert not loaded & {"rich", "prompt_toolkit", "openai", "anthropic", *unloaded}
