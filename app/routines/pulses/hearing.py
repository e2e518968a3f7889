"""`/pulse` in a conversation."""

from contextlib import suppress

from app.base.errors import KithError
from app.base.text import quoted
from app.base.work import Work
from app.conversation.requests import Plan
from app.routines.pulses.keeper import Keeper
from app.routines.pulses.wording import line
from app.when.reading import Context, Reading, Request

MOST_LISTED = 20
USAGE = "/pulse lists the pulses, and /pulse run NAME runs one by its id, owner:id or title."


async def plan_for(rest: str, keeper: Keeper, work: Work, context: Context) -> Plan:
    """`rest` is what follows the command."""
    verb, _, name = " ".join(rest.split()).partition(" ")
    reading = Reading("none", request=Request("list"))
    try:
        if verb.lower() in ("", "list") and not name:
            pulses = await keeper.all()
            more = [f"`kith pulse list` shows all {len(pulses)}."] if len(pulses) > MOST_LISTED else []
            return Plan(reading, "\n".join([*(f"• {line(each, context)}" for each in pulses[:MOST_LISTED]), *more]))
        if verb.lower() != "run" or not name:
            return Plan(reading, USAGE)
        pulse = await keeper.runnable(name)
    except KithError as error:
        return Plan(reading, str(error))

    async def run() -> None:
        # The runner reports a run that fails, and one that is refused now was started a moment ago.
        with suppress(KithError):
            await keeper.run(pulse.name)

    async def queue() -> None:
        await keeper.folder(pulse.name)
        work.spawn(run())

    title = quoted(pulse.title)
    return Plan(
        reading,
        f"Run {title} now.",
        queue,
        outcome=f"Started {title}. If it has something to report, you get a message.",
    )
