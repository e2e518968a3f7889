"""Real `kith` commands with a scripted model, and a pseudo-terminal to type them in.

Import the fixtures: `talking` has a running engine, and `by_itself` has none. Both have `model`.
"""

import json
import os
import re
import select
from contextlib import contextmanager

import pytest

from tests.support.on_desktop import wait_for
from tests.support.process import QuickKith
from tests.support.scripted_model import ScriptedModel

SECONDS = 60
_CURSOR_QUESTION, _CURSOR_ANSWER = b"\x1b[6n", b"\x1b[1;1R"
_DRAWING = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]|\r")


class TalkingKith(QuickKith):
    def __init__(self, folder, model, **settings):
        super().__init__(folder)
        self.model = model
        self.connect(**settings)

    def connect(self, **settings):
        self.home.config.write_text("[api]\nport = 0\n" + self.model.toml(**settings), encoding="utf-8")

    def turns(self, conversation=None):
        from app.cli.session import Session

        told = Session(self.home, None, as_json=True).call("chat.transcript", conversation=conversation)
        return [each for each in json.loads(told)["items"] if "role" in each]

    def last_turn_is(self, state):
        return wait_for(lambda: (last := self.turns()[-1])["state"] == state and last, f"a {state} turn")

    def wants_to_run(self, command="echo ran >> {}"):
        """The model's next reply asks for that. Returns the file that it writes to."""
        (trace := self.folder / "trace").unlink(missing_ok=True)
        self.model.say("Let me run it.", calls=[("run_command", {"command": command.format(trace)})])
        return trace

    @contextmanager
    def terminal(self, *words):
        terminal = Terminal(self, words)
        try:
            yield terminal
        finally:
            terminal.close()


class Terminal:
    def __init__(self, kith, words):
        import termios

        self._user, self.program = os.openpty()
        termios.tcsetwinsize(self.program, (40, 200))
        ends = dict.fromkeys(("stdin", "stdout", "stderr"), self.program)
        self.process = kith.start(*words, **ends, env=kith.env | {"TERM": "xterm-256color"})
        self.raw, self._seen = b"", 0

    def type(self, keys):
        os.write(self._user, keys.encode())

    def enter(self, line):
        """Waits for the prompt."""
        self.shows("\n>")
        self.type(f"{line}\r")

    def shows(self, text):
        """Waits for the text, and returns all that was drawn from the last one up to it."""
        try:
            wait_for(lambda: text in self._unseen(), f"{text!r} on the terminal", SECONDS)
        except pytest.fail.Exception as failure:
            pytest.fail(f"{failure} It shows: {self._unseen().rstrip()[-2000:]}")
        before = self._unseen().partition(text)[0]
        self._seen += len(before) + len(text)
        return before

    def ends(self):
        wait_for(lambda: self._unseen() is not None and self.process.poll() is not None, "its end", SECONDS)
        return self.process.returncode

    def close(self):
        if self.process.poll() is None:
            self.process.terminate()
        os.close(self._user)
        os.close(self.program)

    def _unseen(self):
        while select.select([self._user], [], [], 0)[0]:
            printed = os.read(self._user, 2**16)
            os.write(self._user, _CURSOR_ANSWER * printed.count(_CURSOR_QUESTION))
            self.raw += printed
        return _DRAWING.sub("", self.raw.decode(errors="replace"))[self._seen :]


@pytest.fixture(scope="module")
def talking_engine(tmp_path_factory):
    with ScriptedModel() as model, TalkingKith(tmp_path_factory.mktemp("talking"), model) as kith:
        kith.serve()
        yield kith


@pytest.fixture
def talking(talking_engine):
    talking_engine.json("restore", "--empty")
    talking_engine.model.requests.clear()
    yield talking_engine
    unasked = talking_engine.model.waiting
    talking_engine.model._queue.clear()
    assert not unasked


@pytest.fixture
def by_itself(tmp_path, scripted):
    with TalkingKith(tmp_path, scripted) as kith:
        yield kith
