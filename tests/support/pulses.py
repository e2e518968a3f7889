"""Writing pulses as their authors do, and reading what became of them."""

from datetime import timedelta


def write(kith, name="news", schedule="daily 9:00", job="Look at the news.", *, title=None, **keys):
    """Takes anything that has a home. `name` may be `@worker/id`. Returns the pulse's folder."""
    folder = kith.home.pulses / name
    folder.mkdir(parents=True, exist_ok=True)
    said = {"title": title or folder.name.capitalize(), "schedule": schedule, **keys}
    lines = ["---", *(f"{key}: {value}" for key, value in said.items()), "---", "", job, ""]
    (folder / "PULSE.md").write_text("\n".join(lines), encoding="utf-8")
    return folder


async def wake(kith):
    """What the real clock does every half minute."""
    await kith.asleep_until(timedelta())


async def put(kith, *what, **keys):
    folder = write(kith, *what, **keys)
    await wake(kith)
    return folder


async def shown(kith, name="news"):
    return await kith.engine.pulses.keeper.get(name)


async def coming(kith, name="news"):
    at = (await shown(kith, name)).next_fire
    return at and kith.on_the_wall(at)


async def said(kith):
    """Oldest first."""
    return [message.text for message in reversed(await kith.inbox())]


async def times(kith):
    return [ring[11:16] for ring in await kith.rings()]
