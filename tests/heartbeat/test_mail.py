import asyncio
from datetime import timedelta

from app.engine import Engine
from tests.support.heartbeats import (
    BOSS,
    NEWSLETTER,
    REFRESH,
    STRANGER,
    beat,
    beats,
    change,
    headlines,
    nudges,
    with_mailbox,
)


async def test_vip_mail_is_announced_within_one_refresh_once_and_never_the_backlog(kith, account):
    account.receive("From last week", BOSS)
    await with_mailbox(kith, account)
    first = await beat(kith)
    assert (first.action, first.context["vip_unread"][0]["subject"]) == ("NO_ACTION", "From last week")
    assert "Still unread, from VIPs: 1 mail." in first.reason

    account.receive("Budget *now*", BOSS)
    account.receive("Lunch?", STRANGER)
    await kith.until(REFRESH)
    assert [each.text for each in await nudges(kith)] == ["Grace Hopper wrote: Budget *now*\nboss@example.org"]

    account.receive("One more, so that the count changes", STRANGER)
    account.renumber()
    await kith.off_until("09:00")
    await kith.until("09:31")
    assert len(kith.screen.heard) == 1
    why = await kith.engine.heartbeat.explaining.why((await nudges(kith))[0].id)
    assert (why.decided_by, why.reason, why.cost) == ("rule", "The sender is one of your VIPs.", 0)


async def test_a_newsletter_is_no_news_from_a_vips_domain_and_is_from_a_vips_own_address(kith, account):
    await with_mailbox(kith, account, vips=["example.org", "alerts@bank.example"])
    account.receive("This week at Example", "news@example.org", headers=NEWSLETTER)
    account.receive("Your card was blocked", "alerts@bank.example", headers=NEWSLETTER)
    await kith.until(REFRESH)

    assert await headlines(kith) == ["alerts@bank.example wrote: Your card was blocked"]


async def test_a_year_away_causes_no_burst(kith, account):
    await with_mailbox(kith, account)
    await kith.engine.heartbeat.signals.set_work("the report")
    for number in range(3):
        await kith.add(f"form {number}", {"type": "manual"}, deadline=f"2027-0{number + 4}-01T12:00")
    await kith.stop()
    for number in range(8):
        account.receive(f"Question {number}", BOSS)
    await kith.off_until("2028-03-01T10:10")
    await kith.until("11:00")

    assert sorted(kith.screen.titles) == ["2 nudges at once", "8 new mails to know of"]
    assert len(await beats(kith)) <= 6


async def test_quiet_hours_hold_mail_and_drop_what_was_read_by_morning_even_asleep(kith, account):
    await with_mailbox(kith, account)
    await kith.asleep_until("23:00")
    account.receive("Read on the phone", BOSS)
    account.receive("Still unread", BOSS)
    assert "Quiet hours hold 2 things until 08:00." in (await beat(kith)).reason
    account.mark_read("Read on the phone")
    assert not kith.screen.heard
    await kith.asleep_until("08:20")

    assert kith.screen.titles == ["Grace Hopper wrote: Still unread"]


async def test_vip_mail_that_was_held_on_friday_night_is_announced_after_a_weekend_away(kith, account):
    await with_mailbox(kith, account)
    await kith.asleep_until("2027-03-05T22:30")
    account.receive("Before Monday", BOSS)
    account.receive("Drinks tonight?", STRANGER)
    await kith.until(REFRESH)
    await kith.off_until("2027-03-08T08:10")

    assert await headlines(kith) == ["Grace Hopper wrote: Before Monday"]
    assert (await beat(kith)).facts == ()


async def test_what_was_held_comes_the_moment_quiet_hours_end(kith, account):
    await kith.engine.settings.change({"notify.quiet_hours": "07:00-08:17"})
    await with_mailbox(kith, account)
    account.receive("Early", BOSS)
    await kith.until("08:40")

    assert await kith.rings() == ["2027-03-01T08:17+01:00"]


async def test_a_pause_skips_and_does_not_queue(kith, account):
    await with_mailbox(kith, account)
    await kith.engine.pause.begin()
    account.receive("During the pause", BOSS)
    await kith.until(REFRESH)
    await kith.engine.pause.end()

    assert (await beat(kith)).action == "NO_ACTION"
    assert await kith.inbox() == []


async def test_past_the_daily_limit_a_nudge_goes_only_to_the_inbox(kith, account):
    await change(kith, nudges_per_day=1)
    await with_mailbox(kith, account)
    for subject in ("One", "Two"):
        account.receive(subject, BOSS)
        await kith.until(REFRESH)
    assert "daily limit" in (await kith.engine.heartbeat.explaining.why((await nudges(kith))[1].id)).reason
    account.receive("Three", BOSS)
    await kith.asleep_until("2027-03-02T09:00")

    assert [title.split()[-1] for title in kith.screen.titles] == ["One", "Three"]
    assert len(await nudges(kith)) == 3


async def test_two_wakes_at_once_make_one_run_and_two_processes_one_nudge(kith, account):
    await with_mailbox(kith, account)
    first, second = await asyncio.gather(beat(kith), beat(kith))
    assert (first, len(await beats(kith))) == (second, 1)

    account.receive("Hello", BOSS)
    others = [Engine(kith.home, kith.engine.settings.now, kith.clock, kith.channels, durable=False) for _ in range(3)]
    found = await asyncio.gather(*(each.heartbeat.run() for each in others))
    for each in others:
        await each.settled()
        await each.database.close()

    assert sorted(each.action for each in found) == ["NO_ACTION", "NO_ACTION", "notify"]
    assert len(await nudges(kith)) == len(kith.screen.heard) == 1


async def test_a_mailbox_that_cannot_be_read_is_never_taken_for_an_empty_one(kith, account, monkeypatch):
    monkeypatch.setenv("KITH_SECRET_WORK", "wrong")
    await with_mailbox(kith, account)
    found = await beat(kith)

    assert found.context["unread_count"] is None
    assert found.context["stale_sources"] == [{"name": "work", "kind": "mailbox", "status": "refused"}]
    assert "The mailbox “work” cannot be read, so Kith may be missing something." in found.reason
    assert "password" in found.reason


async def test_less_like_this_quiets_one_sender_until_they_are_asked_for_again(kith, account):
    await with_mailbox(kith, account, vips=["example.org"])
    account.receive("First", BOSS)
    await kith.until(REFRESH)
    await kith.press("Less like this")
    assert (await nudges(kith))[0].state == "skipped"
    account.receive("Second", BOSS)
    account.receive("Third", "jo@example.org")
    await kith.until(REFRESH)
    assert "You asked for no more nudges about mail from boss@example.org." in (await beats(kith))[-1].reason

    await kith.ask("let me know when Grace Hopper replies")
    account.receive("Fourth", BOSS)
    await kith.until(REFRESH)
    assert [line.split()[-1] for line in await headlines(kith)] == ["First", "Third", "Fourth"]


async def test_the_watch_list_works_from_the_conversation_with_no_model(kith, account):
    await with_mailbox(kith, account)
    await kith.engine.conversation.preview("Tell me if the landlord writes")
    assert await kith.engine.heartbeat.watches.all() == []
    assert await kith.ask("Tell me if the landlord writes") == (
        "Added “the landlord writes” to your watch list. Kith looks for “the landlord” in the sender."
    )
    account.receive("The boiler", "Mr Smith Landlord <smith@example.net>")
    account.receive("My landlord is awful", STRANGER)
    await kith.until(REFRESH)
    assert await headlines(kith) == ["Mr Smith Landlord wrote: The boiler"]

    assert "“the landlord writes”" in await kith.ask("what are you watching for?")
    assert await kith.ask("stop watching for the landlord") == "Took “the landlord writes” off your watch list."
    account.receive("The rent", "landlord@example.net")
    await kith.until(timedelta(minutes=10))
    assert (len(await nudges(kith)), await kith.engine.tasks.active()) == (1, [])
