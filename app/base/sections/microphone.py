"""The microphone."""

from typing import Annotated

from pydantic import AfterValidator, Field

from app.base.sections.desktop import _chord
from app.base.sections.section import Section

USUAL_HOTKEY = "Ctrl+Alt+M"
USUAL_MODEL = "base.en"


class Microphone(Section):
    hotkey: Annotated[str, AfterValidator(_chord)] = Field(
        default=USUAL_HOTKEY, description='Push to talk from anywhere, once the speech model is there; "" for none.'
    )
    input_device: str = Field(
        default="", max_length=200, description='What is listened to; "" for the system\'s choice.'
    )
    model: str = Field(
        default=USUAL_MODEL,
        min_length=1,
        max_length=1000,
        description='"tiny.en", "base.en", "small.en", "base", "small", or a folder with a faster-whisper model.',
    )
    language: str = Field(
        default="en",
        pattern=r"^([a-z]{2,3})?$",
        description='What you speak, such as "de", for a model that knows several; "" lets it guess.',
    )
    answer_aloud: bool = Field(default=True, description="Whether what you dictated gets a spoken answer.")
