"""An iCalendar file, cut into entries that stand alone, so that a broken one costs only itself.

icalendar refuses a whole file for one bad line, and takes seconds over a large one. Times stay as they are written.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from app.base.text import decoded, one_line
from app.sources.calendar.guests import Company, Invited, company_of
from app.sources.calendar.links import join_link
from app.sources.calendar.rows import MAX_TEXT
from app.sources.digest import digest
from app.sources.errors import NotACalendar

MAX_NOTES = 50_000
MAX_GUEST_LINE = 2000
_TIMES = ("DTSTART", "DTEND", "DURATION", "RECURRENCE-ID", "RRULE", "EXRULE", "RDATE", "EXDATE")
_CONFERENCES = (
    "X-GOOGLE-CONFERENCE",
    "X-MICROSOFT-SKYPETEAMSMEETINGURL",
    "X-MICROSOFT-ONLINEMEETINGEXTERNALLINK",
    "CONFERENCE",
)
_NAME = re.compile(r"\s*([\w-]+)\s*(?=[;:])")
_REST = re.compile(r'((?:[^":]|"[^"]*")*+):(.*)')
_ZONE = re.compile(r'TZID=(?:"([^"]*)"?|([^;]*))', re.IGNORECASE)
# The value is found from the end, as Exchange may put it inside the quotes of the zone, and a zone may hold a colon.
_TIME = re.compile(r'(.*):(\s*\d{8}[^:"]*)"?\s*')
_PARAMETER = re.compile(r';\s*([\w-]+)=(?:"([^"]*)"|((?:\\.|[^;])*))')
_ESCAPE = re.compile(r"\\([\\;,:nN\"])")


class Written(NamedTuple):
    value: str
    zone: str = ""


class Entry(NamedTuple):
    uid: str
    title: str
    location: str
    link: str | None
    free: bool
    cancelled: bool
    declined_by: tuple[str, ...]
    version: tuple[int, str]
    times: dict[str, list[Written]]
    all_day: bool
    """Outlook says so beside times that are midnights."""
    onwards: bool
    """It changes the instances after its own as well."""
    company: Company


@dataclass(slots=True)
class Document:
    title: str = ""
    zone: str = ""
    zones: dict[str, str] = field(default_factory=dict)
    """The text of each zone that it defines."""
    entries: list[Entry] = field(default_factory=list)
    whole: bool = False


Properties = defaultdict[str, list[str]]
"""What follows each name, from its ; or : on."""


def read_document(data: bytes, name: str, *, hiding: str = "") -> Document:
    """`hiding` is a secret that the file may repeat."""
    # A fold may fall inside a character.
    text = decoded(data if b"\0" in data[:8] else re.sub(rb"\r?\n[ \t](?=[\x80-\xbf])", b"", data))
    if not (begins := re.search(r"(?im)^([ \t]*)BEGIN:[ \t]*V(?:CALENDAR|EVENT)\b", text)):
        raise NotACalendar(f"{name} is {'not a calendar' if text.strip() else 'empty'}.", "Kith reads .ics files.")
    text = re.sub(r"\n+[ \t]", "", text[begins.end(1) :].replace(f"\n{begins[1]}", "\n"))
    document = Document()
    # An END that is missing must not cost the next entry, so each part reaches only to the next BEGIN.
    parts = re.split(r"(?im)^BEGIN:[ \t]*(VCALENDAR|VEVENT|VTIMEZONE|VTODO|VJOURNAL|VFREEBUSY)\s*?$", text)
    for kind, body in zip(parts[1::2], parts[2::2], strict=True):
        found = _properties(body.replace(hiding, "") if hiding else body)
        match kind.upper():
            case "VEVENT":
                document.entries.append(_entry(found))
            case "VTIMEZONE":
                inside = re.split("(?i)END:VTIMEZONE", body)[0]
                document.zones[_text(found, "TZID").strip('" ')] = f"BEGIN:VTIMEZONE{inside}END:VTIMEZONE\n"
            case "VCALENDAR":
                document.title = document.title or one_line(_text(found, "X-WR-CALNAME", "NAME"), width=64)
                document.zone = document.zone or _text(found, "X-WR-TIMEZONE").strip()
    document.whole = bool(re.search(r"(?im)^END:[ \t]*VCALENDAR", parts[-1]))
    return document


def _properties(body: str) -> Properties:
    """Without those of the alarms and other parts inside it."""
    found: Properties = defaultdict(list)
    depth = 0
    for line in body.split("\n"):
        if not (named := _NAME.match(line)):
            continue
        name = named[1].upper()
        if name in ("BEGIN", "END"):
            depth += 1 if name == "BEGIN" else -1
            if depth < 0:
                break
        elif not depth:
            found[name].append(line[named.end() :])
    return found


def _entry(found: Properties) -> Entry:
    title, location = one_line(_text(found, "SUMMARY"), width=MAX_TEXT), _text(found, "LOCATION")
    times = {name: [_written(each) for each in found[name]] for name in _TIMES if name in found}
    busy = _word(found, "X-MICROSOFT-CDO-BUSYSTATUS")
    sequence, written = _word(found, "SEQUENCE"), _text(found, "LAST-MODIFIED", "DTSTAMP").strip()
    notes = "\n".join(_text(found, name)[:MAX_NOTES] for name in ("URL", "DESCRIPTION", "X-ALT-DESC"))
    return Entry(
        uid="".join(_text(found, "UID").split()) or digest(title, times.get("DTSTART")),
        title=title,
        location=one_line(location.strip().replace("\n", ", "), width=MAX_TEXT),
        link=join_link(conference=_text(found, *_CONFERENCES), location=location[:MAX_NOTES], notes=notes),
        free=busy == "FREE" if busy else _word(found, "TRANSP") == "TRANSPARENT",
        cancelled=_word(found, "STATUS") in ("CANCELLED", "CANCELED"),
        declined_by=tuple(address for each in found["ATTENDEE"] for address in _declining(each)),
        version=(int(sequence) if re.fullmatch("[0-9]{1,12}", sequence) else 0, written),
        times=times,
        all_day=_word(found, "X-MICROSOFT-CDO-ALLDAYEVENT") == "TRUE",
        onwards=any("THISANDFUTURE" in each.upper() for each in found["RECURRENCE-ID"]),
        company=company_of(_invited(name, each) for name in ("ORGANIZER", "ATTENDEE") for each in found[name]),
    )


def _split(rest: str) -> tuple[str, str]:
    """The parameters and the value."""
    if found := _REST.fullmatch(rest):
        return found[1], found[2]
    parameters, _, value = rest.partition(":")
    return parameters, value


def _text(found: Properties, *names: str) -> str:
    """Of the first of these that has any."""
    for name in names:
        if name in found and (value := _split(found[name][0])[1]):
            return _ESCAPE.sub(lambda escape: "\n" if escape[1] in "nN" else escape[1], value)
    return ""


def _word(found: Properties, name: str) -> str:
    return _text(found, name).strip().upper()


def _written(rest: str) -> Written:
    parameters, value = timed.groups() if (timed := _TIME.fullmatch(rest)) else _split(rest)
    zone = _ZONE.search(parameters)
    # Spaces at the end of a folded line end up inside the value.
    value = "".join(re.sub(r"(?<=-\d\d) (?=\d\d:)", "T", value).split())
    return Written(value.upper(), (zone[1] or zone[2] or "").replace("\\", "").strip() if zone else "")


def _invited(role: str, rest: str) -> Invited:
    written, value = _split(rest[:MAX_GUEST_LINE])
    given = {name.upper(): (quoted or plain).strip() for name, quoted, plain in _PARAMETER.findall(written)}
    address = re.sub("(?i)^mailto:", "", "".join(value.split()))
    name = _ESCAPE.sub(r"\1", given.get("CN", "")).replace("^'", '"')
    answer = "declined" if given.get("ROLE", "").upper() == "NON-PARTICIPANT" else given.get("PARTSTAT", "").lower()
    # iCloud gives a path or a relay as the value, and the address as a parameter.
    address = given.get("EMAIL") or address
    return Invited(address, name, given.get("CUTYPE", "").lower(), "organiser" if role == "ORGANIZER" else answer)


def _declining(attendee: str) -> list[str]:
    if not re.search(r'(?i);PARTSTAT="?DECLINED', attendee):
        return []
    # iCloud gives a path as the value, and the address as a parameter.
    return [each.lower() for each in re.findall(r'(?i)(?:mailto:|;EMAIL="?|:)([^\s:;"]+@[^\s:;"]+)', attendee)]
