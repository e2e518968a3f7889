"""The import's step in the wizard, and its dialog."""

import pytest

from app.transfer.writer import waiting
from tests.support.at_the_windows import buttons, said
from tests.support.virtual import once
from tests.transfer import moving
from ui.transfer.dialog import ImportDialog
from ui.transfer.offer import import_step


@pytest.fixture(autouse=True)
def no_other_places(monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "OPENCLAW_STATE_DIR", "HERMES_HOME"):
        monkeypatch.delenv(name, raising=False)


async def opened(user):
    dialog = ImportDialog(user.kith.engine, user.shell.jobs, None)
    dialog.open()
    dialog.activateWindow()
    await user.settle()
    return dialog


def listed(step):
    content = step.preview.content
    rows = range(content.rowCount())
    return [heading.title if (heading := content.heading(row)) else content.face(row).title for row in rows]


async def test_with_nothing_to_find_there_is_no_step(user):
    assert import_step(user.kith.engine, user.shell.jobs) is None


async def test_what_is_found_is_shown_first_and_kept_only_on_enter(user, user_home):
    moving.lay_out(user_home / ".hermes", moving.HERMES)
    dialog = await opened(user)

    assert "1 assistant, your name, 2 tasks, 4 memories." in said(dialog)
    assert listed(dialog.step)[:6] == ["Moving in", "Juniper", "Idris", "Paused for your review", "Digest", "Disk"]
    assert user.kith.engine.registry.primary is None

    await user.press("Return")
    assert user.kith.engine.registry.name == "Juniper"
    assert any(each.startswith("Imported 1 assistant") for each in said(dialog))

    closed = []
    dialog.finished.connect(closed.append)
    await user.press("Return")
    assert closed


async def test_a_newcomer_may_start_fresh(user, user_home):
    moving.lay_out(user_home / ".openclaw", moving.OPENCLAW)
    step, gone_on = import_step(user.kith.engine, user.shell.jobs), []
    step.finished.connect(lambda: gone_on.append(True))
    step.setWindowTitle("Meet your assistant")
    step.show()
    await user.settle()
    buttons(step)["Start fresh"].click()
    await user.settle()
    step.close()

    assert (gone_on, user.kith.engine.registry.primary, await user.kith.engine.tasks.active()) == ([True], None, [])


async def test_a_broken_file_is_named_and_another_can_be_chosen(user, tmp_path):
    moving.lay_out(tmp_path / "theirs", {"broken/jobs.json": "{\n  oops", "fine/MEMORY.md": "- <b>Tea</b> at four"})
    dialog = await opened(user)
    assert not buttons(dialog)["Import"].isEnabled()

    dialog.step.choose(str(tmp_path / "theirs" / "broken"))
    await user.settle()
    assert "jobs.json, line 2" in dialog.step.error.text()
    assert not buttons(dialog)["Import"].isEnabled()

    dialog.step.choose(str(tmp_path / "theirs" / "fine"))
    await user.settle()
    assert (listed(dialog.step), dialog.step.error.isVisible()) == (["Ready to import", "<b>Tea</b> at four"], False)
    assert buttons(dialog)["Import"].isEnabled()
    dialog.reject()


async def test_a_long_import_says_that_it_waits_for_a_reminder(user, tmp_path, monkeypatch):
    def waits():
        return any(each.startswith("Waiting for a reminder") for each in said(dialog))

    monkeypatch.setattr(waiting, "ITEMS_IN_A_SECOND", 0.01)
    moving.lay_out(tmp_path / "theirs", {"MEMORY.md": "- Tea at four"})
    await user.kith.add("stretch", once("2027-03-01T08:00:30"))
    dialog = await opened(user)
    dialog.step.choose(str(tmp_path / "theirs"))
    await user.sees(waits, "the reason for the wait")

    await user.wait_until("08:01")
    assert (waits(), buttons(dialog)["Import"].isEnabled()) == (False, True)
    dialog.reject()
