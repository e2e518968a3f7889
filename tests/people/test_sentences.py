"""What can be said about people with no model."""

from tests.support.people import due, names, profile

KEEPING = {
    "Keep in touch with Pat every two weeks": "Pat every 2 weeks",
    "keep in touch with pat every 2 weeks.": "Pat every 2 weeks",
    "Please stay in touch with Pat Lee every other week": "Pat Lee every 2 weeks",
    "I want to keep in contact with my mum weekly": "Mum every week",
    "remind me to keep in touch with Pat once a month": "Pat every month",
    "help me keep in touch with my sister Ann twice a month": "Ann every 15 days",
    "Can you help me stay in touch with Zoë O'Neil at least every 10 days?": "Zoë O'Neil every 10 days",
    "every 3 months, keep in touch with Pat": "Pat every 3 months",
    "keep in touch with Pat and Jo fortnightly": "Pat and Jo every 2 weeks",
    "keep in touch with May every couple of months": "May every 2 months",
    "keep in touch with Pat, once every six weeks": "Pat every 6 weeks",
    "keep in touch with Pat quarterly": "Pat every 3 months",
    "keep in touch with Pat twice a year": "Pat every 6 months",
    "keep in touch with Pat daily": "Pat every day",
    "keep in touch with Pat": "Pat every month",
    "keep in touch with Pat more often": "Pat every month",
}
CONTACTS = {
    "I called Pat": "today",
    "just rang pat": "today",
    "I've spoken to Pat Lee": "today",
    "I called Pat back this morning": "today",
    "I talked to Pat about the trip": "today",
    "I talked to Pat about the trip yesterday": "yesterday",
    "Yesterday I had lunch with Pat": "yesterday",
    "had a long chat with Pat last night": "yesterday",
    "caught up with Pat on Friday": "on Friday 26 February",
    "I saw Pat last Monday": "on Monday 22 February",
    "I met Pat for coffee 3 days ago": "on Friday 26 February",
    "emailed Pat two weeks ago": "on Monday 15 February",
    "I visited Pat on 24 December": "on Thursday 24 December 2026",
    "I gave Pat a call at 7am": "today",
    "Pat called me yesterday": "yesterday",
    "Pat and I had coffee at the weekend": "on Saturday 27 February",
}
QUESTIONS = (
    "when did I last talk to Pat?",
    "When did I last see Pat",
    "when was the last time I spoke with Pat?",
    "how long has it been since I called Pat?",
    "when was I last in touch with Pat?",
)
NOT_OURS = (
    "remind me to call Pat",
    "remind me to call Pat every two weeks",
    "call Pat tomorrow at 5",
    "remind me to keep in touch with Pat every Friday at 5",
    "remind me to keep in touch with Pat tomorrow",
    "how do I keep in touch with old friends?",
    "keep in touch with me",
    "I called the dentist",
    "I called Pat's office",
    "I called Pat Kim",
    "I haven't called Pat",
    "I should have called Pat",
    "did I call Pat?",
    "Pat called?",
    "I saw Pat and she said that the roof leaks",
    "who is a VIP",
    "when did I last water the plants?",
)


async def preview(kith, text):
    return (await kith.engine.conversation.preview(text)).text


async def test_the_ways_to_ask_for_a_cadence_and_that_a_preview_changes_nothing(kith):
    seen = {text: (await preview(kith, text)).partition(", and add")[0] for text in KEEPING}

    assert seen == {text: f"Keep in touch with {meant}" for text, meant in KEEPING.items()}
    assert await names(kith) == []


async def test_the_ways_to_tell_of_a_contact(kith, book):
    await book.add("Pat Lee")

    seen = {text: await preview(kith, text) for text in CONTACTS}

    assert seen == {text: f"Note that you were in touch with Pat Lee {day}" for text, day in CONTACTS.items()}


async def test_the_ways_to_ask_when(kith):
    await kith.ask("keep in touch with Pat every 2 weeks")
    assert (await kith.ask(QUESTIONS[0])).startswith("No contact with Pat has been noted yet.")
    await kith.ask("I called Pat on Thursday")

    assert {await kith.ask(each) for each in QUESTIONS} == {
        "You were last in touch with Pat on Thursday 25 February, 4 days ago. "
        "The next follow-up is on Thursday 11 March."
    }
    assert await kith.ask("who should I get in touch with?") == (
        "Nobody is overdue.\nPat: every 2 weeks, last contact 4 days ago, due on Thursday 11 March."
    )


async def test_other_sentences_are_left_alone(kith, book):
    from app.conversation.people_requests import PeopleRequests

    await book.add("Pat Lee", every="week")
    hear, context = PeopleRequests(kith.engine.people).hear, kith.engine.here.context()

    assert [each for each in NOT_OURS if await hear(each, context)] == []


async def test_i_called_pat_is_the_done_of_a_reminder_to_call_pat_and_one_contact(kith):
    await kith.ask("keep in touch with Pat every 2 weeks")
    await kith.ask("remind me on Thursday at 5pm to call Pat about the boat")
    await kith.until("2027-03-04T18:00")

    await kith.ask("I called Pat")

    assert [each.state for each in await kith.inbox()] == ["completed"]
    assert [each.how for each in (await profile(kith, "Pat")).contacts] == ["reminder"]
    assert await due(kith, "Pat") == "2027-03-18T09:00"
    await kith.ask("undo")
    assert await due(kith, "Pat") == "2027-03-15T09:00"


async def test_calling_pat_does_not_finish_another_errand_that_names_pat(kith, book):
    await book.add("Pat")
    gift = await kith.remind("on Friday to buy a gift for Pat")

    assert (await kith.ask("I called Pat")).startswith("Noted")
    assert (await kith.engine.tasks.get(gift.id)).status == "active"


async def test_a_reminder_to_call_and_an_open_follow_up_are_both_settled_by_one_sentence(kith):
    await kith.ask("keep in touch with Pat daily")
    await kith.remind("tomorrow at 10 to call Pat")
    await kith.until("2027-03-02T11:00")

    await kith.ask("I called Pat")

    assert [each.state for each in await kith.inbox()] == ["completed", "completed"]


async def test_only_a_reminder_that_reaches_someone_counts(kith, book):
    counts = {
        "call Pat": True,
        "Give pat a ring": True,
        "lunch with Jo and Pat": True,
        "reply to Pat Lee about the boat": True,
        "buy a gift for Pat": False,
        "call Pat's dentist": False,
        "call Pat Kim": False,
        "book lunch with Pat": False,
        "ask Jo to call Pat": False,
    }
    await book.add("Pat Lee")
    seen = {}
    for text in counts:
        before = len((await profile(kith, "Pat")).contacts)
        await kith.engine.answers.done((await kith.add(text, {"type": "once", "at": "2027-03-05T10:00"})).id)
        seen[text] = len((await profile(kith, "Pat")).contacts) > before

    assert seen == counts


async def test_a_name_that_fits_two_changes_nothing_unless_one_is_kept_in_touch_with(kith, book):
    await book.add("Pat Lee")
    await book.add("Pat Kim")
    assert "so nothing was changed. Say it again with the full name." in await kith.ask("I called Pat")

    await kith.ask("keep in touch with Pat Kim weekly")

    assert "with Pat Kim today" in await kith.ask("I called Pat")


async def test_stopping_and_marking(kith):
    assert "knows nobody" in await kith.ask("stop keeping in touch with Pat")
    assert "Give their address" in await kith.ask("make Pat a VIP")
    assert [each.name for each in await kith.engine.people.vips()] == ["Pat"]
    await kith.ask("Pat is no longer a VIP")
    assert await kith.engine.people.vips() == []
    for text in ("I don't want to stay in touch with Pat anymore", "stop reminding me to keep in touch with pat"):
        await kith.ask("keep in touch with Pat weekly")
        assert await kith.ask(text) == "No more follow-ups for Pat."


async def test_having_called_a_stranger_finishes_the_call_and_not_another_reminder_that_names_them(kith):
    gift = await kith.remind("at 9 to buy a gift for Robin")
    await kith.until("10:05")
    await kith.ask("I called Robin")
    assert [each.state for each in await kith.inbox()] == ["open"]

    call = await kith.remind("at 11 to call Robin")
    await kith.until("11:05")
    await kith.ask("I've just called Robin")
    states = {each.task_id: each.state for each in await kith.inbox()}
    assert (states[gift.id], states[call.id]) == ("open", "completed")


async def test_undo_takes_back_each_kind_of_sentence(kith, book):
    await book.keep("Pat", "weekly")
    before = await book.all()
    for text in (
        "I called Pat",
        "keep in touch with Pat and Jo monthly",
        "make Pat a VIP",
        "make Robin a VIP",
        "stop keeping in touch with Pat",
    ):
        await kith.ask(text)
        assert await book.all() != before
        assert (await kith.ask("undo")).startswith("Undid"), text
        assert [(x.name, x.every, x.vip, x.last_contact) for x in await book.all()] == [
            ("Pat", "every week", False, None)
        ]
    assert "nothing to undo" in await kith.ask("undo")


async def test_undoing_a_contact_brings_back_its_follow_up_and_keeps_someone_who_has_been_added_to(kith, book):
    await kith.ask("keep in touch with Pat daily")
    await book.edit("Pat", notes="Sails")
    await kith.ask("undo")
    assert [(each.notes, each.every) for each in await book.all()] == [("Sails", None)]

    await book.keep("Pat", "daily")
    await kith.until("2027-03-02T10:00")
    await kith.ask("I called Pat")
    await kith.ask("undo")
    await kith.until("10:01")
    assert [each.state for each in await kith.inbox()] == ["open", "completed"]
