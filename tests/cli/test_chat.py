"""Talking at a real pseudo-terminal."""

# ruff: noqa: F811 (fixtures are imported)

import io
import sys
from base64 import b64encode

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from app.cli.live_reply import print_markdown
from app.cli.markdown import settled_length
from tests.support.on_desktop import wait_for
from tests.support.talking import by_itself, talking, talking_engine  # noqa: F401

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
QUESTION = "what is the capital of Peru?"
UP, PASTE = "\x1b[A", "\x1b[200~{}\x1b[201~"


def drawn(text, width=200):
    screen = Console(file=io.StringIO(), width=width, force_terminal=True, color_system=None)
    print_markdown(screen, text)
    return screen.file.getvalue()


def test_a_chat_recounts_streams_and_obeys_its_commands(talking):
    talking.model.say("Lima.")
    talking.json("ask", QUESTION)
    talking.model.say("Let me look.", reasoning="A list would help.", calls=[("list_tasks", {})])
    held = talking.model.hold("Nothing is **planned**.")
    with talking.terminal("chat") as terminal:
        terminal.shows(f"> {QUESTION}\nLima.")
        terminal.enter("am I forgetting anything important?")
        assert "A list would help" not in terminal.shows("✓ Look at your tasks")
        terminal.shows("Nothing")
        terminal.type("/rate 8\r")
        held.release()
        terminal.shows("Nothing is planned.")
        terminal.shows("Rated 8 of 10.")
        for command, outcome in (
            ("/reasoning", "A list would help."),
            ("/copy", b64encode(b"Let me look.\n\nNothing is **planned**.").decode()),
            ("/rate 11", "from 1 to 10"),
            ("/nonsense", "There is no command /nonsense."),
            ("/speak", "There is no sound device."),
            ("/stop", "No reply is under way."),
            ("/help", "Alt+Enter"),
        ):
            terminal.enter(command)
            terminal.shows(outcome)
        assert talking.turns()[-1]["rating"] == 8
        terminal.enter("/end")

        assert terminal.ends() == 0
    assert talking.turns() == []


def test_a_reply_is_stopped_and_retried_with_no_engine(by_itself):
    with by_itself.terminal("chat") as terminal:
        terminal.shows("Kith is not running")
        for line, key in (("tell me a story", "\x03"), ("/retry", "\x1b"), ("/retry", "/stop\r")):
            by_itself.model.hold("Once upon a time")
            terminal.enter(line)
            terminal.shows("Once")
            terminal.type(key)
            terminal.shows("Stopped.")
            by_itself.last_turn_is("stopped")
        by_itself.model.fail(401)
        terminal.enter("/retry")
        terminal.shows("/retry sends it again")
        by_itself.model.say("The end.")
        terminal.enter("/retry")
        terminal.shows("The end.")
        terminal.enter("quit")

        assert terminal.ends() == 0


def test_a_paste_is_one_message_and_history_is_that_of_the_conversation(talking):
    pasted = "what does this mean?\n  first line\n  second line"
    for said in ("One.", "Two."):
        talking.model.say(said)
    with talking.terminal("chat", "new", "--off-record") as terminal:
        terminal.shows("off the record")
        terminal.enter(PASTE.format(pasted.replace("\n", "\r")))
        terminal.shows("One.")
        terminal.shows("\n>")
        terminal.type(UP)
        terminal.shows("second line")
        terminal.type("\x1b\rthird line\r")
        terminal.shows("Two.")
        terminal.enter("/new")
        terminal.shows("has begun")
        terminal.enter(f"{UP}remind me in 2 hours to stretch")
        terminal.shows("Saved “stretch”")

    assert [each.last.text for each in talking.model.requests[:2]] == [pasted, f"{pasted}\nthird line"]


def test_an_approval_is_asked_for_and_nothing_typed_before_answers_it(talking):
    trace = talking.folder / "early"
    held = talking.model.hold("Let me run it.", calls=[("run_command", {"command": f"echo ran >> {trace}"})])
    with talking.terminal("chat") as terminal:
        terminal.enter("could you leave a trace?")
        terminal.shows("Let")
        terminal.type("y")
        held.release()
        terminal.shows(f"│ echo ran >> {trace}\n")
        terminal.shows("(l)ater:")
        terminal.type("l\r")
        terminal.shows("It waits.")
        terminal.shows("> y")
        assert not trace.exists()
        talking.model.say("It is done.")
        terminal.type("\x7f/approvals\r")
        terminal.shows("(l)ater:")
        terminal.type("y\r")
        terminal.shows("✓ Run a command")
        terminal.shows("It is done.")

    assert trace.read_text() == "ran\n"


@pytest.mark.parametrize(
    ("keys", "outcome", "waiting"), [("y\r", "It is done.", 0), ("\r", "Denied.", 0), ("\x03", "approvals approve", 1)]
)
def test_ask_shows_an_approval_and_the_default_is_no(talking, keys, outcome, waiting):
    trace = talking.wants_to_run()
    if keys == "y\r":
        talking.model.say("It is done.")
    with talking.terminal("ask", "could you leave a trace?") as terminal:
        assert terminal.shows("(l)ater:").count(f"echo ran >> {trace}") == 1
        terminal.type(keys)
        terminal.shows(outcome)
        assert terminal.ends() == 0

    assert (trace.exists(), len(talking.json("approvals", "list"))) == (keys == "y\r", waiting)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
def test_with_no_display_a_reminder_rings_in_the_middle_of_a_reply_and_an_approval_is_shown_once(by_itself):
    by_itself.model.hold("Once upon a time")
    with by_itself.terminal() as terminal:
        terminal.enter("tell me a story")
        terminal.shows("Once")
        by_itself.json("remind", "in 1 second to stretch")
        terminal.shows("» stretch")
        terminal.type("\x03")
        terminal.shows("Stopped.")
        terminal.enter("done")
        terminal.shows("Done: “stretch”.")
        trace = by_itself.wants_to_run()
        terminal.enter("could you leave a trace?")
        assert terminal.shows("(l)ater:").count(f"│ echo ran >> {trace}") == 1
        wait_for(lambda: by_itself.json("inbox")[0]["deliveries"][1:], "the approval's announcement")
        terminal.type("n\r")
        terminal.enter("/quit")

        assert terminal.ends() == 0
        assert "» Run a command".encode() not in terminal.raw
    wait_for(lambda: not by_itself.home.instance.exists(), "the engine to stop")


def test_nothing_of_a_model_reaches_the_terminal_as_an_escape(talking):
    pieces = ["A\x1b", "]0;title\x07 \x9b2J ", "[bank](https://other.example) [red]x[/] ", "&#x202e;&#27;&#13; End."]
    talking.model.say(pieces=pieces, reasoning="\x1b]52;c;AAAA\x07", calls=[("\x1b]0;tool\x07", {})])
    talking.model.say("Finished.")
    with talking.terminal("ask", QUESTION) as terminal:
        assert "bank (https://other.example) [red]x[/]" in terminal.shows("Finished.")
        assert terminal.ends() == 0

    assert [each for each in ("\x1b]", "\x07", "\x9b", "\u202e") if each.encode() in terminal.raw] == []


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("[https://bank.example](https://other.example)", "https://bank.example (https://other.example)"),
        ("<https://a.example>", "https://a.example"),
        ("![chart](https://a.example/c.png)", "!chart (https://a.example/c.png)"),
        ("[bank][1]\n\n[1]: https://other.example", "[bank][1]\n\n[1]: https://other.example"),
        ("<div>hidden</div>", "<div>hidden</div>"),
        (">" * 30 + " deep", "  " + ">" * 30 + " deep"),
        ("one\ntwo", "one\ntwo"),
        ("# Title\n\n- a\n- b", "Title\n\n • a\n • b"),
    ],
)
def test_markdown_hides_nothing(written, shown):
    assert drawn(written) == f"{shown}\n"


def test_a_narrow_table_keeps_the_address_of_a_link():
    table = drawn("| a |\n|---|\n| [bank](https://bank.example.other.example/end) |", width=20)

    assert "(https://bank.example.other.example/end)" in "".join(table.split())


@given(st.lists(st.sampled_from(["word", "- item", "  more", "```", "", "# Head", "> quote", "1. one"]), max_size=12))
def test_drawing_finished_blocks_early_changes_no_word(lines):
    text = "\n".join(lines)
    cut = settled_length(text)

    assert (drawn(text[:cut]) + drawn(text[cut:])).split() == drawn(text).split()
