"""From the inbox to the channels, and what is recorded when they fail."""

import asyncio
from datetime import timedelta

import pytest

from app import engine
from app.base.errors import BadInput, KithError, Unavailable
from app.base.events import WindowWanted
from app.delivery.message import DESKTOP, POPUP
from tests.support.virtual import VirtualKith, Witness, once
from tests.support.waiting import eventually

NINE = once("2027-03-01T09:00")
NOW = once("2027-03-01T08:00")


async def statuses(kith):
    [message] = await kith.inbox()
    return {delivery.channel: delivery.status for delivery in message.deliveries}


def note_tries(kith, channel):
    """The seconds after nine at which the channel is tried."""
    tries, deliver, nine = [], channel.deliver, kith.at("09:00")

    async def noting(announcement):
        tries.append((kith.clock.now() - nine).total_seconds())
        await deliver(announcement)

    channel.deliver = noting
    return tries


def make_hang(channel):
    """The announcements that hang in the channel at the moment."""
    hanging = []

    async def hang(announcement):
        hanging.append(announcement)
        try:
            await asyncio.Event().wait()
        finally:
            hanging.remove(announcement)

    channel.deliver = hang
    return hanging


@pytest.fixture
async def with_popup(tmp_path):
    async with VirtualKith(tmp_path, channels=[Witness(POPUP, stands_in_for=DESKTOP)]) as kith:
        await kith.engine.messages.mute(on=True)
        yield kith


async def test_a_failed_delivery_shows_and_is_retried_with_back_off(kith):
    tries = note_tries(kith, kith.screen)
    kith.screen.error = KithError("The service is down.", "Start it.")
    await kith.add("tea", NINE)
    await kith.until("09:01")

    assert await statuses(kith) == {"desktop": "failed", "voice": "delivered"}
    check = await kith.check("deliveries")
    assert (check.status, "The service is down." in check.detail, check.remedy) == ("warning", True, "Start it.")

    kith.screen.error = None
    await kith.until("12:00")
    assert tries == [0, 2, 7, 17, 37, 67]
    assert await statuses(kith) == {"desktop": "delivered", "voice": "delivered"}
    assert (await kith.check("deliveries")).status == "ok"
    assert len(kith.voice.heard) == 1


async def test_the_screen_is_never_given_up_on_and_a_late_reminder_does_not_say_now(kith):
    kith.screen.error = RuntimeError("a fault in the channel")
    await kith.add("tea", NINE)
    await kith.until("2027-03-03T09:00")
    kith.screen.error = None
    await kith.until("10:00")

    [shown] = kith.screen.heard
    assert shown.body.startswith("Still to do. It was due")


async def test_speech_that_fails_is_given_up_soon_and_stays_failed(kith):
    tries = note_tries(kith, kith.voice)
    kith.voice.error = KithError("The device is busy.")
    await kith.add("tea", NINE)
    await kith.until("12:00")
    await kith.off_until("12:01")

    assert tries == [0, 2, 7, 17]
    assert await statuses(kith) == {"desktop": "delivered", "voice": "failed"}


async def test_answering_a_reminder_ends_its_retries(kith):
    kith.screen.error = KithError("The service is down.")
    task = await kith.add("tea", NINE)
    await kith.until("09:00")
    await kith.engine.answers.done(task.id)
    kith.screen.error = None
    await kith.off_until("12:00")

    assert kith.screen.heard == []
    assert (await statuses(kith))["desktop"] == "failed"


async def test_what_had_no_screen_appears_at_the_next_start_that_has_one(kith):
    tries = note_tries(kith, kith.screen)
    kith.screen.error = Unavailable("There is no desktop.")
    await kith.add("tea", NINE)
    await kith.until("12:00")
    assert (tries, (await statuses(kith))["desktop"]) == ([0], "unavailable")

    kith.screen.error = None
    await kith.off_until("13:00")
    await kith.off_until("14:00")
    assert kith.screen.titles == ["tea"]


async def test_a_long_time_with_no_screen_leaves_only_the_newest_to_be_tried_again(kith):
    kith.screen.error = Unavailable("There is no desktop.")
    await kith.engine.tasks.add([{"description": f"task {n}", "schedule": NINE} for n in range(210)])
    await kith.until("12:00")
    kith.screen.error = None
    await kith.off_until("13:00")

    [shown] = kith.screen.heard
    assert (shown.title, shown.body.splitlines()[0]) == ("While you were away: 200 reminders", "• task 10")
    assert (await kith.engine.board.glance()).overdue == 210


async def test_kiths_own_pop_up_stands_in_for_a_notification_that_fails(with_popup):
    kith = with_popup
    kith.screen.error = KithError("The service is down.")
    await kith.add("tea", NINE)
    await kith.until("09:00")
    kith.screen.error = None
    await kith.off_until("12:00")

    assert await statuses(kith) == {"desktop": "failed", "popup": "delivered", "voice": "muted"}
    assert (kith.screen.titles, kith.channels[-1].titles) == ([], ["tea"])


async def test_only_a_must_do_takes_both_ways_to_get_past_do_not_disturb(with_popup):
    kith = with_popup
    await kith.add("tea", NINE)
    await kith.add("insulin", NINE, must_do=True)
    await kith.until("09:00")

    assert (sorted(kith.screen.titles), kith.channels[-1].titles) == (["insulin", "tea"], ["insulin"])


async def test_a_hanging_channel_delays_no_other_and_mute_stops_the_speech(kith):
    speaking = make_hang(kith.voice)
    await kith.add("tea", NOW)
    await kith.add("toast", NOW)
    await eventually(lambda: len(speaking) == len(kith.screen.heard) == 2, "both reminders")
    await kith.engine.messages.mute(on=True)

    assert [message.deliveries[-1].status for message in await kith.inbox()] == ["muted", "muted"]
    assert speaking == []


async def test_done_stops_the_speech(kith):
    speaking = make_hang(kith.voice)
    await kith.add("tea", NOW)
    await eventually(lambda: speaking and kith.screen.showing, "the reminder")
    await kith.press("Done")

    assert await statuses(kith) == {"desktop": "delivered", "voice": "withdrawn"}


async def test_nags_do_not_pile_up_behind_a_slow_voice(kith):
    speaking = make_hang(kith.voice)
    await kith.add("insulin", NINE, must_do=True)
    await kith.clock.run_until(kith.at("09:20"), kith.engine.runner.turns.finished)
    await eventually(lambda: len(kith.screen.heard) == 5, "five nags")

    assert len(speaking) == 1
    await kith.press("Done")


@pytest.mark.parametrize(("back_at", "spoken"), [("08:01", ["tea"]), ("20:00", [])])
async def test_what_quitting_cut_off_is_shown_later_and_spoken_only_soon(kith, monkeypatch, back_at, spoken):
    monkeypatch.setattr(engine, "DELIVERIES_DRAIN_SECONDS", 0)
    showing, speaking = make_hang(kith.screen), make_hang(kith.voice)
    await kith.add("tea", NOW)
    await eventually(lambda: showing and speaking, "the reminder to leave")
    del kith.screen.deliver, kith.voice.deliver
    await kith.off_until(back_at)

    assert (kith.screen.titles, kith.voice.titles) == (["tea"], spoken)


async def test_a_crowd_at_one_moment_makes_one_pop_up(kith):
    await kith.engine.tasks.add([{"description": f"task {n}", "schedule": NINE} for n in range(11)])
    await kith.until("09:00")

    [shown] = kith.screen.heard
    assert (shown.title, shown.body.splitlines()[-1]) == ("11 reminders at once", "and 6 more")
    assert len(await kith.inbox()) == 11


async def test_a_long_text_is_whole_in_the_inbox_and_short_in_the_title(kith):
    text = "word " * 300 + "end"
    await kith.add(text, NOW)

    [message], [shown] = await kith.inbox(), kith.screen.heard
    assert message.text == text
    assert len(shown.title) <= 90 < len(shown.body)


async def test_clicking_a_reminder_asks_for_the_window(kith):
    wanted = []
    kith.engine.events.subscribe(WindowWanted, wanted.append)
    await kith.add("tea", NOW)
    await kith.engine.settled()
    kith.screen.heard[0].open()

    assert wanted == [WindowWanted("today")]


async def test_a_notice_is_shown_has_no_buttons_and_can_be_acknowledged(kith):
    message = await kith.engine.messages.notify("build \x1b[31mdone")
    await kith.engine.messages.acknowledge_notices()

    assert (message.text, message.deliveries[0].status) == ("build done", "delivered")
    assert kith.screen.heard[0].buttons == ()
    assert [message.state for message in await kith.inbox()] == ["acknowledged"]


async def test_say_only_speaks_and_reports_why_it_could_not(kith):
    await kith.engine.messages.say("hello")
    kith.voice.error = Unavailable("There is no sound device.")

    with pytest.raises(KithError, match="no sound device"):
        await kith.engine.messages.say("again")
    assert (kith.screen.titles, kith.voice.titles) == ([], ["hello"])


@pytest.mark.parametrize(("text", "cause"), [(" \x00", "empty"), ("x" * 2001, "limit is 2,000")])
async def test_an_empty_or_endless_notice_is_refused(kith, text, cause):
    with pytest.raises(BadInput, match=cause):
        await kith.engine.messages.notify(text)
    assert await kith.inbox() == []


async def test_mute_lasts_across_a_restart_and_holds_nothing_back_for_later(kith):
    await kith.add("tea", NINE)
    await kith.engine.messages.mute(on=True)
    await kith.off_until("09:00")
    await kith.engine.messages.mute(on=False)
    await kith.off_until(timedelta(minutes=1))

    assert await statuses(kith) == {"desktop": "delivered", "voice": "muted"}
    assert kith.voice.heard == []
