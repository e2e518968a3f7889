"""A scripted working week on the virtual clock, with a real Dovecot, and the cost of a beat over large sources."""

import argparse
import asyncio
import json
import os
import random
import re
import statistics
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from app.llm.tokens import tokens_in
from benchmarks.report import PEERS, Report
from benchmarks.sources import CPU_MS, EVENTS, MAILS, ROUNDS, STALL_MS, cost, large_calendar
from tests.support.calendars import calendar, event, set_up
from tests.support.dovecot import PASSWORD, Account, Dovecot
from tests.support.scripted_model import Reply, ScriptedModel
from tests.support.virtual import VirtualKith

MONDAY = date(2027, 3, 1)
# Meetings, and mail from VIPs, from other people and from lists. Wednesday is the busy day.
DAYS = ((4, 3, 20, 15), (3, 2, 25, 15), (8, 8, 60, 40), (5, 4, 30, 20), (2, 1, 15, 25), (0, 0, 0, 10), (0, 0, 0, 0))
BUSY, IDLE = 2, (5, 6)
TOKENS, DOLLARS = 15_000, 0.005
PEOPLE = ("Priya Natarajan", "Tom Becker", "Lena Fischer", "Marco Rossi", "Aiko Tanaka", "Customer Success")
SUBJECTS = ("Re: Notes from the planning call", "Question about the March invoice", "Fwd: Draft of the contract")
BULK = {"List-Unsubscribe": "<mailto:leave@example.org>", "Precedence": "bulk"}


@dataclass
class Week:
    """Each meeting and mail has a tag, such as #m12, by which it is found in what Kith said."""

    steps: list[tuple[datetime, str, Any]] = field(default_factory=list)
    entries: dict[str, datetime] = field(default_factory=dict)
    meetings: dict[str, datetime] = field(default_factory=dict)
    """Those that take place, at their final times."""
    mails: dict[str, datetime] = field(default_factory=dict)


def scripted_week(seed: int) -> Week:
    """Each working day has a meeting that is moved, one cancelled at the last minute and one at short notice."""
    week, pick = Week(), random.Random(seed)
    for number, (meetings, *mails) in enumerate(DAYS):
        nine = datetime.combine(MONDAY + timedelta(number), time(9))
        for place, slot in enumerate(pick.sample(range(18), meetings + 2 * bool(meetings))):
            tag, start = f"#m{number}x{place}", nine + timedelta(minutes=30 * slot + pick.choice((0, 5, 10)))
            if place == 0:
                week.steps.append((start - timedelta(minutes=9), "plan", (tag, start)))
            else:
                week.entries[tag] = start - timedelta(minutes=20 * (place == 2))
            if place in (1, 2):
                ahead = week.entries[tag] - timedelta(minutes=16)
                week.steps.append((ahead, "plan", (tag, start if place == 2 else None)))
            if place != 1:
                week.meetings[tag] = start
        for kind, count in zip("vpn", mails, strict=True):
            for place in range(count):
                tag, at = f"#{kind}{number}x{place}", nine + timedelta(minutes=pick.randrange(-60, 660))
                week.mails[tag] = at
                week.steps.append((at, "mail", (tag, pick.choice(PEOPLE), pick.choice(SUBJECTS))))
        if meetings:
            week.steps += [(nine + timedelta(hours=4, minutes=17), "restart", None)]
        week.steps += [(nine + timedelta(hours=14, minutes=30), "sleep", nine + timedelta(hours=22))]
    week.steps.sort(key=lambda step: step[0])
    return week


def judge(arrived: Any) -> Reply:
    """It finds one mail in twenty urgent. Its usage is Kith's high estimate of all that was sent, schema included."""
    asked = arrived.messages[-1].text
    answer: dict[str, object] = {"action": "NO_ACTION", "reason": "This is routine mail, which can wait."}
    if urgent := re.search(r"^(\d+)\. .*#p\dx(?:0|20|40)\b", asked, re.MULTILINE):
        answer = {"action": "notify", "facts": [int(urgent[1])], "message": "This needs an answer today."}
        answer["reason"] = "The sender is waiting for a reply before the end of the day."
    sent = tokens_in(arrived.system + asked + json.dumps(arrived.schema))
    return Reply(json.dumps(answer), usage=(sent, tokens_in(json.dumps(answer))))


def receive(account: Account, tag: str, name: str, subject: str) -> None:
    sender = {"v": "Grace Hopper <boss@work.example>", "n": "The Weekly <news@work.example>"}.get(tag[1])
    address = f"{name} <{name.split()[0].lower()}@example.net>"
    account.receive(f"{subject} {tag}", sender or address, headers=BULK if tag[1] == "n" else None)


async def live(report: Report, folder: Path, account: Account, model: ScriptedModel, seed: int) -> None:
    week, path = scripted_week(seed), folder / "week.ics"

    def save() -> None:
        timed = (event(f"Meeting {tag}", f"{at:%Y%m%dT%H%M%S}", minutes=20) for tag, at in week.entries.items())
        path.write_text(
            calendar(*timed, event("Focus #f0x0", "20270301T073000", "RRULE:FREQ=DAILY", "TRANSP:TRANSPARENT"))
        )

    async with VirtualKith(folder / "week", now=f"{MONDAY}T07:00") as kith:
        save()
        account.fill(200)
        await kith.meet()
        await model.connect(kith, "anthropic", priced=True)
        await kith.engine.heartbeat.watches.add("anything to do with my visa")
        await kith.engine.heartbeat.signals.set_work("the quarterly report")
        mailbox = account.entry(vips=["work.example"], hosted_model=True)
        await set_up(kith, calendars=[{"source": str(path), "hosted_model": True}], mailboxes=[mailbox])
        for at, step, details in week.steps:
            await kith.until(at)
            if step == "mail":
                receive(account, *details)
            elif step == "plan":
                week.entries = {tag: start for tag, start in (week.entries | dict([details])).items() if start}
                save()
            elif step == "restart":
                await kith.off_until(timedelta(seconds=30))
            else:
                await kith.asleep_until(details)
        said = [(tag, each) for each in await kith.inbox() for tag in re.findall(r"#\w\dx\d+", each.text)]
        times, first = Counter(tag for tag, _ in said), {tag: each.sent_at for tag, each in said}
        vips = [tag for tag in week.mails if tag[1] == "v"]
        planned = [tag for tag in week.meetings if tag in first and not tag.endswith("x0")]
        late = [first[tag] - kith.at(week.meetings[tag]) + timedelta(minutes=15) for tag in planned]
        waits = [first[tag] - kith.at(week.mails[tag]) for tag in vips if tag in first]
        ledger = await kith.engine.gateway.costs.listed()
    spent = {each.day: each for each in ledger if each.purpose == "heartbeat"}
    report.figure("Meetings announced", len(week.meetings.keys() & times), at_least=len(week.meetings))
    report.figure(
        "  furthest from 15 minutes ahead, unless at short notice", max(map(abs, late)).seconds, "s", at_most=0
    )
    report.figure("VIP mails announced", len(times.keys() & vips), at_least=len(vips))
    report.figure("  longest wait", max(waits).seconds / 60, "min", at_most=5.5)
    report.figure("Announced twice", sum(count > 1 for count in times.values()), at_most=0)
    report.figure("Newsletters announced", sum(tag[1] == "n" for tag in times), at_most=0)
    unwanted = [tag for tag in times if tag[1] in "mf" and tag not in week.meetings]
    report.figure("Cancelled or free events announced", len(unwanted), at_most=0)
    asked = Counter(re.findall(r"#p\dx\d+", "".join(each.messages[-1].text for each in model.requests)))
    others = sum(tag[1] == "p" for tag in week.mails)
    report.figure("Other mails judged exactly once", sum(count == 1 for count in asked.values()), at_least=others)
    idle = sum(each.calls for day, each in spent.items() if day and (day - MONDAY).days in IDLE)
    report.figure("Model calls on two days with only newsletters", idle, at_most=0)
    for each in (each for each in ledger if each.purpose != "heartbeat"):
        report.figure(f"  not the heartbeat's: {each.purpose}, on {each.day:%A}", each.calls)
    busy = spent[MONDAY + timedelta(BUSY)]
    report.figure("Busy day: model calls", busy.calls)
    name = "Busy day: input tokens, estimated high at 3 bytes each"
    report.figure(name, busy.input_tokens, at_most=TOKENS, beside=PEERS["heartbeat"])
    report.figure("Busy day: cost at the fast tier's price", busy.cost, "$", at_most=DOLLARS)


async def large_beat(report: Report, folder: Path, account: Account) -> None:
    (path := folder / "large.ics").write_text(large_calendar())
    account.fill(MAILS)
    async with VirtualKith(folder / "large", now=f"{datetime.now():%Y-%m-%d}T10:20") as kith:
        await kith.meet()
        mailbox = account.entry(vips=["example.net"], timeout_seconds=600)
        sources = await set_up(kith, calendars=[{"source": str(path)}], mailboxes=[mailbox])
        assert [each.count for each in await sources.standing()] == [EVENTS, MAILS], await sources.standing()

        async def beat() -> None:
            assert (await kith.engine.heartbeat.run()).context["unread_count"] == MAILS
            await kith.engine.settled()

        rounds = [await cost(beat) for _ in range(ROUNDS)]
    cpu = [own + children for own, children, _ in rounds]
    report.figure("Large sources: CPU of a beat with its refresh, median", statistics.median(cpu), "ms", at_most=CPU_MS)
    report.figure("  the most", max(cpu), "ms")
    report.figure("  longest stall of the loop", max(stall for *_, stall in rounds), "ms", at_most=STALL_MS)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bench week", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="which week (default 1)")
    parser.add_argument("--small", action="store_true", help="leave out the large sources")
    given, report = parser.parse_args(arguments), Report()
    os.environ.update(KITH_SECRET_WORK=PASSWORD, KITH_SECRET_ANTHROPIC="scripted")
    with tempfile.TemporaryDirectory() as folder, Dovecot() as dovecot, ScriptedModel() as model:
        model.respond = judge
        if not given.small:
            asyncio.run(large_beat(report, Path(folder), dovecot.account()))
        asyncio.run(live(report, Path(folder), dovecot.account(), model, given.seed))
    return report.status
