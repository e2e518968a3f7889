"""How a pulse looks in its list."""

from typing import TYPE_CHECKING

from app.base.text import one_line
from app.routines.pulses.wording import standing
from app.when.reading import Context
from ui.theme.tokens import Tone
from ui.widgets.basic import capitalised
from ui.widgets.rows.model import Face
from ui.wording import short_moment

if TYPE_CHECKING:
    from app.routines.pulses.listing import Pulse

RESULT_WIDTH = 200
GROUPS: dict[str, Tone] = {"Cannot run": "danger", "On": "text", "Off": "text"}


def group_of(pulse: "Pulse") -> str:
    return "Cannot run" if pulse.error else "On" if pulse.enabled else "Off"


def pulse_face(pulse: "Pulse", context: Context) -> Face:
    key, title = f"{pulse.owner}:{pulse.id}", f"{pulse.title} · {pulse.owner}" if pulse.owner else pulse.title
    if pulse.error:
        return Face(key, title, pulse.error.replace("`", ""), "", "alert", "danger")
    result = one_line((pulse.last_result or "").replace("**", ""), width=RESULT_WIDTH)
    latest = "Needs a model" if pulse.needs_model else standing(pulse.state, pulse.reason) or result
    note = " · ".join(filter(None, (capitalised(pulse.schedule), latest)))
    if not pulse.enabled:
        return Face(key, title, note, "", "pause", faded=True)
    when = short_moment(pulse.next_fire, context, today_is="Today") if pulse.next_fire else ""
    tone: Tone = "caution" if pulse.needs_model or pulse.state in ("failed", "awaits approval") else "accent"
    return Face(key, title, note, when, "repeat" if pulse.next_fire else "script", tone)


def details(pulse: "Pulse", context: Context) -> tuple[str, str]:
    """Its error, its last result or else its job, and a line about it."""
    quiet = pulse.quiet_hours and f"Quiet {pulse.quiet_hours}"
    made = pulse.last_result_at and not pulse.error and f"Result of {short_moment(pulse.last_result_at, context)}"
    facts = (
        made or (not pulse.error and "No result yet"),
        capitalised(pulse.schedule),
        quiet,
        standing(pulse.state, pulse.reason),
    )
    return pulse.error or pulse.last_result or pulse.job, " · ".join(each for each in facts if each)
