"""What the user has chosen of the packs, for export and import."""

from typing import Annotated

from pydantic import AfterValidator

from app.base.database import metadata
from app.base.sheets import Sheet
from app.routines.packs.tables import choices, mentions
from app.routines.packs.timing import read_when


def _readable(when: str) -> str:
    read_when(when)
    return when


CHOICES = Sheet(choices, {"schedule": Annotated[str, AfterValidator(_readable)]}, shown=("enabled",))
SAID = Sheet(mentions)
NOTES = Sheet(metadata.tables["journal"], required=("kind", "subject"))
NOTED_AS = "pack-item:"
"""Starts the subject of the journal's entries about an item."""
