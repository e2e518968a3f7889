"""Each pulse as it was compiled, for export and import, so that "monthly" keeps its day."""

from typing import Annotated, Any

from pydantic import AfterValidator

from app.base.sheets import Record, Sheet
from app.routines.pulses.tables import pulses
from app.schedule.carrying import stored_schedule


def _readable(record: Record) -> Record:
    stored_schedule(record)
    return record


COMPILED = Sheet(
    pulses,
    {"schedule": Annotated[dict[str, Any], AfterValidator(_readable)]},
    required=("schedule",),
    nested=("schedule",),
    left_out=("awaited_since",),
)
