from PySide6.QtWidgets import QScrollArea

from tests.support.at_the_windows import buttons, said, texts
from tests.support.virtual import once
from ui.window.main import LEAST_SIZE


async def enabled(user):
    return [item.id for pack in await user.kith.engine.packs.choosing.listed() for item in pack.items if item.enabled]


async def test_a_pack_is_previewed_with_real_data_switched_on_and_undone(user):
    await user.kith.add("call <b>the bank</b>", once("2027-03-01T14:00"))
    page = await user.open("routines")
    await user.click(page, "Preview Morning brief")
    assert texts(user.dialog) == ["One reminder is to come: “call <b>the bank</b>” at 2 pm."]
    await user.click(user.dialog, "Close")

    await user.click(page, "Morning brief")
    assert (await enabled(user), "Next: Tomorrow, 08:00" in said(page)) == (["brief"], True)
    user.shell.window.activateWindow()
    await user.click(user.shell.window, next(name for name in buttons(user.shell.window) if name.startswith("Undo")))
    assert (await enabled(user), page.cards["morning-brief"].switch.isChecked()) == ([], False)


async def test_what_a_pack_needs_is_said_in_the_list_the_preview_and_on_enabling(user):
    page = await user.open("routines")
    assert "Needs a mailbox. Part of it needs a model." in said(page)
    await user.click(page, "Inbox triage")
    assert any("stays silent until" in each for each in said(user.shell.window))
    await user.click(page, "Preview Inbox triage")
    assert "Unread mail: it needs a mailbox. Add one in Settings, under Accounts." in said(user.dialog)


async def test_one_habit_is_switched_on_and_retimed_by_keys_and_shows_its_streak(user):
    page = await user.open("routines")
    user.shell.window.resize(*LEAST_SIZE)
    await user.click(page, "Items of Habits")
    page.cards["habits"].rows["workout"].box.setFocus()
    await user.press("Space", "Ctrl+T")
    await user.type("whenever")
    await user.press("Return")
    assert any("not a time of day" in each for each in said(user.dialog))
    user.dialog.when.setText("daily at 6pm")
    await user.press("Return")
    await user.wait_until("18:00")
    await user.kith.press("Done")
    await user.settle()

    assert (user.dialog, await enabled(user)) == (None, ["workout"])
    assert {"At 18:00", "1", "1 of 8 on · next: Tomorrow, 18:00"} <= set(said(page))
    await user.click(page, "Executive assistant")
    for card in page.cards.values():
        card.fold.click()
    await user.settle()
    assert page.findChild(QScrollArea).horizontalScrollBar().maximum() == 0


async def test_the_wizards_last_page_offers_routines_with_none_ticked(user):
    wizard = await user.open("interview")
    await user.press(*["Return"] * 5)
    await user.click(wizard, "Pick routines")
    assert await enabled(user) == []
    await user.press("Tab", "Space")
    await user.click(wizard, "Continue")

    assert (await enabled(user), "Kith is ready" in said(wizard)) == (["brief"], True)


async def test_an_assistant_that_is_imported_in_the_wizard_is_not_interviewed(user, user_home):
    (folder := user_home / ".openclaw" / "workspace").mkdir(parents=True)
    (folder / "IDENTITY.md").write_text("- **Name:** Clawd\n")
    wizard = await user.open("interview")
    assert "Next" not in buttons(wizard)
    await user.press("Ctrl+Return", "Ctrl+Return")

    assert ("Clawd is ready" in said(wizard), "Pick routines" in buttons(wizard)) == (True, True)


async def test_a_habit_that_has_rung_is_answered_on_today(user):
    await user.kith.add("call the bank", once("2027-03-01T23:30"))
    page = await user.open("routines")
    await user.click(page, "Items of Habits")
    page.cards["habits"].rows["read"].box.click()
    await user.settle()
    await user.wait_until("23:00")
    await user.open("today")
    assert user.titles == ["Today", "call the bank", "Routines", "Read a few pages"]

    await user.press("End", "Space")
    assert user.titles == ["Today", "call the bank"]
    assert (await user.kith.inbox())[0].state == "completed"
