"""The weekly review."""

from datetime import timedelta

from app.schedule.follow import read_follow
from app.schedule.task import Task
from app.when.schedule import Recurring
from tests.support.pulses import said, write


async def test_it_names_the_pulses_that_had_nothing_to_show_whatever_the_model_says(kith, llm):
    def respond(request):
        job = request.messages[0].text
        if "Weekly review" in job:
            return "Run Quiet monthly."
        return "Nothing to report." if "Quiet" in job else f"Item {len(llm.requests)}."

    llm.respond = respond
    write(kith, "quiet", "every 2d")
    write(kith, "useful", "every 2d")
    write(kith, "resting", "every 2d", enabled="false")
    await kith.engine.pulses.keeper.switch("weekly-review", on=True)
    await kith.until("11:00")
    assert (llm.requests, await said(kith)) == ([], [])

    await kith.until(timedelta(days=7))
    assert (await said(kith))[-1] == (
        "1 routine produced nothing useful in the last 14 days:\n"
        "- “Quiet” (pulse) had nothing to say 3 times.\n\n"
        "Run Quiet monthly."
    )


async def test_a_result_that_was_given_before_is_of_no_use(kith, llm):
    llm.respond = lambda request: "Nothing to report." if "Weekly review" in request.text else "All is well."
    write(kith, "parrot", "every 5d")
    await kith.engine.pulses.keeper.all()
    await kith.until(timedelta(days=21))

    review = await kith.engine.pulses.keeper.run("weekly-review")
    assert review.last_result.endswith("- “Parrot” (pulse) repeated itself 3 times.")


async def test_it_needs_no_model_and_counts_pack_items_and_broken_files(kith):
    now, daily, follow = kith.clock.now(), Recurring(cron=("0 9 * * *",)), read_follow({"kind": "reminder"})
    items = [Task(f"pack:habits:{name}", name, daily, now, now, follow=follow) for name in ("Stretch", "Water")]
    await kith.engine.tasks.keep("pack", items)
    await kith.until("09:30")
    await kith.engine.answers.done("pack:habits:Water")
    await kith.until(timedelta(days=3))
    write(kith, "bad", "now and then")

    lines = (await kith.engine.pulses.keeper.run("weekly-review")).last_result.splitlines()
    assert lines[1].startswith("- “Bad” (pulse) cannot run. The schedule")
    assert lines[2:] == ["- “Stretch” (pack item) went unanswered 3 times."]
