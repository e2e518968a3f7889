"""How memories and past turns are searched."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from app.base.sections.model import Name
from app.base.sections.section import Section
from app.base.validation import AnyCase


def _not_empty(name: str) -> str:
    if not name:
        raise ValueError('Write the name of an embedding model, such as "text-embedding-3-small".')
    return name


class Recall(Section):
    embeddings: Annotated[Literal["local", "provider", "off"], AnyCase] = Field(
        default="local",
        description='What searches by meaning: "local" (the built-in model, once downloaded), "provider" or "off".',
    )
    provider_model: Annotated[Name, AfterValidator(_not_empty)] = Field(
        default="text-embedding-3-small", description="The embedding model to ask the provider for."
    )
