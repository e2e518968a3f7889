"""The Memory page, by its keys and buttons."""

from datetime import timedelta

from PySide6.QtWidgets import QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit

from tests.memory.talking import files_holding, findings, remembered
from tests.support import recalling
from tests.support.at_the_windows import buttons, said

PASSPORT = "My passport is in the blue folder"


async def first_row(user):
    user.shell.window.page.rows.enter()
    await user.settle()


async def test_a_newcomer_adds_finds_pins_and_edits(user):
    page = await user.open("memory")
    assert "Nothing is remembered yet" in said(page)
    for text in (PASSPORT, "I prefer window seats"):
        await user.press("Ctrl+M")
        user.dialog.text.setPlainText(text)
        await user.press("Ctrl+Return")
        user.shell.window.activateWindow()
        await user.settle()
    assert user.rows[0] == "I prefer window seats, Today, Preference · Added by you"

    await user.click(page, "Facts")
    assert user.titles == [PASSPORT]
    await user.press("Alt+1", "Ctrl+F")
    await user.type("passp")
    assert (user.titles, page.subtitle.text()) == ([PASSPORT], "1 found")
    await user.press("Down", "Ctrl+P", "Esc")
    assert user.titles == ["Pinned", PASSPORT, "Others", "I prefer window seats"]

    await first_row(user)
    await user.press("Return")
    user.dialog.text.setPlainText("My passport is in the safe")
    await user.click(user.dialog, "Save")
    assert user.titles[1] == "My passport is in the safe"
    await user.click(user.shell.window, "Undo (Ctrl+Z)")
    assert user.titles[:2] == ["Pinned", PASSPORT]


async def test_a_refused_memory_stays_in_its_dialog(user):
    await user.click(await user.open("memory"), "Add a memory")
    user.dialog.text.setPlainText("x" * 2001)
    await user.click(user.dialog, "Remember")

    assert "the limit is 2,000" in user.dialog.error.text()
    assert len(user.dialog.text.toPlainText()) == 2001


async def test_forgetting_is_confirmed_and_offers_to_purge_the_backups(user):
    await user.kith.ask(f"remember that {PASSPORT}")
    await user.kith.engine.backups.save()
    await user.open("memory")
    await first_row(user)

    await user.press("Del")
    assert user.dialog
    await user.press("Return")
    assert (user.dialog, await remembered(user.kith)) == (None, [PASSPORT])

    await user.click_row(PASSPORT, -24)
    buttons(user.dialog)["Also replace 1 backup that may hold it with a fresh one"].click()
    await user.click(user.dialog, "Forget")
    assert user.rows == []
    assert files_holding(user.kith.home, "passport") == []


async def test_an_older_version_is_restored_from_the_history(user):
    keeping = user.kith.engine.memories.keeping
    await keeping.add(PASSPORT)
    newer = await keeping.add("My passport is in the safe")

    await user.open(f"memory/{newer.id}")
    await user.click(user.dialog, "History")
    assert not buttons(user.dialog)["Restore"].isEnabled()
    user.dialog.rows.setCurrentIndex(user.dialog.rows.content.index(1))
    await user.click(user.dialog, "Restore")

    assert user.titles == [PASSPORT]
    await user.click(user.dialog, "Close")


async def test_a_memory_leads_to_the_conversation_that_it_came_from(user):
    await user.kith.ask(f"remember that {PASSPORT}")
    await user.open("memory")
    await first_row(user)

    await user.press("Ctrl+G")

    assert user.shell.window.page.title == "Chat"


async def test_a_conversation_is_summarised_and_forgotten(user, scripted):
    await scripted.connect(user.kith)
    scripted.say("Poor plants.")
    await user.kith.ask("my greenhouse is too cold")
    page = await user.open("memory/conversations")
    assert user.rows == ["my greenhouse is too cold, Since 08:00, Not summarised · 1 exchange · greenhouse, cold"]

    scripted.say(findings("I have a greenhouse", summary="Cold plants.", topics=["garden"]))
    await user.click(page, "Summarise now")
    assert user.rows == ["Cold plants., Since 08:00, Summarised · 1 exchange · garden"]
    assert "Summarise now" not in buttons(page)

    await user.click_row("Cold plants.", -24)
    buttons(user.dialog)["Also forget the memory drawn from it"].click()
    await user.click(user.dialog, "Forget")
    assert (user.rows, await remembered(user.kith)) == ([], ["I have a greenhouse"])


async def test_a_promise_is_ticked_off(user, scripted):
    await scripted.connect(user.kith)
    scripted.say("I promise to look up a plumber.")
    await user.kith.ask("the tap drips")
    await user.wait_until(timedelta(minutes=1))
    await user.open("memory/promises")
    assert user.titles == ["Open", "Look up a plumber"]

    await user.click_row("Look up a plumber", 20)

    assert user.titles == ["Past promises", "Look up a plumber"]


async def test_the_instructions_are_saved_and_a_shorter_history_is_confirmed(user):
    await recalling.talk(user.kith, "I once met a capybara", days_ago=40)
    memories, page = user.kith.engine.memories, await user.open("memory/options")
    page.options.instructions.setPlainText("Answer in Dutch.")
    await user.kith.remind("at 5 to stretch")
    await user.settle()
    assert page.unsaved
    await user.click(page, "Save")
    assert (await memories.keeping.instructions(), page.unsaved) == ("Answer in Dutch.", False)

    for answer, left in (("Cancel", 1), ("Erase them", 0)):
        page.options.period.choose(30)
        page.options.period.activated.emit(page.options.period.currentIndex())
        await user.click(user.dialog, answer)
        await user.wait_until(timedelta(minutes=1))
        assert (len(await memories.past.listed()), page.options.period.currentData()) == (left, 0 if left else 30)


async def test_every_control_has_a_name(user):
    page = await user.open("memory")
    await user.press("Ctrl+M")

    kinds = (QAbstractButton, QComboBox, QLineEdit, QPlainTextEdit)
    controls = [each for kind in kinds for each in page.findChildren(kind) if not each.isHidden()]
    own = [each for each in controls if not each.inherits("QToolButton") and not each.inherits("QTableCornerButton")]
    assert [each for each in own if not (each.accessibleName() or getattr(each, "text", str)())] == []
