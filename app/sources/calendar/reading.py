"""From a calendar's documents to its instances. This runs in a child process."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from app.base.errors import KithError
from app.base.text import quoted
from app.base.zones import zone_from_key
from app.sources.calendar.document import Document, Entry, Written, read_document
from app.sources.calendar.guests import Company, Invited, seen_by, users_addresses
from app.sources.calendar.rows import UNTITLED, Read, Row, View, few
from app.sources.calendar.series import Instance, Timed, instances, timed
from app.sources.calendar.times import Times
from app.sources.digest import digest
from app.sources.errors import NotACalendar

MAX_INSTANCES = 200_000


@dataclass(slots=True)
class Copy:
    """The last good reading of each document, by its name. It holds no descriptions, and nobody of a crowd."""

    documents: dict[str, Document] = field(default_factory=dict)
    stamps: dict[str, str] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)
    title: str = ""
    addresses: list[str] = field(default_factory=list)
    """The user's, as the server knows them."""

    @classmethod
    def unpacked(cls, packed: bytes | None) -> "Copy":
        if not packed:
            return cls()
        documents, *rest = json.loads(zlib.decompress(packed))
        return cls({name: _document(*each) for name, each in documents.items()}, *rest)

    def packed(self) -> bytes:
        documents = {
            name: (each.title, each.zone, each.zones, each.entries, each.whole) for name, each in self.documents.items()
        }
        return zlib.compress(json.dumps([documents, self.stamps, self.problems, self.title, self.addresses]).encode())

    def put(self, name: str, data: bytes, *, called: str, hiding: str = "") -> None:
        """Raises `NotACalendar`, and keeps what it had, also for a document that used to be whole and is not."""
        document = read_document(data, called, hiding=hiding)
        if not document.whole and (before := self.documents.get(name)) and before.whole:
            raise NotACalendar(f"{called} is cut off.", "It may still be on its way. Otherwise, export it again.")
        self.documents[name] = document
        self.problems.pop(name, None)
        if not document.whole:
            self.problems[name] = f"{called} is cut off, so events may be missing."

    def keep_only(self, names: Iterable[str]) -> None:
        for gone in {*self.documents, *self.stamps, *self.problems} - set(names):
            for known in (self.documents, self.stamps, self.problems):
                known.pop(gone, None)

    def read(self, view: View, *, keep: bool = True) -> Read:
        warnings = list(self.problems.values())
        titles = {each.title for each in self.documents.values()} - {""}
        # Google names a person's own calendar by their address.
        addresses = view.addresses | {each.lower() for each in (*titles, *self.addresses) if "@" in each}
        companies = {entry.uid: entry.company for each in self.documents.values() for entry in each.entries}
        own, rows = users_addresses(companies.values(), addresses), []
        for each in _instances(self.documents.values(), view, warnings):
            if not each.entry.cancelled and addresses.isdisjoint(each.entry.declined_by):
                rows.append(_row(each, own))
            if len(rows) > MAX_INSTANCES:
                raise KithError(f"It has more than the limit of {MAX_INSTANCES:,} events in the time asked for.")
        entries = len({entry.uid for each in self.documents.values() for entry in each.entries})
        title = self.title or (titles.pop() if len(titles) == 1 else "")
        return Read(rows, title, entries, few(warnings), self.packed() if keep else None)


def _instances(documents: Iterable[Document], view: View, warnings: list[str]) -> Iterator[Instance]:
    local, (since, until) = zone_from_key(view.zone), view.span
    series: defaultdict[str, list[Timed]] = defaultdict(list)
    unknown_zones: set[str] = set()
    for document in documents:
        times = Times(document, unknown_zones)
        for entry in document.entries:
            try:
                series[entry.uid].append(timed(entry, times, local))
            except (ValueError, OverflowError) as error:
                warnings.append(_left_out(entry, error))
    for entries in (each for same_uid in series.values() for each in _told_apart(same_uid)):
        try:
            found = list(instances(entries, view.span))
        except (ValueError, OverflowError) as error:
            warnings.append(_left_out(entries[0].entry, error))
        else:
            yield from (each for each in found if each.start < until and (each.end > since or each.start >= since))
    warnings += [
        f"The zone {quoted(name)} is unknown, so its times are read as local." for name in sorted(unknown_zones)
    ]


def _told_apart(same_uid: list[Timed]) -> list[list[Timed]]:
    """Some generators give many events one UID. Those are no versions of each other, as nothing says which is later."""
    firsts = {(each.start.wall, each.entry.title): each for each in same_uid if not each.replaces}
    if len(firsts) < 2 or len({each.entry.version for each in same_uid if not each.replaces}) > 1:
        return [same_uid]
    apart = [
        [replace(each, entry=each.entry._replace(uid=digest(each.entry.uid, *key)))] for key, each in firsts.items()
    ]
    apart[0] += [each for each in same_uid if each.replaces]
    return apart


def _left_out(entry: Entry, error: Exception) -> str:
    why = "a date in it is out of range" if isinstance(error, OverflowError) else error
    return f"{quoted(entry.title or UNTITLED)} was left out: {why}."


def _row(instance: Instance, own: frozenset[str]) -> Row:
    entry, recurrence, start, end, day = instance
    times = int(start.timestamp()), int(end.timestamp())
    title, guests = entry.title or UNTITLED, seen_by(entry.company, own)
    return Row(digest(entry.uid, recurrence), *times, day, title, entry.location, entry.link, entry.free, *guests)


def _document(title: str, zone: str, zones: dict[str, str], entries: list[list[object]], whole: bool) -> Document:
    def typed(entry: Entry) -> Entry:
        times = {name: [Written(*line) for line in lines] for name, lines in entry.times.items()}
        people, crowd = entry.company
        company = Company(tuple(map(Invited._make, people)), crowd)
        return entry._replace(times=times, version=(entry.version[0], entry.version[1]), company=company)

    return Document(title, zone, zones, [typed(Entry._make(each)) for each in entries], whole)
