"""Creating, upgrading and refusing a database."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from app.base import schema
from app.base.backups import backups_in
from app.base.database import engine_for, metadata
from app.base.home import Home
from tests.support.virtual import VirtualKith

NOW = datetime(2027, 3, 1, 7, tzinfo=UTC)
NINE = int(NOW.timestamp() + 3600) * 1000
FIRST_RELEASES_DATA = f"""
    INSERT INTO tasks (id, description, schedule, created_at, changed_at, action, status, next_fire, planned_in,
        created_by, tags, priority, respects_pause, must_do, built_in, fire_count, failures, searched)
    VALUES ('old', 'pills', '{{"type": "recurring", "cron": "0 9 * * *"}}', 0, 0, '{{"type": "notify"}}', 'active',
        {NINE}, 'Europe/Berlin', 'Kith', '["health"]', 'medium', 0, 0, 0, 1, 0, 'pills');
    INSERT INTO runs VALUES ('old', 1000, 'succeeded', 1000, 1000);
    INSERT INTO messages VALUES (1, 'm', 'pills', 1000, 1000, 'reminder', 'old', 0, 'medium', 0, 'desktop', 'open',
        NULL, NULL);
    INSERT INTO deliveries VALUES ('m', 'desktop', 'delivered', '', 1, NULL, NULL);
"""


def sql(path, statements):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(statements)


def shape(path):
    """Every table's columns, keys, indexes and triggers, whatever the order in which they were made."""
    with closing(sqlite3.connect(path)) as database:
        things = database.execute("SELECT type, name, sql FROM sqlite_master WHERE name NOT LIKE '%alembic%'")
        return {
            (kind, name): sorted(
                line.strip(" \t,") for line in (text or "").replace(", ", "\n").splitlines() if line.strip()
            )
            for kind, name, text in things
        }


def migrated(path, target):
    path.touch()
    schema.migrate(path, target)
    return path


@pytest.fixture
def home(tmp_path):
    home = Home.at(tmp_path / "home")
    home.create()
    return home


@pytest.fixture
def first_release(home):
    sql(migrated(home.database, "0001"), f"PRAGMA journal_mode=WAL; {FIRST_RELEASES_DATA}")
    return home


def test_the_revision_is_that_of_the_last_migration():
    assert ScriptDirectory(str(schema.MIGRATIONS)).get_heads() == [schema.REVISION]


def test_the_migrations_give_the_tables_that_the_code_declares(tmp_path):
    """Alembic knows neither FTS5's own tables nor triggers. The next test compares those."""
    options = {"include_name": lambda name, kind, _: not (kind == "table" and name.startswith("recall_words"))}
    with engine_for(migrated(tmp_path / "migrated.db", "head")).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection, opts=options), metadata) == []


def test_the_real_program_creates_just_what_the_migrations_give(home, tmp_path):
    kith = Path(sys.executable).with_name("kith")
    subprocess.run([kith, "inbox"], env=os.environ | {"KITH_HOME": str(home.data)}, check=True, capture_output=True)

    assert shape(home.database) == shape(migrated(tmp_path / "migrated.db", "head"))


async def test_the_database_is_logged_synced_and_checks_its_keys(home):
    schema.prepare(home, NOW)

    with engine_for(home.database).connect() as connection:
        pragmas = ("journal_mode", "synchronous", "foreign_keys")
        assert [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in pragmas] == ["wal", 2, 1]


async def test_data_from_the_first_revision_is_backed_up_upgraded_and_still_rings(first_release):
    async with VirtualKith(first_release.data) as kith:
        [backup] = backups_in(kith.home)
        await kith.until("09:00")

        assert [(message.text, message.state, message.deliveries[0].status) for message in await kith.inbox()] == [
            ("pills", "open", "delivered"),
            ("pills", "expired", "delivered"),
        ]
    assert backup.name.startswith("before-upgrade")
    with closing(sqlite3.connect(backup)) as old:
        assert old.execute("SELECT version_num, id FROM alembic_version, tasks").fetchall() == [("0001", "old")]


def test_an_upgrade_that_fails_leaves_the_database_as_it_was(first_release):
    sql(
        first_release.database,
        "CREATE TRIGGER no BEFORE UPDATE ON alembic_version BEGIN SELECT RAISE(ABORT, 'no'); END",
    )
    before = shape(first_release.database)

    with pytest.raises(Exception, match="IntegrityError"):
        schema.prepare(first_release, NOW)
    assert shape(first_release.database) == before


def test_a_database_from_a_newer_release_is_refused_and_left_alone(home):
    schema.prepare(home, NOW)
    sql(home.database, "UPDATE alembic_version SET version_num = '9999'")
    before = home.database.read_bytes()

    with pytest.raises(schema.TooNew, match="newer release"):
        schema.prepare(home, NOW)
    assert home.database.read_bytes() == before


async def test_a_backup_from_the_first_revision_can_be_restored(kith, tmp_path):
    sql(old := migrated(tmp_path / "old.db", "0001"), FIRST_RELEASES_DATA)
    await kith.engine.backups.restore(old)
    await kith.until("09:00")

    assert kith.screen.titles == ["pills"]
    assert schema.is_ready(kith.home)
