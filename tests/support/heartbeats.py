"""Living with the heartbeat: a real mailbox, and what Kith made of it."""

from datetime import timedelta

from tests.support.calendars import set_up

BOSS = "Grace Hopper <boss@example.org>"
STRANGER = "Ada <ada@example.net>"
NEWSLETTER = {"List-Unsubscribe": "<mailto:leave@example.org>", "List-Id": "<news.example.org>"}
REFRESH = timedelta(minutes=5)


async def with_mailbox(kith, account, **fields):
    await set_up(kith, mailboxes=[account.entry(**{"vips": ["boss@example.org"]} | fields)])


async def change(kith, **values):
    """Settings of `[da]`."""
    await kith.engine.settings.change({f"da.{name}": value for name, value in values.items()})
    await kith.engine.settled()


async def beat(kith):
    found = await kith.engine.heartbeat.run()
    await kith.engine.settled()
    return found


async def beats(kith):
    """Oldest first."""
    await kith.engine.settled()
    return (await kith.engine.heartbeat.explaining.log())[::-1]


async def nudges(kith):
    """Oldest first."""
    return [each for each in reversed(await kith.inbox()) if each.kind == "nudge"]


async def headlines(kith):
    return [each.text.partition("\n")[0] for each in await nudges(kith)]
