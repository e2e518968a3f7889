"""Finding the address at which a meeting is joined."""

import html
import re
from collections.abc import Iterator
from urllib.parse import parse_qs, urlsplit

MAX_LINK = 2000
_LINK = re.compile(r"https?://[^\s<>\"\\\x00-\x1f\x7f-\x9f|^`{}]+", re.IGNORECASE)
# Each is a host and the start of a path. An invitation also links to the provider's help pages and dial-in numbers.
_MEETINGS = re.compile(
    r"""meet\.google\.com/(?!tel/)\w
    | (?:[\w-]+\.)*zoom(?:gov)?\.(?:us|com)/(?:j|my|w|s|wc)/
    | (?:[\w-]+\.)?teams\.(?:microsoft\.(?:com|us)|live\.com|cloud\.microsoft)/(?:l/meetup-join|meet)/
    | (?:[\w-]+\.)+webex\.com/(?:meet/|join/|[\w-]+/j\.php|wbxmjs/joinservice/)
    | (?:[\w-]+\.)*(?:8x8\.vc|whereby\.com|chime\.aws|bluejeans\.com|gotomeet\.me|daily\.co)/\w
    | (?:[\w-]+\.)*(?:gotomeeting\.com|gotowebinar\.com|ringcentral\.com|skype\.com)/join/
    | (?:join\.skype\.com|facetime\.apple\.com|call\.element\.io|app\.slack\.com/huddle)/\w
    | (?:meet|jitsi|bbb)\.(?!google\.com/)[\w.-]+/\w""",
    re.VERBOSE | re.IGNORECASE,
)
_WRAPPERS = ((r"[\w.-]+\.safelinks\.protection\.outlook\.com/", "url"), (r"www\.google\.com/url$", "q"))


def join_link(*, conference: str, location: str, notes: str) -> str | None:
    """What the entry names as its conference, else a known kind of meeting, else a place that is only an address."""
    for link in _links(conference):
        return link
    for link in _links(f"{location}\n{notes}"):
        if _MEETINGS.match(_place(link)):
            return link
    return next(_links(location), None) if _LINK.fullmatch(location.strip()) else None


def _links(text: str) -> Iterator[str]:
    for found in _LINK.finditer(text):
        link = _unwrapped((html.unescape(found[0]) if "&amp;" in found[0] else found[0]).rstrip(".,;:!?)]'*"))
        if len(link) <= MAX_LINK and _LINK.fullmatch(link) and _place(link):
            yield link


def _unwrapped(link: str) -> str:
    for wrapper, key in _WRAPPERS:
        if re.match(wrapper, _place(link)):
            return parse_qs(urlsplit(link).query).get(key, [link])[0]
    return link


def _place(link: str) -> str:
    """Its host and path, or "" for one that hides its real host behind a user's name."""
    try:
        parts = urlsplit(link)
    except ValueError:
        return ""
    return f"{parts.hostname}{parts.path}" if parts.hostname and "@" not in parts.netloc else ""
