"""The weekly review."""

from datetime import timedelta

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


async def test_it_needs_no_model_and_names_broken_files_and_pack_items_but_no_rightly_silent_one(kith):
    for name in ("water", "floss", "deadlines", "clashes", "quiet"):
        await kith.engine.packs.choosing.enable(name)
    await kith.until("11:00")
    await kith.press("Done")
    await kith.until("2027-03-03T21:30")
    write(kith, "bad", "now and then")

    lines = (await kith.engine.pulses.keeper.run("weekly-review")).last_result.splitlines()
    assert lines[1].startswith("- “Bad” (pulse) cannot run. The schedule")
    assert lines[2:] == [
        "- “Floss” (pack item) went unanswered twice.",
        "- “Clashes” (pack item) lacked what it needs 3 times.",
    ]
