from app.schedule.task import Notify, Prompt, Script
from tests.support.at_the_windows import buttons, said
from tests.support.virtual import cron


async def new_task(user, what, when=""):
    await user.open("tasks")
    await user.press("Ctrl+N")
    await user.type(what)
    await user.press("Tab")
    await user.type(when)
    return user.dialog


async def edit_first(user):
    await user.open("tasks")
    await user.press("Down", "Return")
    return user.dialog


async def test_a_cron_line_gets_the_same_preview_as_a_sentence(user):
    editor = await new_task(user, "stand up", "0 9 * * 1-5")
    assert "Every weekday at 09:00" in said(editor)

    editor.must_do.click()
    await user.press("Return")
    [task] = await user.kith.engine.tasks.active()
    assert (task.description, task.schedule.cron, task.must_do) == ("stand up", ("0 9 * * 1-5",), True)


async def test_a_whole_sentence_in_the_first_field_is_enough(user):
    await new_task(user, "call mum tomorrow at 6pm")
    await user.press("Return")

    assert user.rows[1].startswith("call mum, Tomorrow, 18:00")


async def test_a_bad_time_saves_nothing_and_keeps_the_input(user):
    editor = await new_task(user, "stand up", "0 25 * * *")
    await user.press("Return")

    assert user.dialog is editor
    assert any("hour" in text for text in said(editor))
    assert (editor.what.text(), editor.when.text()) == ("stand up", "0 25 * * *")
    assert await user.kith.engine.tasks.active() == []


async def test_a_task_needs_a_description(user):
    editor = await new_task(user, "", "at noon")
    await user.press("Return")

    assert "The task needs a description." in said(editor)


async def test_what_was_not_touched_is_kept_exactly(user):
    schedule = {"type": "recurring", "rrule": "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU;BYHOUR=9;BYMINUTE=0", "tz": "Asia/Tokyo"}
    action = {"type": "script", "command": "echo one\necho two", "timeout_seconds": 5}
    before = await user.kith.add("two\nlines", schedule, action=action, tags=["a, b"], max_lateness_seconds=77)
    editor = await edit_first(user)
    editor.priority.setCurrentIndex(2)
    await user.press("Return")

    after = await user.kith.engine.tasks.get(before.id)
    kept = ("description", "schedule", "next_fire", "action", "tags", "max_lateness_seconds")
    assert after.priority == "high"
    assert [getattr(after, name) for name in kept] == [getattr(before, name) for name in kept]


async def test_a_new_time_moves_an_overdue_reminder_and_the_log_tells_its_story(user):
    await user.kith.remind("at 9am to stretch")
    await user.wait_until("09:30")
    editor = await edit_first(user)
    assert "Today, 09:00|Fired|Today, 08:00|Added" in "|".join(said(editor))

    await user.press("Tab", "Ctrl+A")
    await user.type("tomorrow at 7am")
    await user.press("Return")
    assert (user.titles, user.rows[1].split(", ")[1:3]) == (["Upcoming", "stretch"], ["Tomorrow", "07:00"])


async def test_a_command_tags_and_a_lateness_limit_can_be_given(user):
    editor = await new_task(user, "tidy", "every day at 3am")
    editor.command.setText("echo tidy")
    editor.tags.setText("#home #upkeep, home")
    editor.lateness.setCurrentText("Skip if over 1 hour late")
    await user.press("Return")

    [task] = await user.kith.engine.tasks.active()
    assert (task.action, task.tags, task.max_lateness_seconds) == (Script("echo tidy"), ("home", "upkeep"), 3600)


async def test_a_new_time_keeps_the_deadline_unless_it_is_unticked(user):
    task = await user.kith.remind("to file the taxes by Friday")
    for unticks, deadline in ((False, task.deadline), (True, None)):
        editor = await edit_first(user)
        editor.when.setText("tomorrow at 10am")
        editor.deadline.setChecked(not unticks)
        await user.press("Return")
        assert (await user.kith.engine.tasks.get(task.id)).deadline == deadline
    assert task.deadline


async def test_a_private_task_that_only_chimes(user):
    editor = await new_task(user, "take the antidepressant", "at 9am")
    editor.private.click()
    editor.speech.choose("chime")
    await user.press("Return")
    await user.wait_until("09:00")

    [task] = await user.kith.engine.tasks.history()
    assert (task.private, task.speech, user.kith.screen.titles) == (True, "chime", ["Reminder"])


async def test_a_job_keeps_its_prompt_through_an_edit_even_with_no_model(user):
    action = {"type": "prompt", "prompt": "Look it up.\nBe brief.", "model": "sonnet"}
    await user.kith.add("news", cron("0 9 * * *"), action=action)
    editor = await edit_first(user)
    assert (editor.prompt.toPlainText(), editor.tier.currentText()) == ("Look it up.\nBe brief.", "Smart")

    editor.what.setText("headlines")
    await user.press("Return")
    assert [task.action for task in await user.kith.engine.tasks.active()] == [Prompt(action["prompt"], "sonnet")]


async def test_a_task_is_switched_between_reminding_and_doing_only_by_choice(user, scripted):
    async def saved():
        await user.press("Ctrl+Return")
        return (await user.kith.engine.tasks.active())[0].action

    assert not (await new_task(user, "check the news", "at noon")).doer.isVisible()
    assert await saved() == Notify()
    await scripted.connect(user.kith)
    editor = await edit_first(user)
    editor.doer.choose("model")
    editor.tier.choose("sonnet")
    assert await saved() == Prompt("check the news", "sonnet")
    (await edit_first(user)).what.setText("check the weather")
    assert await saved() == Prompt("check the weather", "sonnet")
    (await edit_first(user)).doer.choose("user")
    assert await saved() == Notify()


async def test_a_dialog_that_grows_stays_on_the_screen_and_a_job_is_not_offered_a_ring(user, scripted):
    await scripted.connect(user.kith)
    editor = await new_task(user, "check the news", "at noon")
    room = editor.screen().availableGeometry()
    editor.move(editor.x(), room.bottom() - editor.height())
    editor.doer.choose("model")

    assert editor.frameGeometry().bottom() <= room.bottom()
    assert not editor.must_do.isVisible()


async def test_long_channel_names_do_not_push_the_editor_past_its_edge(user):
    names = [f"the-{each}-pager-of-the-night-shift" for each in "abc"]
    await user.kith.engine.settings.change({"channels": [{"name": each, "kind": "ntfy"} for each in names]})
    await user.open("tasks")
    await user.press("Ctrl+N")

    boxes = [box for name, box in buttons(user.dialog).items() if "pager" in name]
    assert [box.visibleRegion().boundingRect().width() >= box.sizeHint().width() for box in boxes] == [True] * 3
