import asyncio
import errno
import json
import os
import re
import sys
import threading
import tomllib
from datetime import timedelta
from pathlib import Path

import pytest
from ruamel.yaml import YAML

import app.tables  # noqa: F401
from app.api.calls import Calls
from app.api.progress import Progress
from app.base.database import metadata
from app.base.errors import BadInput, KithError
from app.base.settings import Settings
from app.transfer.leaving import staging, writing
from app.transfer.leaving.settings import travelling
from tests.support import pulses
from tests.support.process import QuickKith
from tests.support.virtual import every, once
from tests.transfer.leaving import bring_back, caller, export, new_home


def first_line(path):
    return json.loads(path.read_text(encoding="utf-8").splitlines()[0])


@pytest.fixture
def held(monkeypatch):
    """Holds an export between its tasks and its calendar, until `go_on` is set."""
    reached, go_on, calendar = threading.Event(), threading.Event(), writing._calendar

    def wait(export):
        reached.set()
        go_on.wait(60)
        calendar(export)

    monkeypatch.setattr(writing, "_calendar", wait)
    yield lambda: asyncio.to_thread(reached.wait, 60), go_on.set
    go_on.set()


async def test_the_files_have_the_known_layouts_and_only_their_owner_reads_them(kith):
    call = caller(kith)
    await kith.meet()
    await kith.ask("remind me at 9am to stretch")
    await call("memory.add", text="Use JSONL", category="decisions", rationale="It is simpler")
    await call("opinions.add", topic="tea", belief="Green is best.")
    await call("diary.write")
    await pulses.put(kith)

    folder = await export(kith)

    def loaded(name):
        return YAML(typ="safe").load(folder / name)

    registry = loaded("DA/_registry.yaml")
    assert (registry["version"], registry["primary"], registry["das"]["wren"]["created"]) == (1, "wren", "2027-03-01")
    assert loaded("DA/wren/DA_IDENTITY.yaml") == await call("identity.show")
    assert (folder / "DA/wren/DA_IDENTITY.md").read_text().startswith("# Wren")
    [opinion] = loaded("DA/wren/opinions.yaml")["opinions"]
    assert set(opinion) > {"topic", "belief", "confidence", "source", "evidence_count", "first_observed"}
    assert set(first_line(folder / "DA/wren/diary.jsonl")) > {"date", "topics", "mood", "avg_rating", "learning"}
    assert set(first_line(folder / "DA/wren/growth.jsonl")) > {"timestamp", "type", "details"}
    assert set(first_line(folder / "tasks/scheduled-tasks.jsonl")) > {"id", "schedule", "action", "status", "tags"}
    [decision] = loaded("memory/decisions.json")["items"]
    assert (decision["date"], decision["decision"], decision["rationale"]) == (
        "2027-03-01",
        "Use JSONL",
        "It is simpler",
    )
    [session] = loaded("history/index.json")["sessions"]
    assert set(session) > {"id", "started", "ended", "summarized", "topics"}
    assert first_line(folder / "history" / session["file"])["content"] == "remind me at 9am to stretch"
    assert (folder / "pulses/news/PULSE.md").read_bytes() == (kith.home.pulses / "news/PULSE.md").read_bytes()
    assert loaded("kith-export.json")["format"] == 1
    if sys.platform != "win32":
        assert {each.stat().st_mode & 0o077 for each in (folder, *folder.rglob("*"))} == {0}


def test_settings_travel_without_what_may_be_a_secret():
    settings = Settings.model_validate(
        {
            "day": {"wake": "06:30"},
            "model": {"provider": "openai", "base_url": "https://example.org/hunter2/v1"},
            "web": {"searxng_url": "http://localhost:8080"},
            "calendars": [{"name": "Work", "source": "https://example.org/private-hunter2/basic.ics"}],
            "mcp_servers": [
                {"name": "files", "command": "serve", "args": ["--key=hunter2"], "env": {"KEY": "hunter2"}},
                {"name": "far", "url": "https://example.org/hunter2", "headers": {"Authorization": "hunter2"}},
            ],
        }
    )

    text = travelling(settings)

    assert "hunter2" not in text
    assert all(each in text for each in ("[model]", "Work", "files, far"))
    assert Settings.model_validate(tomllib.loads(text)) == Settings(day=settings.day, web=settings.web)


async def test_a_pulses_links_and_other_files_stay_behind_and_are_named(kith, tmp_path):
    (tmp_path / "key").write_text("hunter2")
    pulse = await pulses.put(kith)
    (pulse / "NOTES.md").symlink_to(tmp_path / "key")
    (pulse / "keys.env").write_text("hunter2")

    exported = await kith.engine.exports.run(str(tmp_path / "out"))

    assert sorted(Path(each.name).name for each in exported.left_out) == ["NOTES.md", "keys.env"]
    assert [each.name for each in (tmp_path / "out/pulses/news").iterdir()] == ["PULSE.md"]


async def test_it_never_writes_over_or_among_other_files(kith, tmp_path):
    (mine := tmp_path / "mine").mkdir()
    (mine / "README.md").write_text("mine")
    refused = {
        mine: "holds README.md",
        mine / "README.md": "not a folder",
        mine / "no/such": "no folder",
        kith.home.pulses / "out": "pulses",
        Path("out"): "not a full path",
    }

    for path, complaint in refused.items():
        with pytest.raises(BadInput, match=complaint):
            await kith.engine.exports.run(str(path))

    assert [(each.name, each.read_text()) for each in mine.iterdir()] == [("README.md", "mine")]


async def test_a_reminder_rings_during_an_export_which_holds_one_moment(kith, held, tmp_path):
    reached, go_on = held
    await kith.add("stretch", once("2027-03-01T08:01"))
    exporting = asyncio.ensure_future(export(kith))
    await reached()

    await kith.until("08:02")
    assert kith.screen.titles == ["stretch"]
    assert not (tmp_path / "export").exists()

    go_on()
    folder = await exporting
    assert first_line(folder / "tasks/scheduled-tasks.jsonl")["status"] == "active"
    assert not (folder / "inbox").exists()


async def test_cancelling_or_a_full_disk_leaves_nothing(kith, held, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    reached, go_on = held
    exporting = asyncio.ensure_future(export(kith))
    await reached()
    exporting.cancel()
    asyncio.get_running_loop().call_soon(go_on)
    with pytest.raises(asyncio.CancelledError):
        await exporting

    (tmp_path / "empty").mkdir()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(KithError, match="No space left"):
        await export(kith, "empty")

    assert sorted(each.name for each in tmp_path.iterdir()) == ["empty", "home"]
    assert not list((tmp_path / "empty").iterdir())


async def test_an_export_stops_when_its_command_has_gone(kith, held, tmp_path):
    reached, go_on = held
    progress = Progress(Calls(kith.engine), "export", {"path": str(tmp_path / "export")})
    await reached()

    progress.stop()
    asyncio.get_running_loop().call_soon(go_on)
    await kith.engine.settled()

    assert [each.name for each in tmp_path.iterdir()] == ["home"]


async def test_a_long_file_goes_on_in_parts_that_come_back_in_order(kith, monkeypatch):
    monkeypatch.setattr(staging, "PART_BYTES", 100)
    await kith.add("drink", every(5))
    await kith.until(timedelta(hours=1))

    folder = await export(kith)

    assert (folder / "inbox/messages.11.jsonl").exists()
    async with new_home(kith) as new:
        await bring_back(new, folder)
        assert await new.inbox() == await kith.inbox()


def test_the_command_takes_the_callers_path_with_and_without_an_engine(tmp_path, monkeypatch):
    with QuickKith(tmp_path / "kith") as kith:
        kith.add("stretch", every(600))
        (here := tmp_path / "here").mkdir()
        monkeypatch.chdir(here)
        assert "Exported 1 task." in kith.says("export", ".")

        kith.serve()
        monkeypatch.chdir(tmp_path)
        exported = kith.json("export", "there")

        assert (exported["folder"], exported["counts"]) == (str(tmp_path / "there"), {"task": 1})
        assert "needs a folder to itself" in kith.refuses("export", "here")
        assert "Here already: 1 item." in kith.says("import", "here")


def test_the_manual_says_of_every_table_whether_it_is_exported():
    manual = (Path(__file__).parents[2] / "docs" / "moving.md").read_text(encoding="utf-8")

    assert set(metadata.tables) - set(re.findall(r"`(\w+)`", manual.partition("## Export")[2])) == set()
    assert f"{staging.PART_BYTES // 2**20} MB" in manual
