from datetime import timedelta

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from app.base.errors import Unavailable
from tests.support.at_the_windows import buttons, said
from ui import receipts


async def test_without_notifications_the_reminder_pops_up_and_its_buttons_work(user):
    user.kith.screen.error = Unavailable("Kith is not allowed to show notifications.")
    await user.kith.remind("at 9am to stretch")
    await user.wait_until("09:00")
    assert "stretch" in said(user.popups)

    await user.click(user.popups, "Snooze")
    assert "stretch" not in said(user.popups)
    await user.wait_until(timedelta(minutes=10))
    await user.click(user.popups, "Done")

    [message] = await user.kith.inbox()
    assert message.state == "completed"
    assert ("popup", "delivered") in [(each.channel, each.status) for each in message.deliveries]


async def test_a_reminder_that_the_desktop_shows_gets_no_second_pop_up(user):
    await user.kith.remind("at 9am to stretch")
    await user.wait_until("09:00")

    assert user.kith.screen.titles == ["stretch"]
    assert "stretch" not in said(user.popups)


async def test_what_must_be_done_shows_despite_do_not_disturb_and_goes_only_when_answered(user):
    await user.kith.ask("make sure I take my pills at 9am")
    await user.click(user.popups, "Not now")
    await user.wait_until("09:20")

    assert said(user.popups).count("take my pills") == 1
    assert set(buttons(user.popups)) == {"Done", "Snooze", "Skip"}

    await user.kith.ask("took my pills")
    await user.settle()
    assert not user.popups.isVisible()


async def test_a_crowd_of_pop_ups_fits_the_screen_and_never_pushes_out_what_must_be_done(user):
    user.kith.screen.error = Unavailable("There are no notifications.")
    await user.kith.ask("make sure I take my pills at 9am")
    for minute in range(1, 5):
        await user.kith.add(
            f"errand {minute}\n" + "a long line " * 150, {"type": "once", "at": f"2027-03-01T09:0{minute}"}
        )
    await user.wait_until("09:04")

    assert {"take my pills", "errand 4"} <= set(said(user.popups))
    assert any("more will follow" in text for text in said(user.popups))
    assert user.popups.screen().availableGeometry().contains(user.popups.geometry())


async def test_markup_in_a_message_stays_text(user):
    user.kith.screen.error = Unavailable("There are no notifications.")
    await user.kith.engine.messages.notify("<b>bold</b> & <img src=x>")
    await user.settle()

    [label] = [each for each in user.popups.findChildren(QLabel) if each.text() == "<b>bold</b> & <img src=x>"]
    assert label.textFormat() == Qt.TextFormat.PlainText


async def test_a_double_click_on_done_answers_one_reminder_and_not_the_next_as_well(user, monkeypatch):
    for medicine in ("warfarin", "digoxin"):
        await user.kith.ask(f"make sure I take {medicine} at 9am")
    await user.wait_until("09:00")
    monkeypatch.setattr(user.popups, "_seconds", lambda: 10**6)
    await user.click(user.popups, "Done")
    await user.click(user.popups, "Done")

    assert sorted(message.state for message in await user.kith.inbox()) == ["completed", "open"]


async def test_a_start_with_no_window_says_what_was_left_unanswered(user):
    await user.kith.remind("at 9am to stretch")
    await user.wait_until("09:00")
    user.shell.recall(1)
    assert "1 reminder still waiting" in said(user.popups)

    await user.kith.ask("done")
    await user.settle()
    assert "1 reminder still waiting" not in said(user.popups)


async def test_a_key_dismisses_the_pop_ups_but_not_what_must_be_done(user):
    await user.kith.ask("make sure I take my pills at 9am")
    await user.wait_until("09:00")
    await user.open("today")
    user.shell.window.activateWindow()
    await user.settle()
    assert "Start Kith when you log in?" in said(user.popups)

    await user.press("Shift+Esc")
    assert set(buttons(user.popups)) == {"Done", "Snooze", "Skip"}

    user.popups.say("offer", "An offer", stays=True)
    QTest.keyClick(user.popups, Qt.Key.Key_Escape)
    assert {"An offer", "take my pills"} & set(said(user.popups)) == {"take my pills"}


async def test_a_pop_up_regains_its_height_when_the_compositor_answers_with_an_earlier_one(user):
    user.popups.say("first", "Saved", stays=True)
    earlier = user.popups.size()
    user.popups.say("second", "An offer", "With a reason.", stays=True)
    await user.settle()
    needed = user.popups.height()

    user.popups.windowHandle().resize(earlier)
    await user.settle()

    assert user.popups.height() == needed > earlier.height()


async def test_on_wayland_a_receipt_is_a_passing_notification_and_a_pop_up_only_failing_that(user, monkeypatch):
    monkeypatch.setattr(receipts, "PASSING_MILLISECONDS", 0)
    screen = user.kith.screen
    user.popups.divert = receipts.Receipts(screen, user.popups, user.shell.jobs).show
    await user.open("quick-ask")
    await user.type("at 9am to stretch")
    await user.press("Return")

    [receipt] = screen.heard
    assert ("stretch" in receipt.title, [each.label for each in receipt.buttons]) == (True, ["Undo"])
    assert receipt.title not in said(user.popups)
    await user.sees(lambda: not screen.showing, "the receipt to go")

    screen.error = Unavailable("There are no notifications.")
    receipt.buttons[0].press()
    await user.sees(lambda: "Undone" in said(user.popups), "the pop-up")


async def test_the_offer_to_start_at_login_gives_way_to_the_interviews_own(user):
    await user.kith.remind("at 9am to stretch")
    wizard = await user.open("interview")
    assert "Start Kith when you log in?" in said(user.popups)

    await user.press(*["Return"] * 5)

    assert ("Kith is ready" in said(wizard), user.popups.isVisible()) == (True, False)
