import pytest

from app.base.errors import BadInput, NotFound
from tests.support.virtual import cron, once


async def test_a_reminder_is_explained_by_its_task_its_journal_and_its_deliveries(kith):
    task = await kith.add("take the pills", cron("0 9 * * *"))
    assert "said nothing so far" in (await kith.engine.heartbeat.explaining.why(task.id)).reason
    await kith.off_until("10:00")
    await kith.press("Done")
    await kith.until("2027-03-02T09:01")
    why = await kith.engine.heartbeat.explaining.why((await kith.inbox())[1].id)

    assert why.reason == "The reminder was due yesterday at 09:00. Kith was off or asleep then, so it came late."
    assert why.facts[:2] == (f"Task {task.id}: take the pills", "Schedule: every day at 09:00")
    assert [each.kind for each in why.history] == ["added", "fired", "done"]
    assert [each.status for each in why.deliveries] == ["delivered", "delivered"]


async def test_a_jobs_result_shows_what_it_cost(kith, llm):
    await llm.connect(kith, priced=True)
    await kith.add("the news", once("2027-03-01T09:00"), action={"type": "prompt", "prompt": "Sum up the news."})
    llm.say("All quiet.")
    await kith.until("09:01")
    why = await kith.engine.heartbeat.explaining.why((await kith.inbox())[0].id)

    assert "a job for the model" in why.reason
    assert 0 < why.cost == (await kith.engine.gateway.costs.today()).spent


async def test_a_notice_is_explained_and_cannot_be_quieted_and_an_unknown_id_is_refused(kith):
    sent = await kith.engine.messages.notify("the build is green")

    assert (await kith.engine.heartbeat.explaining.why(sent.id)).decided_by == "user"
    with pytest.raises(BadInput, match="nothing to quiet"):
        await kith.engine.heartbeat.quieting.less_like(sent.id)
    with pytest.raises(NotFound):
        await kith.engine.heartbeat.explaining.why("nonsense")
