"""What the assistant does by itself."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from app.base.sections.section import Section
from app.base.validation import AnyCase, Number, Whole

MAX_LEAD_MINUTES = 120
MAX_NUDGES = 200
_NICKNAMES = {"@hourly": "0 * * * *", "@daily": "0 0 * * *"}


def _cron(text: str) -> str:
    from cronsim import CronSim, CronSimError

    fields = _NICKNAMES.get(text.strip().lower(), text).replace("?", "*").split()
    try:
        if len(fields) == 5 and next(CronSim(" ".join(fields), datetime.fromisoformat("2000-01-01")), None):
            return " ".join(fields)
    except (CronSimError, ValueError):
        pass
    raise ValueError('Write a cron line of five fields that fires, such as "*/30 * * * *".')


class Da(Section):
    enabled: bool = Field(default=True, description="false stops the heartbeat, the diary and growth.")
    heartbeat_schedule: Annotated[str, Field(max_length=200), AfterValidator(_cron)] = Field(
        default="*/30 * * * *", description="When it beats, as a cron line. Meetings and VIP mail do not wait for it."
    )
    heartbeat_model: Annotated[Literal["haiku", "sonnet"], AnyCase] = Field(
        default="haiku", description='Who judges new mail: "haiku" is the fast tier and "sonnet" the smart one.'
    )
    heartbeat_cost_ceiling: Number = Field(
        default=0.01,
        ge=0,
        le=100,
        description="The most that one beat may cost, in US dollars. A day gets 48 times it.",
    )
    meeting_lead_minutes: Whole = Field(
        default=15, ge=0, le=MAX_LEAD_MINUTES, description="How long before a meeting it is announced, up to 120."
    )
    chime_in_meetings: bool = Field(default=True, description="Whether speech becomes a chime during a meeting.")
    nudges_per_day: Whole = Field(
        default=20, ge=0, le=MAX_NUDGES, description="Later ones go only to the inbox. Meeting alerts do not count."
    )
