"""From files to tasks."""

import os
import shutil
from datetime import timedelta

import pytest

from app.base.errors import BadInput, NotFound
from app.base.events import Changed
from app.base.validation import BadField
from app.routines.pulses import folders, survey
from tests.support.pulses import coming, put, said, shown, times, wake, write


@pytest.fixture
def model(llm):
    llm.respond = lambda _: f"Result {len(llm.requests)}."
    return llm


async def test_a_newcomer_has_two_starters_that_are_off_and_cost_nothing(kith, llm):
    changes = []
    kith.engine.events.subscribe(Changed, changes.append)
    listed = await kith.engine.pulses.keeper.all()

    assert [(each.id, each.enabled, each.next_fire, each.error) for each in listed] == [
        ("check-in", False, None, None),
        ("weekly-review", False, None, None),
    ]
    assert changes == []
    await kith.until(timedelta(days=8))
    assert (llm.requests, await said(kith), kith.home.pulses.exists()) == ([], [], False)


async def test_with_no_pulse_a_wake_is_one_stat_and_loads_nothing(kith, monkeypatch):
    looked, stat = [], os.stat
    monkeypatch.setattr(os, "stat", lambda path, **how: looked.append(str(path)) or stat(path, **how))
    await wake(kith)

    assert [each for each in looked if each.startswith(str(kith.home.pulses))] == [str(kith.home.pulses)]
    assert kith.engine.pulses._keeper is None


async def test_files_that_have_not_changed_are_not_read_again(kith, monkeypatch):
    monkeypatch.setattr("app.routines.pulses.stamps.SETTLED_SECONDS", 0)
    await put(kith)
    read, original = [], folders.read
    monkeypatch.setattr(folders, "read", lambda path: read.append(path) or original(path))
    await wake(kith)
    assert read == []

    await put(kith, schedule="weekly tuesday 10:00")
    assert await kith.next_fire(await kith.engine.tasks.get("pulse:news")) == "2027-03-02T10:00"


async def test_a_pulse_follows_its_file_until_that_is_gone(kith, model):
    folder = await put(kith)
    await kith.until("09:30")
    await put(kith, schedule="daily 10:00")
    await kith.until("10:30")
    await kith.stop()
    shutil.rmtree(folder.parent)
    await kith.start()
    await kith.until(timedelta(days=2))

    assert await times(kith) == ["09:00", "10:00"]
    assert (await kith.engine.tasks.get("pulse:news")).next_fire is None


async def test_an_interval_counts_from_when_it_was_found_or_switched_on(kith, model):
    await put(kith, schedule="every 2h")
    await kith.off_until("09:00")
    await put(kith, schedule="every 2h", job="Look harder.", title="Renamed")
    assert await coming(kith) == "2027-03-01T10:00"

    await kith.engine.pulses.keeper.switch("news", on=False)
    await kith.until("13:59")
    await kith.engine.pulses.keeper.switch("news", on=True)
    await kith.until("16:00")
    assert await times(kith) == ["15:59"]


async def test_what_passed_before_it_was_found_does_not_fire_and_a_one_off_fires_once(kith, model):
    write(kith, "old", "at 2027-03-01 07:59")
    write(kith, "early", "daily 7:59")
    await put(kith, "soon", "in 2 hours")
    await kith.until("11:00")
    await kith.off_until("11:30")
    await put(kith, "soon", "in 2 hours", job="Reworded.")
    await kith.until("20:00")

    assert await times(kith) == ["10:00"]
    assert (await shown(kith, "old")).error is None


async def test_runs_missed_while_off_happen_once(kith, model):
    await put(kith, schedule="every 30m")
    await kith.off_until("14:10")

    assert await times(kith) == ["14:10"]


@pytest.mark.parametrize("change", [{"enabled": "false"}, {"schedule": "daily 18:00"}])
async def test_a_change_that_no_wake_has_seen_still_holds(kith, llm, change):
    await put(kith)
    write(kith, **change)
    await kith.until("09:30")

    assert (llm.requests, await said(kith)) == ([], [])


async def test_a_broken_file_shows_its_error_and_stops_no_other(kith, model):
    write(kith, "bad", "now and then", title="Half done")
    write(kith, "big", job="x" * 300_000)
    write(kith, "@nobody/lost")
    (write(kith, "notepad") / "PULSE.md").rename(kith.home.pulses / "notepad" / "PULSE.md.txt")
    (kith.home.pulses / "README.md").write_text("Mine.")
    await put(kith)
    await kith.until("09:30")

    assert await said(kith) == ["Result 1."]
    errors = {each.name: each.error for each in await kith.engine.pulses.keeper.all() if each.error}
    assert list(errors) == ["bad", "big", "notepad", "nobody:lost"]
    for error, cause in zip(errors.values(), ("now and then", "256 KB", "PULSE.md.txt", "“nobody”"), strict=True):
        assert cause in error
    assert ((await shown(kith, "Half done")).next_fire, (await kith.check("pulses")).status) == (None, "warning")


async def test_one_that_breaks_says_so_once_when_it_is_due_and_goes_on_when_mended(kith, model):
    folder = await put(kith, schedule="every 1h")
    (folder / "PULSE.md").write_text("")
    await kith.asleep_until("08:30")
    await put(kith, schedule="every 1h")
    assert await coming(kith) == "2027-03-01T09:00"

    (folder / "PULSE.md").write_text("oops")
    await kith.until("14:00")
    [notice] = await said(kith)
    assert "“News” failed" in notice
    assert "begins with “oops”" in notice
    assert len(kith.screen.heard) == 1

    await put(kith, schedule="every 1h")
    await kith.until("15:00")
    assert (await said(kith))[1:] == ["Result 1."]


@pytest.mark.parametrize("name", ["PULSE.md", "AGENTS.md", "NOTES.md"])
async def test_a_linked_file_is_not_sent_to_the_model(kith, llm, tmp_path, name):
    folder = await put(kith)
    (secret := tmp_path / "secret").write_text((folder / "PULSE.md").read_text())
    (folder / name).unlink(missing_ok=True)
    (folder / name).symlink_to(secret)
    await kith.until("09:30")

    assert llm.requests == []
    assert f"{name} is a link" in (await said(kith))[0]


async def test_a_folder_may_be_a_link_and_results_are_not_written_through_one(kith, model, tmp_path):
    kept = write(kith).rename(tmp_path / "dotfiles")
    (kith.home.pulses / "news").symlink_to(kept)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (kept / "results").symlink_to(elsewhere)
    await wake(kith)
    await kith.until("09:30")

    assert (await said(kith))[0].startswith("Result 1.\n\nThis result was not kept")
    assert list(elsewhere.iterdir()) == []


async def test_one_too_many_is_the_one_that_came_last(kith, monkeypatch):
    monkeypatch.setattr(survey, "MAX_PULSES", 1)
    await put(kith)
    await put(kith, "aardvark")

    assert "at most 1" in (await shown(kith, "aardvark")).error
    assert await coming(kith) == "2027-03-01T09:00"


async def test_a_name_is_an_id_an_owners_id_or_a_title(kith):
    await kith.meet()
    await kith.engine.registry.add("Scout")
    write(kith, title="Morning paper")
    write(kith, "@scout/news", title="Trade press")
    write(kith, "@scout/bikes")

    for name, meant in {
        "main:news": "Morning paper",
        "Wren:NEWS": "Morning paper",
        "“morning  paper”": "Morning paper",
        "Scout:news": "Trade press",
        "bikes": "Bikes",
    }.items():
        assert (await shown(kith, name)).title == meant
    with pytest.raises(BadInput, match="main:news and scout:news"):
        await shown(kith, "news")
    with pytest.raises(NotFound):
        await shown(kith, "../pulses/news")


async def test_a_new_pulse_gets_a_folder_of_its_own_or_nothing_is_written(kith):
    keeper = kith.engine.pulses.keeper
    with pytest.raises(BadField, match="passed"):
        await keeper.create("News", "at 2020-01-01 09:00", "Look.")
    assert not kith.home.pulses.exists()

    made = [await keeper.create(title, "daily 9:00", "Look.") for title in ("../News!", "news", "Check in")]
    assert [each.id for each in made] == ["news", "news-2", "check-in-2"]
    assert await coming(kith) == "2027-03-01T09:00"
