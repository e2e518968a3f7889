import subprocess
from contextlib import closing

import pytest

from tests.support.on_desktop import wait_for
from tests.support.served import Notifications, Served


class InTheTray(Served):
    """The real `kith` on the real desktop, and the user's hands and eyes."""

    cold = True

    def __init__(self, folder, desktop, screen):
        super().__init__(folder, desktop)
        self.desktop, self.screen, self.notifications = desktop, screen, Notifications(desktop)
        self.printed = folder / "printed.txt"

    def launch(self, *words):
        with self.printed.open("a") as printed:
            return self.start(*words, stderr=printed, stdout=subprocess.DEVNULL)

    def open(self, *words):
        process = self.ready(self.launch(*words))
        wait_for(lambda: "not yet" not in self.check("hotkey")["detail"], "the hotkey to be settled")
        return process

    def check(self, name):
        return next(each for each in self.call("status")["checks"] if each["name"] == name)

    def wait_for_focus(self, title):
        wait_for(lambda: self.screen.focused_title() == title, f"{title!r} to have the keyboard", 60)

    def wait_for_window(self, title):
        wait_for(lambda: title in self.screen.titles(), f"the window {title!r}", 60)

    def press(self, *keys):
        self.desktop.run("xdotool", "key", *keys)

    def quick_ask(self, sentence):
        self.press("ctrl+alt+space")
        self.wait_for_focus("Kith quick-ask")
        self.desktop.run("xdotool", "type", sentence)
        self.press("Return")
        wait_for(lambda: self.screen.focused_title() != "Kith quick-ask", "quick-ask to close")


@pytest.fixture
def tray(desktop, tmp_path):
    from tests.support.x_screen import XScreen

    with closing(XScreen(desktop.env["DISPLAY"])) as screen, InTheTray(tmp_path, desktop, screen) as tray:
        yield tray
    for written in (tray.printed, *tray.home.logs.glob("*.log")):
        assert "Traceback" not in written.read_text(), written.read_text()
