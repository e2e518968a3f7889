"""The language model, and what it may cost."""

import re
from ipaddress import ip_address
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from app.base.sections.section import Section
from app.base.validation import AnyCase, Number, Whole

MAX_NAME = 200
MAX_ADDRESS = 500
MAX_BUDGET = 10_000
MAX_PRICE = 10_000
MAX_PRICES = 50
MAX_CONTEXT = 10_000_000
_ADDRESS = re.compile(r"https?://(?:[\w.-]+|\[[0-9a-f:.]+\])(?::\d{1,5})?(?:/[\w./@%:~+-]*)?", re.ASCII | re.IGNORECASE)
_HOME_DOMAINS = (".local", ".lan", ".home.arpa", ".internal", ".ts.net")


def reach_of(address: str) -> Literal["machine", "network", "internet"]:
    """By its spelling alone. "network" is the user's own."""
    host = urlsplit(address).hostname or ""
    try:
        number = ip_address(host)
    except ValueError:
        if host == "localhost":
            return "machine"
        return "network" if re.fullmatch(r"[a-z][\w-]*", host) or host.endswith(_HOME_DOMAINS) else "internet"
    return "machine" if number.is_loopback or number.is_unspecified else "internet" if number.is_global else "network"


def _address(text: str) -> str:
    if not (given := text.strip().rstrip("/")):
        return ""
    address = given if "://" in given else f"http://{given}"
    if not _ADDRESS.fullmatch(address):
        raise ValueError("Write an address such as http://127.0.0.1:8080/v1, with no key or password in it.")
    parts = urlsplit(address)
    if parts.port == 0:
        raise ValueError("There is no port 0.")
    if parts.scheme == "http" and reach_of(address) == "internet":
        if address == given:
            raise ValueError("Write https://. Only this machine and your own network may be reached by http://.")
        parts = parts._replace(scheme="https")
    return parts._replace(netloc=parts.netloc.lower()).geturl()


def _name(text: str) -> str:
    if not text.strip().isprintable():
        raise ValueError("A model's name is one line of text.")
    return text.strip()


Name = Annotated[str, Field(max_length=MAX_NAME), AfterValidator(_name)]
Dollars = Annotated[Number, Field(ge=0, le=MAX_PRICE)]


class Model(Section):
    provider: Annotated[Literal["none", "anthropic", "openai"], AnyCase] = Field(
        default="none", description='"none", "anthropic", or "openai" for any server that speaks its protocol.'
    )
    base_url: Annotated[str, Field(max_length=MAX_ADDRESS), AfterValidator(_address)] = Field(
        default="", description='The server; "" for the provider\'s own.'
    )
    fast: Name = Field(default="", description='The model for small jobs; "" for the usual one.')
    smart: Name = Field(default="", description='The model for conversation; "" for the usual one.')
    daily_budget: Number = Field(
        default=1.0, ge=0, le=MAX_BUDGET, description="The most to spend in a day, in US dollars."
    )
    prices: tuple[tuple[Name, Dollars, Dollars], ...] = Field(
        default=(),
        max_length=MAX_PRICES,
        description='Your own, in dollars for a million tokens in and out: [["some-model", 0.5, 2]].',
    )
    context: Whole = Field(
        default=0, ge=0, le=MAX_CONTEXT, description="The tokens that the model can hold; 0 to ask the server."
    )
    local_only: bool = Field(default=False, description="Blocks hosted models, ElevenLabs and the web tools.")
