"""What the assistant does by itself."""

from pydantic import Field

from app.base.sections.section import Section


class Da(Section):
    enabled: bool = Field(default=True, description="false stops the heartbeat.")
