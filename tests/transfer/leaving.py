"""A home that has been lived in at random, and all that the commands list of one."""

import json
import random
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from app.api.calls import Calls
from app.base.errors import KithError
from tests.support import pulses
from tests.support.living import talk
from tests.support.virtual import VirtualKith, cron, every, once, script

WORDS = (
    "water the plants",
    'say "no": #1, {x} [y]',
    "Zoë's 🎂 in 東京",
    "007",
    "null",
    "- a; b, c\\d",
    "<b>pay</b> & file",
)
SCHEDULES = (
    cron("0 9 * * 1-5"),
    cron("30 7 * * *", tz="Asia/Tokyo", count=5),
    every(600),
    {"type": "recurring", "rrule": "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU;BYHOUR=18", "except": ["2027-03-16"]},
    {"type": "recurring", "rrule": "FREQ=DAILY;INTERVAL=2", "from_completion": True},
    {"type": "anchor", "anchor": "bedtime", "offset_minutes": -30},
    {"type": "window", "start": "14:00", "end": "16:00", "weekdays": ["mon", "wed"]},
    {"type": "event", "event": "vip_mail"},
    {"type": "manual"},
)
EXTRAS = (
    {},
    {"private": True, "tags": ["health", "é"]},
    {"priority": "high", "hidden": True, "metadata": {"Mixed": [1, None]}},
    {"kind": "checkin", "gates": [{"kind": "work_day"}]},
    {"action": {"type": "notify", "message": "Two\nlines"}, "completion": {"kind": "user_done"}},
)
FOR_ALL = (
    "tasks.list tasks.history inbox da.list history.list people.list people.merges pulse.list pack.list work.show "
    "memory.instructions memory.promises memory.strategies heartbeat.watching heartbeat.quieted growth.offers"
)
FOR_EACH = "identity.show identity.history diary opinions growth.log"


def caller(kith):
    calls = Calls(kith.engine)

    async def call(named, /, **arguments):
        value = json.loads(await calls.as_json(await calls.invoke(named, arguments)))
        await kith.engine.settled()
        return value

    return call


async def live(kith, seed, steps=45):
    dice, call = random.Random(seed), caller(kith)

    def words():
        return dice.choice(WORDS)

    async def one_of(listing):
        return dice.choice(await call(listing) or [{"id": "none"}])["id"]

    async def on_one(listing, *verbs):
        verb, field = dice.choice(verbs).split()
        await call(verb, **{field: await one_of(listing)})

    async def remind():
        soon = once(kith.at(timedelta(hours=dice.randint(1, 90))).isoformat())
        await kith.add(words(), dice.choice((*SCHEDULES, soon, soon)), **dice.choice(EXTRAS))

    async def edit_memory():
        await call("memory.edit", memory_id=await one_of("memory.list"), text=f"{words()} {dice.random()}")

    async def add_worker():
        await call("da.add", name=(name := dice.choice(("Scout", "Docs", "Émile"))))
        pulses.write(kith, f"@{name}/logs", enabled="false")
        if dice.random() < 0.5:
            await kith.meet({"core.name": f"{name} Two"}, da=name)

    acts = (
        remind,
        remind,
        remind,
        edit_memory,
        add_worker,
        lambda: kith.add(words(), once("2028-01-01T09:00"), action=script("true")),
        lambda: on_one(
            "tasks.list", *(f"tasks.{verb} task_id" for verb in ("done", "skip", "snooze", "pause", "cancel"))
        ),
        lambda: kith.asleep_until(timedelta(hours=dice.randint(1, 60), milliseconds=dice.randint(0, 999))),
        lambda: kith.asleep_until(timedelta(hours=dice.randint(1, 60))),
        lambda: talk(kith, words(), f"{words()}\n\u2028.", rating=dice.choice((None, 9)), outside=dice.random() < 0.5),
        lambda: kith.ask(f"remember that my {dice.choice(('cat', 'bike'))} is called {dice.choice('ABC')}lix"),
        lambda: call("chat.new", off_record=dice.random() < 0.5),
        lambda: call("memory.add", text=words(), category=dice.choice(("decisions", "projects")), rationale=words()),
        lambda: call("memory.instruct", text=f"{words()}\n{words()}"),
        lambda: kith.meet({"backstory": f"{words()}\n\n{words()}", "personality.traits.warmth": dice.randint(0, 99)}),
        lambda: call("opinions.add", topic=words(), belief=words()),
        lambda: on_one("opinions", "opinions.confirm opinion_id", "opinions.delete opinion_id"),
        lambda: call("growth.pin", trait="energy", low=10, high=90),
        lambda: call("people.add", name=dice.choice(("Pat Lee", "Zoë", "Ada")), every="week", notes=words()),
        lambda: call("pack.enable", name=dice.choice(("habits", "morning-brief", "daily-rhythm"))),
        lambda: call("pulse.add", title=words(), schedule="every 40 days", job=words()),
        lambda: pulses.put(kith, "news", "0 9 1 1 *"),
        lambda: call("heartbeat.watch", text="mail from ada@example.org"),
        lambda: call("work.set", title=words()),
        lambda: call("rate", rating=dice.randint(1, 10)),
    )
    await kith.meet()
    for act in [*dice.sample(acts, len(acts)), *dice.choices(acts, k=steps - len(acts))]:
        # Such as a name that is taken, or nothing to snooze.
        with suppress(KithError):
            await act()
    await call("chat.new")
    await talk(kith, "last words")
    await kith.add("last", once(kith.at(timedelta(minutes=1)).isoformat()))
    await kith.until(timedelta(minutes=1))
    await call("pulse.list")


async def listed(kith):
    call = caller(kith)
    found = {name: await call(name) for name in FOR_ALL.split()}
    found["memory.list"] = await call("memory.list", superseded=True)
    for each in found["da.list"]:
        found |= {(name, each["id"]): await call(name, da=each["id"]) for name in FOR_EACH.split()}
        found["pins", each["id"]] = (await call("growth.standing", da=each["id"]))["pins"]
    for each in found["history.list"]:
        # Words that are off the record stay behind.
        shown = await kith.engine.memories.past.show(each["id"])
        found["turns", each["id"]] = shown.off_record or shown
    for each in (*found["tasks.list"], *found["tasks.history"]):
        found["task", each["id"]] = await kith.engine.tasks.get(each["id"]), await call("tasks.log", task_id=each["id"])
    return json.loads(
        json.dumps({str(name): each for name, each in found.items()}, default=repr).replace(
            json.dumps(str(kith.home.data))[1:-1], ""
        )
    )


async def export(kith, name="export"):
    await kith.engine.settled()
    await kith.engine.exports.run(str(folder := kith.home.data.parent / name))
    return folder


async def bring_back(kith, folder, **options):
    report = await kith.engine.imports.run(str(folder), **options)
    await pulses.wake(kith)
    return report


@asynccontextmanager
async def new_home(old, later=timedelta()):
    new = VirtualKith(old.home.data.parent / "new-kith")
    new.clock.jump(to=old.clock.now() + later)
    async with new:
        yield new


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
