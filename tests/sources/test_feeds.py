"""Calendars on the web, against a scripted server, and how their failures are told."""

import asyncio
import gzip
import logging
from datetime import timedelta
from hashlib import md5
from urllib.request import parse_http_list, parse_keqv_list

import pytest

from app.base.errors import KithError
from app.base.network import Deadline
from app.sources import web
from app.sources.address import address_in
from tests.support.calendars import calendar, event, set_up
from tests.support.certificates import Authority
from tests.support.scripted_web import ScriptedWeb
from tests.support.virtual import once
from tests.support.waiting import eventually

TOKEN = "private-9f8e7d6c5b4a3210"
LUNCH, DINNER = (event(name, f"20270301T{hour}0000") for name, hour in (("Lunch", 12), ("Dinner", 19)))
MINUTE = timedelta(minutes=1)
pytestmark = pytest.mark.usefixtures("children")


class Feed(ScriptedWeb):
    gives = (200, calendar(LUNCH))

    def answer(self, asked):
        if self.gives is None:
            self.closing.wait()
        return self.gives(asked) if callable(self.gives) else self.gives

    @property
    def address(self):
        return f"{self.url}/{TOKEN}/basic.ics"


@pytest.fixture
def feed():
    with Feed() as server:
        yield server


async def titles(kith):
    return [
        each.title
        for each in await kith.engine.sources.events(kith.at("2027-03-01T00:00"), kith.at("2027-03-02T00:00"))
    ]


async def test_a_webcal_feed_is_asked_only_whether_it_has_changed(kith, authority, children):
    with Feed(authority=authority) as feed:
        packed = 200, gzip.compress(calendar(LUNCH).encode()), {"ETag": '"1"', "Content-Encoding": "gzip"}
        feed.gives = lambda asked: (304, "") if asked.headers["If-None-Match"] == '"1"' else packed
        sources = await set_up(kith, calendars=[{"source": feed.address.replace("https", "webcal")}])
        await kith.until(10 * MINUTE)

    assert [asked.headers["If-None-Match"] for asked in feed.asked] == [None, '"1"', '"1"']
    assert (await titles(kith), len(children), (await sources.standing())[0].stale) == (["Lunch"], 1, False)


async def test_a_feed_that_only_restamps_and_shuffles_its_events_is_not_read_again(kith, feed, children):
    def stamped(second, *events):
        return 200, calendar(*events).replace("UID", f"DTSTAMP:20270301T0000{second}Z\r\nUID")

    feed.gives = stamped(10, LUNCH, DINNER)
    sources = await set_up(kith, calendars=[{"source": feed.address}])
    feed.gives = stamped(20, DINNER, LUNCH)
    assert (not (await sources.refresh()).changed, len(children)) == (True, 1)
    feed.gives = stamped(30, DINNER)
    assert ((await sources.refresh()).calendars, await titles(kith)) == (True, ["Dinner"])


async def test_an_outage_is_told_once_even_across_a_restart_and_never_shows_the_token(kith, feed, caplog):
    caplog.set_level(logging.DEBUG, "app")
    feed.gives = 200, calendar(f"X-WR-CALNAME:{feed.address}", f"SOURCE:{feed.address}", LUNCH)
    await set_up(kith, calendars=[{"source": feed.address, "name": "Team"}])
    feed.gives = 404, f"No {TOKEN} here"
    await kith.until(30 * MINUTE)
    await kith.off_until(timedelta(hours=1))
    await kith.until(30 * MINUTE)

    [notice] = await kith.inbox()
    assert notice.text.startswith(
        "The calendar “Team” cannot be read. 127.0.0.1 has no calendar at that address (404)."
    )
    assert (notice.source, await titles(kith), kith.voice.heard) == ("upkeep", ["Lunch"], [])
    shown = f"{await kith.engine.sources.standing()} {await kith.check('sources')}"

    feed.gives = 200, calendar(DINNER)
    await kith.until(10 * MINUTE)
    assert ([each.state for each in await kith.inbox()], await titles(kith)) == (["expired"], ["Dinner"])
    assert (caplog.text.count("cannot be read"), caplog.text.count("can be read again")) == (1, 1)
    assert TOKEN not in shown + caplog.text
    assert not any(TOKEN.encode() in file.read_bytes() for file in kith.home.data.glob("kith.db*"))


async def test_a_laptop_that_wakes_without_its_network_says_nothing_and_tries_again_in_a_minute(kith, feed):
    sources = await set_up(kith, calendars=[{"source": feed.address}])
    feed.gives = 502, ""
    for _ in range(5):
        await kith.asleep_until(timedelta(hours=2, seconds=10))
    assert (await sources.standing())[0].stale

    feed.gives = 200, calendar(LUNCH)
    await kith.until(MINUTE)
    assert ((await sources.standing())[0].stale, await kith.inbox()) == (False, [])


async def test_a_slow_server_delays_neither_a_reminder_nor_the_quit(kith, feed):
    await set_up(kith, calendars=[{"source": feed.address, "timeout_seconds": 600}])
    await kith.add("Take the pills", once("2027-03-01T08:06"))
    feed.gives = None

    kith.clock.jump(to=kith.at("08:05"))
    await eventually(lambda: len(feed.asked) == 2, "the refresh to begin")
    kith.clock.jump(to=kith.at("08:06"))
    await eventually(lambda: kith.screen.heard, "the reminder")
    assert not kith.engine.runner.actions.busy
    await asyncio.wait_for(kith.stop(), 15)


@pytest.mark.parametrize(
    ("gives", "failure"),
    [
        (None, "did not answer"),
        ((200, "<html>Welcome to the hotel's network</html>"), "What 127.0.0.1 sent is not a calendar."),
        ((200, "BEGIN:VCALENDAR", {"Content-Length": 999}), "cut off or garbled"),
        ((200, "", {"Content-Length": web.MAX_BYTES + 1}), "more than the limit of 32 MB"),
        ((200, gzip.compress(bytes(web.MAX_BYTES + 1), 1), {"Content-Encoding": "gzip"}), "more than the limit"),
        ((302, "", {"Location": "/again"}), "redirects in circles"),
    ],
    ids=range(6),
)
async def test_a_bad_answer_is_a_failure_and_no_empty_calendar(kith, feed, gives, failure):
    feed.gives = gives
    entry = {"source": feed.address, "timeout_seconds": 60 if gives else 1}
    [standing] = await (await set_up(kith, calendars=[entry])).standing()
    assert (failure in standing.failure, standing.stale, len(await kith.inbox())) == (True, True, 1), standing


async def test_a_server_that_asks_for_a_rest_gets_it(kith, feed):
    feed.gives = 429, "", {"Retry-After": 1200}
    await set_up(kith, calendars=[{"source": feed.address}])
    await kith.until(19 * MINUTE)
    assert len(feed.asked) == 1
    await kith.until(MINUTE)
    assert len(feed.asked) == 2


async def test_an_untrusted_certificate_is_refused(kith, tmp_path):
    with Feed(authority=Authority(tmp_path)) as feed:
        [standing] = await (await set_up(kith, calendars=[{"source": feed.address}])).standing()
    assert ("is not trusted" in standing.failure, feed.asked) == (True, [])


def test_the_systems_proxy_is_used(monkeypatch):
    for name in ("no_proxy", "NO_PROXY", "HTTPS_PROXY"):
        monkeypatch.delenv(name, raising=False)
    with ScriptedWeb(lambda _: (403, "")) as proxy:
        monkeypatch.setenv("https_proxy", proxy.url)
        with pytest.raises(KithError, match=r"calendar\.invalid cannot be reached"):
            web.exchange("GET", "https://calendar.invalid/a.ics", {}, None, Deadline(20))
    assert [asked.method for asked in proxy.asked] == ["CONNECT"]


def test_a_password_goes_to_no_other_server(feed):
    with Feed() as other:
        feed.gives = 302, "", {"Location": other.address}
        with pytest.raises(KithError, match="pointed at another server"):
            web.Server(feed.url, Deadline(20), web.Login("sam", "pw")).ask("GET", feed.url, {})
    assert other.asked == []
    assert web.is_within("https://p42-caldav.icloud.com:443/1/", "https://caldav.icloud.com/")
    assert not web.is_within("https://noticloud.com/", "https://caldav.icloud.com/")


def test_a_server_that_wants_digest_gets_it(feed):
    def gives(asked):
        kind, _, rest = asked.headers["Authorization"].partition(" ")
        if kind != "Digest":
            return 401, "", {"WWW-Authenticate": 'Digest realm="dav", nonce="n"'}
        one, two = (md5(each).hexdigest() for each in (b"sam:dav:pw", b"GET:/a"))
        right = parse_keqv_list(parse_http_list(rest))["response"] == md5(f"{one}:n:{two}".encode()).hexdigest()
        return 200 if right else 401, ""

    feed.gives = gives
    assert web.Server(feed.url, Deadline(20), web.Login("sam", "pw")).ask("GET", f"{feed.url}/a", {}).status == 200


def test_addresses_as_people_paste_them():
    for text in ("webcal://example.org/a.ics", "<WEBCALS://example.org/a.ics>", "example.org/a.ics"):
        assert address_in(text).url == "https://example.org/a.ics"
    assert [address_in(text) for text in ("work.ics", "~/a.ics", "C:/a.ics", "file:///a.ics")] == [None] * 4
    with pytest.raises(KithError, match="without encryption"):
        web.host_of("http://example.org/a.ics")
