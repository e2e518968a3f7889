"""`kith pulse`, and the manual's page."""

import re
from pathlib import Path

from app.routines.pulses import asking, folders, grammar, papers, survey
from tests.support.process import QuickKith, RealKith
from tests.support.pulses import write

MANUAL = (Path(__file__).parents[3] / "docs" / "pulses.md").read_text("utf-8")


def test_with_no_engine_and_no_model_they_are_listed_and_a_run_says_what_it_lacks(tmp_path):
    with QuickKith(tmp_path) as kith:
        write(kith)
        write(kith, "bad", "now and then")
        listed = {each["id"]: each for each in kith.json("pulse", "list")}

        assert (listed["news"]["title"], listed["news"]["error"]) == ("News", None)
        assert listed["news"]["next_fire"][10:19] == "T09:00:00"
        assert (listed["bad"]["next_fire"], "now and then" in listed["bad"]["error"]) == (None, True)
        assert all(f"`{name}`" in MANUAL for name in listed["news"])
        assert "Needs a model" in kith.says("pulse", "list", "--limit", "2")
        assert "needs a model" in kith.refuses("pulse", "run", "news", status=1)
        assert "now and then" in kith.refuses("pulse", "run", "bad")
        assert "no pulse" in kith.refuses("pulse", "run", "other")
        assert "“Bad” (pulse) cannot run" in kith.says("pulse", "run", "weekly", "review", "of", "routines")
        assert kith.says("pulse", "disable", "news") == "“News” is off.\n"


def test_a_run_prints_its_result_with_an_engine_or_without(tmp_path, scripted):
    with RealKith(tmp_path, settings=f"[api]\nport = 0\n{scripted.toml()}") as kith:
        assert kith.json("pulse", "add", "Trains", "manual", "Look for delays.")["id"] == "trains"
        scripted.say("On time.")
        assert kith.says("pulse", "run", "trains") == "On time.\n"

        kith.serve()
        scripted.say("Nothing to report.")
        assert kith.says("pulse", "run", "Trains") == "“Trains”: it had nothing to report.\n"
        assert "On time." in scripted.requests[-1].text
        assert "Trains (trains): only by hand." in kith.says("chat", typed="/pulse\n")


def test_the_manuals_example_reads_and_its_limits_are_those_in_force():
    assert grammar.parse(re.search(r"```markdown\n(.*?)```", MANUAL, re.DOTALL)[1]).quiet_hours
    rows = re.findall(r"^\| ([^|]+) \| ([\d,]+)", MANUAL.partition("## Limits")[2], re.MULTILINE)
    assert {name: int(number.replace(",", "")) for name, number in rows} == {
        "Pulses": survey.MAX_PULSES,
        "An id": folders.MAX_ID,
        "A title": grammar.MAX_TITLE,
        "A job": grammar.MAX_BODY,
        "`AGENTS.md`": papers.MAX_AGENTS,
        "Any file that Kith reads": folders.MAX_FILE // 1024,
        "One note": papers.MAX_NOTE,
        "Notes that a run reads": papers.NOTES_READ,
        "Of the last result, what a run reads": asking.RESULT_READ,
        "`NOTES.md`": papers.NOTES_KEPT // 1024,
        "Results kept": papers.RESULTS_KEPT,
    }
