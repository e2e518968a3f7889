"""What a prompt task is given of calendars, mail and people."""

import pytest

from tests.support.calendars import event, with_file
from tests.support.heartbeats import BOSS, NEWSLETTER, with_mailbox
from tests.support.people import PAT, meeting, with_meetings
from tests.support.virtual import once


async def told(kith, llm, context):
    """What the model is sent for a task with that context, and the message that comes of it."""
    llm.say("Noted.")
    await kith.add("sum up", once("2027-03-01T08:01"), action={"type": "prompt"}, context=[context])
    await kith.until("08:01")
    return llm.requests[-1].messages[0].text, next(each for each in await kith.inbox() if each.kind == "result")


VIEWERS = pytest.mark.parametrize(
    ("hosted", "allowed", "sees"), [(False, False, True), (True, False, False), (True, True, True)]
)


@VIEWERS
async def test_a_calendar_is_outside_text_that_a_hosted_model_needs_leave_for(kith, llm, hosted, allowed, sees):
    await llm.connect(kith, priced=hosted)
    events = event("Merger", "20270301T150000"), event("Next week", "20270308T150000")
    await with_file(kith, *events, hosted_model=allowed)

    prompt, result = await told(kith, llm, "calendar")

    assert ("- Mon 01 Mar 15:00-15:30: Merger" in prompt, "Next week" in prompt) == (sees, False)
    assert ("Merger" in str(llm.requests[-1].body), result.outside) == (sees, sees)
    assert result.confidential == (not hosted)


@VIEWERS
async def test_unread_mail_is_treated_alike_and_has_no_newsletters(kith, llm, account, hosted, allowed, sees):
    await llm.connect(kith, priced=hosted)
    account.receive("Merger", BOSS)
    account.receive("Sale", "shop@example.com", headers=NEWSLETTER)
    await with_mailbox(kith, account, hosted_model=allowed)

    prompt, result = await told(kith, llm, "mail")

    assert ("<boss@example.org>: Merger" in prompt, "Sale" in prompt) == (sees, False)
    assert ("Merger" in str(llm.requests[-1].body), result.outside) == (sees, sees)
    assert result.confidential == (not hosted)


@pytest.mark.parametrize("hosted", [False, True])
async def test_a_name_that_a_calendar_gave_is_outside_text_and_stays_on_this_machine(kith, llm, hosted):
    await with_meetings(kith, meeting("Lunch", "20270226T120000", PAT))
    await kith.ask("keep in touch with Jo every 10 days")
    await llm.connect(kith, priced=hosted)

    prompt, result = await told(kith, llm, "people")

    assert "- Jo; in touch every 10 days" in prompt
    assert ("Pat Lee" in str(llm.requests[-1].body), result.outside) == (not hosted, not hosted)
    assert result.confidential == (not hosted)
