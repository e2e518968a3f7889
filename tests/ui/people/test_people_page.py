"""The People page, by keys and clicks."""

import pytest

from tests.support.at_the_windows import buttons, said
from ui.window.main import LEAST_SIZE


@pytest.fixture
async def book(user):
    book = user.kith.engine.people.book
    await book.add("Ann <b>Bold</b> & Co", notes="<i>Sails.</i>")
    await book.add("Pat", every="week")
    await book.add("Pat Lee", handles=("pat@example.org",))
    await book.contact("Pat", "10 days ago")
    await user.wait_until("10:00")
    user.shell.window.resize(920, 620)
    return book


async def test_a_newcomer_adds_someone_and_a_mistake_keeps_the_input(user):
    page = await user.open("people")
    assert "Nobody is here yet" in said(page)

    await user.press("Ctrl+M")
    await user.type("Pat Lee")
    user.dialog.handles.setText("pat at home")
    user.dialog.every.setEditText("every 10 days")
    await user.press("Return")
    assert "no mail address" in user.dialog.error.text()
    user.dialog.handles.setText("Pat@example.org, +1 555 0100")
    await user.press("Return")

    assert user.rows == ["Keeping in touch", "Pat Lee, in 10 days, Every 10 days"]
    assert {"pat@example.org", "+15550100", "No contact yet"} <= set(said(page.card))


async def test_the_choice_follows_someone_who_is_no_longer_overdue_and_undo_takes_it_back(user, book):
    page = await user.open("people")
    assert user.titles == ["Overdue", "Pat", "Others", "Ann <b>Bold</b> & Co", "Pat Lee"]

    await user.press("Ctrl+D", "Ctrl+I")
    assert user.rows[:2] == ["Keeping in touch", "Pat, in 7 days, VIP · Every week"]
    assert "Last contact today" in said(page.card)
    await user.press("Ctrl+Z", "Ctrl+Z")

    assert user.rows[:2] == ["Overdue", "Pat, 3 days over, Every week"]


async def test_searching_shows_the_card_with_its_text_as_text(user, book):
    page = await user.open("people")
    await user.press("Ctrl+F")
    await user.type("sails")

    assert user.titles == ["Ann <b>Bold</b> & Co"]
    assert "<i>Sails.</i>" in said(page.card)
    await user.type("x")
    assert ("Nobody fits “sailsx”" in said(page), page.card.isVisible()) == (True, False)


async def test_merging_from_the_card_or_the_dialog_and_undoing_it(user, book):
    page = await user.open("people")
    await user.click(page.card, "Merge")
    assert "pat@example.org" in said(page.card)
    await user.click(page.card, "Undo")
    assert len(await book.all()) == 3

    await user.press("Ctrl+G")
    await user.type("ann")
    await user.press("Return")

    assert [each.name for each in await book.all()] == ["Pat", "Pat Lee"]


async def test_the_cadence_is_changed_on_the_card_which_keeps_the_keyboard(user, book):
    await user.open("people")
    await user.press("Return", "Down", "Down")

    assert (await book.show("Pat")).person.every == "every month"


async def test_editing_takes_an_address_away_and_removing_asks_first(user, book):
    page = await user.open("people")
    await user.press("End", "Ctrl+E")
    user.dialog.handles.setText("lee@example.org")
    await user.press("Return")
    assert (await book.show("Pat Lee")).person.addresses == ("lee@example.org",)

    await user.click(page.card, "Remove…")
    assert len(await book.all()) == 3
    await user.click(user.dialog, "Remove")

    assert (user.titles[-1], page.card.profile.person.name) == ("Ann <b>Bold</b> & Co", "Pat")


async def test_a_narrow_window_shows_the_list_or_the_card(user, book):
    user.shell.window.resize(*LEAST_SIZE)
    page = await user.open("people")
    assert (page.rows.isVisible(), page.card.isVisible()) == (True, False)

    await user.press("Return")
    assert (page.rows.isVisible(), "Back to the list (Esc)" in buttons(page.card)) == (False, True)
    await user.press("Esc")

    assert page.rows.hasFocus()
