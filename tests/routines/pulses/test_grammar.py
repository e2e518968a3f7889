"""Reading a PULSE.md, and changing one word of it."""

from datetime import UTC, datetime
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from app.base.errors import BadInput
from app.base.text import decoded, one_line
from app.base.zones import wall, zone_named
from app.routines.pulses import folders
from app.routines.pulses.asking import parted
from app.routines.pulses.grammar import Definition, parse, switched, written
from app.routines.pulses.timing import schedule_of
from app.when.fires import fires
from app.when.reading import Context

MONDAY = Context(datetime(2027, 3, 1, 7, tzinfo=UTC), zone_named("Europe/Berlin"))
FILE = "---\ntitle: Café: the #1 news\nschedule: daily 9:00\nenabled: true\nquietHours: 22:00-08:00\n---\n\nA\n---\nB\n"
MEANT = Definition("Café: the #1 news", "daily 9:00", "A\n---\nB", quiet_hours="22:00-08:00")
SAVED = [
    *((FILE.replace("\n", end), name) for end in ("\n", "\r\n", "\r") for name in ("utf-8", "utf-8-sig", "cp1252")),
    *((FILE.replace("\n", "\r\n"), name) for name in ("utf-16", "utf-16-le", "utf-16-be", "utf-32")),
]


@pytest.mark.parametrize(
    ("text", "first_two"),
    [
        ("manual", []),
        ("every 30m", ["03-01 08:30", "03-01 09:00"]),
        ("EVERY 90 Min", ["03-01 09:30", "03-01 11:00"]),
        ("every 5minutes", ["03-01 08:05", "03-01 08:10"]),
        ("every 2 hr", ["03-01 10:00", "03-01 12:00"]),
        ("every 2d", ["03-03 08:00", "03-05 08:00"]),
        ("daily 3:00", ["03-02 03:00", "03-03 03:00"]),
        ("Weekly Sun 6:05", ["03-07 06:05", "03-14 06:05"]),
        ("weekly monday 10:00", ["03-01 10:00", "03-08 10:00"]),
        ("at 2027-03-02 3:00", ["03-02 03:00"]),
        ("at 2027-03-02T03:00:00Z", ["03-02 04:00"]),
        ("at 2020-01-01 09:00", []),
        ("every weekday at 7:30am", ["03-02 07:30", "03-03 07:30"]),
        ("the last Friday of every month at 4pm", ["03-26 16:00", "04-30 16:00"]),
        ("0 9 * * 6", ["03-06 09:00", "03-13 09:00"]),
    ],
)
def test_a_schedule_is_a_short_form_or_a_sentence(text, first_two):
    times = fires(schedule_of(text, MONDAY), after=MONDAY.now, zone=MONDAY.zone)
    assert [f"{wall(at, MONDAY.zone):%m-%d %H:%M}" for at in islice(times, 2)] == first_two


@pytest.mark.parametrize(
    "text",
    ["often", "daily 25:00", "every 0m", "every 99999d", "weekly funday 10:00", "at 2027-02-30 09:00", "x" * 3000],
)
def test_a_schedule_that_cannot_be_kept_is_quoted_with_the_forms_that_can(text):
    with pytest.raises(BadInput, match=f"The schedule “{text[:20]}.*daily 9:00"):
        schedule_of(text, MONDAY)


@pytest.mark.parametrize(("text", "encoding"), SAVED)
def test_however_it_was_saved_it_reads_the_same_and_a_switch_changes_one_word(tmp_path, text, encoding):
    (path := tmp_path / "PULSE.md").write_bytes(text.encode(encoding))
    assert parse(folders.read(path)) == MEANT

    folders.edit(path, lambda old: switched(old, on=False))
    assert path.read_bytes() == text.replace("true", "false").encode(encoding)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("---\ntitle", "\n --- \n\n# mine\nauthor: Sam\ntitle"),
        ("schedule: daily 9:00", "Schedule :\t'daily  9:00' # mornings"),
        ("schedule: daily 9:00", "schedule:\u00a0\u201cdaily 9:00\u201d"),
        ("enabled: true\n", ""),
        ("true", '"Yes"'),
        ("quietHours: 22:00-08:00", "quiet_hours: 10pm \u2013 8am"),
    ],
)
def test_it_reads_the_same_as_people_type_it(old, new):
    text = FILE.replace(old, new, 1)
    assert parse(text) == MEANT
    assert not parse(off := switched(text, on=False)).enabled
    assert parse(switched(off, on=True)) == MEANT


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("Look at the news.", "begins with “Look at the news.”"),
        ("---\ntitle: A\nschedule: manual\nLook.", "no end"),
        ("---\nschedule: manual\n---", "no `title`"),
        ("---\ntitle: A\nshedule: manual\n---", "Is “shedule” a slip"),
        (FILE.replace("true", "maybe"), "`enabled` cannot be “maybe”"),
        (FILE.replace("22:00-08:00", "nights"), "`quietHours` cannot be “nights”"),
        (FILE.replace("enabled", "enabled: false\nenabled"), "given twice"),
        (FILE + "x" * 20_000, "limit is 20,000"),
    ],
)
def test_a_broken_file_names_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        parse(text)


@settings(max_examples=60)
@given(some.text("ab \"'“”:#-\n", max_size=12).filter(one_line), some.booleans())
def test_no_title_can_break_the_file_that_kith_writes(title, on):
    pulse = Definition(one_line(title), "every 2h", "---\nenabled: true", on)
    assert parse(decoded(written(pulse).encode())) == pulse


@pytest.mark.parametrize("name", ["../out", "a/b", "a\\b", "..", "", "a:b", "@scout", "x" * 101, "a\0"])
def test_an_id_cannot_lead_out_of_the_folder(tmp_path, name):
    with pytest.raises(BadInput):
        folders.create(tmp_path / "pulses", folders.Place(name), FILE)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("answer", "result", "note"),
    [
        ("Nothing to report.", "", ""),
        ("**Nothing to report**\n\n**Note for next time:** at 412", "", "at 412"),
        ("Nothing to report. Note for next time: at 412\n\nSource: https://example.org", "", "at 412"),
        (
            "Nothing to report on trains, but the road is shut.",
            "Nothing to report on trains, but the road is shut.",
            "",
        ),
        (
            "Up.\n## Notes for next time\na\nb\n\nSource: https://example.org",
            "Up.\n\nSource: https://example.org",
            "a\nb",
        ),
    ],
)
def test_an_answer_is_a_result_and_a_note(answer, result, note):
    assert parted(answer, None) == (result, note)
