from datetime import timedelta

import pytest

from app.base.errors import BadInput, NotFound
from app.routines.packs import composing, store
from app.routines.packs.writers.named import WRITERS, Writer
from app.schedule import owned, triggers
from app.schedule.runs import Run
from app.voice.spoken import speakable
from tests.support.process import QuickKith
from tests.support.virtual import once


async def item(packs, name):
    [pack] = await packs.listed(name=name)
    return next(each for each in pack.items if each.id == name)


async def test_nothing_is_on_unasked_and_a_preview_leaves_no_trace(kith, packs):
    await kith.engine.packs.choosing.preview("executive-assistant")
    await kith.until(timedelta(days=2))

    assert [pack.enabled for pack in await packs.listed()] == [False] * 7
    assert (await kith.inbox(), (await item(packs, "clashes")).last_run) == ([], None)
    await kith.off_until(timedelta(minutes=1))
    assert "choosing" not in vars(kith.engine.packs)


async def test_items_of_several_packs_that_share_an_anchor_are_one_spoken_message(kith, packs, sent):
    await kith.meet()
    await kith.add("call the bank", once("2027-03-02T14:00"))
    for name in ("Morning Brief", "daily-rhythm/morning"):
        await packs.enable(name)
    await kith.until("2027-03-02T08:01")

    [message] = await sent()
    assert (
        message.text
        == "Good morning, Sam. It is Tuesday, March 2nd.\nOne reminder is to come: “call the bank” at 2 pm."
    )
    assert (message.outside, speakable(kith.voice.heard[-1].spoken)) == (False, speakable(message.text))


async def test_a_weekly_item_joins_a_daily_one_only_on_its_day_and_a_retimed_one_leaves(kith, packs, sent):
    await kith.add("sort the photos", {"type": "manual"}, created_at="2027-02-01T10:00")
    for name in ("morning", "undated"):
        await packs.enable(name)
    await packs.retime("undated", "on waking on Wednesday")
    assert kith.on_the_wall((await item(packs, "undated")).next_fire) == "2027-03-03T08:00"
    await kith.until("2027-03-04T08:01")
    assert ["photos" in each.text for each in await sent()] == [False, True, False]

    await packs.retime("undated", "default")
    assert ((moved := await item(packs, "undated")).retimed, kith.on_the_wall(moved.next_fire)) == (
        False,
        "2027-03-05T17:00",
    )


async def test_an_item_with_nothing_to_say_or_no_source_is_silent_and_logs_why(kith, packs, says):
    on = await packs.enable("inbox-triage")
    await packs.enable("brief")
    await kith.until("2027-03-02T10:00")

    assert (on.note, on.items[1].missing) == ("Needs a mailbox. Part of it needs a model.", ("mailbox", "model"))
    assert (await says("unread"), await kith.inbox()) == ("silent: it needs a mailbox", [])
    assert (await item(packs, "unread")).last_silence == "it needs a mailbox"
    assert "no event, reminder" in (await item(packs, "brief")).last_silence
    assert "silent" in [each.kind for each in await kith.engine.tasks.log("pack:wake")]


async def test_a_habit_counts_its_streak_across_a_rest_and_starts_again_after_a_miss(kith, packs, sent):
    await packs.enable("water")
    for _ in range(3):
        await kith.until("11:00")
        await kith.press("Done")
    await packs.disable("habits")
    await packs.enable("water")
    for _ in range(2):
        await kith.until("11:00")

    texts = [each.text.partition("\n")[2] for each in await sent()]
    assert texts == ["", "", "2 in a row so far.", "3 in a row so far.", ""]
    assert ((water := await item(packs, "water")).streak, water.best_streak, kith.voice.heard) == (0, 3, [])


async def test_switching_off_takes_an_open_habit_off_the_screen_and_nothing_more_comes(kith, packs, sent):
    await packs.enable("habits")
    await kith.until("08:30")
    await packs.disable("habits")
    await kith.until(timedelta(days=2))

    assert (len(await sent()), kith.screen.showing) == (1, {})


async def test_a_retimed_item_keeps_its_old_messages_and_a_restart_changes_no_task(kith, packs, sent):
    for name in ("morning", "water"):
        await packs.enable(name)
    await kith.asleep_until("08:00")
    await packs.retime("morning", "8:30")
    before = await kith.engine.database.read(lambda tx: owned.of(tx, "pack"))
    await kith.off_until(timedelta(minutes=1))

    assert (len(await sent()), await kith.engine.database.read(lambda tx: owned.of(tx, "pack"))) == (1, before)


async def test_an_early_brief_is_spoken_when_quiet_hours_end_and_a_late_good_night_is_dropped(kith, packs, sent):
    for name, when in (("morning", "an hour before waking"), ("night", "at bedtime")):
        await packs.enable(name)
        await packs.retime(name, when)
    await kith.until("2027-03-02T09:00")

    assert (await item(packs, "morning")).note == "Quiet hours hold it until 08:00."
    assert "will not come" in (await item(packs, "night")).note
    assert (await kith.rings(), len(kith.voice.heard)) == (["2027-03-02T08:00+01:00"], 1)

    assert (await packs.retime("morning", "6:30")).items[0].note == ""
    await kith.until("07:00")
    assert ((await kith.rings())[1:], len(kith.voice.heard)) == (["2027-03-03T06:30+01:00"], 2)


async def test_a_pause_and_a_day_with_the_machine_off_leave_nothing_stale(kith, packs, sent):
    await packs.enable("daily-rhythm")
    await kith.engine.pause.begin()
    await kith.until("23:00")
    await kith.engine.pause.end()
    await kith.off_until("2027-03-03T15:00")

    assert await sent() == []


async def test_the_watcher_speaks_once_for_each_absence_and_the_check_in_rests(kith, packs, sent):
    for name in ("quiet", "check-in"):
        await packs.enable(name)
    await kith.until("2027-03-08T08:00")
    await kith.ask("hello")
    await kith.until("2027-03-12T08:00")

    said = [(kith.on_the_wall(each.sent_at)[8:10], each.text.partition(".")[0]) for each in await sent()]
    assert [day for day, text in said if "not heard" in text] == ["04", "11"]
    assert sorted({day for day, text in said if "not heard" not in text}) == ["01", "02", "08", "09"]


async def test_news_is_told_once_unless_its_run_was_cut_off_before_it_was_posted(kith, packs):
    await kith.add("the report", once("2027-03-03T09:00"), deadline="2027-03-03")
    await packs.enable("deadlines")
    task, now = await kith.engine.tasks.get("pack:work_start"), kith.clock.now()
    runs = [Run(task.id, at, "running", now) for at in (now, now, now + timedelta(hours=1))]

    texts = [(await composing.compose(packs.parts, task, run)).text for run in runs]
    assert texts == ["Deadlines ahead\n• Wednesday: “the report”"] * 2 + [""]


async def test_one_broken_item_costs_the_others_nothing(kith, packs, sent, monkeypatch):
    async def broken(pen):
        raise ZeroDivisionError

    monkeypatch.setitem(WRITERS, "brief", Writer(broken))
    for name in ("morning", "brief"):
        await packs.enable(name)
    await kith.until("08:00")

    assert (await sent())[-1].text.startswith("Good morning")
    [last] = await kith.engine.database.read(lambda tx: store.logged(tx, "brief", limit=1))
    assert "ZeroDivisionError" in last.reason


async def test_a_wrong_name_or_time_changes_nothing(packs):
    with pytest.raises(NotFound, match='Did you mean "habits"'):
        await packs.enable("habbits")
    with pytest.raises(BadInput, match="8 items"):
        await packs.retime("habits", "9:00")
    with pytest.raises(BadInput, match="not a time of day"):
        await packs.retime("water", "soonish")

    assert not any(each.enabled or each.retimed for pack in await packs.listed() for each in pack.items)


def test_the_commands_and_the_interviews_offer(tmp_path):
    with QuickKith(tmp_path) as kith:
        assert [each["enabled"] for each in kith.json("pack", "list", "--limit", "2")] == [False, False]
        ran = kith.run(
            "interview", "--depth", "standard", typed="Sam\nJuno\n\n\nsystem\n" + "\n" * 6 + "n\nn\n9\n2, 4\n"
        )
        assert "Type numbers from 1 to 7" in ran.errors
        assert [each["id"] for each in kith.json("pack", "list") if each["enabled"]] == [
            "morning-brief",
            "inbox-triage",
        ]

        assert "Needs a calendar." in kith.run("pack", "enable", "clashes").output
        assert "it needs a calendar. Add one" in kith.run("pack", "preview", "clashes").output
        assert "at 08:30 on weekdays" in kith.run("pack", "retime", "brief", "weekdays", "at", "8:30").output
        assert kith.run("pack", "disable", "morning", "brief").output.strip() == "Morning brief is off."
        assert "kith pack list" in kith.refuses("pack", "enable", "nothing")


@pytest.mark.parametrize("watcher", [[], ["quiet"]])
async def test_habits_and_greetings_rest_while_the_user_is_away_which_is_said_once(kith, packs, sent, watcher):
    for name in ("morning", "water", *watcher):
        await packs.enable(name)
    await kith.until("2027-03-07T09:00")
    [told] = [each for each in await kith.inbox() if "rest until" in each.text]
    assert kith.on_the_wall((await sent())[-1].sent_at) < "2027-03-05"
    assert (await item(packs, "water")).last_silence == "you have answered nothing for three days"

    await kith.engine.answers.answer_message(told.id, "acknowledged")
    await kith.until("2027-03-08T08:01")
    assert [each.text[:7] for each in (await sent())[-2:]] == ["Drink a", "Good mo"]


async def test_a_week_with_the_machine_off_rests_nothing(kith, packs, sent):
    await packs.enable("water")
    await kith.until("11:00")
    await kith.off_until("2027-03-08T10:00")
    await kith.until("11:00")

    assert [kith.on_the_wall(each.sent_at)[:10] for each in await sent()] == ["2027-03-01", "2027-03-08"]


async def test_someone_who_only_listens_is_still_greeted_and_old_greetings_do_not_stay_open(kith, packs, sent):
    await packs.enable("night")
    await kith.until(timedelta(days=5))

    assert [each.state for each in await sent()] == ["expired"] * 4 + ["open"]


async def test_a_pack_answers_to_its_name_in_lifeops(packs):
    assert (await packs.enable("habit-starters")).id == "habits"


async def test_activity_is_no_longer_written_once_the_last_pack_is_off(kith, packs):
    await packs.enable("water")
    await kith.until("11:00")
    await packs.disable("water")
    kith.engine.triggers.active()
    await kith.engine.settled()

    assert await kith.engine.database.read(triggers.last_active) is None
