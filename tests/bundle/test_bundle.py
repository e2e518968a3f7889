"""The bundle's main job, and each part that it loads late or runs in a child."""

# ruff: noqa: F811 (fixtures are imported)

import os
import sys
import urllib.request

import psutil
import pytest
from mcp import Client, StdioServerParameters

from app.base import schema
from app.base.instance import announced
from app.cli.commands.upkeep import WINDOWS
from app.voice import piper_files
from tests.e2e import test_push_to_talk as dictating
from tests.e2e import test_tray_app as on_the_desktop
from tests.e2e.conftest import tray  # noqa: F401
from tests.support.hearing import spoken
from tests.support.on_desktop import wait_for
from tests.support.pages import Pages, article
from tests.support.scripted_web import ScriptedWeb
from tests.support.served import Served, in_seconds
from tests.support.synapse import Synapse
from tests.support.telegram import SAM, TOKEN, ScriptedTelegram

EXTRAS = os.environ.get("KITH_BUNDLE_EXTRAS", "").split()
EVENT = "BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:1\nDTSTART;TZID=Europe/London:20900403T090000\nSUMMARY:Review\nEND:VEVENT\nEND:VCALENDAR\n"  # noqa: E501


@pytest.fixture
def bundled(frozen, tmp_path):
    with frozen(Served(tmp_path)) as kith:
        yield kith
    for log in kith.home.logs.glob("*.log"):
        assert "Traceback" not in log.read_text(), log.read_text()


def with_settings(kith, text):
    kith.home.config.write_text(f"[api]\nport = 0\n{text}", "utf-8")


def test_a_reminder_typed_after_the_hotkey_pops_up_and_is_spoken_with_no_python(frozen, tray, desktop, tmp_path):
    on_the_desktop.test_a_reminder_typed_after_the_hotkey_pops_up_is_spoken_and_can_be_snoozed(
        frozen(tray), desktop, tmp_path
    )

    process = psutil.Process(announced(tray.home).pid)
    loaded = [each.path for running in (process, *process.children()) for each in running.memory_maps()]
    assert [path for path in loaded if "python" in path.lower() and "_internal" not in path] == []


def test_every_window_opens_and_the_keyring_keeps_a_secret(frozen, tray):
    frozen(tray).open()
    for window in WINDOWS:
        tray.says("show", window)
    tray.says("secret", "set", "work", typed="a password\n")
    assert "work" in tray.says("secret", "list")


def test_an_old_database_is_migrated_and_a_script_runs_without_the_bundles_libraries(bundled):
    bundled.home.database.touch()
    schema.migrate(bundled.home.database, "0001")
    bundled.serve()
    shown = "set" if sys.platform == "win32" else "env"
    bundled.add("look", in_seconds(0), action={"type": "script", "command": shown})

    [message] = wait_for(lambda: bundled.call("inbox"), "the script's output", 60)
    assert "KITH_HOME=" in message["message"]
    assert "LD_LIBRARY_PATH" not in message["message"]
    assert "QT_PLUGIN_PATH" not in message["message"]
    assert bundled.http("GET", "/openapi.json").body["info"]["title"] == "Kith"
    token = {"Authorization": f"Bearer {bundled.home.token.read_text()}"}
    asked = urllib.request.Request(f"http://127.0.0.1:{announced(bundled.home).port}/metrics", headers=token)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(asked) as metrics:
        assert b"kith_healthy 1" in metrics.read()


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_model_reads_a_page(bundled, scripted, provider):
    with Pages() as pages:
        address = pages.add("/ferns", article("Ferns", "Ferns like shade and damp air. " * 20))
        with_settings(bundled, f'{scripted.toml(provider)}\n[web]\nallowed_hosts = ["127.0.0.1"]\n')
        bundled.env["ANTHROPIC_API_KEY"] = "scripted"
        scripted.say(calls=[("web_fetch", {"url": address})])
        scripted.say("They like shade.")

        assert bundled.json("ask", f"what does {address} say of ferns?")["reply"].startswith("They like shade.")
    assert "damp air" in scripted.requests[1].text


def test_calendars_and_other_languages_are_read(bundled, tmp_path):
    (calendar := tmp_path / "work.ics").write_text(EVENT)
    with_settings(bundled, f"[time]\nlanguages = ['de']\n[[calendars]]\nsource = '{calendar}'\n")

    [event] = bundled.json("agenda", "--from", "2090-04-03")
    assert (event["title"], event["at"]) == ("Review", "2090-04-03T10:00:00+02:00")
    assert bundled.json("when", "Zahnarzt morgen 15:00")["summary"] == "tomorrow at 15:00"


def test_a_sample_home_is_lived_in_and_makes_the_round_trip(bundled, tmp_path):
    sample, export = tmp_path / "sample", tmp_path / "export"
    bundled.json("demo", "--days", "7", "--into", sample)
    bundled.says("export", export, KITH_HOME=str(sample))
    bundled.says("import", export)

    assert bundled.json("diary") == bundled.json("diary", KITH_HOME=str(sample)) != []
    assert bundled.json("pack", "list")
    assert bundled.json("pulse", "list")


def test_a_reminder_reaches_telegram_and_a_webhook(bundled):
    with ScriptedTelegram() as telegram, ScriptedWeb(lambda _: (200, "")) as web:
        bundled.env |= {"KITH_SECRET_TELEGRAM": TOKEN, "KITH_SECRET_CHANNEL_HOOK": f"json://127.0.0.1:{web.port}/"}
        bundled.says("phone", "add", "apprise", "hook")
        bundled.says("chat-apps", "add", "telegram", "--server", telegram.url)
        bundled.serve()
        telegram.say(bundled.json("chat-apps", "pair", "telegram")["code"])
        wait_for(lambda: telegram.sent_to(SAM), "the pairing")
        bundled.add("stretch", in_seconds(0), channels=["telegram", "hook"])

        assert [bundled.delivery("stretch", each)["status"] for each in ("telegram", "hook")] == ["delivered"] * 2
        assert b"stretch" in web.asked[-1].body


@pytest.mark.skipif(sys.platform != "linux", reason="Synapse is installed only on Linux")
def test_it_signs_in_to_matrix(bundled, tmp_path):
    with Synapse(tmp_path) as server:
        bot = server.person("wren")
        bundled.env["KITH_SECRET_MATRIX"] = bot.token
        assert bot.id in bundled.says("chat-apps", "add", "matrix", "--server", server.url)


if "piper" in EXTRAS:

    def test_piper_speaks(frozen, tray, tmp_path):
        spoken("The voice is downloaded for this.", tmp_path / "said.wav")
        frozen(tray).env["HF_HUB_CACHE"] = str(piper_files.cache())
        tray.open("--background")
        tray.says("voice", "play", f"piper:{piper_files.USUAL}")


if "whisper" in EXTRAS:

    def test_dictation_becomes_a_reminder(frozen, tray, desktop, tmp_path):
        dictating.test_what_is_said_while_the_hotkey_is_held_becomes_a_reminder(frozen(tray), desktop, tmp_path)

else:

    def test_it_says_that_it_was_built_without_dictation(bundled):
        assert "bundle whisper" in bundled.refuses("microphone", "download", status=1)


async def test_it_is_an_mcp_server(bundled):
    async with Client(StdioServerParameters(command=bundled.command[0], args=["mcp"], env=bundled.env)) as client:
        await client.call_tool("remember", {"text": "The staging database is called heron"})
        assert "heron" in (await client.call_tool("recall", {"query": "staging database"})).content[0].text
