"""`kith` where there is no display."""

import json
import os
import select
import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.on_desktop import wait_for
from tests.support.process import PATIENCE_SECONDS

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a display")
CURSOR_QUESTION, CURSOR_ANSWER = b"\x1b[6n", b"\x1b[1;1R"


class Terminal:
    def __init__(self, kith, *words):
        self._user, program = os.openpty()
        self.process = kith.start(
            *words, stdin=program, stdout=program, stderr=program, env=kith.env | {"TERM": "xterm"}
        )
        self._program, self.screen = program, b""

    def type(self, keys):
        os.write(self._user, keys.encode())

    def shows(self, text):
        """Waits for the text, and then forgets all up to its end."""

        def has_appeared():
            while select.select([self._user], [], [], 0)[0]:
                printed = os.read(self._user, 4096)
                os.write(self._user, CURSOR_ANSWER * printed.count(CURSOR_QUESTION))
                self.screen += printed
            return text.encode() in self.screen

        wait_for(has_appeared, f"{text!r} on the terminal", PATIENCE_SECONDS)
        self.screen = self.screen.partition(text.encode())[2]

    def close(self):
        os.close(self._user)
        os.close(self._program)


@pytest.fixture
def terminal(alone):
    terminal = Terminal(alone)
    yield terminal
    terminal.close()


def test_sentences_are_typed_and_reminders_printed_at_a_terminal(terminal, alone):
    terminal.shows("There is no display. Kith runs in this terminal.")
    terminal.shows(">")
    terminal.type("remind me to stretch\r")
    terminal.shows("When")
    terminal.type("in 1 second\r")
    terminal.shows("» stretch")
    terminal.type("done\r")
    terminal.shows("Done: “stretch”.")
    terminal.type("quit\r")

    assert terminal.process.wait(PATIENCE_SECONDS) == 0
    [message] = alone.json("inbox")
    assert message["state"] == "completed"
    assert {each["channel"]: each["status"] for each in message["deliveries"]}["terminal"] == "delivered"


@pytest.mark.parametrize("ending", ["\x04", "\x03", "sigterm"])
def test_however_it_is_stopped_the_terminal_is_left_as_it_was(terminal, alone, ending):
    import termios

    def echoes():
        return termios.tcgetattr(terminal._program)[3] & termios.ECHO

    terminal.shows("stops Kith")
    wait_for(lambda: not echoes(), "the prompt")
    terminal.process.terminate() if ending == "sigterm" else terminal.type(ending)

    assert terminal.process.wait(PATIENCE_SECONDS) == 0
    assert echoes()
    assert not alone.home.instance.exists()


def test_it_takes_over_from_serve_and_outlives_its_piped_input(alone):
    unattended = alone.serve()
    kith = alone.start(stdin=subprocess.PIPE)
    kith.stdin.write("remind me in 1 second to stretch\n")
    kith.stdin.close()

    # On a slow machine the second is over before the reply is printed.
    saved, rung = sorted([kith.stdout.readline(), kith.stdout.readline()])
    assert (saved.startswith("Saved “stretch”"), rung) == (True, "» stretch\n")
    assert unattended.wait(PATIENCE_SECONDS) == 0
    assert f"already running (process {kith.pid})" in alone.refuses(status=1)
    assert "running in a terminal" in alone.refuses("show", "tasks", status=1)
    assert alone.json("quit")["stopped"]
    assert kith.wait(PATIENCE_SECONDS) == 0


def test_with_json_nothing_else_reaches_standard_output(real):
    ran = real.run("--json", typed="remind me in 2 hours to stretch\nquit\n")

    assert (ran.status, json.loads(ran.output).keys()) == (0, {"pid", "port"})
    assert "Saved “stretch”" in ran.errors


def test_a_window_cannot_be_shown_and_the_message_says_what_works(alone):
    assert "There is no display" in alone.refuses("show", "quick-ask", status=1)
    assert "`kith serve` needs no display" in alone.refuses("--background", status=1)
    assert "quick-ask" in alone.refuses("show", "attic")


def test_the_interview_at_a_real_terminal_takes_what_is_typed_in_place_of_what_is_offered(alone):
    with closing(Terminal(alone, "interview")) as terminal:
        for prompt, keys in (
            ("Sam", ""),
            ("[Kith]", "Juno"),
            ("[friendly]", "4"),
            ("[3]", ""),
            ("[piper]", "system"),
            ("(Y/n)", "n"),
            ("Connect a language model", ""),
        ):
            terminal.shows(prompt)
            terminal.type(f"{keys}\r")
        terminal.shows("\n")
        assert terminal.process.wait(PATIENCE_SECONDS) == 0

    identity = alone.json("identity", "show")
    assert (identity["core"]["name"], identity["personality"]["traits"]["precision"]) == ("Juno", 85)


def test_with_no_assistant_the_terminal_offers_the_interview(terminal):
    terminal.shows("kith interview")

    assert terminal.process.poll() is None
