"""What an iCalendar file means, with the kinds of trouble that real exports hold."""

import codecs
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import icalendar
import pytest
import recurring_ical_events
from hypothesis import given, settings
from hypothesis import strategies as st

from app.sources.calendar.again import read_again
from app.sources.calendar.links import join_link
from app.sources.calendar.reading import Copy
from app.sources.calendar.rows import Span, View
from app.sources.errors import NotACalendar
from tests.support.calendars import calendar, event

BERLIN = ";TZID=Europe/Berlin:"
MARCH = Span(datetime(2027, 3, 1, tzinfo=UTC), datetime(2027, 4, 1, tzinfo=UTC))
HERE = ZoneInfo("America/New_York")


def read(*parts, data=None, span=MARCH, addresses=()):
    copy, view = Copy(), View(span, str(HERE), frozenset(addresses))
    copy.put("file", data or calendar(*parts).encode(), called="file.ics")
    found = copy.read(view)
    assert sorted(read_again(found.copy, view).rows) == sorted(found.rows)
    return found


def starts(*parts, **options):
    """In UTC, or the day of an all-day event."""
    rows = sorted(read(*parts, **options).rows, key=lambda row: row.starts)
    return [row.day[5:] if row.day else f"{datetime.fromtimestamp(row.starts, UTC):%m-%d %H:%M}" for row in rows]


def zone(name, winter, summer):
    def half(kind, month, before, after):
        rule = f"RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH={month}"
        return f"BEGIN:{kind}\nDTSTART:16010101T020000\nTZOFFSETFROM:{before}\nTZOFFSETTO:{after}\n{rule}\nEND:{kind}"

    halves = f"{half('STANDARD', 10, summer, winter)}\n{half('DAYLIGHT', 3, winter, summer)}"
    return f"BEGIN:VTIMEZONE\nTZID:{name}\n{halves}\nEND:VTIMEZONE"


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("20270302T090000Z", "03-02 09:00"),
        ("20270302T090000", "03-02 14:00"),
        (f"{BERLIN}20270302T090000", "03-02 08:00"),
        (f"{BERLIN}20270328T023000", "03-28 01:30"),
        (";TZID=W. Europe Standard Time:20270330T090000", "03-30 07:00"),
        (';TZID="Pacific Standard Time":20270302T090000', "03-02 17:00"),
        (';TZID="W. Europe Standard Time:20270302T090000"', "03-02 08:00"),
        (';TZID="(UTC+01:00) Amsterdam, Berlin, Bern":20270330T090000', "03-30 07:00"),
        (";TZID=/mozilla.org/20050126_1/Europe/Berlin:20270302T090000", "03-02 08:00"),
        (";TZID=GMT+05:30:20270302T090000", "03-02 03:30"),
        (";TZID=GMT+1:20270302T090000", "03-02 08:00"),
        (";TZID=Customized Time Zone:20270302T090000", "03-02 06:00"),
        (";TZID=Customized Time Zone:20270330T090000", "03-30 05:00"),
        (";VALUE=DATE:20270302", "03-02"),
        ("20270302", "03-02"),
    ],
)
def test_a_start_is_read_in_the_zone_that_it_means(start, expected):
    parts = event("One", start), zone("Customized Time Zone", "+0300", "+0400")
    assert (starts(*parts), read(*parts).warnings) == ([expected], ())


def test_an_unknown_zone_is_read_as_local_and_says_so():
    parts = event("One", ";TZID=Mars/Olympus:20270302T090000"), event("Two", ";TZID=../../x:20270303T090000")
    assert starts(*parts) == ["03-02 14:00", "03-03 14:00"]
    assert "“Mars/Olympus” is unknown, so its times are read as local" in read(*parts).warnings[1]


@pytest.mark.parametrize(
    ("start", "lines", "expected"),
    [
        (f"{BERLIN}20270321T090000", ["RRULE:FREQ=WEEKLY"], ["03-21 08:00", "03-28 07:00"]),
        (f"{BERLIN}20270301T090000", ["RRULE:FREQ=DAILY;UNTIL=20270302"], ["03-01 08:00", "03-02 08:00"]),
        (f"{BERLIN}20270301T090000", ["RRULE:FREQ=DAILY;UNTIL=20270302T075959Z"], ["03-01 08:00"]),
        (f"{BERLIN}20270301T090000", ["RRULE:FREQ=DAILY;UNTIL=20270228T225959Z"], []),
        ("20270227T090000Z", ["RRULE:FREQ=DAILY;COUNT=4;X-MINE=1;", "EXDATE:20270301T090000Z"], ["03-02 09:00"]),
        (f"{BERLIN}20270301T090000", ["RRULE:FREQ=DAILY;COUNT=2", "EXDATE:20270301T080000Z"], ["03-02 08:00"]),
        (f"{BERLIN}20270301T090000", ["RRULE:FREQ=DAILY;COUNT=2", "EXDATE;VALUE=DATE:20270302"], ["03-01 08:00"]),
        ("20270301T090000Z", ["RRULE:FREQ=DAILY;COUNT=2", "EXDATE:20270301T \r\n 090000Z"], ["03-02 09:00"]),
        ("20270301T090000Z", ["RDATE;VALUE=PERIOD:20270305T120000Z/PT1H"], ["03-01 09:00", "03-05 12:00"]),
        ("20200131T090000Z", ["RRULE:FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1"], ["03-31 09:00"]),
        ("16040315", ["RRULE:FREQ=YEARLY;UNTIL=99991231T235959Z"], ["03-15"]),
        ("20270301", ["RRULE:FREQ=DAILY;UNTIL=20270301T230000Z"], ["03-01", "03-02"]),
        ("20270301", ["RRULE:FREQ=DAILY;UNTIL=20270303T045959Z"], ["03-01", "03-02"]),
        ("20270301T090000Z", ["RRULE:FREQ=MINUTELY;BYMONTH=2;BYMONTHDAY=30"], ["03-01 09:00"]),
        ("20270301T090000Z", ["RRULE:FREQ=DAILY", "STATUS:CANCELLED"], []),
    ],
)
def test_repeats(start, lines, expected):
    assert starts(event("Series", start, *lines)) == expected


def test_moved_and_cancelled_instances_keep_their_identity():
    series = event("Standup", f"{BERLIN}20270301T090000", "RRULE:FREQ=DAILY;COUNT=3", uid="s")
    moved = event("Late standup", f"{BERLIN}20270310T150000", "RECURRENCE-ID:20270302T080000Z", uid="s")
    gone = event("x", f"{BERLIN}20270303T090000", f"RECURRENCE-ID{BERLIN}20270303T090000", "STATUS:CANCELLED", uid="s")

    assert starts(moved, series, gone) == ["03-01 08:00", "03-10 14:00"]
    second = sorted(read(series).rows, key=lambda row: row.starts)[1]
    assert {row.key: row.title for row in read(moved, series, gone).rows}[second.key] == "Late standup"


def test_an_instance_is_found_where_it_was_moved_to_and_without_its_series():
    series = event("Review", "20270110T090000Z", "RRULE:FREQ=MONTHLY;COUNT=3", uid="r")
    inwards = event("Review", "20270305T090000Z", "RECURRENCE-ID:20270110T090000Z", uid="r")
    outwards = event("Review", "20270605T090000Z", "RECURRENCE-ID:20270310T090000Z", uid="r")
    assert starts(series, inwards, outwards) == starts(inwards) == ["03-05 09:00"]


def test_exchange_names_a_moved_day_by_its_midnight():
    series = event("Home office", ";VALUE=DATE:20270302", "RRULE:FREQ=WEEKLY;COUNT=2", uid="h")
    for named in (";TZID=W. Europe Standard Time:20270309T000000", ":20270308T230000Z"):
        assert starts(series, event("Home office", "20270310", f"RECURRENCE-ID{named}", uid="h")) == ["03-02", "03-10"]


def test_a_change_from_one_instance_onwards():
    series = event("Gym", "20270301T090000Z", "RRULE:FREQ=DAILY;COUNT=3", uid="g")
    later = event("Gym", "20270302T110000Z", "RECURRENCE-ID;RANGE=THISANDFUTURE:20270302T090000Z", uid="g")
    assert starts(series, later) == ["03-01 09:00", "03-02 11:00", "03-03 11:00"]


def test_the_later_version_counts_but_a_shared_uid_loses_no_event():
    first, second = event("A", "20270301T090000Z", uid="same"), event("B", "20270302T090000Z", uid="same")
    assert starts(event("A", "20270303T090000Z", "SEQUENCE:2", uid="same"), first) == ["03-03 09:00"]
    assert starts(first, second, first) == ["03-01 09:00", "03-02 09:00"]


def test_an_all_day_event_lasts_between_local_midnights_and_touches_a_span_that_it_began_before():
    [row] = read(event("Trip", "20270227", "DTEND;VALUE=DATE:20270315")).rows
    local = [datetime.fromtimestamp(each, HERE).isoformat() for each in (row.starts, row.ends)]
    assert local == ["2027-02-27T00:00:00-05:00", "2027-03-15T00:00:00-04:00"]
    marked = event("Day off", f"{BERLIN}20270302T000000", "DURATION:P1D", "X-MICROSOFT-CDO-ALLDAYEVENT:TRUE")
    assert starts(marked) == ["03-02"]


def test_only_the_users_own_refusal_hides_an_invitation():
    guests = 'ATTENDEE;CN="Sam: me";PARTSTAT=DECLINED:MAILTO:Sam@Example.org', "ATTENDEE;PARTSTAT=ACCEPTED:mailto:a@b.c"
    invitation = event("Party", "20270302T090000Z", *guests)
    assert starts(invitation, addresses=["a@b.c"]) == ["03-02 09:00"]
    assert starts(invitation, addresses=["sam@example.org"]) == []
    assert starts("X-WR-CALNAME:sam@example.org", invitation) == []


@pytest.mark.parametrize(
    ("broken", "why"),
    [
        (event("Bad", "20270230T090000Z"), "“20270230T090000Z” is not a date"),
        (event("Bad", "soon"), "“SOON” is not a date"),
        ("BEGIN:VEVENT\nSUMMARY:Bad\nno colon here", "it has no start"),
        (event("Bad", "20270301T090000Z", "RRULE:FREQ=SOMETIMES"), "no usable FREQ"),
        (event("Bad", "19700101T090000Z", "RRULE:FREQ=SECONDLY"), "more often than once a minute"),
        (event("Bad", "19700101T090000Z", "RRULE:FREQ=MINUTELY;COUNT=999999999"), "more than 100 times a day"),
        (event("Bad", "20270301T090000Z", "DURATION:P99999999999D"), "out of range"),
    ],
)
def test_a_broken_event_costs_only_itself(broken, why):
    found = read(event("Before", "20270301T090000Z"), broken, event("After", "20270302T090000Z"))
    [warning] = found.warnings
    assert ([row.title for row in found.rows], warning[:19], why in warning) == (
        ["Before", "After"],
        "“Bad” was left out:",
        True,
    )


SAMPLE = calendar(
    "X-WR-CALNAME:Büro",
    event(
        "Café\\, dann Grüße",
        f"{BERLIN}20270302T090000",
        "LOCATION:Raum 4\\nZürich",
        "TRANSP:TRANSPARENT",
        "BEGIN:VALARM\r\nSUMMARY:Alarm\r\nDURATION:PT5M\r\nEND:VALARM",
    ),
    "BEGIN:VTODO\r\nSUMMARY:A chore\r\nDTSTART:20270302T090000Z\r\nEND:VTODO",
)


@pytest.mark.parametrize(
    "data",
    [
        SAMPLE.encode(),
        codecs.BOM_UTF8 + SAMPLE.replace("\r\n", "\n").encode(),
        SAMPLE.replace("\r\n", "\r").encode("cp1252"),
        SAMPLE.encode("utf-16"),
        SAMPLE.encode().replace(b"\xc3\xa9", b"\xc3\r\n \xa9").replace(b"dann", b"da\r\n\tnn"),
        ("Here it is:\n\n" + SAMPLE.replace("\r\n", "  \n\n")).encode(),
        "".join(f"    {line}\n" for line in SAMPLE.splitlines()).encode(),
        SAMPLE.replace("BEGIN:V", "begin:v").replace("SUMMARY", "Summary;LANGUAGE=de").encode(),
        (calendar() + SAMPLE).encode(),
    ],
    ids=range(9),
)
def test_a_file_reads_the_same_however_it_was_saved(data):
    found = read(data=data)
    [row] = found.rows
    assert (row.title, row.location, row.free, row.ends - row.starts) == (
        "Café, dann Grüße",
        "Raum 4, Zürich",
        True,
        1800,
    )
    assert (found.title, found.warnings) == ("Büro", ())


def test_what_is_no_calendar_is_not_an_empty_one():
    with pytest.raises(NotACalendar, match="is not a calendar"):
        read(data=b"<html>Please sign in</html>")
    assert read(data=SAMPLE[: SAMPLE.index("BEGIN:VTODO")].encode()).warnings == (
        "file.ics is cut off, so events may be missing.",
    )


@pytest.mark.parametrize(
    ("where", "text", "link"),
    [
        (
            "notes",
            "Help: https://zoom.us/u/abc Join: https://eu01.zoom.us/j/1?pwd=x.",
            "https://eu01.zoom.us/j/1?pwd=x",
        ),
        (
            "notes",
            "Join<https://teams.microsoft.com/l/meetup-join/1%40>",
            "https://teams.microsoft.com/l/meetup-join/1%40",
        ),
        ("notes", '<a href="https://a.webex.com/a/j.php?M=1&amp;b=2">', "https://a.webex.com/a/j.php?M=1&b=2"),
        (
            "notes",
            "https://eu.safelinks.protection.outlook.com/?url=https%3A%2F%2Fmeet.jit.si%2Fa",
            "https://meet.jit.si/a",
        ),
        ("location", "Room 4 (https://meet.google.com/abc-defg-hij)", "https://meet.google.com/abc-defg-hij"),
        ("location", "https://talk.example.org/call/7", "https://talk.example.org/call/7"),
        ("notes", "The agenda: https://example.org/zoom.us/j/1", None),
        ("notes", "https://zoom.us.example.org/j/1 https://zoom.us@example.org/j/1", None),
        ("conference", "file:///tmp/a zoommtg://zoom.us/join javascript:alert(1)", None),
    ],
)
def test_join_links(where, text, link):
    assert join_link(**{"conference": "", "location": "", "notes": ""} | {where: text}) == link


@settings(max_examples=60)
@given(
    st.dates(date(2025, 1, 1), date(2027, 3, 20)),
    st.sampled_from(["Europe/Berlin", "America/Los_Angeles", "Pacific/Auckland"]),
    st.sampled_from(["DAILY", "WEEKLY", "WEEKLY;BYDAY=MO,FR;WKST=SU", "MONTHLY", "MONTHLY;BYDAY=2TU,-1SU", "YEARLY"]),
    st.integers(1, 3),
    st.sampled_from(["", ";COUNT=30", ";UNTIL=20270325T120000Z"]),
)
def test_another_implementation_agrees(first, where, pattern, interval, end):
    text = calendar(
        event("One", f";TZID={where}:{first:%Y%m%d}T233000", f"RRULE:FREQ={pattern};INTERVAL={interval}{end}")
    )
    theirs = recurring_ical_events.of(icalendar.Calendar.from_ical(text)).between(*MARCH)
    assert sorted(row.starts for row in read(data=text.encode()).rows) == sorted(
        each.start.timestamp() for each in theirs
    )


@settings(max_examples=150)
@given(st.integers(0, len(SAMPLE)), st.integers(0, 12), st.text(':;="\n\\,TZ09-/\0é', max_size=6))
def test_damage_anywhere_breaks_nothing(place, length, junk):
    whole = SAMPLE.replace("TRANSP", "RRULE:FREQ=WEEKLY;UNTIL=20270401T000000Z;COUNT=3\r\nEXDATE:20270309\r\nTRANSP")
    sound = calendar(event("Sound", "20270305T090000Z"))
    assert "Sound" in [
        row.title for row in read(data=(sound + whole[:place] + junk + whole[place + length :]).encode()).rows
    ]
