from datetime import timedelta

from PySide6.QtWidgets import QApplication, QTextEdit, QWidget

from tests.support.at_the_windows import said
from tests.support.virtual import once

RING, TITLE, CANCEL_ICON = 20, 120, -20


async def test_an_empty_page_offers_the_first_step(user):
    page = await user.open("today")
    assert "Nothing is due today" in said(page)

    await user.click(page, "Add a reminder")
    assert user.shell.quick_ask.isVisible()


async def test_tasks_stand_in_their_sections_and_changes_show_at_once(user):
    await user.open("tasks")
    for text in ("at 9am to stretch", "at 5pm to run", "every Friday at 3pm to review", "to read, no date"):
        await user.kith.remind(text)
    await user.wait_until("09:30")
    await user.open("today")
    assert user.titles == ["Overdue", "stretch", "Today", "run"]

    await user.press("Ctrl+3")
    assert user.titles == ["Overdue", "stretch", "Today", "run", "Upcoming", "review", "Anytime", "read"]
    assert user.rows[5] == "review, Fri 5 Mar, 15:00, Every Friday at 15:00"

    await user.kith.ask("cancel the review reminder")
    await user.settle()
    assert "review" not in user.titles


async def test_a_missed_reminder_is_shown_as_missed_with_its_own_time(user):
    await user.kith.remind("at 11pm to lock the door")
    await user.kith.asleep_until("2027-03-02T08:00")
    await user.open("today")

    assert user.rows[1] == "lock the door, Yesterday, 23:00, Missed, due 9 hours ago"


async def test_the_ring_marks_it_done_and_undo_brings_it_back(user):
    await user.kith.remind("at 5pm to run")
    await user.open("today")
    await user.click_row("run", RING)
    assert user.titles == []

    await user.press("Ctrl+4")
    assert user.rows == ["run, 08:00, Done"]

    await user.press("Ctrl+Z", "Ctrl+1")
    await user.wait_until("17:00")
    assert user.kith.screen.titles == ["run"]


async def test_every_action_has_a_key(user):
    task = await user.kith.remind("every day at 9am to stretch")
    await user.open("tasks")
    await user.click_row("stretch", TITLE)

    async def after(*keys):
        await user.press(*keys)
        stored = await user.kith.engine.tasks.get(task.id)
        return stored.status, stored.next_fire and user.kith.on_the_wall(stored.next_fire)

    assert await after("Ctrl+S") == ("active", "2027-03-01T09:10")
    assert await after("Ctrl+J") == ("active", "2027-03-02T09:00")
    assert await after("Space", "Space") == ("active", "2027-03-03T09:00")
    assert await after("Down", "Ctrl+P") == ("paused", None)
    assert (await after("Ctrl+R"))[0] == "active"
    assert await after("Del") == ("cancelled", None)
    assert (await after("Ctrl+Z"))[0] == "active"


async def test_snooze_until_takes_words_and_says_what_is_wrong_with_them(user):
    await user.kith.remind("at 9am to stretch")
    await user.wait_until("09:00")
    await user.open("today")
    await user.press("Down", "Ctrl+Shift+S")
    await user.type("30 February")
    await user.press("Return")
    assert any("February" in text for text in said(user.dialog))

    await user.press("Ctrl+A")
    await user.type("2 hours")
    await user.press("Return")
    assert user.dialog is None
    assert user.rows[1] == "stretch, 11:00, Snoozed, back in 2 hours"


async def test_the_cross_cancels_only_its_own_row(user):
    await user.kith.remind("at 4pm to walk")
    await user.kith.remind("at 5pm to run")
    await user.open("today")
    await user.click_row("run", CANCEL_ICON)

    assert user.titles == ["Today", "walk"]


async def test_the_selection_stays_on_its_task_when_another_arrives_above_it(user):
    await user.kith.remind("at 5pm to run")
    await user.open("today")
    await user.click_row("run", TITLE)
    await user.kith.remind("at 4pm to take my pills")
    await user.settle()
    await user.press("Del")

    assert user.titles == ["Today", "take my pills"]


async def test_search_finds_past_and_coming_tasks_whatever_the_case_and_accents(user):
    await user.kith.remind("at 9am to book the Café")
    await user.kith.remind("on Friday at 9am to pay the cafe")
    await user.kith.remind("at 5pm to run")
    await user.wait_until("09:00")
    await user.kith.press("Done")
    page = await user.open("today")
    await user.press("Ctrl+F")
    await user.type("CAFE")
    assert user.titles == ["Upcoming", "pay the cafe", "History", "book the Café"]

    await user.type(" 100%")
    assert "No task holds “CAFE 100%”" in said(page)
    await user.press("Esc")
    assert user.titles == ["Today", "run"]


async def test_a_long_list_loads_only_what_is_in_view_and_reaches_its_end(user):
    times = (user.kith.at(timedelta(days=1, minutes=number)).isoformat() for number in range(1000))
    forms = [
        {"description": f"errand {number}", "schedule": {"type": "once", "at": at}} for number, at in enumerate(times)
    ]
    await user.kith.engine.tasks.add(forms)
    await user.open("tasks")
    assert (user.titles[1], user.titles[-1]) == ("errand 0", "")

    await user.press("End", "Del")
    assert user.titles[-1] == "errand 998"


async def test_every_control_has_a_name_for_a_screen_reader(user):
    await user.kith.remind("at 5pm to run")
    await user.open("quick-ask")
    await user.open("today")
    await user.press("Ctrl+N")

    reachable = [each for each in QApplication.allWidgets() if each.focusPolicy() & each.focusPolicy().TabFocus]
    named = [each for each in reachable if each.accessibleName() or getattr(each, "text", str)()]
    inner = [
        each
        for each in reachable
        if any(QWidget.isAncestorOf(outer, each) for outer in named)
        or (each.parent() and each.window().windowType().name == "Popup")
    ]
    assert len(named) > 20
    assert [each for each in reachable if each not in named + inner] == []


async def test_words_typed_at_the_list_search_it_and_harm_no_task(user):
    task = await user.kith.remind("every day at 8pm to add the numbers")
    page = await user.open("tasks")
    await user.press("Down", "A", "D", "D", "Space", "Backspace", "Backspace")

    assert page.search.text().lower() == "ad"
    assert await user.kith.engine.tasks.get(task.id) == task


async def test_enter_in_the_search_goes_to_its_first_result_however_fast_it_comes(user):
    await user.kith.remind("at 4pm to walk")
    await user.kith.remind("at 5pm to run")
    page = await user.open("tasks")
    await user.press("Ctrl+F")
    page.search.setText("run")
    await user.press("Return", "Del", "Esc")

    assert user.titles == ["Today", "walk"]


async def test_rings_that_must_be_done_are_counted_while_they_add_up(user):
    await user.kith.add("take my pills", {"type": "recurring", "cron": "0,30 9 * * *"}, must_do=True)
    await user.wait_until("09:30")
    await user.open("today")

    assert "2 rings unanswered" in user.rows[1]


async def test_a_job_says_that_it_waits_for_a_model_and_its_result_reads_plainly(user, scripted):
    await user.kith.add("check the stats", once("2027-03-01T09:00"), action={"type": "prompt"})
    await user.wait_until("09:05")
    await user.open("today")
    assert user.rows[-1] == "check the stats, 09:00, Waiting for a model, due 5 minutes ago"

    scripted.respond = lambda _: "There are **31** more."
    await scripted.connect(user.kith)
    await user.wait_until("10:30")
    await user.open("inbox")
    assert user.rows[0].startswith("There are 31 more.")
    chat = await user.open("chat")
    assert "There are 31 more." in [each.toPlainText() for each in chat.findChildren(QTextEdit)]
