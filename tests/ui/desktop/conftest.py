import subprocess
import sys

import pytest

from tests.support.on_desktop import wait_for


class Program:
    """One running `sample_app.py`."""

    def __init__(self, desktop, folder, title, env):
        self._output = folder / f"{title}.out"
        self._errors = folder / f"{title}.err"
        self._orders = 0
        argv = [sys.executable, "-m", "tests.ui.desktop.sample_app", title]
        with self._output.open("w") as out, self._errors.open("w") as err:
            options = {"stdin": subprocess.PIPE, "stdout": out, "stderr": err, "bufsize": 0}
            self._process = desktop.spawn(*argv, env=desktop.env | env, **options)

    def send(self, order):
        self._orders += 1
        self._process.stdin.write(f"{order}\n".encode())

    def answer(self):
        wait_for(lambda: len(self.said("answer")) == self._orders or "Traceback" in self.errors(), "an answer")
        assert "Traceback" not in self.errors(), self.errors()
        return self.said("answer")[-1]

    def ask(self, order):
        self.send(order)
        return self.answer()

    def said(self, word):
        lines = self._output.read_text().split("\n")[:-1]
        return [line.removeprefix(word).strip() for line in lines if line.startswith(word)]

    def errors(self):
        return self._errors.read_text()


@pytest.fixture
def start(desktop, tmp_path):
    """Starts a program on the desktop, and fails the test if it ever printed a traceback."""
    programs = []

    def start(title, **env):
        programs.append(Program(desktop, tmp_path, title, env))
        return programs[-1]

    yield start
    for program in programs:
        assert "Traceback" not in program.errors(), program.errors()


@pytest.fixture
def editor(desktop, start):
    """Another program, in which the user is typing."""
    editor = start("editor")
    editor.ask("show")
    wait_for(lambda: desktop.focused_title() == "editor", "the editor to have the focus")
    desktop.run("xdotool", "key", "a")
    wait_for(lambda: editor.said("typed"), "the editor to get a key")
    return editor
