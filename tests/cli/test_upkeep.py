import json
import shlex

import pytest

LATER = {"type": "once", "at": "2090-07-03T09:00"}


def checks_in(output):
    return {check["name"]: check for check in json.loads(output)}


def test_the_doctor_gives_a_remedy_for_all_that_this_machine_lacks(either):
    checks = checks_in(either.says("doctor", "--json"))

    assert {"runner", "database", "settings", "notifications", "sound", "hotkey", "keyring"} <= checks.keys()
    assert checks["database"]["status"] == "ok"
    for name in ("notifications", "sound", "hotkey", "keyring"):
        assert (checks[name]["status"], bool(checks[name]["remedy"])) == ("warning", True), checks[name]


def test_a_backup_brings_back_what_was_there_and_keeps_what_it_replaced(either, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    kept = either.add("kept", LATER)
    assert either.json("backup", "my copy.db") == {"file": str(tmp_path / "my copy.db")}
    later = either.add("later", LATER)

    restored = either.json("restore", "my copy.db")

    assert either.json("schedule", "list") == [kept]
    either.json("restore", restored["previous"])
    assert either.json("schedule", "list") == [kept, later]


def test_a_file_that_is_no_backup_is_neither_restored_nor_overwritten(either, tmp_path):
    task, notes = either.add("kept", LATER), tmp_path / "notes.txt"
    notes.write_text("my notes")

    assert "not a backup" in either.refuses("restore", notes)
    assert "left alone" in either.refuses("backup", notes)
    assert "no file" in either.refuses("restore", tmp_path / "absent.db")
    assert "--empty" in either.refuses("restore")
    assert (either.json("schedule", "list"), notes.read_text()) == ([task], "my notes")


def test_a_damaged_database_stops_kith_with_the_command_that_mends_it(alone):
    task = alone.add("kept", LATER)
    alone.json("backup")
    alone.home.database.write_bytes(b"scribble" * 1000)

    engine = alone.start("serve")
    complaint = engine.stderr.read()
    doctor = alone.run("doctor", "--json")

    assert (engine.wait(), doctor.status) == (1, 1)
    assert "kith restore" in checks_in(doctor.output)["database"]["remedy"]
    assert "kith restore" in alone.refuses("schedule", "list", status=1)
    alone.json(*shlex.split(complaint.rpartition(": kith ")[2]))
    assert alone.json("schedule", "list") == [task]
    assert [file.read_bytes() for file in alone.home.data.glob("damaged-*.db")] == [b"scribble" * 1000]


@pytest.mark.parametrize("command", [["serve"], ["remind", "at 5pm stretch"], ["when", "at 5pm stretch"], ["status"]])
def test_broken_settings_name_their_line_and_stay_as_they_are(alone, command):
    broken = "[api]\nport = 0\n[ui\n"
    alone.home.config.write_text(broken)

    assert "config.toml, line 3" in alone.refuses(*command)
    assert alone.home.config.read_text() == broken
    assert not alone.home.database.exists()


def test_the_doctor_still_works_with_broken_settings(alone):
    alone.home.config.write_text("[api]\nport = 70000\n")

    ran = alone.run("doctor", "--json")

    settings = checks_in(ran.output)["settings"]
    assert (ran.status, settings["status"]) == (1, "failed")
    assert 'line 2: "api.port"' in settings["detail"]


def test_a_misspelt_setting_is_pointed_out_and_stops_nothing(alone):
    alone.home.config.write_text('[ui]\nhotkye = "Ctrl+K"\n')

    assert 'Line 2: "ui.hotkye" is not a setting of this release. Did you mean "ui.hotkey"?' in alone.says("status")
