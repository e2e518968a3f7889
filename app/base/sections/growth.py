"""When the assistant writes its diary, and when it grows. These keys are part of `[da]`."""

from typing import Annotated

from pydantic import AfterValidator, Field

from app.base.sections.assistant import _cron
from app.base.sections.section import Section

_Cron = Annotated[str, Field(max_length=200), AfterValidator(_cron)]


class Growing(Section):
    diary_schedule: _Cron = Field(default="0 23 * * *", description="When the diary is written, as a cron line.")
    growth_schedule: _Cron = Field(
        default="0 4 * * 0", description="When opinions and the character are updated, as a cron line."
    )
