"""The Tools tab, with a real MCP server and the real keyring."""

import json

import pytest
from PySide6.QtWidgets import QApplication, QWidget

from app.base import keychain
from tests.support.at_the_windows import buttons, said
from tests.support.mcp_server import TOKEN
from tests.ui.conftest import theme, user, user_home  # noqa: F401
from tests.ui.settings.conftest import at as at_the_page  # noqa: F401
from tests.ui.settings.real_keyring import RealKeyring

WAY_IN, EXTRAS = "Command or address", "Variables or headers"


@pytest.fixture
async def at(at_the_page):  # noqa: F811
    await at_the_page.turn_to("Tools")
    return at_the_page


def control(window, name):
    return next(each for each in window.findChildren(QWidget) if each.accessibleName() == name and each.isVisible())


async def press(at, name):
    control(at.user.dialog or at.page, name).click()
    await at.user.settle()


async def fill(at, name, text):
    box = control(at.user.dialog, name)
    box.selectAll()
    (box.insert if name == "Name" else box.insertPlainText)(text)
    await at.user.settle()


def words(at):
    return "\n".join(said(at.user.dialog))


async def undo(at):
    at.user.shell.window.activateWindow()
    await at.user.click(at.user.shell.window, "Undo (Ctrl+Z)")


async def test_a_pasted_server_is_tested_then_saved_with_its_token_in_the_keyring(desktop, at, mcp_url, monkeypatch):
    RealKeyring(desktop, monkeypatch)
    notes = {"url": mcp_url, "headers": {"Authorization": "Bearer <YOUR_TOKEN>"}}
    await press(at, "Add a server")
    await fill(at, WAY_IN, json.dumps({"mcpServers": {"notes": notes, "second": {"command": "no-such-program"}}}))
    await press(at, "Test")
    assert "Put your own value in place of “<YOUR_TOKEN>”." in words(at)

    await fill(at, EXTRAS, "Authorization: Bearer mistyped")
    await press(at, "Test")
    assert ("refused Kith (401)" in words(at), "Save" in buttons(at.user.dialog)) == (True, False)

    await fill(at, EXTRAS, f"Authorization: Bearer {TOKEN}")
    await press(at, "Test")
    assert "It works, and has 6 tools.\n1 token will go to the keyring." in words(at)
    assert (at.settings.now.mcp_servers, await keychain.keyring_names()) == ((), [])

    await press(at, "All or none")
    await press(at, "Save")
    assert "Tick at least one tool." in words(at)
    await press(at, "Offer add_note")
    await press(at, "Save")
    assert control(at.user.dialog, "Name").text() == "second"
    await press(at, "Cancel")

    marked = {"Authorization": "Bearer {secret:mcp-notes-authorization}"}
    assert at.saved["mcp_servers"] == [{"name": "notes", "url": mcp_url, "headers": marked, "tools": ["add_note"]}]
    assert await keychain.secret("mcp-notes-authorization") == TOKEN
    assert "1 of 6 tools\nadd_note" in at.words
    await press(at, "Test notes")
    assert "notes works." in said(at.user.shell.window)


async def test_with_no_keyring_a_token_is_saved_nowhere(at, mcp_url):
    await press(at, "Add a server")
    await fill(at, WAY_IN, mcp_url)
    await fill(at, EXTRAS, f"Authorization: Bearer {TOKEN}")
    await press(at, "Test")
    await press(at, "Save")

    assert "Not saved. There is no keyring on this desktop." in words(at)
    assert (at.settings.now.mcp_servers, TOKEN in control(at.user.dialog, EXTRAS).toPlainText()) == ((), True)


async def test_a_server_is_edited_switched_off_and_removed_and_each_is_undone(at, mcp_url, monkeypatch):
    monkeypatch.setenv("KITH_SECRET_NOTES", TOKEN)
    notes = {"name": "notes", "url": mcp_url, "headers": {"Authorization": "Bearer {secret:notes}"}}
    both = [notes | {"timeout_seconds": 5}, {"name": "gone", "command": "no-such-program"}]
    await at.settings.change({"mcp_servers": both})
    await at.user.settle()
    assert at.words.count("Not started yet") == 2
    await press(at, "Test gone")
    await press(at, "Test notes")
    assert "It does not work\nThere is no program “no-such-program”." in at.words

    await press(at, "Edit notes")
    await fill(at, "Name", "Gone")
    await press(at, "Save")
    assert "Another server has this name." in words(at)
    await fill(at, "Name", "vault")
    await press(at, "Save")
    assert at.saved["mcp_servers"] == [both[0] | {"name": "vault"}, both[1]]
    await undo(at)

    await press(at, "Use notes")
    assert ("Switched off" in at.words, await at.user.kith.engine.mcp.tools()) == (True, [])
    await undo(at)
    await press(at, "Remove notes")
    assert (at.saved["mcp_servers"], "6 tools" in at.words) == (both[1:], False)
    await undo(at)
    assert (at.saved["mcp_servers"], "6 tools" in at.words) == (both, True)

    control(at.page, "Private hosts to allow").setFocus()
    reached = []
    for _ in range(9):
        await at.user.press("Tab")
        reached.append(QApplication.focusWidget().accessibleName())
    verbs = ("Use", "Test", "Edit", "Remove")
    assert reached == [*(f"{verb} {name}" for name in ("notes", "gone") for verb in verbs), "Add a server"]
    await at.user.press("Ctrl+Shift+N")
    assert at.user.dialog.windowTitle() == "Add an MCP server"


async def test_the_web_settings_are_checked_and_local_only_is_explained(at):
    await at.enter("Private hosts to allow", "http://Wiki.lan/start, nas:8080")
    await at.enter("Your SearXNG server", "searx.lan")
    assert at.saved["web"] == {"allowed_hosts": ["wiki.lan", "nas:8080"]}
    assert "starts with https://" in at.error("Your SearXNG server")

    await at.edit_by_hand("model.local_only = true")
    assert "The web tools are off" in at.words
