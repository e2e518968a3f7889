"""How a pulse stands, in a few words."""

from typing import TYPE_CHECKING

from app.when.reading import Context
from app.when.summary import moment_in_words

if TYPE_CHECKING:
    from app.routines.pulses.listing import Pulse

TALKING = "a conversation is under way"


def standing(state: str, reason: str) -> str:
    """Of the latest run, unless that simply gave its result."""
    return {
        "running": "Running now",
        "waiting": f"Waiting: {reason}",
        "awaits approval": "Waiting for your approval",
        "silent": f"Last run: {reason}",
        "skipped": f"Last run skipped: {reason}",
        "failed": f"Last run failed: {reason}",
        "interrupted": "Last run was interrupted",
    }.get(state, "")


def line(pulse: "Pulse", context: Context) -> str:
    if pulse.error:
        return f"{pulse.title} ({pulse.name}): cannot run. {pulse.error}"
    coming = pulse.next_fire and f"next {moment_in_words(pulse.next_fire, now=context.now, zone=context.zone)}"
    facts = (
        pulse.schedule,
        coming if pulse.enabled else "off",
        pulse.enabled and pulse.needs_model and "needs a model",
    )
    latest = standing(pulse.state, pulse.reason)
    return f"{pulse.title} ({pulse.name}): {'; '.join(each for each in facts if each)}.{f' {latest}.' * bool(latest)}"
