"""A calendar's web address, as people paste it."""

import re
from dataclasses import dataclass, field
from urllib.parse import unquote

_ADDRESS = re.compile(r"<?(?P<scheme>\w[\w+]+):/+(?:(?P<login>[^/?#]*)@)?(?P<host>[^/?#]*)(?P<rest>.*?)>?", re.DOTALL)
_WITHOUT_SCHEME = re.compile(r"(?:[a-z0-9-]+\.)+(?!ics/)[a-z]{2,}(?::\d+)?/", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Address:
    url: str = field(repr=False)
    host: str
    user: str
    password: str = field(repr=False)


def address_in(text: str) -> Address | None:
    """With webcal as https, and a user and password set apart. None for what is no address."""
    text = f"https://{text}" if _WITHOUT_SCHEME.match(text) else text
    if not (found := _ADDRESS.fullmatch(text)) or found["scheme"].lower() == "file":
        return None
    scheme = re.sub("^webcals?$", "https", found["scheme"].lower())
    user, _, password = (found["login"] or "").partition(":")
    return Address(f"{scheme}://{found['host']}{found['rest']}", found["host"], unquote(user), unquote(password))


def may_hold_token(address: Address) -> bool:
    """A query, or a long step of the path that is no plain word."""
    rest = address.url.partition(address.host)[2]
    return "?" in rest or any(re.search(r"\d|[a-z][A-Z]", step) for step in re.findall(r"[\w=-]{12,}", rest))
