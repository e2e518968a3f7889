"""The Pulses tab of the Routines page."""

import pytest
from PySide6.QtGui import QDesktopServices

from tests.support.at_the_windows import buttons, said
from tests.support.pulses import write
from ui.routines.pulses_tab import PulsesTab


async def tab_of(user):
    tab = (await user.open("routines/Pulses")).findChild(PulsesTab)
    tab.rows.enter()
    await user.settle()
    return tab


def rows(tab):
    content = tab.rows.content
    return [content.index(row).data() for row in range(content.rowCount())]


@pytest.fixture
def opened(monkeypatch):
    paths = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: paths.append(url.toLocalFile()) or True)
    return paths


async def test_it_shows_what_is_broken_first_and_opens_its_file_and_folder(user, opened):
    folder = write(user.kith, "bad", "now and then", title="<b>Half done</b>")
    write(user.kith)
    tab = await tab_of(user)

    assert rows(tab)[1].startswith("<b>Half done</b>, The schedule “now and then” cannot be used.")
    assert rows(tab)[2:5] == ["On", "News, Today, 09:00, Every day at 09:00 · Needs a model", "Off"]
    assert "Connect a model" in buttons(tab)
    await user.press("Ctrl+E", "Ctrl+O")
    assert opened == [str(folder / "PULSE.md"), str(folder)]


async def test_a_pulse_is_run_read_and_switched_by_keys(user, scripted):
    await scripted.connect(user.kith)
    path = write(user.kith, enabled="true # for now") / "PULSE.md"
    before, tab = path.read_text(), await tab_of(user)
    scripted.say("All calm.")
    await user.press("Ctrl+R")
    assert rows(tab)[1] == "News, Today, 09:00, Every day at 09:00 · All calm."

    await user.press("Ctrl+P")
    assert (rows(tab)[0], path.read_text()) == ("Off", before.replace("true", "false"))
    await user.press("Ctrl+Z")
    assert (rows(tab)[0], path.read_text()) == ("On", before)
    await user.press("Return")
    assert user.dialog.text.toPlainText() == "All calm."


async def test_a_new_pulse_keeps_its_input_until_it_is_right(user):
    tab = await tab_of(user)
    await user.press("Ctrl+Shift+N")
    dialog = user.dialog
    dialog.name.setText("Trains")
    dialog.job.setPlainText("Look for delays.")
    dialog.schedule.setText("now and then")
    await user.click(dialog, "Create")
    assert any("cannot be used" in each for each in said(dialog))

    dialog.schedule.setText("weekdays at 7:30am")
    await user.settle()
    assert "Every weekday at 07:30" in said(dialog)
    await user.click(dialog, "Create")
    assert user.dialog is None
    assert rows(tab)[1].startswith("Trains, Tomorrow, 07:30")


async def test_its_keys_work_after_turning_to_it_from_a_pack(user, opened):
    folder = write(user.kith)
    await user.open("routines")
    await user.press("Tab", "Ctrl+Tab", "Ctrl+O")

    assert opened == [str(folder)]
