"""Rules for time zones. A zone's value is its IANA name, or signed minutes from UTC."""

import re
from collections.abc import Sequence
from contextlib import suppress
from zoneinfo import ZoneInfo

from app.when.grammar.parser import Rules
from app.when.grammar.said import Said
from app.when.grammar.tokens import Token

rules = Rules()
rule = rules.rule

_REGIONS = ("Europe", "America", "Asia", "Africa", "Australia", "Pacific", "Atlantic", "Indian")
_PASTIMES = ("tea", "nap", "bath", "story", "screen", "family", "game", "study", "snack", "quiet", "play", "me")
_ABBREVIATIONS = {
    "UTC": "utc|gmt|zulu|z",
    "America/New_York": "et|est|edt",
    "America/Chicago": "ct|cst|cdt",
    "America/Denver": "mt|mst|mdt",
    "America/Los_Angeles": "pt|pst|pdt",
    "America/Anchorage": "akst|akdt",
    "America/Halifax": "ast|adt",
    "America/Sao_Paulo": "brt",
    "Pacific/Honolulu": "hst",
    "Europe/London": "bst",
    "Europe/Berlin": "cet|cest",
    "Europe/Athens": "eet|eest",
    "Europe/Moscow": "msk",
    "Africa/Johannesburg": "sast",
    "Asia/Kolkata": "ist",
    "Asia/Singapore": "sgt",
    "Asia/Hong_Kong": "hkt",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Australia/Sydney": "aest|aedt|aet",
    "Australia/Adelaide": "acst|acdt",
    "Australia/Perth": "awst",
    "Pacific/Auckland": "nzst|nzdt|nzt",
}
_PLACES = {
    "America/New_York": "us? eastern, east coast, nyc|ny|boston|miami|atlanta|dc|washington|florida|philadelphia",
    "America/Chicago": "us? central, dallas|houston|austin|texas",
    "America/Denver": "us? mountain, colorado",
    "America/Los_Angeles": "us? pacific, west coast, la|sf|seattle|california|portland, san francisco|diego, las vegas",
    "America/Phoenix": "arizona",
    "America/Anchorage": "alaska",
    "America/Halifax": "atlantic",
    "America/Toronto": "montreal|ottawa",
    "America/Mexico_City": "mexico",
    "America/Sao_Paulo": "brazil|rio, são paulo",
    "America/Argentina/Buenos_Aires": "argentina",
    "Pacific/Honolulu": "hawaii",
    "Pacific/Auckland": "nz|wellington, new zealand",
    "Europe/London": "uk|british|england|edinburgh|manchester",
    "Europe/Dublin": "ireland|irish",
    "Europe/Berlin": "germany|german|munich|frankfurt|hamburg, central european",
    "Europe/Paris": "france|french",
    "Europe/Madrid": "spain|spanish|barcelona",
    "Europe/Rome": "italy|italian|milan",
    "Europe/Zurich": "switzerland|swiss|geneva",
    "Europe/Kyiv": "ukraine|kiev",
    "Africa/Johannesburg": "south africa, cape town",
    "Asia/Jerusalem": "israel, tel aviv",
    "Asia/Dubai": "uae|gulf",
    "Asia/Kolkata": "india|indian|mumbai|delhi|bangalore|bengaluru|chennai|hyderabad|pune, new delhi",
    "Asia/Karachi": "pakistan",
    "Asia/Shanghai": "china|beijing|shenzhen",
    "Asia/Manila": "philippines",
    "Asia/Tokyo": "japan|japanese|osaka",
    "Asia/Seoul": "korea|korean",
    "UTC": "greenwich mean?, universal",
}
_CITIES = {
    "America": "Toronto Vancouver Bogota Lima Santiago",
    "Europe": "Amsterdam Athens Brussels Budapest Copenhagen Helsinki Istanbul Lisbon Moscow Oslo Prague Stockholm"
    " Vienna Warsaw",
    "Africa": "Cairo Lagos Nairobi",
    "Asia": "Bangkok Dhaka Hong_Kong Jakarta Kathmandu Kuala_Lumpur Riyadh Singapore Taipei Tehran",
    "Australia": "Adelaide Brisbane Melbourne Perth Sydney",
}

for _zone, _pattern in _ABBREVIATIONS.items():
    rules.means("zone_code", _zone, _pattern)
for _zone, _pattern in _PLACES.items():
    rules.means("zone_place", _zone, *_pattern.split(", "))
for _zone in (*_PLACES, *(f"{region}/{city}" for region, cities in _CITIES.items() for city in cities.split())):
    rules.means("zone_place", _zone, _zone.rpartition("/")[2].lower().replace("_", " "))
rules.table("sign", {"+": 1, "-": -1})


@rule("zone_offset", "utc|gmt <sign> <NUMBER>", "utc|gmt <sign> <CLOCK>")
def _from_utc(sign: int, token: Token) -> str:
    hours, minutes = divmod(token.value, 100) if token.value > 99 else (token.value, sum(token.numbers[1:2]))
    return f"{sign * (hours * 60 + minutes):+}"


@rule("zone_code", "<ZONE>")
def _iana(token: Token) -> str:
    return token.text


rules.same("_zone_time", "standard|daylight|summer? time zone?", "timezone")


@rule("phrase", "in? <zone_offset> <_zone_time>?", "( <zone_offset> )")
@rule("phrase", "in? <zone_place> <_zone_time>", "in? <zone_code> <_zone_time>")
@rule("weak_phrase", "in? <zone_code>", "in? <zone_place>", "( <zone_code> )", "( <zone_place> <_zone_time>? )")
def _in_zone(zone: str) -> Said:
    return {"zone": zone}


@rule("weak_phrase", "<zone_code> ( <zone_place> )")
def _explained(_code: str, zone: str) -> Said:
    return {"zone": zone}


rules.means("weak_phrase", {"zone": ""}, "my|local|our time")


def unlisted_zone(typed: Sequence[str]) -> tuple[int, str] | None:
    """How many of the words after a time name a zone, and its name, which may be one that does not exist."""
    skipped = int(bool(typed) and typed[0].lower() == "in")
    lowered = [word.lower() for word in typed]
    if "time" in lowered[skipped + 1 : skipped + 3]:
        end = lowered.index("time", skipped + 1)
        name = typed[skipped:end]
        closes = lowered[end + 1 : end + 2] in ([], ["to"], ["about"], ["that"], [","], ["."])
        if zone := _city("_".join(name).title()):
            return end + 1, zone
        if closes and all(word.istitle() for word in name) and typed[end] == "time" and lowered[0] not in _PASTIMES:
            return end + 1, " ".join(name)
    if len(typed) > 1 and lowered[1] == "to" and re.fullmatch("[A-Z]{2,4}T", typed[0]):
        return 1, typed[0]
    if len(typed) > 2 and typed[1] == "/" and typed[0].istitle() and lowered[3:4] in (["to"], ["_"]):
        return 3, "".join(typed[:3])
    return None


def _city(name: str) -> str | None:
    for region in _REGIONS if re.fullmatch("[A-Za-z_]{3,30}", name) else ():
        with suppress(KeyError, ValueError, OSError):
            return ZoneInfo(f"{region}/{name}").key
    return None
