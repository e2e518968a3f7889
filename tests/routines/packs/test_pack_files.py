import re
from datetime import time
from pathlib import Path

import pytest

from app.base.errors import BadInput
from app.base.sections.day import Day
from app.routines.packs import pen, scene, store, timing
from app.routines.packs.catalogue import FOLDER, read_pack, shipped
from app.routines.packs.lint import faults
from app.routines.packs.timing import When, read_when
from app.routines.packs.writers import brief, mail
from app.routines.packs.writers.named import WRITERS

HEAD = 'title = "Trial"\nabout = "For a test."\nicon = "today"\norder = 9\n'
ITEM = (
    '[[items]]\nid = "tea"\ntitle = "Tea"\nabout = "A cup."\nwhen = "at 16:00"\nwriter = "habit"\ntext = "Have tea"\n'
)
ANSWERED = ITEM + 'task = { kind = "reminder" }\n'


def written(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "trial.toml").write_text(text, encoding=encoding)
    return path


async def test_every_file_in_the_folder_is_a_pack_with_no_fault(kith):
    packs = [read_pack(path) for path in FOLDER.iterdir()]

    assert faults(packs, kith.engine.here.context()) == []
    assert {item.writer for pack in packs for item in pack.items} == set(WRITERS)
    sizes = {pack.id: len(pack.items) for pack in shipped()}
    assert (len(sizes), sizes["habits"], sizes["executive-assistant"] >= 10) == (len(packs), 8, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ITEM.replace("writer", "writter"), 'Did you mean "writer"'),
        (ITEM.replace('"habit"', '"habbit"'), 'no writer "habbit"'),
        (ITEM.replace('"habit"', '"clashes"'), "takes no text"),
        (ITEM.replace("at 16:00", "now and then"), "not a time of day"),
        (ITEM + 'task = { kind = "reminder", action = { type = "script" } }', 'cannot set "action"'),
        (ITEM + 'task = { kind = "recap" }', "kind must be"),
        (ITEM + "= 3", "line 12"),
        ("", '"items" is missing'),
    ],
)
def test_a_broken_file_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    with pytest.raises(BadInput, match=f"trial.toml: .*{cause}"):
        read_pack(written(tmp_path, HEAD + text))


def test_a_file_saved_on_windows_reads_the_same(tmp_path):
    plain = read_pack(written(tmp_path, HEAD + ITEM))
    assert read_pack(written(tmp_path, (HEAD + ITEM).replace("\n", "\r\n"), "utf-16")) == plain


async def test_the_lint_finds_what_would_double_come_at_night_or_never_run(kith, tmp_path):
    for text, fault in (
        (HEAD + ITEM * 2, "names two things"),
        (HEAD + ITEM + ITEM.replace('"tea"', '"more"'), "say the same"),
        (HEAD + ANSWERED + ANSWERED.replace("tea", "cake"), "ask for an answer at 16:00"),
        (HEAD + ITEM.replace("at 16:00", "at bedtime"), "quiet hours"),
        (HEAD.replace("today", "teapot") + ITEM, "no icon"),
        (HEAD + ITEM + 'task = { kind = "reminder", gates = [{ kind = "work_day" }] }', "needs a window"),
        (HEAD + ITEM + 'task = { kind = "reminder", completion = { kind = "telepathy" } }', "telepathy"),
    ):
        assert fault in " ".join(faults([read_pack(written(tmp_path, text))], kith.engine.here.context()))


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("7:30 PM", "at 19:30 on Friday"),
        ("4:30", "at 16:30 on Friday"),
        ("04:30", "at 04:30 on Friday"),
        ("weekdays at 8 a.m.", "at 08:00 on weekdays"),
        ("Every Monday, Tues and Thursday at noon", "at 12:00 on Monday, Tuesday and Thursday"),
        ("Sat-Mon 10.15", "at 10:15 on Monday, Saturday and Sunday"),
        ("on Thursdays", "at the end of work on Thursday"),
        ("every day when I wake up", "on waking"),
        ("half an hour before bed, daily", "30 minutes before bedtime"),
        ("90 min after waking at weekends", "1 hour 30 minutes after waking on weekends"),
        ("an hour after work", "1 hour after the end of work on Friday"),
        ("between 2 and 4pm", "between 14:00 and 16:00 on Friday"),
    ],
)
def test_a_time_keeps_what_the_words_leave_out_and_reads_back(text, read):
    when = read_when(text, before=When("work_end", weekdays=(4,)), day=Day())
    assert (str(when), read_when(str(when))) == (read, when)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a time"),
        ("every 2 hours", "once a day"),
        ("25:00", "not a time"),
        ("tomorrow at 9", "not a time"),
        ("7 hours before bedtime", "6 hours"),
        ("from 16:00 to 14:00", "before it begins"),
        ("at the start of work on Sunday", "never come"),
        ("9" * 201, "limit is 200"),
    ],
)
def test_what_is_no_time_of_day_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_when(text, before=When(time(9)), day=Day())


def test_the_manual_names_every_item_and_the_limits_in_force():
    manual = (Path(__file__).parents[3] / "docs" / "routines.md").read_text("utf-8")
    limits = re.findall(
        r"^\| [^|]+ \| ([\d,]+) \|$", manual.partition("## Limits")[2].partition("\n## ")[0], re.MULTILINE
    )

    assert [item.id for pack in shipped() for item in pack.items if f"`{item.id}`" not in manual] == []
    assert list(map(int, limits)) == [
        timing.MAX_WHEN,
        timing.MAX_OFFSET_MINUTES,
        pen.MOST_LINES,
        pen.NAME_WIDTH,
        brief.LONGEST,
        scene.MOST_TASKS,
        mail.MOST_JUDGED,
        pen.REMEMBERED.days,
        store.LOG_KEPT.days,
    ]
