from datetime import UTC, datetime

import pytest

from app.base.errors import BadInput
from app.heartbeat.watching import MAX_WATCH, MAX_WATCHES
from app.heartbeat.wishes import wish_in
from app.sources.items import Mail

NOW = datetime(2027, 3, 1, tzinfo=UTC)


def mail(sender, address, subject="Hello", *, bulk=False):
    return Mail("1", "s", "work", False, sender, address, subject, NOW, NOW, True, False, bulk, False)


@pytest.mark.parametrize(
    ("entry", "given", "met"),
    [
        ("the landlord writes", mail("Smith", "landlord@flats.example"), True),
        ("the landlord writes", mail("Ada", "ada@example.org", "My landlord"), False),
        ("Zoë replies", mail("ZOE Park", "zp@example.org"), True),
        ("Ann emails me", mail("Joanna", "joanna@example.org"), False),
        ("Ann or Bob gets back to me", mail("Bob Ross", "b@example.org"), True),
        ("I get an email from jo@example.org", mail("Jo", "jo@example.org"), True),
        ("jo@example.org", mail("jo@example.org", "eve@example.com"), False),
        ("anyone from acme.com writes", mail("Jo", "jo@mail.acme.com"), True),
        ("Acme Support", mail("Support", "support@acme.com", bulk=True), True),
        ("I hear from Jo about the lease", mail("Jo", "jo@example.org", "Lunch"), False),
        ("anyone writes about my invoices", mail("Jo", "jo@example.org", "Re: Invoice 12"), True),
        ("an email about invoices arrives", mail("Shop", "s@example.org", "Invoices made easy", bulk=True), False),
        ("anything to do with my visa", mail("Jo", "jo@example.org", "Anything to do with my visa"), False),
    ],
)
def test_an_entry_that_names_a_sender_or_a_subject_is_met_by_rule(entry, given, met):
    assert wish_in(entry).met_by(given) == met


async def test_only_a_sentence_about_mail_is_taken_for_a_wish(kith):
    async def heard(text):
        return await kith.engine.heartbeat.hear(text, kith.engine.here.context())

    wishes = (
        "Please let me know when Dr. Okafor gets back to me!",
        "could you ping me as soon as I get an e-mail from HR?",
        "If the bank writes, tell me",
        "watch for mail about the visa",
    )
    others = (
        "tell me when it is 5pm",
        "tell me if it rains tomorrow",
        "remind me when Bob replies to call him",
        "tell me if he writes",
        "tell me if I have any new emails",
        "let me know if you find answers",
        "tell me if Bob checks his messages",
        "remind me at 5 to write to the landlord",
        "watch for deer",
        "stop watching tv at 10pm",
        "tell me if " + "x " * 5000,
    )
    assert [text for text in (*wishes, *others) if await heard(text)] == list(wishes)


async def test_a_wish_needs_no_model_call_and_says_when_nothing_can_be_watched(kith, llm):
    assert "No mailbox is set up" in await kith.ask("tell me if the landlord writes")
    await kith.ask("Tell me if the Landlord writes.")

    assert (len(await kith.engine.heartbeat.watches.all()), llm.requests) == (1, [])


async def test_the_list_has_limits(kith):
    add = kith.engine.heartbeat.watches.add
    for number in range(MAX_WATCHES):
        await add(f"p{number}@example.org")
    for text, problem in (("one more", "is full"), (" ?! ", "Say what"), ("x" * (MAX_WATCH + 1), "the limit is 200")):
        with pytest.raises(BadInput, match=problem):
            await add(text)
