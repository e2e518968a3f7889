from app.schedule.task import Notify
from tests.support.at_the_windows import buttons, said, texts


async def begin(user, model, **reply):
    held, window = model.hold(**reply), await user.open("quick-ask")
    await user.type("what is the capital of Peru?")
    assert "Enter asks Wren." in said(window)
    user.hit("Return")
    await user.sees(lambda: "Lima" in texts(window), "the first word")
    return held, window


async def test_a_reply_streams_in_place_and_a_follow_up_can_be_typed_at_once(user, model):
    held, window = await begin(user, model, pieces=["**Lima**", ", by the sea."])
    assert (window.sentence.text(), "Stop" in buttons(window)) == ("", True)
    window.sentence.insert("and of Chile?")
    held.release()
    await user.settle()
    assert texts(window)[-1] == "Lima, by the sea."

    model.say("Santiago.")
    await user.press("Return")
    assert texts(window) == ["and of Chile?", "Santiago."]
    await user.click(window, "Continue in chat")
    assert texts(user.shell.window.page)[1::2] == ["Lima, by the sea.", "Santiago."]


async def test_escape_stops_the_reply_and_then_closes(user, model):
    _, window = await begin(user, model, pieces=["Lima", "."])
    await user.press("Esc")
    assert "Stopped" in said(window)

    await user.press("Esc")
    await user.open("quick-ask")
    assert texts(window) == []


async def test_a_reply_that_ends_after_the_window_has_closed_pops_up_and_is_still_there(user, model):
    held, window = await begin(user, model, pieces=["**Lima**", ", by the sea."])
    window.hide()
    held.release()
    await user.settle()
    assert "Lima, by the sea." in said(user.popups)

    await user.open("quick-ask")
    assert (texts(window)[-1], user.popups.isVisible()) == ("Lima, by the sea.", False)


async def test_an_approval_is_given_in_place_and_not_by_enter(user, model):
    model.say(calls=[("run_command", {"command": "echo hi"})])
    model.say("It said hi.")
    window = await user.open("quick-ask")
    await user.type("could you greet me from the shell?")
    await user.press("Return", "Return")
    assert texts(window)[-1] == "echo hi"

    await user.click(window, "Approve")
    assert texts(window)[-1] == "It said hi."


async def test_a_plain_reminder_goes_to_the_model_only_by_its_key(user, model):
    window = await user.open("quick-ask")
    await user.type("remind me at noon to eat")
    await user.press("Return")
    assert (window.isVisible(), model.requests) == (False, [])

    model.say("Where to?")
    await user.open("quick-ask")
    await user.type("remind me at 1pm to walk")
    await user.press("Ctrl+Return")
    assert (texts(window)[-1], len(await user.kith.engine.tasks.active())) == ("Where to?", 1)


async def test_a_job_can_be_switched_to_a_reminder(user, model):
    window = await user.open("quick-ask")
    await user.type("every Friday at 3pm, check newsletter stats")
    await user.click(window, "I only remind you")
    await user.press("Return")

    assert [task.action for task in await user.kith.engine.tasks.active()] == [Notify()]


async def test_memory_works_with_no_model_and_the_rest_says_how_to_connect_one(user):
    window = await user.open("quick-ask")
    await user.type("remember that my passport is in the desk")
    await user.click(window, "Do it")
    assert (window.isVisible(), window.sentence.text()) == (False, "")

    await user.open("quick-ask")
    await user.type("where is my passport?")
    assert any("in the desk" in text for text in said(window))

    await user.press("Ctrl+A")
    await user.type("why is the sky blue?")
    await user.click(window, "Connect a model")
    assert user.shell.window.page.tabs.current == "Models"
