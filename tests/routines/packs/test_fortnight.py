"""The first day of `bench fortnight`, and the anchors of the second."""

from dataclasses import replace

from tests.support.fortnight import MONDAY, PRIYA, Fortnight, faults, is_packs, transcript
from tests.support.virtual import VirtualKith


async def test_with_every_pack_on_nothing_is_doubled_empty_or_at_night(tmp_path, account):
    async with VirtualKith(tmp_path, now=f"{MONDAY}T06:30") as kith:
        await (fortnight := Fortnight(kith, account)).begin()
        await fortnight.live(range(1))
        account.receive("Questions before Tuesday's call", PRIYA)
        for at in ("08:00", "09:00", "17:00"):
            await kith.asleep_until(at)
        inbox = (await kith.inbox())[::-1]

    assert {name: found for name, found in faults(kith, inbox).items() if found} == {}
    read = transcript(kith, [each for each in inbox if is_packs(each)])
    for said in (
        "You have two meetings today: Standup at 9:30 am and Planning at 11 am.",
        "14:00 Call with Northwind. On your list: “send Priya the contract”. Unread from Priya Natarajan",
        "Priya Natarajan, after Call with Northwind",
        "Hiring panel overlaps Design review",
        "Questions before Tuesday's call",
    ):
        assert read.count(said) == 1, read
    assert {"doubled", "split"} <= {name for name, found in faults(kith, inbox * 2).items() if found}
    assert faults(kith, [replace(inbox[0], sent_at=kith.at("03:00"))])["at night"]
