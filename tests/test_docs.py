"""The manual's examples work, and its links lead somewhere."""

import json
import re
import shlex
import subprocess
import tomllib
from pathlib import Path

import pytest

from app.base.documents import read_document
from app.base.settings import check_settings
from app.cli.commands import COMMANDS
from app.cli.parser import build_parser
from app.identity.schema import Voices
from tests.support.on_desktop import require
from tests.support.process import QuickKith

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
# These need an account, a download, a device, a person at the keyboard or minutes, and so are only parsed here.
ONLY_PARSED = re.compile(
    r"(model connect|secret|voice (download|play)|embeddings download|microphone download|listen"
    r"|phone|chat-apps|demo|import|unit --install|mcp)\b|.*( ID\b|/mnt/)"
)
_KITH = re.compile(r"(?:^|\| )(?:\$ )?(?:\w+=\S+ )?(?:kith|python3 packaging/bootstrap.py run) (.*)")


def examples(*languages):
    found = ((page, *block) for page in PAGES for block in re.findall(r"```(\w*)\n(.*?)```", read(page), re.DOTALL))
    return [(page.name, text) for page, language, text in found if language in languages]


def read(page):
    return page.read_text("utf-8")


def commands_on(page):
    """Each with what an `echo` pipes into it."""
    lines = [line for name, text in examples("sh", "console", "") if name == page for line in text.splitlines()]
    for line in lines:
        if (found := _KITH.search(line)) and (words := shlex.split(found[1], comments=True)):
            yield words, shlex.split(line)[1] if line.startswith("echo ") else "All tests passed"


@pytest.mark.parametrize("page", [page.name for page in PAGES if any(commands_on(page.name))])
def test_the_commands_of_a_page_run_in_their_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [history] = [text for name, text in examples("json") if name == "recall.md"]
    (tmp_path / "chats.jsonl").write_text(history)
    kith = QuickKith(tmp_path)
    if page != "identity.md":
        kith.says("interview", "--answers", "-", typed='{"principal": "Sam", "name": "Wren"}')

    for words, typed in commands_on(page):
        build_parser().parse_args(words)
        if not ONLY_PARSED.match(shlex.join(words)):
            assert (ran := kith.run(*words, typed=typed)).status == 0, (words, ran.errors)


def test_every_command_that_the_prose_names_exists():
    verbs = {each.name: {verb.name for verb in each.commands} for each in COMMANDS}
    named = {
        found for page in PAGES for found in re.findall(r"`kith\s+([a-z][a-z-]*)(?:\s+([a-z][a-z-]*))?", read(page))
    }

    assert len(named) > 100
    assert [
        (name, verb) for name, verb in named if name not in verbs or (verb and verbs[name] and verb not in verbs[name])
    ] == []


def test_the_settings_are_read_with_no_line_unused(tmp_path):
    settings = [text for _, text in examples("toml") if "items" not in tomllib.loads(text)]

    assert len(settings) > 5
    for text in settings:
        (tmp_path / "config.toml").write_text(text)
        assert check_settings(tmp_path / "config.toml").startswith("Read from")


def test_the_tasks_the_pulse_and_the_voice_are_accepted(tmp_path):
    kith = QuickKith(tmp_path)
    for tasks in (text for _, text in examples("json") if isinstance(json.loads(text), list)):
        assert len(kith.json("schedule", "add", "-", typed=tasks)) == len(json.loads(tasks))

    [(_, pulse)], [(_, voice)] = examples("markdown"), examples("yaml")
    (folder := kith.home.pulses / "example").mkdir(parents=True)
    (folder / "PULSE.md").write_text(pulse)
    [listed] = [each for each in kith.json("pulse", "list") if each["id"] == "example"]
    assert (bool(listed["next_fire"]), listed["error"]) == (True, None)
    assert Voices.model_validate(read_document(voice, name="voice.md").data["voice"]).algorithm


def test_the_requests_are_answered(tmp_path):
    require("bash", "curl", "jq")
    script = "".join(text for name, text in examples("sh") if name == "http.md")
    with QuickKith(tmp_path) as kith:
        (tmp_path / ".local" / "share").mkdir(parents=True)
        (tmp_path / ".local" / "share" / "kith").symlink_to(kith.home.data)
        kith.serve()
        answers = subprocess.run(["bash", "-ec", script], env=kith.env, capture_output=True, text=True, check=True)

        assert [task["description"] for task in kith.json("schedule", "list")] == ["stretch"]
    assert "event: done" in answers.stdout


def anchors(page):
    return {
        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", read(page))
    }


def test_every_link_leads_somewhere_and_every_page_is_linked_from_the_readme():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", read(page)):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))

    assert broken == []
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in read(PAGES[0])] == []
