import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtGui import QGuiApplication

from app.base.database import new_id
from app.conversation.turns import MAX_SAID
from app.delivery import inbox
from app.delivery.message import Message
from app.memory import history, turn_store
from app.memory.turn import Turn
from tests.support.at_the_windows import buttons, said, texts
from tests.support.pages import Pages
from ui.chat.transcript import MOST_LOADED, PAGE


async def say(user, text, key="Return"):
    page = await user.open("chat")
    await user.type(text)
    await user.press(key)
    return page


async def talked(user, exchanges):
    """The user's turns of a lasting conversation of that length."""

    def store(tx):
        asked, now = [], user.kith.clock.now()
        for number in range(1, exchanges + 1):
            thread = history.next_exchange(tx, None, now)
            asked.append(turn := Turn(new_id(), thread.id, thread.exchanges, now, "user", f"question {number}"))
            turn_store.add_turns(tx, [turn, replace(turn, id=new_id(), role="assistant", text=f"answer {number}")])
        return asked

    return await user.kith.engine.database.write(store)


def in_view(page):
    view = page.transcript.viewport()
    shown = [
        each for each in page.transcript.exchanges if -each.height() < each.mapTo(view, QPoint()).y() < view.height()
    ]
    return [each.turns[0].text for each in shown]


async def test_with_no_model_it_says_what_it_can_do_and_leads_to_the_settings(user):
    page = await user.open("chat")
    await user.click(page, " Remind me in 20 minutes to stretch")
    assert {"stretch", "In 20 minutes"} <= set(said(page))

    await user.click(page, "Connect a model")
    assert user.shell.window.page.tabs.current == "Models"


async def test_a_reminder_is_read_before_enter_stays_plain_text_and_can_be_undone(user):
    page = await user.open("chat")
    await user.type("remind me tomorrow at 5 to **run** <b>")
    await user.click(page, "5 am")
    await user.press("Return")
    assert texts(page) == ["remind me tomorrow at 5 to **run** <b>", "Saved “**run** <b>”: tomorrow at 05:00."]

    await user.press("Ctrl+Z")
    assert (await user.kith.engine.tasks.active(), "Undone" in buttons(page)) == ([], True)


async def test_a_question_of_kiths_has_a_button_for_each_answer(user):
    await user.kith.remind("at 10am to call the dentist")
    await user.kith.remind("at 11am to pay the dentist")
    page = await say(user, "cancel the dentist reminder")
    await user.click(page, next(label for label in buttons(page) if label.startswith("2 ")))

    assert [task.description for task in await user.kith.engine.tasks.active()] == ["call the dentist"]
    assert not any(label.startswith("2 ") for label in buttons(page))


async def test_a_reply_from_another_door_streams_and_can_be_stopped_and_tried_again(user, model):
    page = await user.open("chat")
    model.hold(pieces=["**Lima** is", " the capital."])
    asking = asyncio.ensure_future(user.kith.engine.conversation.ask("what is the capital of Peru?"))
    await user.sees(lambda: "Lima is" in texts(page), "the first words")
    await user.press("Esc")
    assert ((await asking).stopped, "Stopped" in said(page), "Stop" in buttons(page)) == (True, True, False)

    model.say("Lima.")
    await user.press("Ctrl+R")
    assert texts(page) == ["what is the capital of Peru?", "Lima."]
    assert "Try again" not in buttons(page)


async def test_a_failure_stands_beside_the_message_which_is_not_lost(user, model):
    model.fail(503, times=3)
    page = await say(user, "why is the sky blue?")
    [failed] = (await user.kith.engine.history.transcript()).items[1:]
    assert (failed.note in said(page), page.composer.draft) == (True, "")

    model.say("Scattering.")
    await user.click(page, "Try again")
    assert texts(page) == ["why is the sky blue?", "Scattering."]


async def test_a_reply_is_copied_rated_and_priced_with_its_reasoning_folded(user, model):
    await model.connect(user.kith, priced=True)
    model.say(reply := "Run:\n\n```sh\nls -l\n```", reasoning="They want a list.", usage=(1000, 100))
    page = await say(user, "how do I list files?")
    assert (texts(page)[1:], "$0.003" in said(page)) == (["Run:", "ls -l"], True)

    await user.click(page, "Reasoning")
    await user.click(page, "Copy the code")
    assert (texts(page)[1], QGuiApplication.clipboard().text()) == ("They want a list.", "ls -l")
    await user.press("Ctrl+Shift+C")
    assert QGuiApplication.clipboard().text() == reply
    for label, rating in (("Good reply", 9), ("Bad reply", 2), ("Bad reply", None)):
        await user.click(page, label)
        assert (await user.kith.engine.history.transcript()).items[-1].rating == rating


async def test_a_reply_is_spoken_until_it_is_stopped_and_leaves_no_message(user, monkeypatch):
    heard = []

    async def speak(utterance):
        heard.append(utterance.text)
        await asyncio.Event().wait()

    monkeypatch.setattr(user.kith.engine.voices, "speak", speak)
    page = await say(user, "remind me at noon to eat")
    user.hit("Ctrl+Shift+S")
    await user.sees(lambda: heard and "Stop speaking" in buttons(page), "speech")
    await user.press("Esc")

    assert (heard, "Speak" in buttons(page), await user.kith.inbox()) == (texts(page)[1:], True, [])


async def test_a_tools_result_is_folded_and_its_source_can_be_opened(user, model, opened):
    with Pages() as pages:
        await user.kith.engine.settings.change({"web.allowed_hosts": [pages.host]})
        address = pages.add("/news", "The **bridge** is closed.", kind="text/plain")
        model.say(calls=[("web_fetch", {"url": address})])
        model.say("It is closed.")
        page = await say(user, f"what does {address} say?")
    assert texts(page)[1:] == ["It is closed."]

    await user.click(page, f"Read a web page · {address}")
    await user.click(page, address)
    assert ("The **bridge** is closed." in texts(page)[1], opened) == (True, [address])


async def test_a_memory_that_was_used_leads_to_its_page(user):
    await user.kith.ask("remember that my passport is in the desk")
    page = await say(user, "where is my passport?")
    await user.click(page.transcript.exchanges[-1], next(label for label in buttons(page) if "passport" in label))

    assert user.shell.window.page.title == "Memory"


@pytest.mark.parametrize(("label", "runs"), [("Approve", True), ("Deny", False)])
async def test_an_approval_shows_the_whole_command_and_enter_never_gives_it(user, model, tmp_path, label, runs):
    command = "\n".join([*(f"echo {'x' * 35} {line}" for line in range(30)), f"echo > {tmp_path / 'ran'}"])
    model.say(calls=[("run_command", {"command": command})])
    model.say("It ran.")
    page = await say(user, "could you tidy up for me?")
    [approval] = await user.kith.engine.approvals.waiting()
    assert (command in texts(page), approval.reason in said(page), user.waiting) == (True, True, 1)
    assert any(text.startswith("Expires in") for text in said(page))

    await user.press("Return", "Ctrl+Return", "Ctrl+Shift+A", "Tab", "Return")
    assert await user.kith.engine.approvals.waiting() == [approval]
    await user.click(page, label)
    assert ((tmp_path / "ran").exists(), "It ran." in texts(page), user.waiting) == (runs, runs, 0)
    assert page.composer.box.hasFocus()


async def test_an_approved_change_can_be_undone(user, scripted):
    await user.kith.meet({"autonomy.must_ask": ["cancel my reminders"]})
    await scripted.connect(user.kith)
    task = await user.kith.remind("tomorrow at 9am to buy stamps")
    scripted.say(calls=[("cancel_task", {"id": task.id})])
    scripted.say("It is gone.")
    page = await say(user, "I no longer need stamps")
    await user.click(page, "Approve")
    assert await user.kith.engine.tasks.active() == []

    await user.click(page, "Undo")

    assert [each.description for each in await user.kith.engine.tasks.active()] == ["buy stamps"]


async def test_an_approval_from_another_conversation_waits_in_the_strip(user, model):
    model.say(calls=[("run_command", {"command": "echo hi"})])
    aside = await user.kith.engine.history.aside()
    await user.kith.engine.conversation.ask("could you tidy up for me?", conversation=aside.id)
    page = await user.open("chat")
    assert texts(page.strip) == ["echo hi"]

    model.say("It said hi.")
    await user.click(page.strip, "Approve")
    assert (page.strip.isVisible(), "It said hi." in said(page)) == (False, True)


async def test_a_nudge_takes_its_place_between_the_turns(user):
    page = await say(user, "remind me at noon to eat")
    await user.wait_until(timedelta(minutes=1))
    nudge = Message(new_id(), "Stand-up is *soon*.", user.kith.clock.now(), user.kith.clock.now(), "nudge")
    await user.kith.engine.database.write(lambda tx: inbox.post(tx, [nudge]))
    await user.wait_until(timedelta(minutes=1))
    await say(user, "remind me at 1pm to walk")

    assert texts(page)[2:4] == ["Stand-up is *soon*.", "remind me at 1pm to walk"]


async def test_the_composer_breaks_lines_recalls_and_keeps_its_draft(user, model):
    model.say("Fine.")
    page = await say(user, "one", "Shift+Return")
    await user.type("two")
    await user.open("today")
    await user.open("chat")
    await user.press("Up", "Up")
    assert page.composer.draft == "one\ntwo"

    await user.press("Return", "Up")
    assert (model.requests[0].messages[-1].text, page.composer.draft) == ("one\ntwo", "one\ntwo")
    await user.press("Down")
    assert page.composer.draft == ""


async def test_too_long_a_message_shows_the_limit_and_is_kept(user, model):
    page = await say(user, "a " * (MAX_SAID // 2) + "a")

    assert "50,001 of 50,000" in said(page)
    assert (len(page.composer.draft), model.requests) == (MAX_SAID + 1, [])


async def test_a_key_hands_a_plain_reminder_to_the_model(user, model):
    model.say("Are you sure?")
    page = await say(user, "remind me at noon to eat", "Ctrl+Return")

    assert (texts(page)[1], await user.kith.engine.tasks.active()) == ("Are you sure?", [])


async def test_off_the_record_is_marked_until_it_ends(user):
    page = await say(user, "remind me at noon to eat")
    await user.press("Ctrl+Shift+O")
    assert (texts(page), (await user.kith.engine.history.current()).off_record) == ([], True)
    await say(user, "what reminders do I have?")
    assert page.subtitle.text().startswith("Off the record")
    assert "Off the record" in said(await user.open("quick-ask"))

    await user.click(page, "End")
    assert (texts(page), page.subtitle.isVisible(), await user.kith.engine.history.current()) == ([], False, None)


async def test_a_past_conversation_opens_at_a_turn_and_can_only_be_read(user):
    turn = (await talked(user, 60))[19]
    await user.click(await user.open("chat"), "New")
    page = await user.open(f"chat/{turn.conversation_id}/{turn.id}")
    assert (in_view(page)[0], page.composer.isVisible()) == ("question 20", False)

    await user.click(page, "Back to the chat")
    assert (texts(page), page.composer.box.hasFocus()) == ([], True)
    await user.open("chat/gone")
    assert any("no conversation" in text for text in said(user.shell.window))


async def test_earlier_pages_come_on_demand_and_nothing_moves_under_the_reader(user):
    await talked(user, MOST_LOADED + 2 * PAGE)
    page = await user.open("chat")
    bar = page.transcript.verticalScrollBar()
    assert (len(page.transcript.turns), in_view(page)[-1]) == (2 * PAGE, "question 72")

    for top in (61, 49, 37, 25):
        bar.setValue(0)
        await user.settle()
        assert f"question {top}" in in_view(page)[:2]
    reading = in_view(page)
    await user.kith.ask("remind me at noon to eat")
    await user.settle()
    assert (len(page.transcript.turns), in_view(page)) == (2 * MOST_LOADED, reading)
    assert len(page.transcript.exchanges) < 2 * PAGE

    await user.click(page, "Go to the latest")
    assert in_view(page)[-1] == "remind me at noon to eat"


async def test_the_stream_is_followed_only_from_the_bottom(user, model):
    await talked(user, 8)
    page = await user.open("chat")
    held, bar = model.hold(pieces=["Well.\n\n", "More.\n\n" * 40]), page.transcript.verticalScrollBar()
    await user.type("tell me a story")
    user.hit("Return")
    await user.sees(lambda: "Well." in texts(page) and bar.value() == bar.maximum(), "the stream to be followed")
    user.hit("PgUp")
    reading = in_view(page)
    held.release()
    await user.settle()

    assert (in_view(page)[-1], "More." in texts(page)[-1]) == (reading[-1], True)
    assert bar.value() < bar.maximum()
