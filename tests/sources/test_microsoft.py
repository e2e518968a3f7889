"""Microsoft, with the real msal and a real keyring, against a scripted server."""

import asyncio
from datetime import date, timedelta

import pytest

from app.base import keychain
from app.base.errors import KithError
from app.base.sections.sources import Calendar, Mailbox
from app.sources.microsoft import signing, vault
from app.sources.microsoft.tokens import Tokens
from app.sources.setup import Draft
from tests.support.calendars import set_up
from tests.support.scripted_microsoft import CLIENT_ID, CODE
from tests.support.scripted_web import ScriptedWeb

WINDOWS_LIMIT = 1280
pytestmark = pytest.mark.usefixtures("children")


@pytest.fixture
def signed_in(monkeypatch):
    """For the tests of Graph alone."""

    async def token(*_):
        return "access"

    monkeypatch.setattr(Tokens, "get", token)


async def sign_in(kith, *entries, replaces=None):
    codes = []
    found = await kith.engine.sources.setup.save(Draft(entries, replaces=replaces), codes.append, lambda: None)
    await kith.engine.settled()
    assert [each.code for each in codes] == [CODE]
    return found


async def test_signing_in_lasts_over_a_restart_until_it_is_withdrawn(kith, microsoft, keyring):
    microsoft.add_event("Lunch", "2027-03-01T11:00", "2027-03-01T12:00")
    microsoft.receive("Hello")
    entries = Calendar(**microsoft.entry("source")), Mailbox(**microsoft.entry("host"))
    assert await sign_in(kith, *entries) == "Found 1 event and 1 unread mail."
    permissions = {scope.rpartition("/")[2] for scope in microsoft.scopes} - {"openid", "profile", "offline_access"}
    assert permissions == {"Calendars.Read", "Mail.ReadBasic"}
    pieces = [await keychain.secret(name) for name in await keychain.keyring_names()]
    assert (len(pieces) > 2, max(map(len, pieces)) < WINDOWS_LIMIT) == (True, True)

    await kith.off_until(timedelta(hours=1))
    sources, issued = kith.engine.sources, microsoft.issued
    await kith.until(timedelta(minutes=5))
    assert ([each.status for each in await sources.standing()], microsoft.issued) == (["ok", "ok"], issued)

    microsoft.withdrawn = True
    await kith.until(timedelta(minutes=5))
    asked = len(microsoft.asked)
    await kith.until(timedelta(minutes=5))
    calendar, mailbox = await sources.standing()
    assert (calendar.status, mailbox.status, len(microsoft.asked)) == ("refused", "refused", asked)

    await sign_in(kith, entries[0], replaces=calendar.id)
    assert [each.status for each in await sources.standing()] == ["ok", "ok"]
    written = [file.read_bytes() for file in kith.home.data.iterdir() if file.is_file()]
    assert not any(secret.encode() in each for each in written for secret in (microsoft.refresh_token[:30], "access1"))

    for each in (calendar, mailbox):
        assert await keychain.keyring_names()
        await sources.setup.remove(each.id)
    assert await keychain.keyring_names() == []


async def test_a_new_refresh_token_replaces_the_stored_one_without_leaving_pieces(keyring, microsoft, monkeypatch):
    app = signing.App(CLIENT_ID, f"{microsoft.url}/common", ("Calendars.Read",))
    await vault.save("outlook", signing.finish(app, signing.begin(app)).cache)
    before = await keychain.keyring_names()
    monkeypatch.setattr(signing, "SAVED_EVERY_SECONDS", -1)

    await asyncio.to_thread(signing.renew, app, "outlook")
    assert await keychain.keyring_names() == [name.replace(".a", ".b") for name in before] != before
    assert microsoft.refresh_token in await vault.load("outlook")


async def test_a_wrong_client_id_and_a_declined_sign_in_save_nothing(kith, microsoft, keyring):
    with pytest.raises(KithError, match=r"Microsoft gave no code: AADSTS700016: No such app\. Check the client id"):
        await sign_in(kith, Calendar(**microsoft.entry("source", client_id="wrong")))
    microsoft.user_says = "authorization_declined"
    with pytest.raises(KithError, match="was declined"):
        await sign_in(kith, Calendar(**microsoft.entry("source")))
    assert (kith.engine.settings.now.calendars, await keychain.keyring_names()) == ((), [])


async def test_events_come_page_by_page_through_throttling(kith, microsoft, signed_in):
    teams = "https://teams.microsoft.com/l/meetup-join/1"
    microsoft.add_event("Off", "2027-03-01T00:00", "2027-03-02T00:00", isAllDay=True, showAs="free")
    microsoft.add_event("Cancelled", "2027-03-01T09:00", "2027-03-01T10:00", isCancelled=True)
    microsoft.add_event("Declined", "2027-03-01T09:00", "2027-03-01T10:00", responseStatus={"response": "declined"})
    microsoft.add_event("Broken", "2027-03-01T9", "2027-03-01T10:00")
    microsoft.add_event("Review", "2027-03-01T13:00", "2027-03-01T14:00", onlineMeeting={"joinUrl": teams})
    microsoft.add_event("Far off", "2029-05-01T13:00", "2029-05-01T14:00")
    microsoft.troubles = [(429, {}, {"Retry-After": 0}), (503, {}, {"Retry-After": 0})]
    sources = await set_up(kith, calendars=[microsoft.entry("source")])

    off, review = await sources.events(kith.clock.now(), kith.at("23:00"))
    assert (off.day, off.free, kith.on_the_wall(off.end)) == (date(2027, 3, 1), True, "2027-03-02T00:00")
    assert (kith.on_the_wall(review.start), review.link) == ("2027-03-01T14:00", teams)
    assert (await sources.standing())[0].warnings == ("“Broken” was left out: its times cannot be read.",)
    assert not (await sources.refresh()).changed
    assert [each.title for each in await kith.engine.agenda.days(start="2029-05-01")] == ["Far off"]

    microsoft.troubles = [(429, {}, {"Retry-After": 900})]
    await sources.refresh()
    assert "is busy" in (await sources.standing())[0].failure
    assert len(await sources.events(kith.clock.now(), kith.at("23:00"))) == 2


async def test_mail_is_incremental_and_only_ever_read(kith, microsoft, signed_in):
    for number in range(5):
        microsoft.receive(f"Old {number}", isRead=number < 3)
    sources = await set_up(kith, mailboxes=[microsoft.entry("host", vips=["boss@example.org"])])
    assert (len(await sources.mail(backlog=True)), await sources.unread_count()) == (5, 2)

    microsoft.receive("Offers", internetMessageHeaders=[{"name": "List-Unsubscribe", "value": "<x>"}])
    microsoft.receive("Call me", "Boss@example.org")
    del microsoft.asked[:]
    await sources.refresh()

    news = [(each.subject, each.vip, each.bulk) for each in await sources.mail(backlog=False)]
    assert news == [("Call me", True, False), ("Offers", False, True)]
    assert sum("subject" in asked.query["$select"] for asked in microsoft.asked) == 1
    assert {asked.method for asked in microsoft.asked} == {"GET"}


async def test_a_paging_link_to_another_server_never_gets_the_token(kith, microsoft, signed_in, authority):
    for number in range(3):
        microsoft.receive(f"No. {number}")
    with ScriptedWeb(lambda _: (200, {"value": []}), authority) as other:
        microsoft.links_to = other.url
        [standing] = await (await set_up(kith, mailboxes=[microsoft.entry("host")])).standing()
    assert ("another server" in standing.failure, other.asked) == (True, [])
