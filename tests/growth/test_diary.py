"""The diary: one true entry for each active day."""

from dataclasses import replace
from datetime import date, timedelta

from app.base.database import new_id
from app.delivery import inbox
from app.delivery.message import Message
from app.growth.diary import MOST_BY_MODEL
from app.memory import history, turn_store
from app.memory.turn import Turn
from tests.support.calendars import event, with_file
from tests.support.living import DAY, answering, is_diary, is_growth, rate, talk
from tests.support.virtual import VirtualKith, cron

PROSE = {"topics": ["Gardening"], "notable_moments": ["We planned the beds."], "learning": "Sam grows tomatoes."}


async def entries(kith, **options):
    await kith.engine.settled()
    return await kith.engine.growth.diary.entries(**options)


async def built_in(kith):
    await kith.engine.settled()
    tasks = await kith.engine.tasks.active(built_in=True)
    return {task.id: kith.on_the_wall(task.next_fire) for task in tasks if task.id in ("diary", "growth")}


async def test_a_day_is_written_at_eleven_from_what_happened(kith):
    pills, run = await kith.remind("at 9 to take the pills"), await kith.remind("at 10 to go running")
    await kith.engine.heartbeat.signals.set_work("The report", "draft")
    await kith.until("10:01")
    await kith.engine.answers.done(pills.id)
    await kith.engine.answers.snooze(run.id, "at 17:00")
    await talk(kith, "Which tomatoes grow best in the shade?", rating=9)
    await rate(kith, 6)
    await kith.until("17:30")
    await kith.engine.answers.done(run.id)
    await kith.until("22:59")
    assert await entries(kith) == []

    await kith.until("23:00")

    [entry] = await entries(kith)
    assert (entry.date, entry.interaction_count, entry.avg_rating) == (date(2027, 3, 1), 5, 7.5)
    assert (entry.mood, entry.written_by, entry.topics[:2]) == ("positive", "rules", ("The report", "tomatoes"))
    assert entry.summary == "1 message. 1 reminder set, 2 done and 1 snoozed. 2 ratings, 7.5 on average."
    assert entry.notable_moments == (
        "Sam worked on “The report” (draft).",
        "Sam gave me 9 out of 10.",
        "Sam got “take the pills” and “go running” done.",
    )
    assert entry.learning == "Sam got to “go running” once it was put off until 17:00."


async def test_a_reminder_set_in_conversation_is_one_interaction(kith, growth):
    await kith.ask("remind me at 5pm to stretch")

    entry = await growth.diary.write()

    assert (entry.interaction_count, entry.topics, entry.avg_rating, entry.mood) == (1, ("stretch",), None, "neutral")


async def test_nudges_count_by_what_was_done_with_them_and_their_words_stay_out(kith, growth):
    now = kith.clock.now()
    nudges = [Message(new_id(), "Mail from Zorblax", now, now, "nudge", outside=True) for _ in range(4)]

    def answer(tx):
        inbox.post(tx, nudges)
        for nudge, state in zip(nudges, ("skipped", "acknowledged", "expired"), strict=False):
            inbox.close(tx, [nudge], state, now)

    await kith.engine.database.write(answer)

    entry = await growth.diary.write()
    assert entry.summary == "1 nudge read and 1 dismissed."
    assert "Zorblax" not in str(entry)


async def test_idle_weeks_make_no_entry_no_call_and_no_sound(kith, llm):
    await kith.add("Never answered", cron("0 9 * * 1"))
    await kith.asleep_until("2027-03-08T08:00")
    before, said = await entries(kith), len(await kith.inbox())
    llm.requests.clear()

    await kith.until("2027-03-15T08:00")

    assert (await entries(kith), llm.requests, len(before)) == (before, [], 1)
    assert len(await kith.inbox()) == said + 1


async def test_nudges_that_nobody_touches_make_no_day_active(kith, llm):
    answering(llm, diary=PROSE)
    await kith.engine.heartbeat.signals.set_work("The report")
    await with_file(kith, event("Standup", "20270302T100000", "RRULE:FREQ=DAILY"))
    for _ in range(14):
        await kith.asleep_until("09:50")
        await kith.asleep_until("23:00")

    assert sum(each.kind == "nudge" for each in await kith.inbox()) == 14
    assert [entry.date.day for entry in await entries(kith)] == [1]
    assert [(is_diary(each), is_growth(each)) for each in llm.requests] == [(True, False), (False, True)]


async def test_activity_after_the_run_joins_its_own_day_without_a_second_call(kith, llm):
    answering(llm, diary=PROSE)
    await rate(kith, 9)
    await kith.until("23:30")
    await rate(kith, 2)
    await kith.until("23:00")

    [entry] = await entries(kith)
    assert (entry.date.day, entry.avg_rating) == (1, 5.5)
    assert entry.notable_moments == ("We planned the beds.", "Sam gave me only 2 out of 10.")
    assert sum(map(is_diary, llm.requests)) == 1


async def test_days_lived_by_command_are_made_up_at_the_next_start_with_little_spending(kith, llm):
    answering(llm, diary=PROSE, growth={"traits": []})
    await kith.engine.runner.stop(seconds=0)
    for day in range(40):
        await rate(kith, *[9] * (day % 2))
        kith.clock.jump(to=kith.at(DAY))
    await rate(kith, 9)

    await kith.off_until(timedelta(minutes=1))

    found = await entries(kith)
    assert [entry.date for entry in found] == [date(2027, 3, 1) + DAY * day for day in range(39, 0, -2)]
    assert [entry.written_by for entry in found] == ["model"] * MOST_BY_MODEL + ["rules"] * (20 - MOST_BY_MODEL)
    assert (sum(map(is_diary, llm.requests)), sum(map(is_growth, llm.requests))) == (MOST_BY_MODEL, 1)


async def test_an_assistant_that_never_saw_the_engine_run_catches_up_too(tmp_path):
    async with VirtualKith(tmp_path / "other") as kith:
        kith.engine.growth._started = False
        await kith.meet()
        await rate(kith, 8)

        await kith.off_until(3 * DAY)

        assert [entry.date.day for entry in await entries(kith)] == [1]


async def test_writing_twice_updates_the_one_entry_and_pays_only_for_news(kith, growth, llm):
    answering(llm, diary=PROSE)
    assert await growth.diary.write() is None
    await talk(kith, "Where should the tomatoes go?")
    first = await growth.diary.write()
    assert await growth.diary.write() == first
    assert (first.topics, first.learning, first.written_by) == (("Gardening",), "Sam grows tomatoes.", "model")

    await rate(kith, 3)
    second = await growth.diary.write()
    await kith.until("23:00")

    assert await entries(kith) == [second]
    assert (second.mood, sum(map(is_diary, llm.requests))) == ("frustrated", 2)


async def test_a_model_that_fails_rambles_or_costs_too_much_leaves_the_plain_entry(kith, growth, llm):
    await rate(kith, 10)
    for answer in ("Dear diary", {"topics": [], "notable_moments": [" ", "Notable Moments"]}):
        answering(llm, diary=answer)
        assert (await growth.diary.write()).notable_moments == ("Sam gave me 10 out of 10.",)
    llm.down = True
    assert (await growth.diary.write()).written_by == "rules"
    llm.down = False
    await llm.connect(kith, priced=True, daily_budget=0.000001)
    llm.requests.clear()

    await kith.until("23:00")

    assert ([entry.written_by for entry in await entries(kith)], llm.requests) == (["rules"], [])


async def test_what_a_model_writes_is_short_and_on_one_line(kith, growth, llm):
    wild = "A line\nand \x1b[31manother " * 100
    answering(
        llm,
        diary={
            "topics": [f"{n}{wild}" for n in range(50)],
            "notable_moments": [f"{n}{wild}" for n in range(9)],
            "learning": "null",
        },
    )
    await rate(kith, 10)

    entry = await growth.diary.write()

    assert (len(entry.topics), len(entry.notable_moments), entry.learning) == (6, 3, None)
    assert all(each.isprintable() and len(each) <= 200 for each in (*entry.topics, *entry.notable_moments))


async def test_nothing_outside_private_or_off_the_record_reaches_the_diary_or_a_prompt(kith, growth, llm):
    answering(llm, diary="no answer", growth={"traits": []})
    await talk(kith, "What does my newest mail say about gardening?", "It says Zorblax wants money.", outside=True)
    await talk(
        kith, "I am secretly afraid of Zorblax at night", thread=await kith.engine.history.aside(off_record=True)
    )
    private = await kith.add("Zorblax cream", cron("0 9 * * *"), private=True)
    flagged = await kith.engine.tasks.create(replace(private, id="flagged", private=False, outside=True))

    def job_and_tool(tx):
        job, main = history.begin(tx, "job", now := kith.clock.now()), turn_store.lasting(tx)
        asked = Turn(new_id(), job.id, 1, now, "user", "Look up the Zorblax cream prices", by_model=True)
        turn_store.add_turns(tx, [asked, replace(asked, id=new_id(), conversation_id=main.id, role="tool")])

    await kith.engine.database.write(job_and_tool)
    await kith.ask("what are my reminders")
    for _ in range(7):
        await kith.until("09:01")
        for task in (private, flagged.task):
            await kith.engine.answers.snooze(task.id, "30 minutes")
    await kith.until("12:00")

    asked = [each.text for each in llm.requests if is_diary(each) or is_growth(each)]
    assert "about gardening" in asked[0]
    assert "about gardening" not in asked[-1]
    everything = (asked, await entries(kith), await growth.opinions.held(), await growth.log.events())
    assert "zorblax" not in str(everything).lower()
    assert await growth.offers.waiting() == []


async def test_old_entries_are_archived_and_still_found(kith, growth):
    await kith.engine.heartbeat.signals.set_work("Café plans")
    await kith.asleep_until("2027-05-30T08:00")
    await rate(kith, 5)
    assert not (await entries(kith))[0].archived
    await kith.asleep_until("2027-05-31T08:00")

    assert [(entry.date.month, entry.archived) for entry in await entries(kith)] == [(5, False), (3, True)]
    for search in ("CAFE", "plan café", "2027-03"):
        assert [entry.topics for entry in await entries(kith, search=search)] == [("Café plans",)]
    assert [await entries(kith, search=each) for each in ("lans", "%", "cafe tea")] == [[], [], []]
    assert [entry.date.month for entry in await entries(kith, archived=False)] == [5]
    assert await growth.diary.page(offset=1, limit=5) == (2, await entries(kith, archived=True))


async def test_each_assistant_has_its_own_diary_opinions_and_log(kith, growth):
    scout = await kith.engine.registry.add("Scout")
    await talk(kith, "Find me papers on sparrows", rating=2, thread=await kith.engine.history.with_assistant(scout.id))
    await rate(kith, 10)
    await growth.opinions.add("Sources", "Primary ones are best", da="scout")
    await kith.asleep_until("2027-03-07T09:00")

    assert [(await entries(kith, da=da))[0].avg_rating for da in (None, "Scout")] == [10, 2]
    assert (await growth.opinions.held(), await growth.for_prompt("wren")) == ([], "")
    assert "Primary ones" in await growth.for_prompt(scout.id)
    assert "The first conversation" in [each.details for each in await growth.log.events(da="Scout")]
    assert "The first conversation" not in [each.details for each in await growth.log.events()]
    await kith.engine.registry.remove("Scout")
    await kith.engine.registry.add("Scout")
    assert await entries(kith, da="Scout") == await growth.log.events(da="Scout") == []


async def test_the_tasks_wait_for_an_identity_and_follow_the_settings(tmp_path):
    async with VirtualKith(tmp_path / "other") as kith:
        assert await built_in(kith) == {}
        await kith.meet()
        assert await built_in(kith) == {"diary": "2027-03-01T23:00", "growth": "2027-03-07T04:00"}

        await kith.engine.settings.change({"da.diary_schedule": "30 1 * * *", "da.growth_schedule": "0 5 * * 3"})
        assert await built_in(kith) == {"diary": "2027-03-02T01:30", "growth": "2027-03-03T05:00"}
        await rate(kith, 7)
        await kith.until("01:00")
        await rate(kith, 7)
        await kith.until("02:00")
        assert [entry.date.day for entry in await entries(kith)] == [1]


async def test_switched_off_it_stays_off_and_those_days_are_not_made_up(kith):
    await kith.engine.settings.change({"da.enabled": False})
    await kith.until(DAY)
    await rate(kith, 7)
    await kith.off_until(10 * DAY)
    assert (await built_in(kith), await entries(kith)) == ({}, [])

    await kith.engine.settings.change({"da.enabled": True})
    await rate(kith, 7)
    await kith.until(DAY)

    assert [entry.date.day for entry in await entries(kith)] == [12]


async def test_a_clock_set_back_loses_no_day_and_counts_none_twice(kith, growth):
    await rate(kith, 7)
    await kith.asleep_until("2027-06-01T08:00")
    await kith.asleep_until("2027-03-01T12:00")
    await talk(kith, "Hello there")
    await growth.diary.write()
    await growth.weekly.run()

    [entry] = await entries(kith)
    assert (entry.interaction_count, entry.avg_rating) == (1, 7)
    assert (await kith.engine.identities.show()).growth.interaction_count == 1
