import pytest
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from app.autonomy import queue
from app.autonomy.action import Action
from app.autonomy.approval import Sequel
from tests.support.at_the_windows import buttons, said
from tests.support.calendars import event, with_file
from tests.ui.settings.at_the_page import AtThePage

LINK = "https://meet.google.com/abc-defg-hij"


def window(title):
    [found] = [each for each in QApplication.topLevelWidgets() if each.isVisible() and each.windowTitle() == title]
    return found


async def test_check_now_answers_even_when_there_is_nothing(user):
    await user.choose("Check now")
    assert "Nothing to announce" in said(window("Check now"))

    await user.kith.engine.settings.change({"calendars": [{"source": "missing.ics"}]})
    await user.choose("Check now")
    assert "Kith could not check everything" in said(window("Check now"))


async def test_current_work_is_set_seen_and_cleared_from_the_tray(user):
    await user.choose("Set current work")
    await user.press("Return")
    assert "The work needs a title." in said(window("Current work"))
    await user.type("R&D report")
    await user.press("Return")
    assert "Working on: R&D report" in user.menu

    await user.choose("Working on", "Clear")
    assert await user.kith.engine.heartbeat.signals.work() is None
    assert "Set current work" in user.menu


@pytest.mark.parametrize(("label", "state"), [("Approve", "approved"), ("Deny", "denied")])
async def test_an_approval_is_counted_in_the_tray_and_decided_in_the_inbox_with_its_whole_text(user, label, state):
    async def asker(approval):
        decided.append(approval.state)
        return Sequel()

    decided, command, engine = [], "echo <b>one</b>\n" + "x " * 400 + "&& last", user.kith.engine
    engine.approvals.register("test", asker)
    petition = queue.Petition(Action("run_command", "Run a command", command), "It is not allowed alone.", "test", "")
    await engine.database.write(lambda tx: queue.ask(tx, petition, engine.clock.now()))
    await user.settle()
    await user.choose("1 waiting for approval")
    await user.press("Down", "Return")
    assert user.dialog.findChild(QPlainTextEdit).toPlainText() == f"Run a command?\n{command}"
    await user.click(user.dialog, label)
    assert (decided, f"{state.capitalize()} today at 08:00" in user.rows[0]) == ([state], True)
    assert "approval" not in user.menu[0]


async def test_a_nudge_can_be_joined_explained_and_quieted_and_the_tab_takes_that_back(user, monkeypatch):
    monkeypatch.setattr("webbrowser.open", lambda link: opened.append(link) or True)
    opened = []
    await with_file(user.kith, event("Standup", "20270301T081000", f"URL:{LINK}"))
    await user.kith.press("Why?")
    await user.settle()
    assert {"A meeting is announced 15 minutes ahead.", "Decided by a rule · It cost nothing"} <= set(said(user.dialog))

    await user.click(user.dialog, "Close")
    await user.open("inbox")
    await user.press("Down", "Ctrl+G", "Ctrl+L")
    assert opened == [LINK]
    assert "No more nudges about meetings called “Standup”." in said(user.shell.window)

    page = await user.open("settings/Heartbeat")
    assert {"Meetings called “Standup”", "Standup starts in 10 minutes"} <= set(said(page))
    await user.click(page, "Undo")
    assert await user.kith.engine.heartbeat.quieting.all() == []
    await user.press("Ctrl+Z")
    assert len(await user.kith.engine.heartbeat.quieting.all()) == 1


async def test_the_tab_changes_the_settings_and_the_watch_list(user):
    at = AtThePage(user, await user.open("settings/Heartbeat"))
    await at.choose("Rhythm", "Every hour")
    await at.enter("Minutes before a meeting", "5")
    await at.enter("Nudges a day", "3")
    await at.enter("Tell me if…", "")
    assert "Say what to watch for." in at.words
    await at.enter("Tell me if…", "the landlord writes")
    assert "the landlord writes" in said(at.page)
    await user.click(at.page, "Check now")
    assert "Why?" in buttons(at.page)
    await user.click(at.page, "Remove")
    at.control("Speak up when something needs me").click()
    await user.settle()

    assert await user.kith.engine.heartbeat.watches.all() == []
    assert at.saved["da"] == {
        "heartbeat_schedule": "0 * * * *",
        "meeting_lead_minutes": 5,
        "nudges_per_day": 3,
        "enabled": False,
    }
