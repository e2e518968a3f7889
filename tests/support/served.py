"""A real `kith serve`, called over loopback, and the test desktop's notifications as a user sees them."""

import json
import os
import signal
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

from app.api.client import Running
from app.base.instance import announced
from tests.support.on_desktop import wait_for
from tests.support.process import RealKith


def in_seconds(seconds):
    return {"type": "once", "at": (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()}


class Served(RealKith):
    def __init__(self, folder, desktop=None, **options):
        super().__init__(folder, **options)
        if desktop:
            self.env = desktop.env | {name: self.env[name] for name in ("KITH_HOME", "TZ", "LANG")}

    def call(self, name, **arguments):
        """Much quicker than a command."""
        return json.loads(Running(self.home, *announced(self.home), "serve").call(name, arguments))

    def add(self, description, schedule, **fields):
        return self.call("tasks.add", forms=[{"description": description, "schedule": schedule, **fields}])[0]

    def message(self, text):
        return next((each for each in self.call("inbox") if each["message"] == text), {})

    def delivery(self, text, channel):
        """Waits until the channel has been tried."""

        def tried():
            deliveries = self.message(text).get("deliveries", ())
            return next(
                (each for each in deliveries if each["channel"] == channel and each["status"] != "pending"), None
            )

        return wait_for(tried, f"{text!r} to be tried on the {channel}", 60)


class Notifications:
    def __init__(self, desktop):
        self.desktop = desktop

    def count(self, which="displayed"):
        return int(self.desktop.run("dunstctl", "count", which))

    def wait_until(self, count):
        wait_for(lambda: self.count() == count, f"{count} notifications on screen")

    def take_all(self):
        """Closes them, and returns every one that has been shown, oldest first."""
        self.desktop.run("dunstctl", "close-all")
        [history] = json.loads(self.desktop.run("dunstctl", "history"))["data"]
        shown = [{name: value["data"] for name, value in each.items()} for each in history]
        return sorted(shown, key=lambda each: each["id"])

    def press(self, label):
        self.desktop.run("press-notification", label)

    def stop_service(self):
        """The bus names the process, which is this desktop's own dunst."""
        process = psutil.Process(int(self._ask_bus("GetConnectionUnixProcessID")))
        assert process.environ()["DESKTOP_DIR"] == self.desktop.env["DESKTOP_DIR"]
        os.kill(process.pid, signal.SIGKILL)
        wait_for(lambda: self._ask_bus("NameHasOwner") == "false", "the notification service to go")

    def start_service(self):
        settings = Path(self.desktop.env["DESKTOP_DIR"], "dunstrc")
        self.desktop.spawn("dunst", "-config", settings, stderr=subprocess.DEVNULL)
        wait_for(lambda: self._ask_bus("NameHasOwner") == "true", "the notification service to come")

    def _ask_bus(self, method):
        call = ("--dest=org.freedesktop.DBus", "/", f"org.freedesktop.DBus.{method}")
        return self.desktop.run("dbus-send", "--print-reply", *call, "string:org.freedesktop.Notifications").split()[-1]
