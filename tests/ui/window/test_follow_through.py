from dataclasses import replace
from datetime import timedelta

from PySide6.QtWidgets import QLineEdit

from app.schedule.task import Task
from app.when.schedule import Manual
from tests.support.at_the_windows import buttons, said
from ui.widgets.reader import Reader

WAKE = {"type": "anchor", "anchor": "wake", "offset_minutes": 15}
RICH = {
    "kind": "followup",
    "channels": ["signal"],
    "gates": [{"kind": "work_day"}],
    "escalation": {"ladder": "firm"},
    "pipeline": {"on_complete": [{"description": "have breakfast", "after_minutes": 30}]},
    "metadata": {"dose": 2},
}


async def edit_first(user):
    await user.open("tasks")
    await user.press("Down", "Return")
    return user.dialog


async def asked(user, *kinds, **more):
    """Each has rung, and Today is open."""
    for kind in kinds:
        await user.kith.add(f"the {kind}", {"type": "manual"}, kind=kind, id=kind, **more)
        await user.kith.engine.runner.run_now(kind)
    await user.open("today")


async def state_of(user, task_id):
    return (await user.kith.engine.board.occurrences(task_id, limit=1))[0].state


async def test_saving_loses_nothing_of_any_schedule_or_its_follow_through(user):
    first = await user.kith.add("first", {"type": "manual"}, hidden=True)
    for schedule in (
        WAKE,
        {"type": "window", "start": "14:00", "end": "16:00", "weekdays": "mon-fri"},
        {"type": "event", "event": "meeting_end"},
        {"type": "after_task", "task": first.id, "delay_minutes": 10},
    ):
        added = await user.kith.add("pills", schedule, **RICH)
        before = await user.kith.engine.tasks.get(added.id)
        editor = await edit_first(user)
        words = "\n".join(said(editor))
        editor.what.setText("the blue pills")
        await user.press("Ctrl+Return")

        after = await user.kith.engine.tasks.get(added.id)
        assert after == replace(before, description="the blue pills", changed_at=after.changed_at)
        assert "Only if it is a work day." in words
        assert "It starts “have breakfast” 30 minutes later." in words
        await user.kith.engine.tasks.cancel(added.id)


async def test_an_anchor_is_edited_in_its_own_words_and_keeps_the_rest(user):
    before = await user.kith.add("pills", WAKE, **RICH)
    editor = await edit_first(user)
    editor.when.setText(editor.when.text().replace("every day", "on Fridays"))
    await user.press("Ctrl+Return")

    after = await user.kith.engine.tasks.get(before.id)
    assert (after.schedule, after.follow) == (replace(before.schedule, weekdays=(4,)), before.follow)


async def test_channels_can_be_chosen_once_some_are_set_up(user):
    task = await user.kith.add("pills", WAKE)
    assert "Also send to" not in said(await edit_first(user))
    await user.press("Esc")

    await user.kith.engine.settings.change({"channels": [{"name": "pager", "kind": "ntfy"}]})
    buttons(await edit_first(user))["Pager"].click()
    await user.press("Ctrl+Return")
    assert (await user.kith.engine.tasks.get(task.id)).channels == ("pager",)
    assert "Also by pager" in user.rows[1]


async def test_a_row_and_the_log_name_the_gate_that_held_a_task(user):
    task = await user.kith.add("walk", WAKE, gates=[{"kind": "user_active", "params": {"within_minutes": 1}}])
    await user.kith.until(task.next_fire)
    editor = await edit_first(user)

    assert "Held back: " in user.rows[1]
    assert any(text.startswith("Held back: ") and "active" in text for text in said(editor))


async def test_the_editor_counts_a_streak_and_shows_the_whole_log(user):
    task = await user.kith.add("pills", WAKE)
    for _ in range(3):
        await user.kith.until((await user.kith.engine.tasks.get(task.id)).next_fire)
        await user.kith.engine.answers.done(task.id)
    editor = await edit_first(user)
    assert "3 in a row" in said(editor)

    await user.press("Ctrl+L")
    assert editor.findChild(Reader).text.toPlainText().count("Done") == 3


async def test_a_task_that_waits_for_another_names_it_and_can_be_paused_but_not_done(user):
    first = await user.kith.add("wash", {"type": "manual"}, hidden=True)
    task = await user.kith.add("dry", {"type": "after_task", "task": first.id})
    await user.open("tasks")
    assert "When “wash” is done" in user.rows[1]

    await user.press("Down", "Space", "Ctrl+P")
    task = await user.kith.engine.tasks.get(task.id)
    assert (task.status, task.last_done) == ("paused", None)


async def test_what_waits_gathers_on_today_once_and_is_counted_in_the_menu(user):
    await asked(user, "checkin", "approval", "reminder")

    assert user.titles == ["Waiting for you", "the approval", "the checkin", "Overdue", "the reminder"]
    assert user.menu[:2] == ["2 waiting for you", "1 overdue"]


async def test_seen_is_not_done_and_can_still_become_done(user):
    await asked(user, "checkin")
    await user.press("Down", "Ctrl+Shift+A")
    assert (await state_of(user, "checkin"), user.rows) == ("acknowledged", [])

    await user.open("inbox")
    assert "Check-in · Seen, not done" in user.rows[0]
    await user.press("Down", "Space")
    assert await state_of(user, "checkin") == "completed"


async def test_a_plain_reminder_has_no_seen(user):
    await asked(user, "reminder")
    await user.press("Down", "Ctrl+Shift+A")

    assert await state_of(user, "reminder") == "open"


async def test_an_approval_is_read_before_it_is_approved_on_every_page(user):
    await asked(user, "approval", pipeline={"on_complete": [{"description": "pay the bill", "after_minutes": 5}]})
    for page in ("tasks", "inbox", "today"):
        await user.open(page)
        await user.press("Down", "Space")
    assert await state_of(user, "approval") == "open"

    await user.press("Return")
    assert "If you approve: It starts “pay the bill” 5 minutes later." in user.dialog.text.toPlainText()
    await user.click(user.dialog, "Approve")
    assert "pay the bill" in [task.description for task in await user.kith.engine.tasks.active()]


async def test_delete_denies_an_approval_and_leaves_its_task(user):
    await asked(user, "approval")
    await user.press("Down", "Del")

    assert await state_of(user, "approval") == "skipped"
    assert (await user.kith.engine.tasks.get("approval")).status == "active"


async def test_kiths_own_question_is_answered_from_today(user):
    await user.kith.ask("remind me to call the bank")
    await user.open("today")
    assert user.menu[0] == "1 waiting for you"

    await user.press("Down", "Return")
    await user.type("tomorrow at 9")
    await user.press("Return")

    assert [task.description for task in await user.kith.engine.tasks.active()] == ["call the bank"]


async def test_a_routines_task_opens_only_to_read_and_leads_to_its_page(user):
    engine, now = user.kith.engine, user.kith.engine.clock.now()
    await engine.tasks.keep("trial", [Task("trial:water", "drink water", Manual(), now, now)])
    await engine.runner.run_now("trial:water")
    await user.open("inbox")
    await user.press("Down", "Ctrl+E")
    assert user.dialog.findChildren(QLineEdit) == []

    await user.click(user.dialog, "Open Routines")
    assert user.shell.window.page.title == "Routines"


async def test_a_result_names_its_job(user):
    task = await user.kith.add("disk check", {"type": "manual"}, action={"type": "script", "command": "echo fine"})
    await user.kith.engine.runner.run_now(task.id)
    await user.open("inbox")

    assert user.rows[0].startswith("fine, ")
    assert "From “disk check”" in user.rows[0]


async def test_a_question_that_has_lapsed_leaves_the_menu(user):
    await user.kith.ask("remind me to call the bank")
    await user.settle()
    await user.wait_until(user.kith.engine.clock.now() + timedelta(minutes=11))

    assert "1 waiting for you" not in user.menu


async def test_a_check_in_that_must_be_done_cannot_be_merely_seen(user):
    await asked(user, "checkin", must_do=True)
    await user.press("Down", "Ctrl+Shift+A")

    assert "Must do" in user.rows[1]
    assert not any("must be done" in each for each in said(user.shell.window))
    assert await state_of(user, "checkin") == "open"
