import os

import pytest

from tests.support.at_the_windows import said
from tests.ui.settings.at_the_page import NO_HOTKEY
from ui.settings.file import MISTAKE


async def test_each_way_of_saving_is_noticed_again_and_again(at):
    for minutes in (1, 2):
        await at.edit_by_hand(f"notify.snooze_minutes = {minutes}\n")
        assert at.settings.now.notify.snooze_minutes == minutes

        at.settings.path.write_text(f"{NO_HOTKEY}notify.snooze_minutes = {minutes}0\n")
        await at.noticed()
        assert at.settings.now.notify.snooze_minutes == minutes * 10


@pytest.mark.skipif(os.name != "posix", reason="This test needs links.")
async def test_a_file_that_is_linked_from_the_dotfiles_is_followed_there(at, tmp_path):
    (dotfiles := tmp_path / "dotfiles").mkdir()
    (dotfiles / "kith.toml").write_text(NO_HOTKEY)
    at.settings.path.unlink()
    at.settings.path.symlink_to(dotfiles / "kith.toml")
    await at.noticed()

    for minutes in (1, 2):
        (dotfiles / "new").write_text(f"{NO_HOTKEY}notify.snooze_minutes = {minutes}\n")
        (dotfiles / "new").replace(dotfiles / "kith.toml")
        await at.noticed()
        assert at.settings.now.notify.snooze_minutes == minutes


async def test_a_mistake_pops_up_once_and_goes_when_it_is_mended(at, user, monkeypatch):
    monkeypatch.setattr("app.base.live_settings.SAVING_SECONDS", 0)
    await at.edit_by_hand("[time\n")
    assert MISTAKE in said(user.popups)
    await user.click(user.popups, "Dismiss")
    await at.edit_by_hand("[time\n# still\n")
    assert not user.popups.isVisible()

    await at.edit_by_hand("[time]\nmorning = early\n")
    assert any("line 3" in text for text in said(user.popups))
    await at.edit_by_hand("[time]\n")
    assert not user.popups.isVisible()
