"""Chat apps."""

import re
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from app.base.sections.section import Section

TELEGRAM_SERVER = "https://api.telegram.org"
_THIS_MACHINE = re.compile(r"localhost|127(\.\d{1,3}){3}|::1")


def server_address(text: str) -> str:
    """A bare name is taken as https."""
    if not (written := text.strip().rstrip("/")):
        return ""
    address = written if "://" in written else f"https://{written}"
    try:
        parts = urlsplit(address)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    if not usable or re.search(r"[\s\x00-\x1f@?#{}]", address):
        raise ValueError('Write the server\'s address alone, such as "https://matrix.example.org".')
    if parts.scheme == "http" and not _THIS_MACHINE.fullmatch(parts.hostname or ""):
        raise ValueError("Use https://. The token would travel unencrypted, which is safe only on this machine.")
    return address


Server = Annotated[str, Field(max_length=300), AfterValidator(server_address)]


class Telegram(Section):
    enabled: bool = Field(
        default=False, description="Talk through the Telegram bot whose token is the secret `telegram`."
    )
    server: Server = Field(default=TELEGRAM_SERVER, description="Telegram's Bot API, or a server of your own for it.")

    @property
    def set_up(self) -> bool:
        return self.enabled and bool(self.server)


class Matrix(Section):
    server: Server = Field(
        default="", description="The homeserver of the Matrix account whose access token is the secret `matrix`."
    )

    @property
    def set_up(self) -> bool:
        return bool(self.server)
