import json
import shlex
import sys
from pathlib import Path

import pytest

ANSWERS = json.dumps({"principal": "Sam", "name": "Juno", "preset": "efficient", "formality": 5})


def meet(kith):
    return kith.json("interview", "--answers", "-", typed=ANSWERS)


def editor(old, new, status=0):
    """One that replaces those words and says so, as a talkative editor might."""
    script = (
        f"import sys, pathlib; f = pathlib.Path(sys.argv[1]); f.write_text(f.read_text().replace({old!r}, {new!r}))"
    )
    return shlex.join([sys.executable, "-c", f"{script}; print('edited'); sys.exit({status})"])


def test_an_interview_from_a_file_and_every_form_of_its_result(either):
    assert "kith interview" in either.refuses("identity", "show")
    assert either.json("da", "list") == []
    identity = meet(either)

    assert either.json("identity", "show") == identity
    assert list(identity) == [
        "schema_version",
        "core",
        "backstory",
        "voice",
        "personality",
        "writing",
        "relationship",
        "autonomy",
        "companion",
        "growth",
    ]
    assert either.says("identity", "show").startswith("# Juno\n")
    assert either.says("identity", "show", "--format", "prompt").startswith("You are Juno")
    as_yaml = either.says("identity", "show", "--format", "yaml")
    assert either.says("identity", "edit", "--from", "-", typed=as_yaml) == "Nothing was changed.\n"


def test_history_diff_and_revert(either):
    first = meet(either)
    either.json("interview", "--update", "--answers", "-", typed="formality: 1")

    assert "personality.traits.formality: 90 → 10" in either.says("identity", "history")
    assert either.json("identity", "diff", "1") == [
        {"field": "personality.traits.formality", "before": 90, "after": 10}
    ]
    assert either.json("identity", "revert", "1") == first
    assert [step["revision"] for step in either.json("identity", "history", "--limit", "2")] == [3, 2]
    assert "no revision 9" in either.refuses("identity", "revert", "9")


def test_the_registry(either):
    meet(either)
    either.says("da", "add", "Scout", "--role", "Specialist")
    assert either.says("da", "channels", "scout", "background") == "Scout is a specialist (on background).\n"
    assert either.json("da", "disable", "scout")["enabled"] is False
    assert either.json("identity", "show", "--da", "Scout")["core"]["name"] == "Scout"
    either.says("da", "primary", "scout")
    either.says("da", "role", "juno", "specialist")

    assert [(each["name"], each["role"], each["enabled"]) for each in either.json("da", "list")] == [
        ("Scout", "primary", True),
        ("Juno", "specialist", True),
    ]
    assert "is the primary" in either.refuses("da", "disable", "scout")
    assert either.says("da", "remove", "juno") == "Removed Juno.\n"
    assert "no assistant named" in either.refuses("identity", "show", "--da", "juno")


def test_the_route_gives_what_the_command_gives(served):
    assert served.http("GET", "/da/identity").status == 404
    identity = meet(served)

    assert served.http("GET", "/da/identity").body == served.http("GET", "/da/identity?da=juno").body == identity
    assert served.http("GET", "/da/identity", Authorization="").status == 401


def test_a_bad_file_of_answers_names_its_line_and_changes_nothing(alone):
    assert "line 2" in alone.refuses("interview", "--answers", "-", typed='{"name": "Io",\n "formality": 9}')
    assert "limit" in alone.refuses("interview", "--answers", "-", typed="#" * 2**20)
    assert alone.json("da", "list") == []


def test_editing_in_the_users_editor(real):
    meet(real)

    assert real.run("identity", "edit", "--json", EDITOR=editor("warmth: 40", "warmth: 99")).output.count("\n") == 1
    assert real.json("identity", "show")["personality"]["traits"]["warmth"] == 99
    assert list(real.home.data.glob("*.yaml")) == []


@pytest.mark.parametrize(
    ("new", "status", "cause"),
    [("warmth: 400  # mine", 0, 'line 30: "personality.traits.warmth"'), ("warmth: 1  # mine", 3, "status 3")],
)
def test_an_edit_that_cannot_be_saved_is_kept_and_can_be_handed_in_again(real, new, status, cause):
    before = meet(real)
    ran = real.run("identity", "edit", VISUAL=editor("warmth: 40", new, status))
    again = shlex.split(ran.errors.rpartition("run: ")[2])
    draft = Path(again[-1])
    assert (ran.status, cause in ran.errors, new in draft.read_text()) == (1 if status else 2, True, True)
    assert real.json("identity", "show") == before

    draft.write_text(draft.read_text().replace(new, "warmth: 44"))
    assert real.json(*again[1:])["personality"]["traits"]["warmth"] == 44


def test_the_whole_interview_in_the_terminal_ends_with_a_real_reminder(served):
    typed = [
        "Sam",
        "Juno",
        "seven",
        "3",
        "5",
        "system",
        "calm",
        "warmth 500",
        "warmth 12",
        "",
        "Book flights; Shout",
        "Biscuit, a cat",
        "",
        "mentor-student",
        "jazz",
        "",
        "y",
    ]
    ran = served.run("interview", "--depth", "deep", "--json", typed="\n".join(typed) + "\n")
    identity = json.loads(ran.output)

    assert all(said in ran.errors for said in ("12/12", "Type a number from 1 to 5", "Understood: calm", "100"))
    traits = identity["personality"]["traits"]
    assert (traits["playfulness"], traits["formality"], traits["warmth"], identity["voice"]["provider"]) == (
        85,
        90,
        12,
        "system",
    )
    assert identity["autonomy"]["must_ask"][-2:] == ["Book flights", "Shout"]
    tasks = served.json("schedule", "list") + served.json("schedule", "history")
    assert {task["description"] for task in tasks} == {"Say hello to Juno"}


def test_with_no_engine_the_test_reminder_is_delivered_at_once(alone):
    assert alone.run("interview", typed="Sam\nJuno\n\n\nsystem\ny\n").status == 0

    assert [message["message"] for message in alone.json("inbox")] == ["Say hello to Juno"]


def test_an_update_in_which_every_answer_is_kept_changes_nothing_and_neither_does_leaving(alone):
    before = alone.json("interview", "--answers", "-", typed='{"name": "Juno", "voice": "system", "topics": "a, b"}')

    assert json.loads(alone.run("interview", "--update", "--depth", "deep", "--json", typed="\n" * 13).output) == before
    assert "nothing was changed" in alone.refuses("interview", typed="Alex\nIo\n")
    assert len(alone.json("identity", "history")) == 1


def test_the_voice_commands(alone):
    assert alone.json("voice", "list", "--provider", "system")[0]["voice"] == "system"
    assert "no voice" in alone.refuses("voice", "play", "tenor")
    assert "Only Piper" in alone.refuses("voice", "download", "system")
    assert alone.json("voice", "stop") == {}
