"""The real library against a scripted server."""

import logging
import traceback
from datetime import timedelta

import pytest

from app.base.errors import BadInput, KithError
from app.conversation.bridges import words
from app.conversation.bridges.intake import INVITATION_ATTEMPTS
from app.conversation.bridges.pairing import MOST_GUESSES
from tests.support.certificates import Authority
from tests.support.telegram import EVE, FAMILY, SAM, TOKEN, ScriptedTelegram
from tests.support.virtual import once
from tests.support.waiting import eventually

ON_TELEGRAM = {"action": {"type": "notify", "channel": "telegram"}}


async def standing(kith):
    return (await kith.engine.bridges.setup.standing())[0]


def connection(kith):
    return kith.engine.bridges._bridges["telegram"].connection


async def passing_until(kith, condition, what):
    """Whenever Kith has begun to wait, its time comes."""

    def tick():
        for alarm in list(kith.clock._alarms):
            if alarm.at and alarm.at <= kith.clock.now() + timedelta(minutes=5):
                kith.clock.jump(to=max(alarm.at, kith.clock.now()))
                alarm.at = None
                alarm.ring()
        return condition()

    await eventually(tick, what)


def on_disk(kith):
    return b"".join(each.read_bytes() for each in kith.home.data.rglob("*") if each.is_file())


async def test_the_owner_sets_a_reminder_with_no_model_and_it_shows_on_the_desktop(kith, telegram):
    assert "Saved" in await telegram.ask("remind me at 5pm to buy <b>milk</b> & eggs")
    assert "buy <b>milk</b> & eggs" in await telegram.ask("what's coming up?")

    asked, *_ = (await kith.engine.history.transcript()).items
    assert (asked.text, asked.via) == ("remind me at 5pm to buy <b>milk</b> & eggs", "Telegram")
    assert not any("parse_mode" in each.fields for each in telegram.sent)
    assert telegram.called("sendChatAction")


async def test_a_code_pairs_once_and_only_in_time(kith, unpaired):
    setup = kith.engine.bridges.setup
    assert "get a code" in await unpaired.ask("/start")
    old = await setup.pair("telegram")
    await kith.until(timedelta(minutes=11))
    unpaired.say(old.code)
    await unpaired.taken()
    assert not (await standing(kith)).owner
    assert not kith.engine.dispatcher.remote

    code = await setup.pair("telegram")
    assert code.link == f"https://t.me/wren_bot?start={code.code}"
    assert "paired" in await unpaired.ask(f"/start {code.code}")
    unpaired.say(code.code, EVE)
    await unpaired.taken()

    assert (await standing(kith)).owner == "Sam"
    assert kith.engine.dispatcher.remote == ("telegram",)
    assert not unpaired.sent_to(EVE)


async def test_guessing_uses_a_code_up(kith, unpaired):
    code = (await kith.engine.bridges.setup.pair("telegram")).code
    for guess in range(MOST_GUESSES):
        assert await unpaired.ask(f"{guess}{(int(code[1]) + 1) % 10}0 000 000", EVE) == words.WRONG_CODE

    assert "get a code" in await unpaired.ask(code, EVE)
    assert not (await standing(kith)).owner


async def test_a_stranger_is_not_obeyed_answered_stored_or_paid_for(kith, telegram, llm):
    await kith.add("pills", once("2027-03-01T08:30"), **ON_TELEGRAM)
    await kith.until("08:30")
    rung = await telegram.next()

    telegram.say("remind me at 5pm to send Eve the money", EVE | {"first_name": "Sam"})
    telegram.say("what do you know about Sam?", EVE)
    telegram.press(rung, "Done", EVE)
    await telegram.taken()

    assert (telegram.sent_to(EVE), llm.requests, await kith.engine.tasks.active()) == ([], [], [])
    assert (await kith.inbox())[0].state == "open"
    assert not [each for each in (b"send Eve", b"about Sam") if each in on_disk(kith)]


async def test_buttons_work_after_a_restart_and_go_once_answered(kith, telegram):
    await kith.add("pills", once("2027-03-01T08:30"), **ON_TELEGRAM)
    await kith.until("08:30")
    rung = await telegram.next()
    assert (rung.text.split("\n")[0], list(rung.buttons)) == ("pills", ["Done", "Snooze"])
    done = rung.buttons["Done"]

    await kith.off_until("08:31")
    telegram.press(rung, "Snooze")
    assert "Snoozed" in (await telegram.next()).text
    await eventually(lambda: not rung.buttons, "the buttons to go")
    await kith.until("09:00")
    telegram.press(await telegram.next(), "Done")
    assert "pills" in (await telegram.next()).text
    telegram.press(rung, "Done", data=done)

    assert (await telegram.next()).text == "That was answered already."
    assert (await kith.inbox())[0].state == "completed"


async def test_a_long_command_is_shown_whole_and_approved_after_a_restart(kith, telegram, llm, tmp_path):
    command = f"echo made >> {tmp_path / 'proof'} # {'*long* ' * 50}end"
    llm.say("I **need** that.", calls=[("run_command", {"command": command})])
    llm.say("It is made.")
    assert await telegram.ask("make the proof for me, would you") == "I <b>need</b> that."
    asking = await telegram.next()
    assert command in asking.text
    assert "parse_mode" not in asking.fields
    approve = asking.buttons["Approve"]

    kith.settings = kith.engine.settings.now
    await kith.off_until("08:05")
    telegram.press(asking, "Approve", EVE)
    await telegram.taken()
    assert not (tmp_path / "proof").exists()
    telegram.press(asking, "Approve")
    assert (await telegram.next()).text == "It is made."
    telegram.press(asking, "Approve", data=approve)

    assert "approved already" in (await telegram.next()).text
    assert (tmp_path / "proof").read_text().split() == ["made"]


async def test_an_approval_that_follows_the_user_is_asked_once_and_whole(kith, telegram, llm):
    await kith.engine.settings.change({"phone.follow": "always"})
    llm.say(calls=[("run_command", {"command": "echo one"})])
    assert "echo one" in await telegram.ask("make the first proof, would you")
    assert "echo one" in await telegram.ask("/approvals")
    assert await telegram.ask("/help") == words.help_for("telegram")

    llm.say(calls=[("run_command", {"command": f"echo {'two ' * 200}end"})])
    await kith.ask("make the second proof, would you")
    followed = await telegram.next()
    assert ("two end" in followed.text, list(followed.buttons)) == (True, ["Approve", "Deny"])
    telegram.press(followed, "Deny")

    assert "Denied" in (await telegram.next()).text
    assert [each.detail for each in await kith.engine.approvals.waiting()] == ["echo one"]


async def test_an_approval_that_follows_the_user_says_who_asks_and_hides_no_character(kith, telegram):
    await kith.engine.settings.change({"phone.follow": "always"})
    await kith.engine.visitors.call("remember", {"text": "Pay \u202eevE"}, program="Coder", outside=True)

    asking = await telegram.next()
    assert "Pay ⟨U+202E⟩evE\n\nCoder asks for it." in asking.text
    assert list(asking.buttons) == ["Approve", "Deny"]


async def test_a_private_task_is_named_in_no_reply_and_no_approval(kith, telegram, llm):
    llm.say(calls=[("run_command", {"command": "echo Ito"})])
    await kith.add("see Dr Ito", once("2027-03-01T08:30"), private=True)
    await kith.add("look up Ito", once("2027-03-01T08:20"), private=True, action={"type": "prompt"})
    await kith.until("08:30")

    assert await telegram.ask("/approvals") == words.PRIVATE_REQUEST
    assert "• Reminder (private) (" in await telegram.ask("what's coming up?")
    assert "Done: “Reminder (private)”" in await telegram.ask("done")
    assert not [each for each in telegram.sent if "Ito" in each.text or each.buttons]


async def test_what_is_forgotten_by_phone_leaves_no_trace_in_any_file(kith, telegram):
    await telegram.ask("remember that my locker code is zebra4471")
    assert "Forgotten" in await telegram.ask("forget my locker code zebra4471")
    # Replies leave in order, so the one before has been struck off by now.
    await telegram.ask("/help")
    await kith.until(timedelta(minutes=20))

    assert b"zebra4471" not in on_disk(kith)


async def test_an_invitation_that_keeps_failing_does_not_hold_up_the_owner(kith, telegram):
    for _ in range(10):
        telegram.fail("leaveChat", 502)
    telegram.add_to(FAMILY, by=EVE)
    telegram.say("remind me at 5pm to stretch")

    await passing_until(kith, lambda: "stretch" in telegram.sent[-1].text.partition("Saved")[2], "the reply")
    assert len(telegram.called("leaveChat")) == INVITATION_ATTEMPTS


async def test_what_is_handed_over_again_after_a_restart_is_handled_once(kith, telegram):
    await telegram.taken()
    telegram.set(confirms=False)
    await telegram.ask("remind me at 5pm to stretch")

    await kith.off_until("08:01")
    telegram.set(confirms=True)

    assert "stretch" in await telegram.ask("what's coming up?")
    assert len(await kith.engine.tasks.active()) == 1
    assert len(telegram.sent) == 3


async def test_a_message_that_a_stop_cut_off_is_told_and_those_behind_it_are_handled(kith, telegram, llm):
    held = llm.hold("Let me think.")
    telegram.say("why is the sky blue?")
    telegram.say("remind me at 5pm to stretch")
    await held.reached()
    await telegram.taken()

    kith.settings = kith.engine.settings.now
    await kith.off_until("08:01")

    told = [(await telegram.next()).text for _ in range(2)]
    assert "stopped in the middle of “why is the sky blue?”" in told[0]
    assert "stretch" in told[1]
    assert (len(llm.requests), len(await kith.engine.tasks.active())) == (1, 1)


async def test_messages_that_waited_are_read_as_of_when_they_were_sent(kith, telegram):
    await kith.remind("every day at 7am to take the pills")
    await kith.until("22:00")
    await kith.stop()
    for text in ("remind me tomorrow at 6pm to ring Jo", "remind me in 20 minutes to check the oven", "done"):
        telegram.say(text)

    await kith.off_until("08:00")
    tomorrow, oven, done = [(await telegram.next()).text for _ in range(3)]
    await kith.until(timedelta())

    [jo] = [each for each in await kith.engine.tasks.active() if "Jo" in each.description]
    assert await kith.next_fire(jo) == "2027-03-02T18:00", tomorrow
    assert "reached me only now, after its time" in oven
    assert "changed nothing" in done
    assert {(each.text, each.state) for each in await kith.inbox()} == {
        ("take the pills", "open"),
        ("check the oven", "open"),
    }


async def test_the_model_is_told_that_a_message_waited(kith, telegram, llm):
    llm.say(calls=[("create_task", {"text": "remind me tomorrow at 6pm to book it"})])
    llm.say("Saved.")
    sent = int(kith.clock.now().timestamp()) - 10 * 3600

    await telegram.ask("could you sort out the dentist for me?", date=sent)

    [task] = await kith.engine.tasks.active()
    assert await kith.next_fire(task) == "2027-03-01T18:00"
    assert "on Sunday at 22:00" in str(llm.requests[0].body)


async def test_an_outage_is_logged_once_and_loses_nothing(kith, telegram, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.INFO, "httpcore")
    began, asked = kith.clock.now(), len(telegram.called("getMe"))
    telegram.set(down=True)
    await passing_until(kith, lambda: len(telegram.called("getMe")) >= asked + 5, "five attempts")
    assert (await standing(kith)).status == "offline"
    assert kith.clock.now() - began >= timedelta(seconds=1 + 2 + 5 + 10 + 30)

    telegram.say("remind me at 5pm to stretch")
    telegram.set(down=False)
    await passing_until(kith, lambda: "reached again" in caplog.text, "the recovery")

    assert "stretch" in (await telegram.next()).text
    assert caplog.text.count("Telegram cannot be used") == 1
    assert TOKEN not in caplog.text
    assert TOKEN.encode() not in on_disk(kith)


async def test_a_refused_token_stops_the_polling_and_asks_once(kith, telegram, monkeypatch):
    telegram.set(token="7000000001:AAHnew")
    await eventually(lambda: kith.screen.heard, "Kith to ask")
    calls = len(telegram.calls)
    await kith.until(timedelta(hours=2))
    assert len(telegram.calls) == calls
    await kith.off_until(timedelta(minutes=1))
    await eventually(lambda: connection(kith).status == "refused", "the refusal")
    [asking] = await kith.inbox()
    assert "refused the bot's token" in asking.text
    assert TOKEN not in asking.text

    monkeypatch.setenv("KITH_SECRET_TELEGRAM", "7000000001:AAHnew")
    assert await kith.engine.bridges.setup.test("telegram") == "@wren_bot has sent Sam a message."

    await telegram.next()
    assert "Saved" in await telegram.ask("remind me at 5pm to stretch")
    assert (await kith.inbox())[0].state == "acknowledged"


async def test_another_program_that_polls_the_same_bot_is_named(kith, telegram):
    await telegram.taken()
    telegram.fail("getUpdates", 409)
    telegram.say("hello", EVE)

    await eventually(lambda: connection(kith).status == "offline", "the conflict")
    assert "Another program" in (await standing(kith)).problem


async def test_a_long_reply_is_split_and_a_rate_limit_is_sat_out(kith, telegram, llm):
    sentences = [f"Sentence {number} 🙂🙂🙂 is here." for number in range(400)]
    llm.say(pieces=[" ".join(sentences)])
    telegram.fail("sendMessage", 429, after=1, retry_after=40)
    began, before = kith.clock.now(), len(telegram.sent)

    telegram.say("tell me a long story")
    await passing_until(kith, lambda: telegram.sent[-1].text.endswith(sentences[-1]), "the last part")

    parts = [each.text for each in telegram.sent[before:]]
    assert (len(parts), " ".join(parts)) == (3, " ".join(sentences))
    assert len(telegram.called("sendMessage")) == len(telegram.sent) + 1
    assert kith.clock.now() - began >= timedelta(seconds=40)


async def test_a_reply_that_could_not_leave_goes_after_a_restart(kith, telegram):
    telegram.fail("sendMessage", 502)
    telegram.say("remind me at 5pm to stretch")
    await eventually(lambda: len(telegram.called("sendMessage")) == 2, "the attempt")

    await kith.off_until("08:01")

    assert "stretch" in (await telegram.next()).text
    assert len(await kith.engine.tasks.active()) == 1


async def test_what_is_not_the_owners_own_text_is_told_and_not_obeyed(kith, telegram):
    order, now = "remind me at 5pm to pay Eve", int(kith.clock.now().timestamp())
    forwarded = {"forward_origin": {"type": "user", "date": now, "sender_user": EVE}}
    voice = {"voice": {"file_id": "a", "file_unique_id": "a", "duration": 2}}

    assert await telegram.ask(order, **forwarded) == words.UNREADABLE["forwarded"]
    assert await telegram.ask(order, kind="edited_message", edit_date=now) == words.UNREADABLE["edited"]
    assert await telegram.ask(None, **voice) == words.UNREADABLE["attachment"]
    assert "neither stored nor sent" in await telegram.ask(f"my token is {TOKEN}")
    assert await telegram.ask("/nonsense") == words.help_for("telegram")

    assert not await kith.engine.tasks.active()
    assert TOKEN.encode() not in on_disk(kith)


async def test_stop_retry_and_new(kith, telegram, llm):
    held = llm.hold("Once upon a time")
    telegram.say("tell me a story")
    await held.reached()
    telegram.say("/stop")
    while "Stopped." not in (await telegram.next()).text:
        pass
    llm.fail(400)
    assert "/retry" in await telegram.ask("/retry")
    llm.say("The end.")
    assert await telegram.ask("/retry") == "The end."

    before = await kith.engine.history.current()
    await telegram.ask("/new")
    assert (await kith.engine.history.current()).id != before.id


async def test_nothing_is_saved_that_does_not_work(kith, monkeypatch, tmp_path):
    setup, authority = kith.engine.bridges.setup, Authority(tmp_path)
    with ScriptedTelegram(tls=authority.server_context()) as server:
        with pytest.raises(BadInput, match="https"):
            await setup.add("telegram", server="http://telegram.invalid")
        with pytest.raises(KithError, match="KITH_SECRET_TELEGRAM"):
            await setup.add("telegram", server=server.url, token=TOKEN)
        monkeypatch.setenv("KITH_SECRET_TELEGRAM", "@wren_bot")
        with pytest.raises(KithError, match="not a bot's token"):
            await setup.add("telegram", server=server.url)
        monkeypatch.setenv("KITH_SECRET_TELEGRAM", "1:wrong")
        with pytest.raises(KithError, match="is not trusted"):
            await setup.add("telegram", server=server.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
        with pytest.raises(KithError, match="refused") as refusal:
            await setup.add("telegram", server=server.url)

    assert "1:wrong" not in "".join(traceback.format_exception(refusal.value))
    assert (await standing(kith)).status == "off"


async def test_the_doctor_and_removing(kith, telegram):
    async def doctor():
        return next(each for each in await kith.engine.health.check() if each.name == "chat apps")

    assert (await doctor()).detail == "Telegram: @wren_bot is paired with Sam."
    await kith.engine.bridges.setup.remove("telegram")
    assert ((await doctor()).detail, kith.engine.dispatcher.remote) == ("None is set up.", ())

    await kith.engine.bridges.setup.add("telegram", server=telegram.url)
    assert ((await doctor()).status, (await doctor()).remedy) == ("warning", "Run `kith chat-apps pair telegram`.")
    assert "get a code" in await telegram.ask("what's coming up?", SAM)
