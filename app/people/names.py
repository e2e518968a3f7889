"""Names and handles as people write them. Pure functions."""

import re
import unicodedata

from app.base.errors import BadInput
from app.base.text import one_line, quoted
from app.people.items import MAX_NAME, Platform
from app.sources.calendar.guests import ADDRESS

MAX_HANDLE = 320
TITLES = frozenset({"mr", "mrs", "ms", "mx", "dr", "prof"})
_WORD = re.compile(r"[^\W_]+")
_ASIDE = re.compile(r"\s*(?:\([^()]*\)|\[[^\[\]]*\]|\s[|] .*)")
_AFTER_A_NAME = re.compile(r"(?i)(?:jr|sr|ii|iii|ph\.?d|md|esq|inc|ltd|llc)\.?")
_DOMAIN = re.compile(r"(?:[\w-]{1,63}\.){1,8}[^\W\d_][\w-]{1,62}")
_PHONE = re.compile(r"\+?[0-9 ()./-]{5,30}")
_PROVIDER = re.compile(
    r"(?:gmail|googlemail|outlook|hotmail|live|msn|yahoo|ymail|aol|icloud|me|mac|proton|protonmail|pm|gmx|web|mail"
    r"|fastmail|hey|zoho|yandex|qq|163|126|naver|tuta|tutanota|posteo|mailbox|t-online|orange|free|wanadoo|libero"
    r"|comcast|verizon|att|sbcglobal|btinternet|sky|bigpond|duck)\.(?:com?\.)?\w+"
)


def key_of(name: str) -> str:
    """The same whatever the case, accents, punctuation and title."""
    if not (plain := name.casefold()).isascii():
        plain = "".join(each for each in unicodedata.normalize("NFKD", plain) if not unicodedata.combining(each))
    words = _WORD.findall(plain.replace("'", "").replace("\u2019", ""))
    return " ".join(words[1:] if len(words) > 2 and words[0] in TITLES else words)


def checked_name(typed: str) -> str:
    if len(name := one_line(typed)) > MAX_NAME:
        raise BadInput(f"That name has {len(name):,} characters, and the limit is {MAX_NAME}.", "Shorten it.")
    if not key_of(name):
        raise BadInput("A name needs a letter or a digit.")
    return name


def name_from(display: str, address: str = "") -> str:
    """Gives "Pat Lee" for "Lee, Pat (Sales)", and with no name for pat.lee@example.org."""
    name = one_line(_ASIDE.sub("", display), width=MAX_NAME)
    if len(parts := name.split(", ")) == 2:
        name = parts[0] if _AFTER_A_NAME.fullmatch(parts[1]) else f"{parts[1]} {parts[0]}"
    if key_of(name):
        return name
    spelled = re.fullmatch(r"([^\W\d_]{2,30})[._]([^\W\d_]{2,30})@.*", address)
    return f"{spelled[1]} {spelled[2]}".title() if spelled else address[:MAX_NAME]


def handle_in(typed: str) -> tuple[Platform, str] | None:
    text = re.sub(r"^.*<|>.*$|^(?:mailto|tel):|^https?://(?:www\.)?|/$", "", one_line(typed[:MAX_HANDLE]).lower())
    if len(typed) > MAX_HANDLE:
        return None
    if ADDRESS.fullmatch(text := text.strip()):
        return "email", text
    if _DOMAIN.fullmatch(domain := text.lstrip("*@")):
        return "domain", domain
    digits = re.sub(r"[^+0-9]", "", text.replace("(0)", ""))
    return ("phone", digits) if _PHONE.fullmatch(text) and len(digits) >= 5 else None


def checked_handle(typed: str) -> tuple[Platform, str]:
    if not (found := handle_in(typed)):
        raise BadInput(f"{quoted(typed)} is no mail address, domain or phone number.", "Write it as pat@example.org.")
    return found


def domain_of(address: str) -> str:
    return address.rpartition("@")[2]


def is_provider(domain: str) -> bool:
    """Whether strangers share it."""
    return bool(_PROVIDER.fullmatch(domain))
