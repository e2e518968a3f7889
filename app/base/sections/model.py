"""The language model, and what it may cost."""

from typing import Annotated, Literal

from pydantic import Field

from app.base.sections.section import Section
from app.base.validation import AnyCase, Number


class Model(Section):
    provider: Annotated[Literal["none", "anthropic", "openai"], AnyCase] = Field(
        default="none", description='"none", "anthropic", or "openai" for any server that speaks its protocol.'
    )
    base_url: str = Field(default="", max_length=500, description='The server; "" for the provider\'s own.')
    fast: str = Field(default="", max_length=200, description="The model for small jobs.")
    smart: str = Field(default="", max_length=200, description="The model for conversation.")
    daily_budget: Number = Field(default=1.0, ge=0, le=10_000, description="The most to spend in a day, in US dollars.")
    local_only: bool = Field(default=False, description="Blocks hosted models, ElevenLabs and the web tools.")
