"""Two weeks of Sam's life with every pack on: a calendar, a real mailbox, people, reminders, and four days away."""

import json
import random
import re
from collections import Counter
from datetime import date, datetime, time, timedelta

from app.base.zones import wall
from app.delivery.message import VOICE
from app.routines.packs.catalogue import shipped
from tests.support.calendars import calendar, event, set_up
from tests.support.scripted_model import Reply

MONDAY = date(2027, 3, 1)
AWAY = range(10, 14)
"""Kith runs on those days, and nobody is there."""
LOOKS = ("08:25", "10:45", "13:20", "15:45", "17:45", "19:20", "20:50", "21:25")
BULK = {"List-Unsubscribe": "<mailto:leave@example.org>", "Precedence": "bulk"}
GRACE, PRIYA = "Grace Hopper <grace@work.example>", "Priya Natarajan <priya@client.example>"
TOM, LENA = "Tom Becker <tom@work.example>", "Lena Fischer <lena@example.net>"
# The day, the time, the sender, the subject, and the day on which Sam reads it.
MAILS = (
    (0, "07:10", TOM, "Slides for the planning meeting", 0),
    (0, "11:05", GRACE, "Budget for the second quarter", 3),
    (0, "14:30", LENA, "Could you look at my draft?", 4),
    (1, "06:40", PRIYA, "Questions before Tuesday's call", 2),
    (1, "12:15", "City Power <billing@power.example>", "Your receipt", None),
    (2, "15:20", TOM, "Re: Test plan", 3),
    (2, "16:10", TOM, "Re: Test plan, one more thing", 3),
    (3, "07:30", GRACE, "Thanks for the numbers", 3),
    (4, "10:10", "Marco Rossi <marco@example.org>", "Can we move the workshop?", 8),
    (6, "18:30", LENA, "Photos from Saturday", 7),
    (8, "09:40", PRIYA, "Signed contract", 8),
    (10, "10:20", TOM, "Release notes", None),
    (11, "13:00", GRACE, "Offsite dates", None),
)
REMINDERS = (
    (0, "to send Priya the contract on Tuesday at 4pm"),
    (0, "every Thursday at 7pm to take out the bins"),
    (1, "tomorrow at 11 to renew the passport"),
    (3, "on Saturday at 10 to buy a present for Mum"),
    (7, "on Tuesday at 3pm to book the dentist"),
)
NEVER_DONE = "renew the passport"


def stamp(day, clock):
    return f"{MONDAY + timedelta(day):%Y%m%d}T{clock.replace(':', '')}00"


def meeting(title, day, clock, minutes, *lines, guests=()):
    invited = ["ATTENDEE;CN={}:mailto:{}".format(*each.rstrip(">").split(" <")) for each in guests]
    return event(title, stamp(day, clock), *lines, *invited, minutes=minutes)


def all_day(title, day):
    return event(title, f";VALUE=DATE:{MONDAY + timedelta(day):%Y%m%d}")


def entries(*, changed):
    """On the first Wednesday one meeting is moved, and one called off."""
    return [
        meeting("Standup", 0, "09:30", 15, "RRULE:FREQ=WEEKLY;BYDAY=MO,TU,TH", guests=[TOM]),
        meeting("Planning", 0, "11:00", 60, "RRULE:FREQ=WEEKLY", "LOCATION:Room 2", guests=[TOM, GRACE]),
        meeting("Call with Northwind", 1, "14:00", 45, "URL:https://meet.example/northwind", guests=[PRIYA]),
        meeting("Design review", 3, "13:00", 90, "LOCATION:Room 2"),
        meeting("Hiring panel", 3, "14:00", 60),
        meeting("Budget", 3, "15:00", 90, "LOCATION:Room 4", guests=[GRACE]),
        meeting("Physio", 3, "16:30", 30, "LOCATION:Kantstraße 12"),
        meeting("Lunch with Pat", 4, "13:00" if changed else "12:00", 60),
        *[meeting("Vendor demo", 7, "15:00", 60)] * (not changed),
        meeting("Call with Tokyo", 8, "08:30", 30, guests=["Aiko Tanaka <aiko@client.example>"]),
        meeting("Workshop", 9, "10:00", 120, guests=["Marco Rossi <marco@example.org>"]),
        all_day("Mum's birthday", 8),
        event("Focus", stamp(2, "09:00"), "RRULE:FREQ=WEEKLY", "TRANSP:TRANSPARENT", minutes=120),
    ]


def model_of(arrived):
    """It takes a question mark for a question, and sees no need to interrupt."""
    if "numbers" not in (arrived.schema or {}).get("properties", {}):
        return Reply(
            json.dumps({"action": "NO_ACTION", "reason": "It can wait."}) if arrived.schema else "A quiet day."
        )
    asking = re.findall(r"^(\d+)\. .*\?$", arrived.messages[-1].text, re.MULTILINE)
    return Reply(json.dumps({"numbers": list(map(int, asking))}))


class Fortnight:
    """The machine sleeps whenever nothing happens, which spares most of the sources' five-minute rounds."""

    def __init__(self, kith, account, *, seed=1):
        self.kith, self.account = kith, account
        self.ignored = set()
        self.pick, self.path = random.Random(seed), kith.home.data / "work.ics"

    async def begin(self):
        kith, engine = self.kith, self.kith.engine
        await kith.meet()
        self.path.write_text(calendar(*entries(changed=False)), encoding="utf-8", newline="")
        mailbox = self.account.entry(vips=["grace@work.example"])
        await set_up(kith, calendars=[{"source": str(self.path)}], mailboxes=[mailbox])
        for sentence in ("keep in touch with Pat every two weeks", "keep in touch with Jo every 9 days"):
            await kith.ask(sentence)
        await kith.add("sort the photos", {"type": "manual"}, created_at="2027-02-01T10:00")
        await kith.add("file the tax return", {"type": "once", "at": "2027-03-09T10:00"}, deadline="2027-03-10")
        for pack in shipped():
            await engine.packs.choosing.enable(pack.id)

    async def live(self, days):
        for day in days:
            for clock, step in sorted(self._steps(day), key=lambda each: each[0]):
                at = self.kith.at(datetime.combine(MONDAY + timedelta(day), time.fromisoformat(clock)))
                while self.kith.clock.now() < at:
                    await self.kith.asleep_until(min(at, await self._next_fire()))
                await step()
                await self.kith.engine.settled()

    async def _next_fire(self):
        """Or 08:00, when what waits for quiet hours goes on."""
        tasks = await self.kith.engine.tasks.active(built_in=True)
        coming = (each.next_fire for each in tasks if each.next_fire and each.id not in ("sources", "heartbeat"))
        return min(self.kith.at("08:00"), *(at for at in coming if at > self.kith.clock.now()))

    def _steps(self, day):
        async def nothing():
            pass

        async def change_calendar():
            self.path.write_text(calendar(*entries(changed=True)), encoding="utf-8", newline="")

        def receive(sender, subject, headers=None):
            return lambda: self._do(self.account.receive, subject, sender, at=self.kith.clock.now(), headers=headers)

        steps = [(clock, nothing) for clock in ("16:35", "23:59")]
        steps += [("07:05", receive("The Daily Byte <news@byte.example>", f"Issue {day + 1}", BULK))]
        steps += [(clock, receive(sender, subject)) for on, clock, sender, subject, _ in MAILS if on == day]
        read = [subject for *_, subject, on in MAILS if on == day]
        steps += [("13:30", lambda subject=each: self._do(self.account.mark_read, subject)) for each in read]
        steps += [("08:30", lambda text=text: self.kith.remind(text)) for on, text in REMINDERS if on == day]
        steps += [("11:00", change_calendar)] * (day == 2)
        steps += [("10:00", lambda: self.kith.engine.heartbeat.signals.set_work("the quarterly report"))] * (day == 1)
        steps += [("09:30", self.kith.engine.heartbeat.signals.clear_work)] * (day == 2)
        if day not in AWAY:
            # On Wednesdays Sam is up before quiet hours end.
            steps += [(clock, self._look) for clock in (*LOOKS, *["07:20"] * (day % 7 == 2))]
        return steps

    async def _do(self, act, *arguments, **named):
        act(*arguments, **named)

    async def _look(self):
        """Sam answers the check-in in words, does most of what rings, and reads the rest."""
        engine = self.kith.engine
        engine.triggers.active()
        for message in await engine.messages.newest(limit=12):
            if message.kind != "reminder" or message.state != "open" or NEVER_DONE in message.text:
                continue
            if message.task_id == "pack:check-in":
                await self.kith.ask("good evening")
            elif not message.task_id.startswith("pack:") or (
                message.id not in self.ignored and self.pick.random() < 0.8
            ):
                await engine.answers.answer_message(message.id, "done")
            else:
                self.ignored.add(message.id)
        await engine.messages.acknowledge_notices()


def is_packs(message):
    return (message.task_id or "").startswith("pack:")


def faults(kith, inbox):
    """What a reader would hold against the inbox, by its kind."""
    zone, own = kith.clock.zone(), [each for each in inbox if is_packs(each)]
    lines = Counter(
        (wall(each.sent_at, zone).date(), line) for each in inbox for line in set(each.text.splitlines()) if line
    )
    listed = Counter(line for each in own for line in each.text.splitlines() if line.startswith("• "))
    moments = Counter(each.sent_at for each in own if each.kind != "reminder")
    nudged = {each.text.partition(" wrote: ")[2].partition("\n")[0] for each in inbox if each.kind == "nudge"} - {""}
    news = [each.text.partition("New mail that")[2].partition("\n\n")[0] for each in own]
    return {
        "doubled": [
            line
            for (_, line), count in lines.items()
            if count > 1 and " in a row" not in line and any(line in each.text for each in own)
        ],
        "listed again": [line for line, count in listed.items() if count > 1 and NEVER_DONE not in line],
        "split": [str(at) for at, count in moments.items() if count > 1],
        "repeated from the heartbeat": [subject for subject in nudged if any(subject in each for each in news)],
        "empty": [each.id for each in inbox if not re.search(r"\w", each.text) or each.text.endswith(":")],
        "at night": [each.text for each in inbox if not time(8) <= wall(each.sent_at, zone).time() < time(22)],
        "cut off in speech": [each.text for each in own if VOICE in each.channels and len(each.text) > 500],
    }


def transcript(kith, inbox):
    lines, day = [], None
    for each in inbox:
        at = wall(each.sent_at, kith.clock.zone())
        if day != (day := at.date()):
            lines += ["", f"===== {at:%A %d %B} ====="]
        first, *rest = each.text.splitlines()
        about = [each.task_id if is_packs(each) else each.kind, *["spoken"] * (VOICE in each.channels), each.state]
        lines += [f"{at:%H:%M}  {first}   [{', '.join(about)}]", *(f"       {line}".rstrip() for line in rest)]
    return "\n".join(lines[1:]) + "\n"
