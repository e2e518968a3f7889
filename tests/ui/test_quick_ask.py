import pytest
from PySide6.QtWidgets import QApplication

from tests.support.at_the_windows import buttons, said


async def fires(user):
    return [(task.description, user.kith.on_the_wall(task.next_fire)) for task in await user.kith.engine.tasks.active()]


async def test_a_sentence_is_read_as_it_is_typed_and_saved_only_by_enter(user):
    window = await user.open("quick-ask")
    await user.type("remind me tomorrow at 9am to email May")

    assert {"email May", "Tomorrow at 09:00", "In 25 hours"} <= set(said(window))
    assert window.sentence.marked == ("tomorrow at 9am",)
    assert await fires(user) == []

    await user.press("Return")
    assert await fires(user) == [("email May", "2027-03-02T09:00")]
    assert not window.isVisible()
    assert window.sentence.text() == ""


async def test_an_assumption_can_be_overruled_and_stays_so_while_the_message_is_edited(user):
    window = await user.open("quick-ask")
    await user.type("remind me tomorrow at 5 to run")
    assert "Assumed 5 pm" in said(window)

    await user.click(window, "5 am")
    await user.type(" far")
    await user.press("Return")
    assert await fires(user) == [("run far", "2027-03-02T05:00")]


async def test_a_choice_ends_with_the_words_that_it_was_about(user):
    window = await user.open("quick-ask")
    await user.type("remind me to run tomorrow at 5")
    await user.click(window, "5 am")
    await user.press("Ctrl+A")
    await user.type("remind me to run on Friday at 4")

    assert "Friday 5 March at 16:00" in said(window)


async def test_it_closes_when_the_user_turns_to_another_window_but_not_for_a_flicker_of_the_focus(user):
    main, window = (await user.open("today")).window(), await user.open("quick-ask")
    window._left.setInterval(600_000)
    for each in (main, window):
        each.activateWindow()
        QApplication.processEvents()
        assert QApplication.activeWindow() is each
    assert (window.isVisible(), window._left.isActive()) == (True, False)

    window._left.setInterval(1)
    main.activateWindow()
    await user.sees(window.isHidden, "quick-ask to close")


async def test_escape_keeps_the_draft(user):
    window = await user.open("quick-ask")
    await user.type("remind me at noon to")
    await user.press("Esc")
    assert not window.isVisible()

    await user.open("quick-ask")
    assert window.sentence.text() == "remind me at noon to"
    assert await fires(user) == []


async def test_a_missing_time_is_asked_for_and_the_answer_completes_the_reminder(user):
    window = await user.open("quick-ask")
    await user.type("remind me to buy milk")
    await user.press("Return")
    assert any("When" in text for text in said(window))

    await user.type("at 6pm")
    await user.press("Return")
    assert await fires(user) == [("buy milk", "2027-03-01T18:00")]


async def test_leaving_a_question_gives_the_sentence_back(user):
    window = await user.open("quick-ask")
    await user.type("remind me to buy milk")
    await user.press("Return", "Esc")

    assert window.sentence.text() == "remind me to buy milk"
    assert "buy milk" not in await user.kith.ask("at 6pm")


@pytest.mark.parametrize("keys", [["2"], ["Down", "Down"]])
async def test_it_asks_which_of_several_is_meant(user, keys):
    await user.kith.remind("at 10am to call the dentist")
    await user.kith.remind("at 11am to pay the dentist")
    await user.open("quick-ask")
    await user.type("cancel the dentist reminder")
    await user.press("Return")
    await user.press(*keys, "Return")

    assert await fires(user) == [("call the dentist", "2027-03-01T10:00")]


async def test_a_question_about_the_tasks_is_answered_in_place(user):
    await user.kith.remind("at 10am to call the dentist")
    window = await user.open("quick-ask")
    await user.type("what reminders do I have?")
    await user.press("Return")

    assert any("call the dentist" in text for text in said(window))


@pytest.mark.parametrize("by_key", [True, False])
async def test_a_save_can_be_undone_and_its_sentence_comes_back(user, by_key):
    await user.open("quick-ask")
    await user.type("remind me at noon to eat")
    await user.press("Return")
    assert len(await fires(user)) == 1

    window = await user.open("quick-ask")
    await (user.press("Ctrl+Z") if by_key else user.click(user.popups, "Undo"))
    assert (await fires(user), window.sentence.text()) == ([], "remind me at noon to eat")


async def test_once_something_new_is_typed_undo_is_about_the_typing(user):
    await user.open("quick-ask")
    await user.type("remind me at noon to take my statin")
    await user.press("Return")
    await user.open("quick-ask")
    await user.press("A", "Backspace", "Ctrl+Z", "Ctrl+Z", "Ctrl+Z")

    assert len(await fires(user)) == 1


async def test_an_assumption_can_be_overruled_by_keys_alone_with_no_harm_to_the_sentence(user):
    await user.open("quick-ask")
    await user.type("remind me to call the vet tomorrow at 5")
    await user.press("Tab", "Tab", "Space", "Space", "Return")

    assert await fires(user) == [("call the vet", "2027-03-02T05:00")]


async def test_a_remark_saves_nothing_and_keeps_its_words(user):
    window = await user.open("quick-ask")
    await user.type("it was sunny at 5pm yesterday")
    await user.press("Return")

    assert "Save" not in buttons(window)
    assert (window.isVisible(), window.sentence.text()) == (True, "it was sunny at 5pm yesterday")
    assert await fires(user) == []


async def test_too_long_a_text_is_refused_with_the_limit_and_kept(user):
    window = await user.open("quick-ask")
    await user.type("remind me at noon to " + "a" * 2000)
    await user.press("Return")

    assert any("2,000" in text for text in said(window))
    assert len(window.sentence.text()) == 2021
    assert await fires(user) == []


async def test_going_on_to_another_reminder_says_that_the_waiting_one_is_not_saved(user):
    window = await user.open("quick-ask")
    await user.type("buy milk")
    await user.press("Return")
    await user.type("remind me at noon to eat")

    assert any("buy milk" in text and "not saved" in text for text in said(window))


async def test_a_sentence_about_a_person_is_undone_once_by_the_key_or_the_button(user):
    async def names():
        return [each.name for each in await user.kith.engine.people.book.all()]

    window, sentence = await user.open("quick-ask"), "keep in touch with Ana every month"
    await user.type(sentence)
    await user.press("Return")
    assert await names() == ["Ana"]
    await user.open("quick-ask")
    await user.press("Ctrl+Z")
    assert (await names(), window.sentence.text()) == ([], sentence)

    await user.press("Return")
    assert await names() == ["Ana"]
    await user.click(user.popups, "Undo")
    assert await names() == []
    assert "nothing to undo" in await user.kith.ask("undo")
