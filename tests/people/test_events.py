"""The events that the sources raise for tasks."""

from datetime import timedelta

from app.schedule import upkeep
from app.sources.calendar.endings import JOB
from tests.support.calendars import calendar, event, set_up
from tests.support.heartbeats import BOSS, NEWSLETTER, STRANGER
from tests.support.people import PAT, with_meetings


async def waiting_for(kith, name):
    await kith.engine.settings.change({"da.enabled": False})
    return await kith.add("React", {"type": "event", "event": name})


async def rings(kith):
    return [kith.on_the_wall(each.sent_at)[11:] for each in reversed(await kith.inbox())]


async def armed(kith):
    await kith.engine.settled()
    return await kith.engine.database.read(lambda tx: upkeep.next_run(tx, JOB))


async def test_a_meetings_end_is_raised_once_at_its_minute_and_armed_only_while_a_task_waits(kith):
    meetings = [event("Before", "20270301T070000"), event("One", "20270301T075200"), event("Two", "20270301T080300")]
    others = [event("Free", "20270301T080000", "TRANSP:TRANSPARENT"), event("Later", "20270301T120000")]
    path = await with_meetings(kith, *meetings, event("Dropped", "20270301T081100"), *others)
    assert await armed(kith) is None
    task = await waiting_for(kith, "meeting_end")
    await kith.until("08:25")
    path.write_text(calendar(*meetings, *others))
    await kith.off_until("08:26")
    await kith.until("08:45")
    assert await rings(kith) == ["08:22", "08:33"]

    await kith.engine.tasks.cancel(task.id)

    assert await armed(kith) is None


async def test_an_end_that_was_slept_through_is_news_for_two_hours(kith):
    await with_meetings(kith, event("One", "20270301T080000"), event("Two", "20270301T120000"))
    await waiting_for(kith, "meeting_end")

    await kith.asleep_until("10:00")
    await kith.asleep_until("15:00")

    assert await rings(kith) == ["10:00"]


async def test_each_new_mail_of_a_vip_is_raised_once(kith, book, account):
    account.receive("Backlog", BOSS)
    await waiting_for(kith, "vip_mail")
    await book.add(PAT, vip=True)
    await set_up(kith, mailboxes=[account.entry(vips=["example.org"])])
    for sender, headers in ((BOSS, None), (STRANGER, None), (BOSS, NEWSLETTER), (PAT, NEWSLETTER)):
        account.receive("Hello", sender, headers=headers)
        await kith.until(timedelta(minutes=5))
    account.renumber()
    await kith.off_until("08:30")

    assert await rings(kith) == ["08:05", "08:20"]
