"""`kith history import` and `kith recall`."""

import asyncio
import json
import re
from datetime import UTC
from pathlib import Path

import pytest

from app.base.errors import BadInput
from app.base.text import MEGABYTE
from app.cli.recall import MAX_BATCH_BYTES
from app.memory import turn_store
from app.memory.recall import history_file, question, searching, sentences
from app.memory.recall.history_file import read_history
from app.memory.turn import Spoke
from tests.support.process import QuickKith
from tests.support.recalling import found
from tests.support.waiting import eventually


def turn(text, **fields):
    return {"conversation": "1", "at": "2023-05-08T13:56:00", "speaker": "Ann", "text": text} | fields


def as_lines(*values):
    return "".join(json.dumps(each) + "\n" for each in values)


def read(*values):
    return read_history(as_lines(*values), "chats.jsonl", UTC)


CHATS = as_lines(turn("Our kitten sleeps all day", ref="a"), turn("The train was late", conversation="2", ref="b"))


@pytest.fixture
def real(tmp_path):
    with QuickKith(tmp_path) as kith:
        yield kith


@pytest.mark.parametrize("served", [False, True])
def test_imported_turns_are_searchable_by_meaning_when_the_command_returns(real, minilm_cache, served):
    real.env["HF_HUB_CACHE"] = str(minilm_cache)
    if served:
        real.serve()

    result = real.json("history", "import", "-", typed=CHATS)
    assert (result["imported"], result["conversations"], result["search"]["embedded"]) == (2, 2, 2)
    assert real.json("history", "import", "-", typed=CHATS)["imported"] == 0

    asked = as_lines({"query": "pets"}, {"query": ""}, {"text": "x"}) + "not JSON\n\n" + as_lines({"query": "railway"})
    [pets], empty, unnamed, broken, [railway] = map(
        json.loads, real.says("recall", "--batch", typed=asked).splitlines()
    )
    assert (pets["ref"], pets["at"], pets["speaker"]) == ("a", "2023-05-08T13:56:00+02:00", "Ann")
    assert 0 < pets["score"] < 1
    assert (empty, list(unnamed), list(broken), railway["ref"]) == ([], ["error"], ["error"], "b")


def test_a_long_import_shows_its_progress_beside_its_json(real, minilm_cache):
    real.env["HF_HUB_CACHE"] = str(minilm_cache)
    ran = real.run("history", "import", "-", "--json", typed=as_lines(*(turn(f"w{n}") for n in range(100))))

    assert (json.loads(ran.output)["search"]["embedded"], ran.errors) == (100, "Embedding: 96 of 100\n")


def test_with_no_model_words_are_searched_and_nothing_is_downloaded(real, tmp_path):
    real.env["HF_HUB_CACHE"] = str(tmp_path / "hub")
    assert "line 3" in real.refuses("history", "import", "-", typed=CHATS + "{oops")
    assert real.says("recall", "kitten").strip() == "Nothing was found."

    assert "kith embeddings download" in real.says("history", "import", "-", typed=CHATS)
    assert "Ann  Our kitten sleeps all day" in real.says("recall", "kittens")
    assert len(real.json("recall", "kitten", "train", "--limit", "1")) == 1
    assert real.json("recall", "kitten", "--only", "memory") == []
    assert "nothing to search for" in real.refuses("recall")
    assert real.json("embeddings", "status")["total"] == 2
    assert not (tmp_path / "hub").exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"conversation": "1", "at": "2023-05-08", "speaker": "Ann"', "not JSON"),
        ('"hello"', "should be an object"),
        (json.dumps({"conversation": "1", "at": "2023-05-08", "speker": "Ann", "text": "x"}), 'Is "speker" meant'),
        (json.dumps(turn("x", at="8/5/2023")), '"at": .* is not a time'),
        (json.dumps(turn("x", at="2023-02-30")), "day is out of range"),
        (json.dumps(turn("x", at=[])), '"at" should be a time'),
        (json.dumps(turn("x", at=1e300)), "is not a time"),
        (json.dumps(turn("x", speaker=" ")), '"speaker" is empty'),
        (json.dumps(turn(["x"])), '"text" should be text'),
        (json.dumps(turn("x" * 100_001)), "the limit is 100,000"),
        ('{"a":' * 100_000, "too deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_with_its_cause(line, cause):
    with pytest.raises(BadInput, match=f"chats.jsonl, line 4: .*{cause}"):
        read_history(f"{CHATS}\n{line}\n{CHATS}", "chats.jsonl", UTC)


def test_a_file_as_other_programs_write_it_reads_like_a_clean_one():
    clean = read(turn("Hello", ref="7"))
    loose = {"Conversation": 1, "AT": 1683554160, "speaker": " Ann ", "text": "Hello\0\r\n", "ref": 7, "likes": 3}

    assert read(loose, turn(" "), turn(None)) == clean
    assert read_history(json.dumps([turn("Hello", ref="7", at="2023-05-08 15:56+02:00")], indent=2), "", UTC) == clean


async def test_a_longer_export_adds_only_what_is_new_to_the_same_conversation(kith):
    first = [turn("yes"), turn("yes"), turn("Noted", speaker="assistant")]
    assert await kith.engine.recall.import_turns(read(*first)) == 3
    assert await kith.engine.recall.import_turns(read(*first, turn("yes", at="2023-05-09"))) == 1
    assert await kith.engine.recall.import_turns(read(turn("Another file's first", speaker="Bob"))) == 1

    longer, other = await kith.engine.database.read(turn_store.threads)
    assert (longer.kind, longer.state, longer.exchanges, other.exchanges) == ("imported", "closed", 3, 1)
    assert (longer.started_at.day, longer.ended_at.day) == (8, 9)
    assert await found(kith, "yes") == ["yes"] * 3


async def test_a_reminder_rings_in_the_middle_of_an_import(kith):
    task = await kith.remind("in 5 minutes to stretch")
    kith.engine.events.subscribe(Spoke, (spoken := []).append)
    importing = asyncio.ensure_future(kith.engine.recall.import_turns(read(*(turn(f"w{n}") for n in range(4000)))))
    await eventually(lambda: spoken, "the first turns")
    await kith.clock.run_until(task.next_fire, kith.engine.runner.turns.finished)
    await eventually(lambda: kith.screen.titles, "the reminder")

    assert len(spoken) < 10
    assert await importing == 4000


def test_the_documented_limits_are_those_in_force(monkeypatch):
    page = (
        (Path(__file__).parents[2] / "docs" / "recall.md").read_text().partition("## Limits")[2].partition("\n## ")[0]
    )
    assert [int(each.replace(",", "")) for each in re.findall(r"^\|[^|]+\| ([\d,]+)", page, re.MULTILINE)] == [
        history_file.MAX_FILE_BYTES // MEGABYTE,
        history_file.MAX_TURNS,
        history_file.MAX_TEXT,
        history_file.MAX_NAME,
        MAX_BATCH_BYTES // MEGABYTE,
        question.LONGEST_QUERY,
        question.MOST_WORDS,
        searching.MOST_HITS,
        sentences.LONGEST_READ,
    ]
    monkeypatch.setattr(history_file, "MAX_TURNS", 1)
    with pytest.raises(BadInput, match="line 2: a file can hold at most 1 turns"):
        read_history(CHATS, "chats.jsonl", UTC)
