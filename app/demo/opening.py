"""Opening a sample home without disturbing anyone."""

from app.base.clock import Clock
from app.base.home import Home
from app.base.settings import Settings
from app.base.virtual_clock import VirtualClock
from app.delivery.channel import Announcement, Channel
from app.delivery.message import DESKTOP, VOICE
from app.engine import Engine


class _Unheard(Channel):
    """The screen and the speaker of a user who does not exist."""

    def __init__(self, name: str) -> None:
        self.name = name

    async def deliver(self, announcement: Announcement) -> None:
        return None


def unheard_channels() -> list[Channel]:
    return [_Unheard(DESKTOP), _Unheard(VOICE)]


async def open_quietly(home: Home, settings: Settings, real: Clock) -> None:
    """What has come due since it was made goes to the inbox and rings nowhere. The caller owns the home."""
    clock = VirtualClock(real.now(), real.zone())
    engine = Engine(home, settings, clock, unheard_channels())
    try:
        await engine.start()
        await clock.run_until(clock.now(), engine.settled)
    finally:
        await engine.stop()
