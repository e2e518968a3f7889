"""Starting, finding and stopping the one engine of a home."""

import json
import os
import signal
import socket
import stat
import sys

import pytest

from app.api.client import find_engine
from app.base.instance import announced
from tests.support.on_desktop import wait_for
from tests.support.process import PATIENCE_SECONDS, QuickKith, RealKith

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and permissions")
LATER = {"type": "once", "at": "2090-07-03T09:00"}


def test_serve_announces_itself_and_quit_names_what_it_would_miss(alone):
    alone.add("dentist", LATER)
    assert alone.json("status")["running"] is False
    engine = alone.ready(alone.start("serve", "--json"))

    instance = json.loads(alone.home.instance.read_text())
    assert instance == json.loads(engine.stdout.readline()) == {"pid": engine.pid, "port": instance["port"]}
    expected = instance | {"running": True, "healthy": True, "mode": "serve", "active_tasks": 1}
    assert expected.items() <= alone.json("status").items()
    assert "it will miss “dentist”, Mon 2090-07-03 09:00" in alone.says("quit")
    assert not alone.home.instance.exists()
    assert engine.wait(PATIENCE_SECONDS) == 0
    assert alone.json("quit") == {"stopped": False, "next": None}
    assert "dentist" not in "".join(log.read_text() for log in alone.home.logs.iterdir())


def test_of_two_engines_started_at_once_one_is_refused(real):
    both = [real.start("serve"), real.start("serve")]

    [refused] = wait_for(lambda: [each for each in both if each.poll() is not None], "a refusal", PATIENCE_SECONDS)

    both.remove(refused)
    assert refused.returncode == 1
    assert f"already running (process {both[0].pid})" in refused.stderr.read()
    assert real.http("GET", "/health").body["pid"] == both[0].pid


def test_sigterm_lets_a_running_script_finish(alone):
    engine = alone.serve()
    command = "touch started; until [ ! -e home/instance.json ]; do sleep 0.05; done; echo finished"
    soon = {"type": "once", "at": alone.json("when", "in 1 second go")["next"][0]}
    alone.add("slow", soon, action={"type": "script", "command": command})
    wait_for((alone.folder / "started").exists, "the script to start")

    engine.terminate()

    assert engine.wait(PATIENCE_SECONDS) == 0
    assert "Traceback" not in engine.stderr.read()
    assert "finished" in alone.json("inbox")[0]["message"]


def test_after_a_kill_commands_work_and_the_next_engine_rings_what_was_due(alone):
    engine = alone.serve()
    token = alone.home.token.read_text()
    engine.kill()
    engine.wait()

    assert announced(alone.home).pid == engine.pid
    assert alone.json("status")["running"] is False
    task = alone.json("remind", "in 1 second to stretch")
    alone.serve()

    assert wait_for(lambda: alone.json("inbox"), "the reminder")[0]["task_id"] == task["id"]
    assert alone.home.token.read_text() == token


def test_a_silent_program_on_a_dead_engines_port_gets_no_token_and_stops_nothing(alone, monkeypatch):
    monkeypatch.setattr("app.api.client.ANSWER_SECONDS", 0.1)
    alone.home.token.write_text("the-secret")
    with socket.create_server(("127.0.0.1", 0)) as stranger:
        alone.home.instance.write_text(json.dumps({"pid": os.getpid(), "port": stranger.getsockname()[1]}))

        assert alone.json("status")["running"] is False
        with stranger.accept()[0] as connection:
            assert b"the-secret" not in connection.recv(4096)


@pytest.mark.parametrize("content", ["", "[]", '{"pid": 1e999, "port": 0}', '{"pid": 1, "port": 70000}'])
def test_a_garbled_instance_file_is_no_engine(alone, content):
    alone.home.instance.write_text(content)

    assert alone.json("status")["running"] is False


def test_a_stalled_engine_is_reported_and_a_reminder_is_still_saved(alone, monkeypatch):
    engine = alone.serve()
    engine.send_signal(signal.SIGSTOP)
    try:
        with monkeypatch.context() as impatient:
            impatient.setattr("app.api.client.ANSWER_SECONDS", 0.1)
            assert f"(process {engine.pid}) has stalled" in alone.refuses("status", status=1)
            task = alone.add("dentist", LATER)
    finally:
        engine.send_signal(signal.SIGCONT)

    assert alone.json("schedule", "list") == [task]


def test_a_reminder_is_saved_though_the_engine_quits_as_it_is_called(alone, monkeypatch):
    alone.serve()
    found = [find_engine(alone.home), None]
    alone.json("quit")
    monkeypatch.setattr("app.cli.session.answering_engine", lambda _: found.pop(0))

    assert alone.json("remind", "in 2 hours stretch")["status"] == "active"


def test_a_taken_port_gives_way_to_a_free_one_and_a_lost_token_is_explained(alone):
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        alone.home.config.write_text(f"[api]\nport = {taken}\n")
        alone.serve()

        assert alone.json("status")["port"] not in (taken, None)
    alone.home.token.unlink()
    assert "api-token has changed since Kith started" in alone.refuses("status", status=1)


def test_many_commands_and_an_engine_at_once_on_a_fresh_home_lose_nothing(real):
    commands = [real.start("remind", f"in 2 hours water plant {letter}", "--json") for letter in "bcdefg"]
    real.serve()

    outputs = [command.communicate(timeout=PATIENCE_SECONDS) for command in commands]

    assert [errors for _, errors in outputs] == [""] * 6
    saved = {json.loads(output)["id"] for output, _ in outputs}
    assert {task["id"] for task in real.json("schedule", "list")} == saved
    assert len(saved) == 6


def test_a_new_home_is_for_its_owner_alone(tmp_path):
    with RealKith(tmp_path, settings=None) as kith:
        assert kith.start("backup", umask=0).wait(PATIENCE_SECONDS) == 0
        with kith.home.config.open("a") as settings:
            settings.write("[api]\nport = 0\n")
        kith.serve(umask=0)
        kith.json("remind", "in 2 hours stretch")

        files = [kith.home.data, *kith.home.data.rglob("*")]
        assert {"config.toml", "kith.db", "api-token", "instance.json", "kith.log"} <= {file.name for file in files}
        assert [file.name for file in files if stat.S_IMODE(file.stat().st_mode) & 0o077] == []


@pytest.mark.skipif(sys.platform != "linux", reason="these are Linux's folders")
def test_with_no_kith_home_the_usual_folders_are_used(tmp_path):
    RealKith(tmp_path, settings=None).json("inbox", KITH_HOME="")

    assert (tmp_path / ".local/share/kith/kith.db").exists()
    assert (tmp_path / ".config/kith/config.toml").exists()


def test_a_home_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "home").write_text("a file")

    assert "cannot create its folder" in QuickKith(tmp_path, settings=None).refuses("inbox", status=1)


def test_a_command_for_a_running_engine_loads_nothing_heavy(served):
    ran = RealKith.run(served, "schedule", "list", PYTHONPROFILEIMPORTTIME="1")

    loaded = {line.rpartition("|")[2].strip() for line in ran.errors.splitlines()}
    assert (ran.status, "app.cli.session" in loaded) == (0, True)
    assert loaded & {"asyncio", "pydantic", "sqlalchemy", "aiohttp", "PySide6", "http.client", "filelock"} == set()


def test_a_reader_that_leaves_early_is_no_error(served):
    forms = [{"description": "x" * 1000, "schedule": LATER}] * 300
    served.json("schedule", "add", "-", typed=json.dumps(forms))

    listing = served.start("schedule", "list", "--json")
    listing.stdout.close()

    assert (listing.stderr.read(), listing.wait(PATIENCE_SECONDS)) == ("", 0)
