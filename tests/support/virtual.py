"""The real engine and a real database, on a virtual clock, with channels that only take note."""

from datetime import UTC, datetime, time, timedelta
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from app.base import schema
from app.base.backups import backups_in
from app.base.home import Home, open_private
from app.base.settings import Settings
from app.base.virtual_clock import VirtualClock
from app.base.zones import instant, wall, zone_named
from app.delivery.channel import Channel
from app.delivery.message import DESKTOP, VOICE
from app.engine import Engine
from app.identity.changes import with_values


def once(at, **fields):
    return {"type": "once", "at": at, **fields}


def cron(line, **fields):
    return {"type": "recurring", "cron": line, **fields}


def every(minutes, **fields):
    return {"type": "recurring", "every_seconds": minutes * 60, **fields}


def script(command, **fields):
    return {"type": "script", "command": command, **fields}


@cache
def _new_database():
    """Made once, since that takes longer than most tests do."""
    with TemporaryDirectory() as folder:
        (home := Home.at(Path(folder))).create()
        schema.prepare(home, datetime.now(UTC))
        return home.database.read_bytes()


class Witness(Channel):
    """`heard` holds every announcement, and `showing` those that were not withdrawn. Set `error` to make it fail."""

    def __init__(self, name, *, fleeting=False, stands_in_for=None):
        self.name, self.fleeting, self.stands_in_for = name, fleeting, stands_in_for
        self.heard, self.showing, self.error = [], {}, None

    async def deliver(self, announcement):
        if self.error:
            raise self.error
        self.heard.append(announcement)
        self.showing[announcement.key] = announcement

    async def withdraw(self, key):
        self.showing.pop(key, None)

    @property
    def titles(self):
        return [announcement.title for announcement in self.heard]


class VirtualKith:
    """A time is "09:00" for the next such time on the wall, an ISO time, or a timedelta from now."""

    def __init__(self, folder, *, now="2027-03-01T08:00", zone="Europe/Berlin", settings=None, channels=()):
        self.home = Home.at(folder)
        self.clock = VirtualClock(instant(datetime.fromisoformat(now), zone_named(zone)), zone_named(zone))
        self.settings = settings or Settings()
        self.screen, self.voice = Witness(DESKTOP), Witness(VOICE, fleeting=True)
        self.channels = [self.screen, self.voice, *channels]
        self.engine = None

    async def __aenter__(self):
        self.home.create()
        if not any(self.home.data.glob("*.db")) and not backups_in(self.home):
            with open(self.home.database, "wb", opener=open_private) as file:  # noqa: ASYNC230
                file.write(_new_database())
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def start(self):
        schema.prepare(self.home, self.clock.now())
        self.engine = Engine(self.home, self.settings, self.clock, self.channels, durable=False)
        await self.engine.start()
        await self.engine.settled()

    async def stop(self):
        engine, self.engine = self.engine, None
        if engine:
            await engine.stop()

    def at(self, when):
        now, zone = self.clock.now(), self.clock.zone()
        if isinstance(when, timedelta):
            return now + when
        if isinstance(when, datetime) or "T" in when:
            return instant(when if isinstance(when, datetime) else datetime.fromisoformat(when), zone)
        today = datetime.combine(wall(now, zone).date(), time.fromisoformat(when))
        return instant(today if instant(today, zone) > now else today + timedelta(days=1), zone)

    def on_the_wall(self, moment):
        return wall(moment, self.clock.zone()).isoformat(timespec="minutes")

    async def until(self, when):
        """Time passes with Kith running."""
        await self.clock.run_until(self.at(when), self.engine.settled)

    async def asleep_until(self, when):
        """Also what setting the clock, forward or back, looks like."""
        await self.engine.settled()
        self.clock.jump(to=self.at(when))
        await self.until(timedelta())

    async def off_until(self, when):
        await self.stop()
        self.clock.jump(to=self.at(when))
        await self.start()

    async def travel_to(self, zone):
        await self.engine.settled()
        self.clock.jump(zone=zone_named(zone))
        await self.until(timedelta())

    async def remind(self, text):
        return (await self.engine.tasks.remind(f"remind me {text}")).task

    async def add(self, description, schedule, **fields):
        [task] = await self.engine.tasks.add([{"description": description, "schedule": schedule, **fields}])
        return task

    async def meet(self, values=None, *, da=None):
        """Gives an assistant these values, by paths such as `core.color`. The primary is Wren, made if need be."""
        if not self.engine.registry.primary:
            await self.engine.identities.interview({"principal": "Sam", "name": "Wren"})
        identity = with_values(await self.engine.identities.show(da=da), values or {})
        return await self.engine.identities.edit(identity.data(), da=da)

    async def speech(self, place=0):
        """The status and detail of the newest message's speech, or an older one's."""
        [spoken] = [each for each in (await self.inbox())[place].deliveries if each.channel == VOICE]
        return spoken.status, spoken.detail

    async def ask(self, text):
        reply = await self.engine.conversation.ask(text)
        await self.engine.settled()
        return reply.text

    async def press(self, label):
        """Presses that button on the newest pop-up."""
        *_, announcement = self.screen.showing.values()
        next(button for button in announcement.buttons if button.label == label).press()
        await self.engine.settled()

    async def rings(self):
        """When each message in the inbox was sent, on the wall and with its offset, oldest first."""
        sent = [message.sent_at.astimezone(self.clock.zone()) for message in reversed(await self.inbox())]
        return [at.isoformat(timespec="minutes") for at in sent]

    async def next_fire(self, task):
        await self.engine.settled()
        at = (await self.engine.tasks.get(task.id)).next_fire
        return at and self.on_the_wall(at)

    async def log(self, task):
        """Oldest first."""
        await self.engine.settled()
        return [entry.kind for entry in reversed(await self.engine.tasks.log(task.id))]

    async def check(self, name):
        return next(check for check in await self.engine.health.check(thorough=False) if check.name == name)

    async def inbox(self):
        """Newest first."""
        await self.engine.settled()
        return await self.engine.messages.newest()
