import asyncio

from PySide6.QtWidgets import QApplication, QPlainTextEdit

from app.base.errors import KithError, Unavailable
from tests.support.at_the_windows import buttons, said
from ui.desktop.hotkey.purpose import NO_PORTAL
from ui.told import Told


async def test_the_inbox_says_how_each_message_travelled_and_takes_the_answer(user):
    user.kith.voice.error = Unavailable("There is no sound device.")
    await user.kith.remind("at 9am to stretch")
    await user.wait_until("09:00")
    await user.open("inbox")
    assert user.rows == ["stretch, 09:00, Waiting for you · By notification · Speech unavailable"]

    await user.press("Down", "Return")
    assert any("Speech: unavailable. There is no sound device." in text for text in said(user.dialog))
    await user.press("Esc")
    await user.open("inbox")
    await user.press("Space")
    assert "Done today at 09:00" in user.rows[0]
    await user.press("Down", "Ctrl+R")
    assert "Waiting for you" in user.rows[0]


async def test_a_long_message_can_be_read_in_full_and_copied(user):
    text = "<b>first</b>\n" + "word " * 300 + "last"
    await user.kith.engine.messages.notify(text)
    await user.open("inbox")
    await user.press("Down", "Ctrl+C", "Return")

    assert QApplication.clipboard().text() == user.dialog.findChild(QPlainTextEdit).toPlainText() == text


async def test_a_notice_counts_as_seen_once_the_inbox_is_left_and_a_reminder_does_not(user):
    await user.kith.remind("at 9am to stretch")
    await user.wait_until("09:00")
    await user.kith.engine.messages.notify("the build is green")
    await user.open("inbox")
    await user.press("Ctrl+1")

    assert [message.state for message in await user.kith.inbox()] == ["acknowledged", "open"]


async def test_health_shows_a_fault_first_with_its_remedy_and_then_the_recovery(user):
    user.kith.engine.health.register("keyring", user.kith.engine.dispatcher.check)
    user.kith.voice.error = KithError("The sound device refused.", "Plug it in.")
    page = await user.open("health")
    assert "Everything works" in said(page)

    await user.click(page, "Send a test")
    await user.click(page, "Check again")
    assert said(page).index("Plug it in.") < said(page).index("Runner")

    user.kith.voice.error = None
    await user.click(page, "Send a test")
    await user.press("F5")
    assert "Everything works" in said(page)


async def test_a_refused_hotkey_is_explained_with_a_command_to_bind_until_dismissed(user):
    await user.open("today")
    user.shell.key.problem = Unavailable("Another program has Ctrl+Alt+Space.")
    user.shell.key.changed.emit()
    banner = user.shell.window.banner
    await user.click(banner, "Copy the command")
    assert "Another program has Ctrl+Alt+Space." in said(banner)
    assert QApplication.clipboard().text().endswith("show quick-ask")

    await user.click(banner, "Dismiss")
    assert not banner.isVisible()
    assert "Another program has Ctrl+Alt+Space." in Told(user.kith.home)


async def test_another_hotkey_is_offered_only_where_one_could_be_had(user):
    await user.open("today")
    for reason, helps in (("Another program has Ctrl+Alt+Space.", True), (NO_PORTAL, False)):
        user.shell.key.problem = Unavailable(reason)
        user.shell.key.changed.emit()
        banner = user.shell.window.banner
        assert ("Choose another" in buttons(banner)) == ("another hotkey" in " ".join(said(banner))) == helps


async def test_health_shows_the_quick_checks_while_a_slow_one_is_under_way(user):
    answer = asyncio.get_running_loop().create_future()
    user.kith.engine.health.register("far away", lambda: answer, slow=True)
    user.kith.engine.health.register("near", lambda: asyncio.sleep(0, "It is here."))
    user.shell.show("health")
    page = user.shell.window.page

    await user.sees(lambda: {"It is here.", "Checking…"} <= set(said(page)), "the quick checks")
    answer.set_result("It answers.")
    await user.settle()

    assert {"It is here.", "It answers."} <= set(said(page))
