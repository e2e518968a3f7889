"""The real `kith` command on a home of its own, with no display, bus, sound or keyring of the caller's."""

import http.client
import io
import json
import logging
import os
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager, redirect_stderr, redirect_stdout
from datetime import UTC, datetime
from typing import NamedTuple
from unittest import mock

from app.base.home import Home
from app.base.instance import announced
from tests.support.on_desktop import end, wait_for
from tests.support.warm import KITH, popen

PATIENCE_SECONDS = 120
_INHERITED = ("PATH", "SYSTEMROOT", "COMSPEC", "LD_LIBRARY_PATH", "TMPDIR", "TEMP")


class Ran(NamedTuple):
    status: int
    output: str
    errors: str


class Answer(NamedTuple):
    status: int
    body: object
    headers: http.client.HTTPMessage


def zone_at_midday():
    """For a story that must take place within one day, whenever it is run."""
    return f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"


class RealKith:
    """Every command is a process. Those that `start` leaves running end with the `with` block.

    Keyword arguments in capitals are environment variables, and `typed` is standard input.
    """

    cold = False
    """Whether each process loads Kith afresh, as a test of what is loaded, or of the memory in use, needs."""

    def __init__(self, folder, *, zone="Europe/Berlin", command=KITH, settings="[api]\nport = 0\n"):
        self.folder, self.command, self.home = folder, command, Home.at(folder / "home")
        nowhere = folder / "nowhere"
        self.env = {name: os.environ[name] for name in _INHERITED if name in os.environ} | {
            "KITH_HOME": str(self.home.data),
            "HOME": str(folder),
            "USERPROFILE": str(folder),
            "TZ": zone,
            "LANG": "C.UTF-8",
            "DBUS_SESSION_BUS_ADDRESS": f"unix:path={nowhere}",
            "PULSE_SERVER": f"unix:{nowhere}",
            "ALSA_CONFIG_PATH": str(folder / "alsa.conf"),
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }
        self._started = ExitStack()
        folder.mkdir(parents=True, exist_ok=True)
        # PortAudio aborts if there is no device at all in this file.
        (folder / "alsa.conf").write_text("pcm.absent { type hw card 99 }\n")
        if settings is not None:
            self.home.create()
            self.home.config.write_text(settings, encoding="utf-8")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._started.close()

    def run(self, *words, typed="", **variables):
        process = self.start(*words, stdin=subprocess.PIPE, env=self.env | variables, encoding=None)
        try:
            output, errors = process.communicate(_as_bytes(typed), PATIENCE_SECONDS)
        finally:
            process.kill()
        return Ran(process.wait(), output.decode(), errors.decode())

    def says(self, *words, **options):
        """What a command that succeeds prints."""
        ran = self.run(*words, **options)
        assert (ran.status, ran.errors) == (0, ""), ran
        return ran.output

    def json(self, *words, **options):
        return json.loads(self.says(*words, "--json", **options))

    def refuses(self, *words, status=2, **options):
        """The complaint of a command that fails."""
        ran = self.run(*words, "--json", **options)
        assert (ran.status, ran.output) == (status, ""), ran
        assert "Traceback" not in ran.errors, ran.errors
        return ran.errors

    def add(self, description, schedule, **fields):
        form = {"description": description, "schedule": schedule, **fields}
        [task] = self.json("schedule", "add", "-", typed=json.dumps(form))
        return task

    def start(self, *words, **options):
        """A command that is left running. The options are `Popen`'s."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        usual = {"env": self.env, "cwd": self.folder, "encoding": "utf-8", **pipes}
        process = (subprocess.Popen if self.cold else popen)([*self.command, *map(str, words)], **usual | options)
        self._started.callback(end, process)
        return process

    def ready(self, process):
        """Waits until that process is the home's engine."""

        def is_announced():
            assert process.poll() is None, process.stderr and process.stderr.read()
            return (instance := announced(self.home)) and instance.pid == process.pid

        wait_for(is_announced, "the engine to start", PATIENCE_SECONDS)
        return process

    def serve(self, **options):
        return self.ready(self.start("serve", **options))

    def http(self, method, path, body=None, **headers):
        """With the token, unless `Authorization` says otherwise. A dictionary is sent as JSON."""
        headers = {"Authorization": f"Bearer {self.home.token.read_text()}"} | headers
        sent = json.dumps(body) if isinstance(body, dict) else body
        port = announced(self.home).port
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE_SECONDS)) as connection:
            connection.request(method, path, sent, {name: value for name, value in headers.items() if value})
            answer = connection.getresponse()
            return Answer(answer.status, json.loads(answer.read()), answer.headers)


class QuickKith(RealKith):
    """Runs a command in the test's own process, which saves the second that loading takes. `serve` is still real."""

    def run(self, *words, typed="", **variables):
        from app.cli.main import main
        from ui.launch import QtDesktop

        output, errors = io.StringIO(), io.StringIO()
        with (
            mock.patch.dict(os.environ, self.env | variables, clear=True),
            mock.patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(_as_bytes(typed)))),
            redirect_stdout(output),
            redirect_stderr(errors),
            _own_logging(),
        ):
            try:
                status = main([str(word) for word in words], QtDesktop())
            except SystemExit as leaving:
                status = leaving.code
        return Ran(status, output.getvalue(), errors.getvalue())


def _as_bytes(typed):
    return typed if isinstance(typed, bytes) else typed.encode()


@contextmanager
def _own_logging():
    """A command takes over the logging of its process."""
    root = logging.getLogger()
    with (
        mock.patch.object(root, "handlers", []),
        mock.patch.object(sys, "excepthook", sys.excepthook),
        mock.patch.object(logging, "raiseExceptions", logging.raiseExceptions),
    ):
        try:
            yield
        finally:
            logging.captureWarnings(False)
            for handler in root.handlers:
                handler.close()
