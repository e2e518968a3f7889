"""Setting up and running on a server with no desktop and no keyring."""

import os
import shlex
import shutil
import subprocess
import sys

import pytest

from tests.support.on_desktop import wait_for
from tests.support.process import QuickKith
from tests.support.telegram import SAM, TOKEN, ScriptedTelegram


@pytest.fixture
def kith(tmp_path):
    with QuickKith(tmp_path / "my 100% server") as kith:
        yield kith


@pytest.mark.skipif(sys.platform != "linux", reason="needs systemd")
def test_the_units_command_is_a_whole_assistant_by_phone(kith):
    with ScriptedTelegram() as telegram:
        add = ("chat-apps", "add", "telegram", "--server", telegram.url)
        assert "KITH_SECRET_TELEGRAM" in kith.refuses(*add, typed=TOKEN, status=1)
        kith.env["KITH_SECRET_TELEGRAM"] = TOKEN
        assert "Kith is not running" in kith.says(*add)
        code = kith.json("chat-apps", "pair", "telegram")["code"]

        [line] = [each for each in kith.says("unit").splitlines() if each.startswith("ExecStart=")]
        *kith.command, _serve = shlex.split(line.removeprefix("ExecStart=").replace("%%", "%"))
        server = kith.serve()
        telegram.say(code)
        telegram.say("remind me in 1 second to stretch")
        rung = wait_for(lambda: [each for each in telegram.sent_to(SAM) if each.buttons], "the reminder", 90)[0]
        assert "telegram online @wren_bot Sam" in " ".join(kith.says("chat-apps", "list").split())
        telegram.press(rung, "Done")
        wait_for(lambda: not rung.buttons, "the buttons to go", 60)
        kith.says("quit")
        assert server.wait(60) == 0

        task = kith.add("by hand", {"type": "manual"}, action={"type": "notify", "channel": "telegram"})
        kith.says("schedule", "run", task["id"])
        assert (telegram.sent[-1].text.split("\n")[0], "Done" in telegram.sent[-1].buttons) == ("by hand", True)

    assert not [each for each in kith.home.data.rglob("*") if each.is_file() and TOKEN.encode() in each.read_bytes()]


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("systemd-analyze"), reason="needs systemd-analyze")
def test_systemd_accepts_the_unit(kith, tmp_path):
    installed = kith.json("unit", "--install")

    assert installed["path"] == str(kith.folder / ".config" / "systemd" / "user" / "kith.service")
    assert 'Environment="KITH_HOME=' + str(kith.home.data).replace("%", "%%") + '"\n' in installed["unit"]
    environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path)}
    command = ["systemd-analyze", "--user", "--man=no", "verify", shutil.copy(installed["path"], tmp_path)]
    verified = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (verified.returncode, [each for each in verified.stderr.splitlines() if "kith" in each]) == (0, [])


def test_an_app_that_is_not_set_up_is_refused_in_words(kith):
    assert [each["status"] for each in kith.json("chat-apps", "list")] == ["off", "off"]
    assert "Matrix is not set up" in kith.refuses("chat-apps", "pair", "Matrix")
    assert "The server is missing" in kith.refuses("chat-apps", "add", "matrix", "--user", "kith", typed="secret")
