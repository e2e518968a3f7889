"""The channels that reach a phone, and when reminders go there by themselves."""

import re
from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from app.base.sections.section import Section
from app.base.validation import AnyCase, Whole

MAX_CHANNEL_NAME = 32
OWN_CHANNELS = ("desktop", "popup", "terminal", "voice", "phone", "telegram", "matrix")
Kind = Literal["ntfy", "apprise"]


def _word(text: str) -> str:
    if not re.fullmatch(rf"([a-z][a-z0-9-]{{0,{MAX_CHANNEL_NAME - 1}}})?", word := text.strip().lower()):
        raise ValueError(f'Use one word of up to {MAX_CHANNEL_NAME} letters, digits and dashes, such as "pager".')
    return word


def _name(text: str) -> str:
    if not (name := _word(text)):
        raise ValueError('Give it a name, such as "pager".')
    if name in OWN_CHANNELS:
        raise ValueError(f'"{name}" is the name of one of Kith\'s own channels. Choose another.')
    return name


def secret_of(channel: str) -> str:
    """The name of the secret that holds its address."""
    return f"channel-{channel}"


class Phone(Section):
    follow: Annotated[Literal["away", "always", "never"], AnyCase] = Field(
        default="away",
        description="When reminders also go to your phone: `away` (idle, locked or no desktop), `always` or `never`.",
    )
    idle_minutes: Whole = Field(
        default=3, ge=1, le=1440, description="You count as away after this long without a key or the mouse."
    )


class PhoneChannel(Section):
    name: Annotated[str, AfterValidator(_name)] = Field(
        description="What tasks call it. Its address is the secret `channel-NAME`."
    )
    kind: Annotated[Kind, AnyCase] = Field(description="`ntfy`, or `apprise` for any other service.")
    service: Annotated[str, AfterValidator(_word)] = Field(
        default="", description="Another word that finds it in a sentence, such as `email`, `sms` or `discord`."
    )
    follows: bool = Field(default=True, description="false keeps it for the tasks that ask for it.")
    hand_ahead: bool = Field(
        default=False, description="ntfy: give the server must-do reminders early, to ring while this machine sleeps."
    )

    @property
    def known_as(self) -> str:
        return self.service or self.kind

    @model_validator(mode="after")
    def _can_hand_ahead(self) -> Self:
        if self.hand_ahead and self.kind != "ntfy":
            raise ValueError("Only ntfy can take a reminder ahead of time.")
        return self


def channels_named_once(channels: Sequence[PhoneChannel]) -> Sequence[PhoneChannel]:
    names = [channel.name for channel in channels]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f'Two channels are called "{twice[0]}". Give each a name of its own.')
    return channels
