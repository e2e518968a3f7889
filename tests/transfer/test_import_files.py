"""Files as people save them, files that are broken or hostile, and the secrets in them."""

import json
import os
import re
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.base import documents
from app.base.errors import BadInput
from app.transfer.places import usual_places
from app.transfer.readers import jobs as job_reader
from app.transfer.readers import openclaw_store, reading, source
from app.transfer.readers.secrets import REMOVED, without_secrets
from app.when.reading import Context, Habits
from tests.support.process import QuickKith
from tests.transfer import moving
from tests.transfer.moving import bring, cron, job, jobs, lay_out, names, pulse

COMMENTS = {".md": "<!-- mine -->", ".yaml": "# mine", ".json": "// mine", ".jsonl": "// mine"}
SAVED = {
    "a byte-order mark and CRLF": lambda name, text: (name, text.replace("\n", "\r\n").encode("utf-8-sig")),
    "UTF-16": lambda name, text: (name, text.encode("utf-16")),
    "Windows-1252": lambda name, text: (name, text.encode("utf-8" if "🐈" in text else "cp1252")),
    "lower case": lambda name, text: (re.sub(r"[^/]*$", lambda last: last[0].lower(), name), text),
    "upper case": lambda name, text: (re.sub(r"[^/]*$", lambda last: last[0].upper(), name), text),
    "no last newline": lambda name, text: (name, text.rstrip("\n")),
    "comments and blank lines": lambda name, text: (name, f"\n\n{text}\n\n{COMMENTS[Path(name).suffix]}\n\n"),
}
KEY = "sk-" + "ant-api03-" + "Ab3dE" * 8


@pytest.fixture(scope="module")
def context():
    return Context(datetime(2027, 3, 1, 7, tzinfo=UTC), UTC, Habits())


def gist(folder, context):
    arrival = reading.read(folder, context)
    assistants = [each.value.identity for each in arrival.items if each.kind == "assistant"]
    return sorted((each.kind, each.name) for each in (*arrival.items, *arrival.refused)), assistants


@pytest.mark.parametrize("way", SAVED)
def test_a_folder_reads_the_same_however_it_was_saved(tmp_path, context, way):
    for program, files in moving.EVERYONE.items():
        saved = dict(SAVED[way](name, text) for name, text in files.items())
        clean = gist(lay_out(tmp_path / program / "clean", files), context)

        assert gist(lay_out(tmp_path / program / "saved", saved), context) == clean


@pytest.mark.parametrize(
    ("files", "name", "kind"),
    [
        (moving.OPENCLAW, "cron/jobs.json", "task"),
        (moving.OPENCLAW, "workspace/IDENTITY.md", "assistant"),
        (moving.OPENCLAW, "workspace/USER.md", "user"),
        (moving.OPENCLAW, "workspace/HEARTBEAT.md", "pulse"),
        (moving.HERMES, "memories/MEMORY.md", "memory"),
        (moving.PAI_FLAT, "settings.json", "assistant"),
        (moving.PAI_FOLDER, "PAI/USER/DA/vesper/DA_IDENTITY.yaml", "assistant"),
        (moving.PAI_FOLDER, "PAI/USER/DA/vesper/diary.jsonl", "diary"),
        (moving.PAI_FOLDER, "PAI/USER/DA/vesper/opinions.yaml", "opinion"),
        (moving.PAI_FOLDER, "PAI/USER/DA/vesper/growth.jsonl", "growth"),
        (moving.PAI_FOLDER, "PAI/PULSE/state/da/scheduled-tasks.jsonl", "task"),
        (moving.PA_MODE, "state/personal-assistant/memory/decisions.json", "memory"),
        (moving.CLAWA, "pulses/garden/PULSE.md", "pulse"),
    ],
)
def test_one_file_is_known_under_any_name(tmp_path, context, files, name, kind):
    lay_out(tmp_path, {"kept.bak": files[name]})

    assert kind in {each.kind for each in reading.read(tmp_path / "kept.bak", context).items}


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("jobs.json", '{\n  "jobs": [\n    {"id": 1 "name": 2}\n  ]\n}', "jobs.json, line 3: not JSON"),
        ("jobs.json", '{\n  "jobs": [\n    {"id": ', "jobs.json, line 3: not JSON"),
        ("diary.jsonl", '{"date": "2027-01-01"}\n{"date": "2027-01-02"\n{"date": "2027-01-03"}', "diary.jsonl, line 2"),
        ("DA_IDENTITY.yaml", "core:\n  name: Rex\n role: [", "DA_IDENTITY.yaml, line 3"),
        ("DA_IDENTITY.md", "---\ncore:\n  name: a: b\n---\n", "DA_IDENTITY.md, line 3"),
        ("LIFEOS_CONFIG.toml", "[da]\nname = Rex\n", "LIFEOS_CONFIG.toml, line 2"),
        ("SOUL.md", "Fine so far\n\0\1\2 and then not", "SOUL.md, line 2: it is not text"),
        ("jobs.json", "[" * 100_000, "nested deeper"),
        ("jobs.json", "[" * 30 + "]" * 30, "nested deeper"),
        ("opinions.yaml", "a: " + "[" * 100_000, "nested deeper"),
        ("PULSE.toml", "a = " + "[" * 100_000, "nested too deep"),
        (
            "DA_IDENTITY.yaml",
            "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(15)),
            "over 20,000 values",
        ),
        ("SOUL.md", "x" * (source.MAX_MARKDOWN + 1), "larger than the limit of 2 MB"),
        ("USER.md", "- x\n" * 60_000, "USER.md has more lines than the limit of 20,000"),
    ],
    ids=lambda value: value[:20],
)
async def test_a_broken_or_hostile_file_is_named_and_nothing_arrives(kith, name, text, complaint):
    with pytest.raises(BadInput, match=re.escape(complaint)):
        await bring(kith, {"MEMORY.md": "- A fine note", name: text})

    assert not await kith.engine.memories.keeping.listed()


async def test_what_is_no_assistants_is_refused_with_the_programs_that_are_known(kith):
    plain = {"settings.json": '{"theme": "dark"}', "notes.txt": "Hello", "AGENTS.md": "Run the tests."}
    for part in ("", "notes.txt"):
        with pytest.raises(BadInput, match=r"nothing to import.*OpenClaw"):
            await bring(kith, plain, part=part)
    with pytest.raises(BadInput, match="No such file"):
        await bring(kith, {}, part="absent")
    with pytest.raises(BadInput, match="kith restore"):
        await kith.engine.imports.run(str(kith.home.database))


@pytest.mark.skipif(os.name == "nt", reason="Links and pipes are made as POSIX does.")
async def test_links_out_of_the_folder_are_not_followed_and_a_pipe_is_not_opened(kith, tmp_path):
    outside = lay_out(tmp_path / "outside", {"MEMORY.md": "- Private", "2027-01-01.md": "- Private too"})
    folder = lay_out(tmp_path / "theirs", {"real.txt": "You are Rex.", "pulses/a/PULSE.md": pulse("A", "manual")})
    (folder / "SOUL.md").symlink_to("real.txt")
    (folder / "MEMORY.md").symlink_to(outside / "MEMORY.md")
    (folder / "pulses" / "a" / "AGENTS.md").symlink_to(outside / "MEMORY.md")
    (folder / "memory").symlink_to(outside)
    (folder / "loop").symlink_to(folder)
    os.mkfifo(folder / "USER.md")
    report = await bring(kith, {})

    assert [each.name for each in report.imported] == ["Rex", "a"]
    assert sorted(names(report.refused, "link")) == ["MEMORY.md", "memory", "pulses/a/AGENTS.md"]


async def test_no_secret_reaches_the_home_or_the_report(kith):
    told = f"Use {KEY} for it"
    files = moving.PAI_FLAT | {
        "SOUL.md": told,
        "MEMORY.md": f"- {told}\n",
        "HEARTBEAT.md": f"- {told}\n",
        "pulses/a/PULSE.md": pulse("A", "manual", told),
        "cron/jobs.json": jobs(job(told, cron("0 9 * * *")), job(f"{told}!", cron("never"))),
        "history/2027-01-05_09-30-00.jsonl": moving.lines({"role": "user", "content": told}),
        "memory/facts.json": json.dumps({"items": [{"fact": "The router", "password": "an-ordinary-looking-value"}]}),
    }
    report = await bring(kith, files)

    kept = b"".join(path.read_bytes() for path in kith.home.data.rglob("*") if path.is_file()) + repr(report).encode()
    assert f"Use {REMOVED} for it".encode() in kept
    assert b"Ab3dE" not in kept
    assert b"an-ordinary-looking-value" not in kept
    assert len(names(report.refused, "secret")) == 7


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        ("GitHub: ", "ghp_" + "a1B2" * 9, "."),
        ("The bot is ", "123456789:" + "AAb-c1" * 6, ""),
        ("curl -H 'Authorization: Bearer ", "abc123def456ghi789", "'"),
        ("ELEVENLABS_API_KEY=", "0f" * 16, ""),
        ("- **API key:** ", "0f" * 16, ""),
        ("The secret token for the NAS is ", "0f" * 16, ", keep it"),
        ("Her wifi password is ", "swordfish", "."),
        ('password: "', "correct horse battery", '" for now'),
        ("postgres://me:", "hunter", "@localhost/db"),
        ("https://example.org/feed?token=", "0f" * 8, "&page=2"),
        ("It is ", "aB3" * 12, " now"),
        ("", "-----BEGIN " + "PRIVATE KEY-----MIIE-----END PRIVATE KEY-----", ""),
    ],
)
def test_a_secret_is_taken_out_of_its_sentence(before, secret, after):
    assert without_secrets(before + secret + after) == before + REMOVED + after


@pytest.mark.parametrize(
    "text",
    [
        "The spare key is under the flowerpot",
        "Her password is in the blue folder",
        "Uses a password manager",
        "Key decision: infrastructure first",
        "token: $GITHUB_TOKEN",
        "Fixed in commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "https://docs.example.org/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit",
        "Likes sk-learn-and-friends and task-oriented talk",
    ],
)
def test_what_only_speaks_of_secrets_stays(text):
    assert without_secrets(text) == text


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "x", "a b", "cron", "2027-03-09"]),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["kind", "name", "x"]), inner, max_size=2)
    ),
    max_leaves=3,
)
RECORDS = {
    "jobs.json": [
        *json.loads(moving.OPENCLAW["cron/jobs.json"])["jobs"],
        *json.loads(moving.HERMES["cron/jobs.json"])["jobs"],
    ],
    "settings.json": [json.loads(moving.PAI_FLAT["settings.json"])],
    **{
        Path(name).name: [documents.read_document(text, name="").data]
        if name.endswith("yaml")
        else [*map(json.loads, text.splitlines())]
        for name, text in (moving.PAI_FOLDER | moving.PA_MODE).items()
    },
}


@settings(max_examples=150)
@given(st.data())
def test_a_value_of_the_wrong_sort_anywhere_is_refused_and_never_crashes(tmp_path_factory, context, data):
    name = data.draw(st.sampled_from(sorted(RECORDS)))
    holder = part = [json.loads(json.dumps(data.draw(st.sampled_from(RECORDS[name]))))]
    key = 0
    while isinstance(part[key], dict | list) and part[key] and data.draw(st.integers(0, 5)):
        part = part[key]
        key = data.draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
    part[key] = data.draw(ANYTHING)
    path = lay_out(tmp_path_factory.getbasetemp() / "odd", {name: json.dumps(holder[0])}) / name
    try:
        told = [each.reason for each in reading.read(path, context).refused]
    except BadInput as error:
        told = [error.title]

    assert all(told)


def test_the_usual_places_are_offered_only_where_an_assistant_lives(tmp_path, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "OPENCLAW_STATE_DIR", "HERMES_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    lay_out(tmp_path, {".claude/settings.json": '{"theme": "dark"}', ".hermes/logs/a.log": ""})
    assert usual_places() == []

    lay_out(tmp_path / ".claude", {"settings.json": moving.PAI_FLAT["settings.json"]} | moving.PA_MODE)
    lay_out(tmp_path / ".nanobot", moving.NANOBOT)
    assert usual_places() == [("PAI and PA mode", tmp_path / ".claude"), ("nanobot", tmp_path / ".nanobot")]


@pytest.mark.parametrize("running", [False, True])
def test_the_command_takes_the_callers_relative_path(tmp_path, monkeypatch, running):
    files = {"jobs.json": jobs(job("Stretch", cron("0 9 * * *")), job("Leap", cron("0 9 30 2 *")))}
    with QuickKith(tmp_path / "user") as kith:
        if running:
            kith.serve()
        monkeypatch.chdir(lay_out(tmp_path / "elsewhere", files))

        assert "Would import from OpenClaw: 1 task." in kith.says("import", ".", "--dry-run")
        report = kith.json("import", "jobs.json")
        assert [(each["kind"], each["name"]) for each in report["imported"]] == [("task", "Stretch")]
        assert [sorted(each) for each in report["refused"]] == [["kind", "name", "reason"]]
        assert [each["description"] for each in kith.json("schedule", "list")] == ["Stretch"]
        assert "absent cannot be read" in kith.refuses("import", "absent")


def test_the_manual_states_the_limits_in_force():
    manual = (Path(__file__).parents[2] / "docs" / "moving.md").read_text(encoding="utf-8")
    sizes = (
        source.MAX_MARKDOWN,
        source.MAX_SETTINGS,
        source.MAX_RECORDS,
        source.MAX_IN_ALL,
        openclaw_store.MAX_DATABASE,
    )
    counts = (source.MAX_YAML_VALUES, documents.MAX_DEPTH, source.MAX_ENTRIES, source.MAX_FOLDER_DEPTH)
    limits = [f"{size / 2**20:,g} MB" for size in sizes] + [
        f"{each:,}" for each in (*counts, job_reader.MAX_JOBS, reading.MAX_ITEMS)
    ]
    limits.insert(1, f"{source.MAX_MARKDOWN_LINES:,}")

    assert (
        re.findall(r"(?m)^\|.*\| ([\d.,]+(?: MB)?) \|$", manual.partition("### Limits")[2].partition("\n#")[0])
        == limits
    )


def test_notes_arrive_from_any_depth_with_the_folders_that_say_whose_they_are(tmp_path, context):
    files = {
        "memory/people/ana/health.md": "- Gets migraines",
        "memory/2027/02/2027-02-11.md": "- The boiler was serviced",
        "memory/home/projects/shed.md": "- The roof leaks",
        "memory/people/ana/README.md": "She is my sister",
        "memory/people/old.txt": "Bruno is vegan",
        "memory/a/b/c/d/e/f/g/deep.md": "- Too far down",
    }

    assert gist(lay_out(tmp_path, files), context)[0] == [
        ("file", "memory/a/b/c/d/e/f/g"),
        ("file", "memory/people/ana/README.md"),
        ("file", "memory/people/old.txt"),
        ("memory", "The boiler was serviced"),
        ("memory", "ana: health: Gets migraines"),
        ("memory", "projects: shed: The roof leaks"),
    ]


def test_words_in_brackets_arrive_or_are_named_unless_they_are_a_templates(tmp_path, context):
    files = {
        "MEMORY.md": "## Tomas\n\n- (allergic to penicillin)\n- [no shellfish]\n- (add more here)\n- _(optional)_\n"
        "- **Diet:** (vegan)\n\n(Things to remember)\n",
        "SOUL.md": "- (never mention the move)\n\n(She hates small talk.)\n",
    }
    arrival = reading.read(lay_out(tmp_path, files), context)

    assert names(arrival.items, "memory") == ["Tomas: allergic to penicillin"]
    assert arrival.items[0].value.identity.backstory == "- (never mention the move)"
    assert sorted(names(arrival.refused, "line")) == [
        "MEMORY.md: Diet: (vegan)",
        "MEMORY.md: [no shellfish]",
        "SOUL.md: (She hates small talk.)",
    ]


@pytest.mark.parametrize(
    ("value", "backstory"),
    [
        *((each, "Signature emoji: 🦉") for each in (" 🦉", "\n  🦉", "\n  - 🦉", " 🦉\n  _(your signature)_")),
        *((each, "") for each in ("", " \u2014", "\n  _(your signature (just one))_")),
    ],
)
def test_a_cards_emoji_leaves_no_markup_in_the_backstory(tmp_path, context, value, backstory):
    _, [identity] = gist(lay_out(tmp_path, {"IDENTITY.md": f"- **Name:** Zoë\n- **Emoji:**{value}\n"}), context)

    assert identity.backstory == backstory
