"""CalDAV, against a real Radicale."""

from datetime import timedelta
from urllib.parse import quote

import pytest

from app.sources.calendar import caldav
from tests.support.calendars import event, set_up
from tests.support.dovecot import PASSWORD
from tests.support.radicale import Radicale


@pytest.fixture(scope="module")
def radicale(tmp_path_factory):
    with Radicale(tmp_path_factory.mktemp("radicale")) as server:
        yield server


@pytest.fixture
def dav(radicale, monkeypatch):
    monkeypatch.setenv("KITH_SECRET_DAV", PASSWORD)
    account = radicale.account()
    account.make("Work")
    account.put("Work/lunch.ics", event("Lunch", "20270301T110000Z"))
    return account


async def titles(kith):
    return [each.title for each in await kith.engine.sources.events(kith.clock.now(), kith.at(timedelta(days=2)))]


async def test_every_calendar_is_found_from_the_servers_root_and_followed(kith, dav, children, monkeypatch):
    dav.make("Home")
    dav.make("Chores", holding="VTODO")
    dav.put("Home/with%20space.ics", event("Yoga", "20270301T180000Z", "RRULE:FREQ=DAILY"))
    dav.put("Work/no.ics", event("Declined", "20270301T120000Z", f"ATTENDEE;PARTSTAT=DECLINED:mailto:{dav.user}"))
    sources = await set_up(kith, calendars=[dav.entry()])
    assert await titles(kith) == ["Lunch", "Yoga", "Yoga"]

    asked, ask = [], caldav._ask
    monkeypatch.setattr(caldav, "_ask", lambda *given, **named: asked.append(1) or ask(*given, **named))
    assert (not (await sources.refresh()).changed, len(asked), len(children)) == (True, 1, 1)

    dav.send("DELETE", "Home/with%20space.ics")
    dav.put("Work/lunch.ics", event("Long lunch", "20270301T110000Z", uid="Lunch"))
    await sources.refresh()
    assert await titles(kith) == ["Long lunch"]

    # The CalDAV user still counts as the user's address where the copy is read again.
    assert [each.title for each in await kith.engine.agenda.days(start="2027-03-01", days=400)] == ["Long lunch"]


async def test_one_calendar_by_its_address_with_the_login_in_it(kith, dav):
    dav.make("Home")
    dav.put("Home/yoga.ics", event("Yoga", "20270301T180000Z"))
    address = dav.server.url.replace("//", f"//{quote(dav.user)}:{quote(PASSWORD)}@") + f"/{dav.user}/Work"
    [standing] = await (await set_up(kith, calendars=[{"source": address}])).standing()
    assert (standing.name, standing.status, await titles(kith)) == ("Work", "ok", ["Lunch"])
    assert "horse" not in str(standing)


async def test_a_wrong_password_asks_once_and_keeps_the_events(kith, dav, monkeypatch):
    sources = await set_up(kith, calendars=[dav.entry(name="Office")])
    monkeypatch.setenv("KITH_SECRET_DAV", "wrong")
    await kith.until(timedelta(minutes=30))

    [notice] = await kith.inbox()
    assert "“Office” cannot be read. 127.0.0.1 refused the password" in notice.text
    assert ((await sources.standing())[0].status, await titles(kith)) == ("refused", ["Lunch"])

    monkeypatch.setenv("KITH_SECRET_DAV", PASSWORD)
    await kith.until(timedelta(minutes=5))
    assert (await sources.standing())[0].status == "ok"
