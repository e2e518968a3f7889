from datetime import timedelta

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLineEdit

from app.base.errors import Unavailable
from app.when.read import read
from tests.support.at_the_windows import buttons, said
from tests.ui.settings.at_the_page import NO_HOTKEY
from ui.desktop.autostart import starts_at_login
from ui.theme.style import tokens


def due(at, sentence):
    return f"{read(sentence, at.user.kith.engine.here.context()).schedule.at:%m-%d %H:%M}"


async def test_hours_and_dates_change_how_the_next_sentence_is_read(at):
    for name, typed in {"Morning": "7am", "Afternoon": "14", "Evening": "19.30", "Tonight": "22:15"}.items():
        await at.enter(name, typed, then="Tab")
    await at.choose("3/4 means", "3 April")
    await at.enter("Other languages for dates", "de_AT; FR,")

    parts = ("tomorrow morning", "this afternoon", "this evening", "tonight", "on 3/4")
    assert [due(at, f"remind me {part} to call") for part in parts] == [
        *("03-02 07:00", "03-01 14:00", "03-01 19:30", "03-01 22:15", "04-03 07:00")
    ]
    assert due(at, "call Ada 5. Oktober 10:00") == "10-05 10:00"
    assert (at.control("Morning").text(), at.saved["time"]["languages"]) == ("07:00", ["de", "fr"])
    assert at.settings.path.read_text().startswith(NO_HOTKEY)


async def test_the_next_snooze_lasts_as_long_as_was_just_set(at, user):
    await user.kith.remind("at 9am to stretch")
    await user.wait_until("09:00")
    await at.enter("Minutes until it rings again", "25")
    await user.kith.engine.conversation.ask("snooze")

    await user.wait_until(timedelta(minutes=24))
    assert len(user.kith.screen.heard) == 1
    await user.wait_until(timedelta(minutes=1))
    assert len(user.kith.screen.heard) == 2


async def test_the_theme_follows_the_page_and_the_file(at):
    light = tokens().page
    await at.choose("Theme", "Dark")
    assert tokens().page != light

    await at.edit_by_hand('ui.theme = "light"\n')
    assert (tokens().page, at.control("Theme").currentText()) == (light, "Light")


@pytest.mark.parametrize(
    ("name", "typed", "error"),
    [
        ("Evening", "25:00", "There is no time of day 25:00."),
        ("Minutes until it rings again", "0", "Type a whole number from 1 to 1440."),
        ("Other languages for dates", "de, xx", "“xx” is not a language's code, as de is for German."),
        ("Quiet from", "bedtime", "Type a time of day, such as 22:00 or 10pm."),
        ("Quiet until", "10pm", "Quiet hours need a start and a different end."),
        ("Port", "<b>80</b>", "Type a whole number from 0 to 65535."),
    ],
)
async def test_an_error_stands_beside_its_field_and_keeps_the_input_until_esc(at, user, name, typed, error):
    before = at.control(name).text()
    await at.enter(name, typed)
    assert (at.error(name), at.control(name).text(), at.settings.path.read_text()) == (error, typed, NO_HOTKEY)

    await user.press("Esc")
    assert (at.error(name), at.control(name).text()) == ("", before)


async def test_a_hand_edit_shows_at_once_except_in_the_field_that_is_being_typed_in(at, user):
    await at.enter("Morning", "6:4", then=None)
    await at.edit_by_hand('[time]\nmorning = "10:00"\nevening = "17:00"\n')
    assert (at.control("Morning").text(), at.control("Evening").text()) == ("6:4", "17:00")

    await user.type("5")
    await user.press("Ctrl+W")
    assert at.saved["time"] == {"morning": "06:45", "evening": "17:00"}


async def test_a_broken_file_is_named_with_its_line_and_left_alone_until_it_is_mended(at, user):
    await at.edit_by_hand("[time]\nmorning = early\n")
    broken = at.settings.path.read_text()
    await at.enter("Evening", "19:00")
    await at.choose("3/4 means", "3 April")

    assert "Line 3: Invalid value." in at.words
    assert at.error("Evening") == at.error("3/4 means") == "Not saved: mend the settings file first."
    assert at.settings.path.read_text() == broken

    await at.edit_by_hand('[time]\nmorning = "06:00"\n')
    assert "mistake" not in at.words
    assert (at.control("Evening").text(), at.control("3/4 means").currentText()) == ("19:00", "As the system")


async def test_quiet_hours_can_trade_ends_and_come_back_as_they_were(at, user):
    await at.enter("Quiet from", "8am", then="Tab")
    await at.enter("Quiet until", "10pm")
    assert (at.saved["notify"]["quiet_hours"], at.error("Quiet from")) == ("08:00-22:00", "")

    for hours in ("", "08:00-22:00"):
        buttons(at.page)["Keep quiet hours"].click()
        await user.settle()
        assert (at.settings.now.notify.quiet_hours, at.control("Quiet from").isEnabled()) == (hours, bool(hours))


async def test_start_at_login_is_the_systems_own_entry(at):
    box = buttons(at.page)["Start Kith at login"]
    for wanted in (True, False):
        box.click()
        assert starts_at_login() == box.isChecked() == wanted


async def test_the_users_name_is_asked_by_the_interview_and_can_then_be_changed(at, user):
    name, engine = "What your assistant calls you", user.kith.engine
    assert ("Meet your assistant" in buttons(at.page), at.control(name).isVisible()) == (True, False)

    await engine.identities.interview({"principal": "Maya", "name": "Juno"})
    await user.settle()
    assert ("Meet your assistant" in buttons(at.page), at.control(name).text()) == (False, "Maya")

    await at.enter(name, "x" * 1000)
    assert at.error(name).startswith("This has 1,000 characters")
    await at.enter(name, "Zoë")
    assert engine.registry.primary.relationship.principal == "Zoë"


async def test_a_test_message_arrives_and_a_sample_says_why_it_was_not_heard(at, user):
    await at.turn_to("Notifications")
    await user.click(at.page, "Send a test message")
    assert ("Sent." in said(at.page), len(user.kith.screen.heard)) == (True, 1)

    await at.turn_to("Voice")
    user.kith.voice.error = Unavailable("There is no sound device.")
    await user.click(at.page, "Play a sample")
    assert "There is no sound device." in at.words


async def test_the_next_message_sounds_as_was_just_chosen(at, user):
    for sound in ("A chime", "No sound", "Spoken words"):
        await at.choose("A message comes with", sound)
        await user.kith.engine.messages.notify(sound)
        await user.settle()

    assert [(each.title, each.chime) for each in user.kith.voice.heard] == [("A chime", True), ("Spoken words", False)]


async def test_a_device_that_is_unplugged_stays_chosen(at):
    await at.edit_by_hand('voice.output_device = "Travel headset"\n')
    await at.turn_to("Voice")
    assert at.control("Output device").currentText() == "Not connected: Travel headset"

    await at.choose("Output device", "The system's choice")
    assert at.saved["voice"]["output_device"] == ""


async def test_a_click_elsewhere_saves_what_was_typed(at, user):
    await at.enter("Minutes until it rings again", "25", then=None)
    QTest.mouseClick(at.page.window().windowHandle(), Qt.MouseButton.LeftButton, pos=QPoint(600, 500))
    await user.settle()

    assert at.settings.now.notify.snooze_minutes == 25


async def test_the_wheel_over_a_list_of_choices_changes_nothing(at, user):
    box = at.control("Theme")
    box.setFocus()
    plain = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(box, wheel := QWheelEvent(QPointF(5, 5), QPointF(), QPoint(), QPoint(0, -120), *plain))
    await user.settle()

    assert (box.currentIndex(), wheel.isAccepted(), at.settings.path.read_text()) == (0, False, NO_HOTKEY)


async def test_every_control_has_a_name_and_tab_goes_down_the_page(at, user):
    for kind in (QLineEdit, QComboBox):
        assert all(each.accessibleName() for each in at.page.findChildren(kind))
    reached = []
    for _ in range(12):
        await user.press("Tab")
        focused = QApplication.focusWidget()
        reached.append(focused.text() if isinstance(focused, QCheckBox) else focused.accessibleName())

    assert reached == [
        *("Open config.toml", "Groups of settings", "Hotkey", "Theme", "Start Kith at login", "Meet your assistant"),
        *("Morning", "Afternoon", "Evening", "Tonight", "3/4 means", "Other languages for dates"),
    ]
