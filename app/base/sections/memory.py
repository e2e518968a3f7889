"""What is kept of conversations."""

from pydantic import Field

from app.base.sections.section import Section
from app.base.validation import Whole


class Memory(Section):
    history_days: Whole = Field(
        default=0, ge=0, le=36_500, description="The days for which conversations are kept; 0 for ever."
    )
