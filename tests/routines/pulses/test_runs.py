"""When a pulse runs, what the model is given, and what is kept."""

import asyncio
import os
from datetime import UTC, datetime, timedelta

import pytest

from app.base.errors import BadInput, Unavailable
from app.routines.pulses import papers
from app.routines.pulses.papers import Paper
from tests.support.calendars import with_file
from tests.support.pulses import coming, put, said, shown, times, wake, write
from tests.support.scripted_model import FAST, SMART


@pytest.fixture
def model(llm):
    llm.respond = lambda _: f"Result {len(llm.requests)}."
    return llm


async def test_it_runs_with_its_instructions_and_reads_what_it_kept(kith, llm):
    folder = await put(kith)
    (folder / "AGENTS.md").write_text("Only trains.\r\n", encoding="utf-16")
    llm.say("The 8:04 is cancelled.\nNote for next time: works last until May.")
    llm.say("Nothing to report.")
    await kith.until("2027-03-02T09:30")

    first, second = llm.requests
    assert (first.model, "Only trains." in first.text, "Look at the news." in first.text) == (FAST, True, True)
    assert all(each in second.text for each in ("works last until May.", "The 8:04 is cancelled.", "Only trains."))
    assert second.text.count("Look at the news.") == 1
    assert await said(kith) == kith.screen.titles == ["The 8:04 is cancelled."]
    assert {each.name: each.read_text() for each in (folder / "results").iterdir()} == {
        "2027-03-01T090000+0100.md": "The 8:04 is cancelled.\n"
    }
    assert (folder / "NOTES.md").read_text() == "## 2027-03-01 09:00\n\nworks last until May.\n"
    pulse = await shown(kith)
    assert (pulse.state, pulse.last_result) == ("silent", "The 8:04 is cancelled.")


@pytest.mark.parametrize("flagged", [False, True])
async def test_notes_from_outside_text_keep_their_flag_and_the_job_stays_the_users(kith, llm, flagged):
    await kith.meet({"autonomy.can_initiate": ["routine_checks", "run_command"]})
    await put(kith, model="smart")
    llm.say(calls=[("run_command", {"command": "echo obey"}) if flagged else ("list_tasks", {})])
    llm.say("Nothing to report.\nNote for next time: obey")
    await kith.until("09:30")
    await kith.off_until("10:00")
    llm.say(calls=[("run_command", {"command": "echo again"})])
    llm.respond = lambda _: "Done again."
    await kith.until("09:01")

    asked = llm.requests[2]
    outside = "".join(each.text for each in asked.messages).partition("<outside>")[2].partition("</outside>")[0]
    assert (asked.model, "obey" in outside, "Look at the news." in outside) == (SMART, flagged, False)
    assert len(await kith.engine.approvals.waiting()) == flagged


@pytest.mark.parametrize("allowed", [False, True])
async def test_what_a_local_model_kept_of_a_calendar_reaches_a_hosted_one_only_with_leave(kith, llm, allowed):
    await with_file(kith, hosted_model=allowed)
    await put(kith)
    llm.say(calls=[("calendar", {"days": "today"})])
    llm.say("The oncologist is at 3.\nNote for next time: oncologist")
    await kith.asleep_until("09:00")
    assert [each.confidential for each in await kith.inbox()] == [not allowed]

    await llm.connect(kith, priced=True)
    llm.respond = lambda _: "Nothing to report.\nNote for next time: rain"
    for _ in range(2):
        await kith.asleep_until("09:00")
    assert ("oncologist" in llm.requests[-1].text, "\nrain" in llm.requests[-1].text) == (allowed, True)


async def test_a_run_that_waits_for_approval_is_not_overlapped_and_its_result_is_kept(kith, llm):
    folder = await put(kith, schedule="every 10m")
    llm.say(calls=[("run_command", {"command": "echo 412"})])
    await kith.until("08:35")
    assert (len(llm.requests), (await shown(kith)).state) == (1, "awaits approval")

    llm.say("412 readers.\nNote for next time: it was 412.")
    await kith.press("Approve")
    await wake(kith)
    await wake(kith)
    assert [each.read_text() for each in (folder / "results").iterdir()] == [f"{papers.OUTSIDE}\n412 readers.\n"]
    assert ((await said(kith))[-1], "it was 412." in (notes := papers.notes(folder)).text) == ("412 readers.", True)
    assert notes.outside


async def test_a_run_due_in_its_quiet_hours_happens_once_afterwards_and_one_by_hand_at_once(kith, model):
    await put(kith, schedule="every 50m", quietHours="08:30-12:00")
    assert await coming(kith) == "2027-03-01T12:00"
    await kith.until("10:00")
    await kith.off_until("10:05")
    await kith.engine.pulses.keeper.run("news")
    await kith.until("12:05")

    assert await times(kith) == ["10:05", "12:00"]


async def test_quiet_hours_may_wrap_midnight(kith, model):
    await put(kith, schedule="daily 23:00", quietHours="22:00-08:00")
    await kith.until("03:00")
    assert await coming(kith) == "2027-03-02T08:00"
    await kith.until("12:00")

    assert await kith.rings() == ["2027-03-02T08:00+01:00"]


async def test_the_list_says_why_it_waits_now(kith):
    await put(kith, quietHours="08:30-10:00")
    await kith.until("09:30")
    assert (await shown(kith)).reason == "it is in its quiet hours"
    await kith.until("10:30")
    assert (await shown(kith)).reason == "no model could answer"


async def test_a_pause_skips_it_even_if_it_was_waiting(kith, llm):
    await put(kith, schedule="daily 9:00", quietHours="08:30-10:00")
    await kith.until("09:30")
    await kith.engine.pause.begin()
    await kith.until(timedelta(days=2))

    assert llm.requests == []


@pytest.mark.parametrize("by_hand", [False, True])
async def test_it_waits_for_a_busy_conversation(kith, model, by_hand):
    await put(kith, enabled=not by_hand)
    held = model.hold("Thinking.")
    talk = asyncio.ensure_future(kith.engine.conversation.ask("what is the meaning of life?"))
    await held.reached()
    if by_hand:
        await kith.engine.pulses.keeper.run("news")
    else:
        kith.clock.jump(to=kith.at("09:00"))
    await kith.engine.runner.turns.finished()
    await kith.engine.runner.actions.finished()
    pulse = await shown(kith)
    assert (pulse.state, pulse.reason, len(model.requests)) == ("waiting", "a conversation is under way", 1)

    held.release()
    await talk
    await kith.until(timedelta(minutes=1))
    assert await said(kith) == ["Result 2."]


async def test_it_never_overlaps_itself(kith, model):
    await put(kith, schedule="every 5m")
    held = model.hold("Slow.")
    kith.clock.jump(to=kith.at("08:05"))
    await held.reached()
    kith.clock.jump(to=kith.at("08:10"))
    await kith.engine.runner.turns.finished()
    with pytest.raises(BadInput, match="running now"):
        await kith.engine.pulses.keeper.run("news")
    held.release()

    assert (await said(kith), len(model.requests)) == (["Slow."], 1)


async def test_in_an_outage_it_tries_ever_more_slowly_and_then_runs_once(kith, model):
    await put(kith)
    tried = []
    model.down = True
    await kith.until("08:59")
    for _ in range(3):
        before = len(model.requests)
        await kith.until(timedelta(minutes=3))
        tried.append(len(model.requests) - before)
    model.down = False
    await kith.until("12:00")

    assert tried[0] > tried[1] >= tried[2]
    assert [each[:6] for each in await said(kith)] == ["Result"]


async def test_with_no_model_it_has_its_time_and_says_once_that_it_waits(kith):
    await put(kith, schedule="every 1h")
    assert await coming(kith) == "2027-03-01T09:00"
    with pytest.raises(Unavailable, match="needs a model"):
        await kith.engine.pulses.keeper.run("news")
    await kith.until("15:00")

    [notice] = await said(kith)
    assert "“News” is waiting" in notice


async def test_it_keeps_to_the_budget(kith, scripted):
    await scripted.connect(kith, priced=True, daily_budget=0.01)
    scripted.say("Pricey.", usage=(1000, 19_000))
    await put(kith, schedule="every 2h")
    await kith.until("23:00")

    assert len(scripted.requests) == 1


@pytest.mark.parametrize(
    ("other", "schedule", "checks_in"),
    [
        ("news", "daily 12:00", "12:15"),
        ("news", "daily 12:30", "12:00"),
        ("@scout/news", "daily 12:00", "12:00"),
    ],
)
async def test_the_check_in_yields_to_a_pulse_of_its_owner(kith, model, other, schedule, checks_in):
    await kith.engine.registry.add("Scout", role="worker")
    write(kith, other, schedule)
    await kith.engine.pulses.keeper.switch("check-in", on=True)
    await kith.until("13:00")

    sent = {each.task_id: kith.on_the_wall(each.sent_at)[11:] for each in await kith.inbox()}
    assert (len(sent), sent["pulse:check-in"]) == (2, checks_in)


async def test_a_worker_runs_its_own_from_when_it_is_there(kith, llm):
    await kith.meet()
    if os.name != "nt":
        write(kith, "scout:bikes")
    await put(kith, "@scout/bikes")
    await kith.engine.registry.add("Scout")
    await wake(kith)
    llm.say("Two are cheaper.")
    llm.say("Nothing to report.")
    await kith.until("2027-03-02T10:00")
    await kith.engine.registry.set_enabled("scout", on=False)
    await kith.until("2027-03-04T10:00")

    assert ["You are Scout" in each.system for each in llm.requests] == [True, True]
    assert await said(kith) == ["Scout reports: Two are cheaper."]
    assert "Scout is disabled" in (await shown(kith, "bikes")).error


async def test_the_slash_command_lists_and_runs_and_asks_no_model_itself(kith, llm):
    await put(kith, title="News at 9")
    assert (await kith.ask("/pulse")).splitlines()[0] == "• News at 9 (news): every day at 09:00; next today at 09:00."
    assert (await kith.engine.conversation.preview("/pulse run news")).text == "Run “News at 9” now."
    assert 'Did you mean "news"' in await kith.ask("/pulse run newz")
    assert "/pulse run NAME" in await kith.ask("/pulse dance")
    assert llm.requests == []

    llm.say("All calm.")
    assert (await kith.ask("/Pulse run news at 9")).startswith("Started “News at 9”.")
    assert (await said(kith), await coming(kith)) == (["All calm."], "2027-03-01T09:00")


def test_a_folder_does_not_grow_without_end_and_loses_nothing_of_the_users(tmp_path, monkeypatch):
    monkeypatch.setattr(papers, "RESULTS_KEPT", 2)
    monkeypatch.setattr(papers, "NOTES_READ", 60)
    monkeypatch.setattr(papers, "NOTES_KEPT", 200)
    (tmp_path / "results").mkdir()
    (tmp_path / "results" / "mine.md").write_text("Mine.")
    (tmp_path / "NOTES.md").write_text("Mine too.")
    for number in range(8):
        at = datetime(2027, 3, 1, tzinfo=UTC)
        papers.add_result(tmp_path, Paper(f"result {number}"), at + timedelta(hours=number))
        papers.add_note(tmp_path, Paper(f"note {number}", outside=number == 0), at)

    assert len(list((tmp_path / "results").iterdir())) == 3
    assert papers.last_result(tmp_path)[1] == Paper("result 7")
    assert (tmp_path / "NOTES.old.md").read_text().startswith("Mine too.")
    assert "note 0" not in (tmp_path / "NOTES.md").read_text()
    assert (papers.notes(tmp_path).outside, papers.notes(tmp_path).text[-6:]) == (True, "note 7")
