"""What quitting would miss, once a real ntfy server holds some reminders."""

from tests.support.virtual import cron, once


async def missed(kith):
    await kith.engine.settled()
    found = (await kith.engine.board.glance()).missed
    return found and (found[1], found[0].astimezone(kith.engine.clock.zone()).strftime("%d %H:%M"))


async def test_what_ntfy_holds_is_not_missed(kith, connect, topic):
    await kith.add("pills", once("2027-03-01T12:00"), must_do=True)
    assert await missed(kith) == ("pills", "01 12:00")

    await connect(topic.address, hand_ahead=True)
    assert await missed(kith) is None

    await kith.add("drops", cron("0 13 * * *"), must_do=True)
    assert await missed(kith) == ("drops", "04 13:00")

    await kith.add("stretch", once("2027-03-02T09:00"))
    assert await missed(kith) == ("stretch", "02 09:00")
