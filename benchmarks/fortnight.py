"""Two weeks on the virtual clock with every pack on, a calendar, a real Dovecot, people and a scripted user."""

import argparse
import asyncio
import os
import tempfile
from collections import Counter
from pathlib import Path

from app.base.zones import wall
from app.delivery.message import VOICE
from benchmarks.report import Report
from tests.support.dovecot import PASSWORD, Account, Dovecot
from tests.support.fortnight import MONDAY, Fortnight, faults, is_packs, model_of, transcript
from tests.support.scripted_model import ScriptedModel
from tests.support.virtual import VirtualKith

DAYS = 14


async def live(report: Report, folder: Path, account: Account, model: ScriptedModel, seed: int) -> str:
    async with VirtualKith(folder, now=f"{MONDAY}T06:30") as kith:
        await (fortnight := Fortnight(kith, account, seed=seed)).begin()
        await model.connect(kith)
        await fortnight.live(range(DAYS))
        inbox, zone = (await kith.inbox())[::-1], kith.clock.zone()
        ledger = await kith.engine.gateway.costs.listed(days=DAYS, by="purpose")
    own = [each for each in inbox if is_packs(each)]
    report.figure("Messages in all", len(inbox))
    report.figure("  from packs", len(own))
    report.figure("    habits and check-ins", sum(each.kind == "reminder" for each in own))
    informing = Counter(wall(each.sent_at, zone).date() for each in own if each.kind != "reminder")
    report.figure("    that only inform, on the fullest day", max(informing.values()), at_most=5)
    spoken = Counter(wall(each.sent_at, zone).date() for each in own if VOICE in each.channels)
    report.figure("    spoken, on the fullest day", max(spoken.values()), at_most=2)
    report.figure("Model calls by packs", sum(each.calls for each in ledger if each.purpose == "routine"))
    for name, found in faults(kith, inbox).items():
        report.figure(name.capitalize(), len(found), at_most=0)
        for each in found:
            print(f"    {each}")
    return transcript(kith, inbox)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("bench fortnight", description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="which habits the user keeps (default 1)")
    parser.add_argument("--inbox", type=Path, metavar="FILE", help="write the whole inbox there, to be read")
    given, report = parser.parse_args(arguments), Report()
    os.environ.update(KITH_SECRET_WORK=PASSWORD)
    with tempfile.TemporaryDirectory() as folder, Dovecot() as dovecot, ScriptedModel() as model:
        model.respond = model_of
        inbox = asyncio.run(live(report, Path(folder), dovecot.account(), model, given.seed))
    if given.inbox:
        given.inbox.write_text(inbox, encoding="utf-8")
    return report.status
