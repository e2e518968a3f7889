import pytest

from app.llm.errors import OverBudget
from app.llm.request import Request, Said
from tests.support.at_the_windows import buttons, said
from tests.support.scripted_model import Reply, ScriptedModel


async def test_the_page_follows_the_ledger_and_a_day_can_be_read_by_keys(user):
    page, gateway = await user.open("cost"), user.kith.engine.gateway
    assert ("Nothing spent" in said(page), "Connect a model" in buttons(page)) == (True, True)

    async def call(purpose):
        await gateway.complete(Request(purpose, "", (Said("user", "Hi"),), tier="smart", max_output=4000))
        await user.settle()

    with ScriptedModel() as model:
        model.respond = lambda _: Reply("Yes.", usage=(5000, 4000))
        await model.connect(user.kith)
        await call("summary")
        assert {"Calls each day", "Summaries", "Your model runs on this computer, so it is free."} <= set(said(page))

        await model.connect(user.kith, priced=True, daily_budget=0.06)
        await call("chat")
        await user.wait_until("07:00")
        await call("task")
        with pytest.raises(OverBudget):
            await call("chat")
    await user.settle()

    assert {"$0.05", "of $0.06 today", "$0.10 for 3 calls in the last 30 days", "Scheduled tasks"} <= set(said(page))
    assert any("has refused a call today" in text for text in said(page))
    await user.click(page, "7 days")
    page.chart.setFocus()
    await user.press("Left")
    assert (len(page.chart.bars), page.chart.accessibleDescription()) == (7, "Mon 1 Mar: $0.05 for 2 calls")
