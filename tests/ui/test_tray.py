from datetime import timedelta

from PySide6.QtGui import QColor

from tests.support.at_the_windows import said
from ui.desktop.autostart import starts_at_login
from ui.theme.icons import OVERDUE
from ui.told import Told


def has_badge(user):
    return user.tray.icon().pixmap(64).toImage().pixelColor(50, 13) == QColor(OVERDUE)


async def test_the_menu_shows_what_comes_next_and_what_quitting_would_miss(user):
    assert (user.menu[0], user.menu[-1]) == ("No reminder is coming", "Quit")

    await user.kith.remind("tomorrow at 7am to run")
    await user.kith.remind("at 5pm to call R&D")
    await user.settle()
    assert user.menu[:2] == ["17:00   call R&D", "Tomorrow, 07:00   run"]
    assert user.menu[-1] == "Quit, and miss “call R&D” today at 17:00"

    await user.choose("Quit")
    assert user.quit


async def test_the_icon_shows_an_overdue_reminder_until_it_is_done(user):
    await user.kith.remind("at 9am to stretch")
    await user.settle()
    assert not has_badge(user)

    await user.wait_until("09:00")
    assert (has_badge(user), user.menu[0], user.tray.toolTip()) == (True, "1 overdue", "Kith: 1 overdue")

    await user.kith.press("Done")
    await user.settle()
    assert not has_badge(user)


async def test_the_icon_notices_a_deadline_pass(user):
    await user.kith.add("send the form", {"type": "manual"}, deadline="2027-03-01T12:00")
    await user.settle()
    await user.wait_until("12:01")

    assert has_badge(user)


async def test_mute_silences_speech_and_not_the_notification(user):
    await user.kith.remind("at 9am to stretch")
    await user.kith.remind("at 10am to walk")
    await user.choose("Mute")
    await user.wait_until("09:00")
    await user.choose("Unmute")
    await user.wait_until("10:00")

    assert (user.kith.screen.titles, user.kith.voice.titles) == (["stretch", "walk"], ["walk"])


async def test_a_pause_ends_by_itself_or_by_resume(user):
    await user.choose("Pause", "For 2 hours")
    assert "Resume (paused until today at 10:00)" in user.menu
    await user.wait_until(timedelta(hours=2, seconds=1))
    assert "Pause" in user.menu

    await user.choose("Pause", "Until tomorrow")
    assert "Resume (paused until tomorrow at 09:00)" in user.menu
    await user.choose("Resume")
    assert not (await user.kith.engine.messages.quiet()).paused


async def test_start_at_login_is_offered_with_the_first_reminder(user):
    assert not user.popups.isVisible()
    await user.kith.remind("at 9am to stretch")
    await user.click(user.popups, "Start at login")

    assert starts_at_login()


async def test_the_offer_is_made_only_once(user):
    await user.kith.remind("at 9am to stretch")
    await user.click(user.popups, "Not now")
    await user.kith.remind("at 10am to walk")
    await user.settle()

    assert (said(user.popups), starts_at_login()) == ([], False)
    assert "start at login" in Told(user.kith.home)


async def test_with_no_tray_the_first_closing_says_that_kith_runs_on(user):
    await user.open("today")
    await user.press("Ctrl+W")
    assert "Kith is still running" in said(user.popups)

    await user.open("today")
    await user.press("Ctrl+W")
    assert "Kith is still running" not in said(user.popups)
