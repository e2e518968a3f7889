"""Events on the Today page, and the Accounts tab."""

import tomllib

import pytest
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QWidget

from app.base import keychain
from tests.support.at_the_windows import buttons, said
from tests.support.calendars import calendar, event, set_up, with_file
from tests.support.dovecot import PASSWORD
from tests.support.scripted_microsoft import CODE
from tests.support.scripted_web import ScriptedWeb
from tests.support.virtual import once
from tests.support.waiting import eventually
from tests.ui.conftest import theme, user, user_home  # noqa: F401
from ui.window.day_card import EventRow

pytestmark = pytest.mark.usefixtures("children")
LINK = "https://meet.google.com/abc-defg-hij"


@pytest.fixture
def at(user):  # noqa: F811
    return user


@pytest.fixture
def opened(monkeypatch):
    links = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda link: links.append(link.toString()) or True)
    return links


def events(page):
    return [each.accessibleName() for each in page.findChildren(EventRow) if each.isVisible()]


def control(window, name):
    return next(each for each in window.findChildren(QWidget) if each.accessibleName() == name)


def saved(at):
    return tomllib.loads(at.kith.home.config.read_text())


async def accounts(at):
    page = await at.open("settings")
    page.tabs.turn_to("Accounts")
    await at.settle()
    return page


async def fill(at, verb, fields):
    for name, text in fields.items():
        control(at.dialog, name).setText(text)
    await at.click(at.dialog, verb)


async def test_today_shows_events_apart_from_tasks_and_joins_by_key(at, opened):
    await at.kith.add("Stretch", once("2027-03-01T09:00"))
    meeting = event("<b>Review</b>", "20270301T081000", "LOCATION:Room 4", f"X-GOOGLE-CONFERENCE:{LINK}")
    path = await with_file(at.kith, meeting, event("Holiday", "20270301"), event("Tomorrow", "20270302T090000"))
    page = await at.open("today")

    assert events(page) == ["Holiday, All day", "<b>Review</b>, 08:10 to 08:40, In 10 minutes · Room 4"]
    assert at.titles == ["Today", "Stretch"]
    await at.press("Ctrl+Shift+J")
    assert opened == [LINK]

    path.unlink()
    await at.wait_until("08:45")
    await eventually(lambda: QApplication.processEvents() or "Join" not in buttons(page), "the meeting to be over")
    assert any("“work” cannot be read, so events may be missing" in each for each in said(page))
    assert (len(events(page)), events(await at.open("tasks"))) == (2, [])


async def test_a_full_day_shows_what_comes_next_and_the_rest_on_request(at):
    await with_file(at.kith, *(event(f"At {hour}", f"20270301T{hour:02}0000") for hour in range(6, 16)))
    page = await at.open("today")
    assert [each.partition(",")[0] for each in events(page)] == ["At 8", "At 9", "At 10", "At 11"]
    await at.press("Ctrl+E")
    assert len(events(page)) == 10


async def test_a_mailbox_is_tested_before_it_is_saved_then_mended_and_removed(keyring, at, dovecot):
    (account := dovecot.account()).receive("Hello", "boss@example.org")
    page = await accounts(at)
    await at.click(page, "Other mailbox")
    await at.click(at.dialog, "Test and add")
    assert "Not saved. “IMAP server” is empty." in said(at.dialog)

    control(at.dialog, "Security").choose("none")
    server = {"IMAP server": "127.0.0.1", "Port": str(dovecot.port), "User": account.user, "Name": "Work"}
    await fill(at, "Test and add", server | {"Password, or app password": "wrong"})
    assert any("refused the password" in each for each in said(at.dialog))
    assert ("mailboxes" in saved(at), await keychain.keyring_names()) == (False, [])

    await fill(at, "Test and add", {"Password, or app password": PASSWORD})
    assert (at.dialog, await keychain.secret("work")) == (None, PASSWORD)
    assert "Added. Found 1 unread mail." in said(at.shell.window)

    at.shell.window.activateWindow()
    await at.settle()
    control(page, "VIPs of Work").setFocus()
    await at.type("The Boss <boss@example.org>; example.com")
    await at.press("Return")
    control(page, "Let a hosted model see Work").click()
    await at.settle()
    vips = ["boss@example.org", "example.com"]
    assert saved(at)["mailboxes"] == [account.entry("Work", vips=vips, hosted_model=True)]

    account.set_password("another")
    await at.click(page, "Check Work now")
    await at.click(page, "Password…")
    await fill(at, "Save", {"Password, or app password": "another"})
    assert [each.status for each in await at.kith.engine.sources.standing()] == ["ok"]

    await at.click(page, "Edit Work")
    await fill(at, "Save", {"Name": "Office"})
    assert [(each.name, each.status) for each in await at.kith.engine.sources.try_again()] == [("Office", "ok")]

    buttons(page)["Remove Office"].click()
    await eventually(lambda: at.dialog, "the question")
    buttons(at.dialog)["Remove"].click()
    await at.settle()
    assert ("mailboxes" in saved(at), await keychain.keyring_names()) == (False, [])


async def test_googles_secret_address_goes_to_the_keyring_or_nowhere(keyring, at, monkeypatch):
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    with ScriptedWeb(lambda _: (200, calendar("X-WR-CALNAME:Sam", event("Bad", "never")))) as feed:
        address = f"{feed.url}/private-0123456789abcdef/basic.ics"
        page = await accounts(at)
        await at.click(page, "Google")
        await fill(at, "Test and add", {"Secret address": address})
        assert ("Not saved. There is no keyring on this desktop." in said(at.dialog), saved(at).keys()) == (
            True,
            {"ui"},
        )

        monkeypatch.delenv("PYTHON_KEYRING_BACKEND")
        await at.click(at.dialog, "Test and add")

    assert saved(at)["calendars"] == [{"source": "secret:sam-address"}]
    assert await keychain.secret("sam-address") == address
    assert {"Sam", "1 warning", "“Bad” was left out: “NEVER” is not a date."} <= set(said(page))


async def test_a_sign_in_shows_its_code_and_can_be_given_up(keyring, at, microsoft, opened):
    await set_up(at.kith, calendars=[microsoft.entry("source")])
    microsoft.user_says = "authorization_pending"
    page = await accounts(at)
    await at.click(page, "Sign in…")
    buttons(at.dialog)["Save"].click()
    await eventually(lambda: CODE in said(at.dialog), "the code")

    buttons(at.dialog)["Copy and open"].click()
    assert (opened, QApplication.clipboard().text()) == ([f"{microsoft.url}/devicelogin"], CODE)
    buttons(at.dialog)["Cancel"].click()
    await at.settle()
    microsoft.user_says = "authorization_declined"
    assert (at.dialog, await keychain.keyring_names()) == (None, [])
