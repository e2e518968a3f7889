"""Which messages reach a phone, and how often. The remote channels here only take note."""

import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from app.base.errors import BadInput, KithError, Unavailable
from app.delivery import inbox
from app.delivery.channel import RetryLater
from app.delivery.message import Message
from app.delivery.offers import Offer
from app.delivery.phone.wording import MAX_BODY
from tests.support.virtual import Witness, cron, once


class Remote(Witness):
    remote = True

    def __init__(self, name, clock):
        super().__init__(name)
        self._clock, self.times, self.tries = clock, [], 0

    async def deliver(self, announcement):
        self.tries += 1
        await super().deliver(announcement)
        self.times.append(f"{self._clock.now().astimezone(self._clock.zone()):%H:%M}")


@pytest.fixture
def phone(kith):
    kith.channels.append(remote := Remote("telegram", kith.clock))
    kith.engine.dispatcher.add(remote)
    return remote


@pytest.fixture
def away(kith):
    asked = []

    async def unattended(idle_minutes):
        asked.append(idle_minutes)
        return True

    kith.screen.unattended = unattended
    return asked


async def post(kith, text, **fields):
    now = kith.clock.now()
    message = replace(Message(f"m{len(await kith.inbox())}", text, now, now, channels=("desktop",)), **fields)
    await kith.engine.database.write(lambda tx: inbox.post(tx, [message]))
    await kith.engine.settled()


async def test_a_sentence_names_its_channel_and_the_desktop_rings_too(kith, phone):
    await kith.ask("text me on Telegram at 9am to call mum")
    await kith.remind("at 9:30am to text Sam on Telegram")
    await kith.until("10:00")

    assert (phone.titles, kith.screen.titles) == (["call mum"], ["call mum", "text Sam on Telegram"])


async def test_phone_means_every_remote_channel_once(kith, phone, away, routes):
    kith.engine.dispatcher.add(other := Remote("pager", kith.clock))
    await kith.add("stretch", once("2027-03-01T09:00"), channels=["phone", "telegram"])
    await kith.until("10:00")

    assert (phone.titles, other.titles) == (["stretch"], ["stretch"])
    assert await routes() == {"desktop": "delivered", "pager": "delivered", "telegram": "delivered"}


async def test_a_channel_that_is_not_set_up_is_said_so_and_the_desktop_rings(kith, routes):
    reply = await kith.ask("email me at 9am to pay rent")
    await kith.until("09:01")
    await kith.off_until("10:00")

    assert "Email is not set up yet (Settings, under Phone), so it rings only on the desktop" in reply
    assert await routes() == {"desktop": "delivered", "email": "unavailable That channel is not set up."}
    assert (kith.screen.titles, (await kith.check("deliveries")).status) == (["pay rent"], "ok")


async def test_a_reminder_follows_an_absent_user_who_is_asked_after_only_then(kith, phone, away):
    await kith.remind("at 11am to stretch")
    await post(kith, "Your diary is written", source="upkeep")
    await kith.until("12:00")

    assert (phone.titles, away) == (["stretch"], [3])


@pytest.mark.parametrize(("follow", "sent"), [("away", []), ("always", ["stretch"])])
async def test_at_the_desk_it_goes_to_the_phone_only_if_it_always_should(kith, phone, follow, sent):
    await kith.engine.settings.change({"phone.follow": follow})
    await kith.remind("at 9am to stretch")
    await kith.until("10:00")

    assert phone.titles == sent


async def test_following_can_be_off_for_all_channels_or_for_one(kith, phone, away):
    phone.follows = False
    await kith.engine.messages.notify("one")
    await kith.engine.settled()
    phone.follows = True
    await kith.engine.settings.change({"phone.follow": "never"})
    await kith.engine.messages.notify("two")
    await kith.engine.settled()

    assert (phone.titles, away) == ([], [])


async def test_with_no_desktop_everything_goes_to_the_phone_and_nothing_fails(kith, phone, routes):
    kith.screen.absent, kith.screen.error = True, KithError("No notification service is running.")
    kith.voice.error = Unavailable("There is no sound device.")
    await post(kith, "Your diary is written", source="upkeep")
    await kith.remind("at 9am to stretch")
    await kith.until("10:00")
    await kith.off_until("11:00")

    assert phone.titles == ["Your diary is written", "stretch"]
    assert (await routes())["desktop"] == "muted There is no desktop here, so it goes to your phone."
    assert (await kith.check("deliveries")).status == "ok"


async def test_a_desktop_that_fails_is_tried_again_while_the_phone_rings_once(kith, phone):
    kith.screen.error = KithError("No notification service is running.")
    await kith.remind("at 9am to stretch")
    await kith.until("09:10")
    kith.screen.error = None
    await kith.until("10:00")

    assert (phone.times, kith.screen.titles) == (["09:00"], ["stretch"])


@pytest.mark.parametrize("channels", [[], ["phone"], ["telegram"]])
async def test_nags_thin_out_on_a_phone_also_across_a_restart(kith, phone, away, channels):
    await kith.add("pills", once("2027-03-01T09:00"), must_do=True, channels=channels)
    await kith.until("09:20")
    await kith.off_until("09:25")
    await kith.until("10:50")

    assert phone.times == ["09:00", "09:15", "09:45", "10:45"]


async def test_a_snooze_rings_on_the_phone_afresh_and_buttons_outlive_a_restart(kith, phone):
    await kith.add("pills", once("2027-03-01T09:00"), must_do=True, channels=["phone"])
    await kith.until("09:01")
    await kith.off_until("09:02")
    [sent] = phone.heard
    await kith.engine.dispatcher.press(sent.message_id, "Snooze")
    await kith.until("09:13")
    await kith.engine.dispatcher.press(sent.message_id, "Done")
    await kith.until("12:00")

    assert [each.label for each in sent.buttons] == ["Done", "Snooze", "Skip"]
    assert (phone.times, phone.showing, (await kith.inbox())[0].state) == (["09:00", "09:12"], {}, "completed")


async def test_a_button_that_opens_a_window_is_neither_shown_nor_obeyed(kith, phone):
    kith.engine.dispatcher.offer(Offer("Open", lambda _: True, None, at_desk=True))
    await post(kith, "news", channels=("telegram",))

    assert phone.heard[0].buttons == ()
    with pytest.raises(BadInput, match="no longer applies"):
        await kith.engine.dispatcher.press("m0", "Open")


async def test_a_channel_that_asks_for_a_rest_gets_it_and_then_all_that_it_owes(kith, phone):
    phone.error = RetryLater("Too many.", seconds=600)
    await post(kith, "one", channels=("telegram",))
    phone.error = None
    await kith.until("08:05")
    await post(kith, "two", channels=("telegram",))
    await kith.until("09:00")

    assert (phone.titles, phone.times, phone.tries) == (["one", "two"], ["08:10", "08:10"], 3)


async def test_an_outage_is_waited_out_and_what_was_done_meanwhile_is_not_sent(kith, phone, caplog):
    phone.error = OSError("https://bot-token@example.org")
    done = await kith.add("done", once("2027-03-01T09:00"), channels=["phone"])
    await kith.add("open", once("2027-03-01T09:00"), channels=["phone"])
    await kith.until("09:30")
    told = f"{await kith.inbox()} {await kith.check('deliveries')} {caplog.text}"
    await kith.engine.answers.done(done.id)
    phone.error = None
    await kith.until("11:00")

    assert (phone.titles, phone.tries < 25) == (["open"], True)
    assert ("OSError" in told, "bot-token" in told) == (True, False)


async def test_a_slow_phone_keeps_no_answered_pop_up_on_the_screen(kith, phone):
    online, taken_down = asyncio.Event(), asyncio.Event()
    phone.deliver = lambda _: online.wait()

    async def withdraw(_):
        taken_down.set()

    kith.screen.withdraw = withdraw
    task = await kith.add("pills", cron("0 9 * * *"), channels=["telegram"])
    await kith.engine.runner.run_now(task.id)
    await kith.engine.answers.done(task.id)
    try:
        assert await asyncio.wait_for(taken_down.wait(), 30)
    finally:
        online.set()


async def test_what_is_done_while_it_waits_behind_a_slow_message_is_not_sent(kith, phone):
    online, deliver = asyncio.Event(), phone.deliver

    async def slowly(announcement):
        await online.wait()
        await deliver(announcement)

    phone.deliver = slowly
    first, pills = [await kith.add(each, cron("0 9 * * *"), channels=["telegram"]) for each in ("stretch", "pills")]
    try:
        for task in (first, pills):
            await kith.engine.runner.run_now(task.id)
        await kith.engine.answers.done(pills.id)
    finally:
        online.set()
    await kith.engine.settled()

    assert phone.titles == ["stretch"]


async def test_private_words_never_reach_a_phone(kith, phone):
    await kith.add("see Dr Ito", once("2027-03-01T09:00"), private=True, channels=["phone"])
    await kith.until("09:01")
    await post(kith, "Mail from Dr Ito\nYour results", confidential=True, channels=("telegram",))

    assert phone.titles == ["Reminder", "A private message"]
    assert not [each for each in phone.heard if "Ito" in repr(each) or "results" in repr(each)]


async def test_a_phone_gets_the_whole_text_and_its_link_up_to_a_limit(kith, phone):
    await post(kith, "Report\n" + "word " * 400 + "end", link="https://meet.example/x", channels=("telegram",))
    await post(kith, "Report\n" + "word " * 4000, channels=("telegram",))

    assert phone.heard[0].body == "word " * 400 + "end\nhttps://meet.example/x"
    assert (len(phone.heard[1].body), phone.heard[1].body.endswith("in Kith's inbox.")) == (MAX_BODY, True)


async def test_all_that_was_missed_is_named_on_a_phone_which_has_no_inbox(kith, phone):
    for number in range(8):
        await kith.add(f"chore {number}", once(f"2027-03-01T09:0{number}"), channels=["telegram"], private=number == 7)
    await kith.asleep_until("12:00")

    [missed] = phone.heard
    assert missed.body.splitlines() == [*(f"• chore {number}" for number in range(7)), "• Reminder"]


async def test_at_night_only_what_the_user_set_for_then_buzzes(kith, phone, away):
    await kith.remind("at 11:30pm to lock up")
    await kith.until("23:00")
    await post(kith, "Backup finished", source="script")
    await kith.until(timedelta(hours=10))

    assert list(zip(phone.titles, phone.times, strict=True)) == [("lock up", "23:30"), ("Backup finished", "08:00")]
