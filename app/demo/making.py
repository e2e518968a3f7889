"""Living through the days of a sample home."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from email.utils import parseaddr

from app.base import sample, schema
from app.base.clock import Clock
from app.base.home import Home, write_private
from app.base.settings import load_settings
from app.base.virtual_clock import VirtualClock
from app.base.zones import instant, wall
from app.demo.opening import unheard_channels
from app.demo.user import User
from app.engine import Engine
from app.schedule import upkeep
from app.schedule.task import Upkeep
from app.transfer.backup import JOB as BACKUP
from resources import character

ARRIVES = time(6, 45)
ADDRESS = "sam@fernwood.example"
SETTINGS = """\
# A sample keeps out of the way of your own Kith.
[ui]
hotkey = ""

[api]
port = 0

[notify]
speech = "off"

[recall]
embeddings = "off"
"""


@dataclass(frozen=True, slots=True)
class Made:
    home: str
    days: int
    diary_entries: int
    opinions: int
    growth_events: int


async def make(home: Home, days: int, real: Clock, progress: Callable[[int], None] = lambda _: None) -> Made:
    """It ends at the real clock's present. `progress` is given the number of days that have been lived."""
    zone = real.zone()
    first = wall(real.now(), zone).date() - timedelta(days=days)
    clock = VirtualClock(instant(datetime.combine(first, ARRIVES), zone), zone)
    home.create()
    sample.mark(home)
    write_private(home.config, SETTINGS)
    schema.prepare(home, clock.now())
    engine = Engine(home, load_settings(home.config), clock, unheard_channels(), durable=False)

    async def wake_at(at: datetime) -> None:
        """The machine sleeps between its user's visits, as a laptop does."""
        if at > clock.now():
            await engine.settled()
            clock.jump(to=at)
            await clock.run_until(at, engine.settled)

    try:
        await engine.start()
        await engine.settled()
        # Nobody wants the backups of days that never were. The next start schedules them again.
        await engine.database.write(lambda tx: upkeep.disarm(tx, Upkeep(BACKUP)))
        await (user := User(engine, days)).arrive()
        for number in range(days + 1):
            for hour, act in user.day(day := first + timedelta(days=number), number):
                if (at := instant(datetime.combine(day, hour), zone)) <= real.now():
                    await wake_at(at)
                    await act()
            progress(number)
        await wake_at(real.now())
        await user.plan_ahead()
        await user.add_people()
        _add_calendar(home, wall(clock.now(), zone).date())
        engine.settings.refresh()
        await engine.growth.diary.write()
        await engine.growth.weekly.run()
        await engine.moods.keeping.standing()
        await clock.run_until(max(real.now(), clock.now()), engine.settled)
        growth = engine.growth
        entries, opinions, events = (
            await growth.diary.entries(),
            await growth.opinions.held(),
            await growth.log.events(),
        )
        return Made(str(home.data), days, len(entries), len(opinions), len(events))
    finally:
        await engine.stop()


def _add_calendar(home: Home, today: date) -> None:
    """Only now, since a heartbeat over its past meetings would add nothing that anyone looks at."""
    lines = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Kith//Sample//EN"]
    for number, (title, (hour, minutes, weekdays, *guests)) in enumerate(character("sample_user")["meetings"].items()):
        start = datetime.combine(today - timedelta(days=7), time.min) + timedelta(hours=hour)
        lines += ["BEGIN:VEVENT", f"UID:sample-{number}", f"SUMMARY:{title}", f"DTSTART:{start:%Y%m%dT%H%M%S}"]
        lines += [f"ORGANIZER:mailto:{ADDRESS}"] * bool(guests)
        lines += [f"ATTENDEE;CN={name}:mailto:{address}" for name, address in map(parseaddr, guests)]
        lines += [f"DURATION:PT{minutes}M", f"RRULE:FREQ=WEEKLY;BYDAY={weekdays}", "END:VEVENT"]
    write_private(path := home.data / "calendar.ics", "\n".join([*lines, "END:VCALENDAR", ""]))
    source = json.dumps(str(path), ensure_ascii=False)
    write_private(
        home.config, f'{SETTINGS}\n[[calendars]]\nname = "Work"\nsource = {source}\naddresses = ["{ADDRESS}"]\n'
    )
