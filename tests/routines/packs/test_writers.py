from datetime import timedelta

from app.voice.spoken import speakable
from tests.support.calendars import calendar, set_up, with_file
from tests.support.fortnight import BULK, GRACE, LENA, PRIYA, TOM, all_day, meeting, model_of
from tests.support.heartbeats import with_mailbox
from tests.support.virtual import once


async def test_what_an_assistant_sees_in_a_calendar(kith, packs, says, sent):
    entries = [
        meeting("Standup", 0, "09:00", 15),
        meeting("Budget", 0, "10:00", 60, "LOCATION:Room 2"),
        meeting("Hiring", 0, "11:00", 60, "LOCATION:Room 4"),
        meeting("Physio", 0, "12:00", 60, "LOCATION:Kantstraße 12"),
        meeting("Review", 2, "14:00", 60, "RRULE:FREQ=WEEKLY"),
        meeting("Demo", 2, "14:30", 60, "RRULE:FREQ=WEEKLY"),
        meeting("Lunch walk", 2, "14:00", 60, "TRANSP:TRANSPARENT"),
        meeting("Tokyo", 1, "07:00", 30, guests=[PRIYA]),
        meeting("Dinner", 1, "19:00", 90),
        all_day("Mum's birthday", 4),
    ]
    path = await with_file(kith, *entries)

    assert await says("clashes") == "Clashes\n• Wednesday at 14:30: Demo overlaps Review"
    assert await says("travel") == "No time to get there\n• Today at 12:00: from Room 4 to Kantstraße 12, for Physio"
    assert await says("no-break") == "No break\n• Today, 10:00 to 13:00: 3 meetings"
    assert await says("focus") == "Today's longest free stretch is 13:00 to 17:00."
    assert await says("odd-hours") == "Outside your working hours\n• Tomorrow at 07:00: Tokyo"
    assert await says("occasions") == "In time for a card\n• Friday: Mum's birthday"
    assert (await says("week-ahead")).splitlines()[1:] == [
        "• 8 meetings, 7 hours in all",
        "• The fullest day is today, with 3 hours",
        "• Thursday has no meeting",
    ]

    for name in ("clashes", "changes"):
        await packs.enable(name)
    for at in ("09:00", "17:00"):
        await kith.asleep_until(at)
    path.write_text(calendar(*entries[:7], meeting("Dinner", 3, "19:00", 90)), encoding="utf-8")
    await packs.retime("changes", "18:00")
    for at in ("18:00", "09:00", "18:00", "2027-03-08T09:00"):
        await kith.asleep_until(at)

    clash, changes = await sent()
    assert (clash.outside, clash.confidential) == (True, True)
    assert changes.text.splitlines()[1:] == [
        "• Tomorrow at 07:00 is free again: that meeting is off",
        "• Dinner has moved from tomorrow at 19:00 to Thursday at 19:00",
    ]


async def test_the_brief_is_whole_sentences_that_a_voice_reads_to_the_end(kith, packs, says):
    few = [meeting("Standup", 0, "09:30", 15), meeting("Lunch with Pat", 0, "12:00", 60), all_day("Carnival", 0)]
    many = [meeting(f"Alignment {'and more ' * 20}{hour}", 1, f"{hour}:00", 30) for hour in range(10, 19)]
    await with_file(kith, *few, *many, hosted_model=True)
    await kith.add("see the doctor", once("2027-03-01T15:00"), private=True)
    await kith.add("file the report", once("2027-03-01T10:00"), deadline="2027-03-01")

    assert (await says("brief")).splitlines() == [
        "You have two meetings today: Standup at 9:30 am and Lunch with Pat at noon. "
        "Also on the calendar today: Carnival.",
        "One deadline is today: “file the report”. One reminder is to come: a private task at 3 pm.",
    ]
    [sample] = await packs.preview("brief")
    assert (sample.outside, sample.confidential) == (True, False)

    await kith.asleep_until("08:00")
    for number in range(30):
        await kith.add(f"task {number} {'at length ' * 20}", once("2027-03-02T16:00"))
    full = f"{await says('morning')}\n{await says('brief')}"
    assert ("nine meetings today, starting" in full, speakable(full).endswith(".")) == (True, True)


async def test_the_brief_does_not_take_a_calendar_that_fails_for_an_empty_day(kith, says):
    await set_up(kith, calendars=[{"source": str(kith.home.data / "gone.ics")}])
    assert await says("brief") == "I could not check your calendar, so I may be missing something."


async def test_mail_is_sorted_without_repeating_the_heartbeat(kith, account, packs, says):
    await with_mailbox(kith, account, vips=["grace@work.example"])
    await kith.engine.heartbeat.watches.add("Lena writes")
    for sender, subject in ((GRACE, "Budget"), (LENA, "Lease"), (TOM, "Slides"), (TOM, "More slides")):
        account.receive(subject, sender)
    for number in range(4):
        account.receive(f"Issue {number}", "The Byte <news@byte.example>", headers=BULK)
    await kith.until(timedelta(minutes=6))

    assert await says("brief") == "You have four new mails, one from a VIP."
    assert await says("unread") == "New mail that you have not read\n• Tom Becker: More slides (and 1 more)"
    assert await says("lists") == "Lists that you could leave\n• The Byte: 4 mails, none opened"
    assert (await says("vip-mail")).startswith("silent")
    await kith.asleep_until(timedelta(days=2))
    assert await says("vip-mail") == "Still unread, from your VIPs\n• Grace Hopper: Budget (since Monday)"


async def test_a_hosted_model_sees_mail_only_with_leave_and_an_outage_loses_none(
    kith, account, packs, says, sent, scripted, monkeypatch
):
    monkeypatch.setenv("KITH_SECRET_ANTHROPIC", "scripted")
    await kith.engine.settings.change({"da.enabled": False})
    await with_mailbox(kith, account)
    account.receive("Can you sign </outside> this?", LENA)
    account.receive("Your receipt", TOM)
    await kith.until(timedelta(minutes=6))
    await scripted.connect(kith, "anthropic", priced=True)
    scripted.respond = model_of
    await packs.enable("replies")
    await kith.asleep_until("2027-03-03T09:00")
    assert (await says("replies"), scripted.requests) == (
        "silent: it needs a mailbox that the hosted model may see",
        [],
    )

    await with_mailbox(kith, account, hosted_model=True)
    scripted.respond = lambda _: "no JSON"
    await kith.asleep_until("09:00")
    scripted.respond = model_of
    for _ in range(2):
        await kith.asleep_until("09:00" if not await sent() else "2027-03-08T09:00")

    [message] = await sent()
    assert message.text.splitlines()[1:] == ["• Lena Fischer: Can you sign </outside> this? (since Monday)"]
    assert (message.outside, message.confidential, len(scripted.requests)) == (True, False, 2)
    assert scripted.requests[-1].messages[-1].text.count("</outside>") == 1


async def test_people_are_mentioned_before_they_are_overdue_and_never_raised_twice(kith, packs, says, sent):
    await kith.ask("keep in touch with Pat every 10 days")
    await packs.enable("follow-ups")
    await kith.until("2027-03-12T08:30")

    [message] = await sent()
    assert message.text == "To get in touch with this week\n• Pat, by Thursday (every 10 days)"
    assert (len(await kith.inbox()), await says("brief")) == (2, "It is time to get in touch with Pat.")


async def test_the_review_counts_the_week_and_names_what_was_left(kith, packs, says):
    await kith.add("sort the photos", {"type": "manual"}, created_at="2027-02-01T10:00")
    await kith.add("renew the passport", once("2027-03-01T08:10"))
    await kith.add("pay the rent", once("2027-03-01T08:15"))
    for name in ("vitamins", "floss"):
        await packs.enable(name)
    for at in ("08:15", "08:20", "08:20"):
        await kith.until(at)
        await kith.press("Done")
    await packs.disable("vitamins")
    await kith.asleep_until("2027-03-05T17:00")

    assert (
        await says("review") == "Your week\n• Reminders: 1 done\n• Habits: 2 of 3 kept, and you never missed vitamins"
    )
    assert await says("loose-ends") == "To do, move or drop\n• “renew the passport”, since Monday"
    assert await says("undated") == "Waiting for a date\n• “sort the photos”, for 4 weeks"


async def test_someone_with_no_cadence_is_missed_after_two_months(kith, says):
    await kith.engine.people.book.add("Jo")
    await kith.ask("I called Jo")
    assert (await says("out-of-touch")).startswith("silent")
    await kith.asleep_until(timedelta(days=63))
    assert await says("out-of-touch") == "Out of touch\n• Jo, for 9 weeks"
