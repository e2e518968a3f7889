"""Backups, restoring, and a database that is damaged or gone."""

import os
import shutil
import sqlite3
import stat
import sys
from contextlib import closing
from datetime import timedelta

import pytest

from app.base import schema
from app.base.backups import backups_in
from app.base.errors import BadInput, KithError
from app.base.schema import NeedsRestore, TooNew
from app.engine import Engine
from tests.support.virtual import cron, once, script

LATER = once("2030-01-01T09:00")
PAGE = 4096
DAMAGE = {
    "emptied": lambda data: b"",
    "truncated": lambda data: data[: len(data) // 2],
    "overwritten": lambda data: b"not a database " * 1000,
    "one page zeroed": lambda data: data[: 3 * PAGE] + bytes(PAGE) + data[4 * PAGE :],
}


async def names(kith):
    await kith.engine.settled()
    return [task.description for task in await kith.engine.tasks.active()]


async def database_check(kith):
    with pytest.raises(KithError) as problem:
        await kith.engine.backups.check()
    return problem.value


async def restore_while_stopped(kith, file):
    engine = Engine(kith.home, kith.settings, kith.clock, [])
    await engine.backups.restore(file)
    await engine.stop()
    await kith.start()


@pytest.fixture
async def backup(kith):
    """Holds the task "kept". The task "newer" came after it."""
    await kith.add("kept", LATER)
    saved = await kith.engine.backups.save()
    await kith.add("newer", LATER)
    return saved.file


async def test_a_backup_is_made_each_day_in_silence_and_seven_are_kept(kith, backup):
    await kith.until("2027-03-10T12:00")

    daily = [file.name[:14] for file in backups_in(kith.home) if file != backup]
    assert daily == [f"daily-202703{day:02}" for day in range(10, 3, -1)]
    assert backup.exists()
    assert await kith.inbox() == []


async def test_upkeep_runs_during_a_pause_and_after_a_night_switched_off(kith):
    await kith.engine.pause.begin()
    await kith.off_until("2027-03-05T12:00")

    assert len(backups_in(kith.home)) == 1
    assert kith.screen.heard == kith.voice.heard == []


async def test_a_backup_that_keeps_failing_is_told_once_shows_in_health_and_is_never_given_up(kith):
    kith.home.backups.rmdir()
    kith.home.backups.touch()
    await kith.until(timedelta(days=8))

    [told] = kith.screen.titles
    assert told.startswith("“Back up the database” failed")
    assert "last daily backup failed" in str(await database_check(kith))

    kith.home.backups.unlink()
    await kith.until(timedelta(days=1))
    assert (await kith.engine.backups.check()).startswith("Sound. The newest backup is daily-")


async def test_the_draft_of_a_backup_that_was_killed_is_cleared_away(kith):
    (draft := kith.home.backups / ".daily-20270101T000000Z.db.77.draft").touch()
    os.utime(draft, (0, 0))
    saved = await kith.engine.backups.save()

    assert list(kith.home.backups.iterdir()) == [saved.file]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes.")
async def test_only_the_owner_can_read_the_database_and_its_backups(kith, backup):
    assert {stat.S_IMODE(file.stat().st_mode) for file in (backup, *kith.home.data.glob("kith.db*"))} == {0o600}


async def test_restoring_while_running_keeps_what_it_replaces(kith, backup):
    restored = await kith.engine.backups.restore(backup)
    assert await names(kith) == ["kept"]

    await kith.engine.backups.restore(backup)
    await kith.engine.backups.restore(restored.previous)
    assert await names(kith) == ["kept", "newer"]
    await kith.asleep_until("2030-01-01T09:00")
    assert kith.screen.titles == ["kept", "newer"]


async def test_a_restored_script_that_may_have_run_since_is_paused(kith, tmp_path):
    task = await kith.add("pay", cron("0 10 * * *"), action=script(f"echo paid >> '{tmp_path}/payments'"))
    saved = await kith.engine.backups.save()
    await kith.until("12:00")
    await kith.engine.backups.restore(saved.file)
    await kith.until("13:00")

    assert (tmp_path / "payments").read_text().split() == ["paid"]
    assert (await kith.engine.tasks.get(task.id)).status == "paused"
    assert "may have run since the backup" in kith.screen.heard[-1].spoken


async def test_a_database_copied_by_hand_with_its_log_restores_whole(kith, backup, tmp_path):
    for suffix in ("", "-wal"):
        shutil.copy(f"{kith.home.database}{suffix}", tmp_path / f"copy.db{suffix}")
    await kith.engine.backups.restore(None)
    assert await names(kith) == []

    await kith.engine.backups.restore(tmp_path / "copy.db")
    assert await names(kith) == ["kept", "newer"]


@pytest.mark.parametrize("damage", DAMAGE)
async def test_a_damaged_backup_is_refused_and_nothing_changes(kith, backup, damage):
    backup.write_bytes(DAMAGE[damage](backup.read_bytes()))

    with pytest.raises(BadInput, match="is damaged, or is not a backup"):
        await kith.engine.backups.restore(backup)
    assert await names(kith) == ["kept", "newer"]
    assert "is not" in (await database_check(kith)).title


async def test_a_backup_from_a_newer_release_is_refused(kith, backup):
    with closing(sqlite3.connect(backup)) as file, file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(TooNew):
        await kith.engine.backups.restore(backup)
    assert await names(kith) == ["kept", "newer"]


async def test_a_backup_replaces_an_earlier_one_and_no_other_file(kith, backup, tmp_path):
    (letter := tmp_path / "letter.txt").write_text("Dear Ada")
    with closing(sqlite3.connect(accounts := tmp_path / "accounts.db")) as other:
        other.execute("CREATE TABLE money (amount)")
    for file in (letter, accounts, kith.home.database):
        with pytest.raises(BadInput, match="left alone"):
            await kith.engine.backups.save(file)

    await kith.engine.backups.restore((await kith.engine.backups.save(backup)).file)
    assert await names(kith) == ["kept", "newer"]
    assert (await kith.engine.backups.save(tmp_path)).file.parent == tmp_path


@pytest.mark.parametrize("damage", DAMAGE)
async def test_a_damaged_database_is_set_aside_and_the_backup_is_named(kith, backup, damage):
    await kith.stop()
    kith.home.database.write_bytes(damaged := DAMAGE[damage](kith.home.database.read_bytes()))

    for _attempt in range(2):
        with pytest.raises(NeedsRestore, match="damaged") as refusal:
            await kith.start()
        assert refusal.value.backup == backup
        assert refusal.value.remedy.endswith(f"kith restore {backup}")
    await restore_while_stopped(kith, backup)

    assert await names(kith) == ["kept"]
    assert [file.read_bytes() for file in kith.home.data.glob("damaged-*.db")] == [damaged]


async def test_the_backup_that_is_named_is_the_newest_sound_one(kith, backup):
    await kith.until("12:00")
    await kith.stop()
    backups_in(kith.home)[0].write_bytes(b"")
    kith.home.database.unlink()

    with pytest.raises(NeedsRestore, match="is missing") as refusal:
        await kith.start()
    assert refusal.value.backup == backup


async def test_with_no_backup_kith_starts_empty_only_when_told_to(kith):
    await kith.stop()
    kith.home.database.write_bytes(b"scribble")

    with pytest.raises(NeedsRestore, match="restore --empty"):
        await kith.start()
    await restore_while_stopped(kith, None)
    assert await names(kith) == []


async def test_damage_in_a_large_database_is_found_by_the_backup_and_displaces_none(kith, backup, monkeypatch):
    monkeypatch.setattr(schema, "CHECKED_AT_START_BYTES", 0)
    await kith.stop()
    with closing(sqlite3.connect(kith.home.database)) as database:
        [page] = database.execute("SELECT rootpage FROM sqlite_master WHERE name = 'questions'").fetchone()
    with kith.home.database.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(bytes(PAGE))
    await kith.start()
    await kith.until("12:00")

    assert "is damaged" in kith.screen.heard[0].spoken
    assert backups_in(kith.home) == [backup]
    assert (await database_check(kith)).backup == backup
    restored = await kith.engine.backups.restore(backup)
    assert (restored.previous.name[:8], await names(kith)) == ("damaged-", ["kept"])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets nobody delete a file that is open.")
async def test_a_database_deleted_while_running_takes_nothing_more_until_it_is_restored(kith, backup):
    kith.home.database.unlink()

    with pytest.raises(KithError, match="is missing"):
        await kith.add("lost", LATER)
    assert (await database_check(kith)).backup == backup
    await kith.engine.backups.restore(backup)
    await kith.off_until("09:00")
    assert await names(kith) == ["kept"]
