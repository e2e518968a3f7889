import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

from app.base import sample
from app.base.home import Home
from tests.support.at_the_windows import at_the_windows, buttons, said
from tests.support.living import DAY, rate, rated_weeks, trait
from ui.growth.chart import spread


@pytest.fixture
async def grown(user):
    await user.kith.meet()
    await rated_weeks(user.kith, 2, 10)
    return await user.open("growth")


async def test_with_no_assistant_it_offers_the_interview_and_then_says_that_nothing_has_grown(user):
    page = await user.open("growth")
    assert list(buttons(page)) == ["Meet your assistant"]

    await user.kith.meet()
    await user.settle()

    assert {"Nothing has grown yet", "No trait has moved yet."} <= set(said(page))
    assert not page.grab().isNull()


async def test_the_chart_is_read_by_keyboard_and_leads_with_what_moved(user, grown):
    chart, now = grown.timeline.chart, await trait(user.kith, "enthusiasm")
    chart.setFocus(Qt.FocusReason.TabFocusReason)
    assert chart.accessibleDescription() == f"Today: enthusiasm {now}, from {now - 4}"

    await user.press("Home")
    assert chart.accessibleDescription() == f"1 Mar: enthusiasm {now - 4}, as at the start"
    heard = set()
    for _ in range(12):
        await user.press("Down")
        heard.add(chart.trait)
    assert len(heard) == 12


async def test_a_change_shows_its_evidence_and_is_undone(user, grown):
    now = await trait(user.kith, "enthusiasm")
    grown.timeline.kinds.choose("Traits")
    grown.rows.enter()
    await user.settle()
    assert f"{now - 2} → {now}" in user.rows[0]
    await user.press("Return")
    assert "Evidence: 3 ratings averaged 10 of 10." in user.dialog.text.toPlainText()

    await user.click(user.dialog, "Undo this change")

    assert await trait(user.kith, "enthusiasm") == now - 2
    assert "Undone" in user.rows[0]


async def test_a_trait_is_pinned_and_freed(user, grown):
    await user.press("Ctrl+P")
    user.dialog.high.setValue(20)
    await user.click(user.dialog, "Pin")
    assert await trait(user.kith, "enthusiasm") == 20
    assert any("Pinned: enthusiasm 20 to 20" in each for each in said(grown))

    grown.timeline.pin()
    await user.settle()
    await user.click(user.dialog, "Unpin")
    assert (await user.kith.engine.growth.reins.standing()).pins == ()


async def test_freezing_holds_growth_and_grow_now_works_once_it_is_lifted(user, grown):
    await user.press("Ctrl+Shift+F")
    assert not buttons(grown)["Grow now"].isEnabled()
    before = await trait(user.kith, "enthusiasm")
    await user.kith.asleep_until(7 * DAY)
    await rate(user.kith, 10, 10, 10)
    await user.kith.asleep_until(DAY)

    await user.press("Ctrl+Shift+F", "Ctrl+R")

    assert await trait(user.kith, "enthusiasm") > before


async def test_the_diary_is_searched_with_its_archive(user, grown):
    await user.kith.asleep_until(100 * DAY)
    await user.kith.engine.heartbeat.signals.set_work("the <b>otter</b> report")
    await user.press("Ctrl+F", "Alt+W")
    assert ("<b>otter</b>" in user.rows[0], user.rows[1], len(user.rows)) == (True, "Archived", 4)

    await user.type("otter")
    assert len(user.rows) == 1
    await user.type(" zebra")
    assert "No entry holds “otter zebra”" in said(grown)


async def test_an_opinion_is_added_judged_deleted_and_brought_back(user, grown):
    await user.press("Ctrl+M")
    await user.click(user.dialog, "Add")
    assert user.dialog.error.isVisible()
    user.dialog.findChild(QLineEdit).setText("Tea")
    await user.press("Tab")
    await user.type("Green is best.")
    await user.click(user.dialog, "Add")
    user.shell.window.activateWindow()
    grown.rows.enter()
    await user.settle()

    await user.press("Ctrl+Up", "Ctrl+Down")
    assert user.rows[0].startswith("Tea: Green is best., 66% sure")
    await user.press("Ctrl+Z")
    assert "81% sure" in user.rows[0]
    await user.press("Del")
    assert user.rows == []
    await user.press("Ctrl+Z")
    assert user.titles == ["Tea: Green is best."]


async def test_a_habit_offer_is_accepted_on_the_page(user):
    kith = user.kith
    await kith.meet()
    run = await kith.remind("every day at 7am to run")
    for _ in range(6):
        await kith.until("07:00")
        await kith.engine.answers.snooze(run.id, "30 minutes")
        await kith.until("07:30")
        await kith.engine.answers.done(run.id)
    await kith.engine.growth.weekly.run()
    page = await user.open("growth")

    await user.click(page, "Change it")

    assert (await kith.next_fire(run)).endswith("07:30")
    assert "Change it" not in buttons(page)


async def test_each_assistant_shows_its_own_and_the_mood_starts_afresh(user, grown):
    await user.kith.engine.registry.add("Scout")
    await rate(user.kith, 1)
    await user.open("growth/mood")
    assert "Careful" in said(grown)
    grown.whose.choose("scout")
    await user.settle()
    assert "Calm" in said(grown)
    grown.whose.choose("wren")
    await user.settle()

    buttons(grown)["Start afresh…"].click()
    buttons(await user.sees(lambda: user.dialog, "the question"))["Start afresh"].click()
    await user.settle()

    assert "Calm" in said(grown)


async def test_the_companion_remarks_once_and_only_in_the_window(user):
    await user.kith.meet({"companion": {"name": "Biscuit", "species": "cat"}})
    await user.open("today")
    card = user.shell.window.companion
    assert said(card)[0].startswith("Biscuit flicks an ear.")

    await user.press("Alt+X")
    assert not card.isVisible()
    await user.open("tasks")
    await user.open("today")
    assert not card.isVisible()
    assert user.kith.screen.heard == user.kith.voice.heard == []


async def test_a_sample_is_marked_offers_no_start_at_login_and_ends_with_its_window(qapp, theme, user_home, tmp_path):
    Home.at(tmp_path).create()
    sample.mark(Home.at(tmp_path))
    async with at_the_windows(tmp_path, theme) as user:
        await user.kith.remind("at 5pm to stretch")
        await user.open("today")
        window = user.shell.window
        assert window.windowTitle() == "Kith (sample)"
        assert "Sample data" in said(window)
        assert user.tray.toolTip().startswith("Kith (sample)")
        assert "Start Kith when you log in?" not in said(user.popups)

        window.close()
        assert user.quit


def test_labels_move_apart_and_stay_in_the_chart():
    assert spread([10, 11, 95, 99], 10, 0, 100) == [10, 20, 90, 100]
