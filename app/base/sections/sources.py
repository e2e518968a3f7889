"""Calendars and mailboxes."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, StringConstraints

from app.base.sections.section import Section
from app.base.validation import AnyCase, Whole

MICROSOFT = "microsoft"
IN_KEYRING = "secret:"
MAX_ADDRESSES = 500

Line = Annotated[str, StringConstraints(strip_whitespace=True)]
Addresses = Annotated[
    tuple[Annotated[Line, Field(max_length=320)], ...],
    BeforeValidator(lambda value: value.replace(";", ",").split(",") if isinstance(value, str) else value),
]


class Account(Section):
    """What calendars and mailboxes have in common."""

    user: Line = Field(default="", max_length=320, description="The name that you sign in with.")
    secret: Line = Field(default="", max_length=64, description="The secret that holds the password, if not `name`.")
    hosted_model: bool = Field(default=False, description="Whether a hosted model may see its titles and subjects.")
    timeout_seconds: Whole = Field(default=60, ge=1, le=600, description="How long one refresh may take.")
    client_id: Line = Field(default="", max_length=100, description="Microsoft: the id of your app registration.")
    authority: Line = Field(
        default="https://login.microsoftonline.com/common",
        max_length=300,
        description="Microsoft: where to sign in. It ends in your tenant's id if the app is for that tenant alone.",
    )
    graph: Line = Field(
        default="https://graph.microsoft.com/v1.0",
        max_length=300,
        description="Microsoft: the address of Graph, which differs in a national cloud.",
    )


class Calendar(Account):
    source: Line = Field(
        min_length=1,
        max_length=2000,
        description='A file, a folder, an https or webcal feed, CalDAV, "microsoft", or "secret:NAME" for an address '
        "that is kept as a secret.",
    )
    name: Line = Field(default="", max_length=64, description="What to call it, in place of its own name.")
    addresses: Addresses = Field(
        default=(), max_length=MAX_ADDRESSES, description="Your mail addresses, so that what you declined is left out."
    )


class Mailbox(Account):
    name: Line = Field(min_length=1, max_length=64, description="Its password is the secret of this name.")
    host: Line = Field(min_length=1, max_length=253, description='The IMAP server, or "microsoft".')
    port: Whole = Field(default=0, ge=0, le=65535, description="0 is 993 with `tls`, and otherwise 143.")
    security: Annotated[Literal["tls", "starttls", "none"], AnyCase] = Field(
        default="tls", description="`tls`, `starttls`, or `none` for a server on this machine."
    )
    folder: Line = Field(default="INBOX", min_length=1, max_length=300, description="The IMAP folder to watch.")
    vips: Addresses = Field(
        default=(), max_length=MAX_ADDRESSES, description="The addresses and domains whose mail matters most."
    )
