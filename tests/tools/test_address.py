"""The guard on addresses. Nothing here connects, or asks a name server."""

import socket

import pytest

from app.base.errors import BadInput
from app.conversation.web.address import check_spelling, checked_ips, was_given, web_address

PRIVATE = (
    *("localhost", "LOCALHOST.", "app.localhost", "127.0.0.1", "127.1", "127.0.0.1.", "0", "0.0.0.0"),
    *("2130706433", "0x7f000001", "0177.0.0.1", "0x7f.1", "\uff11\uff12\uff17\u3002\uff10\u3002\uff10\u3002\uff11"),
    *("10.0.0.1", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "198.18.0.1", "192.0.0.8"),
    *("224.0.0.1", "240.0.0.1", "255.255.255.255"),
    *("[::1]", "[::]", "[fe80::1]", "[fc00::1]", "[fec0::1]", "[ff0e::1]", "[2001:db8::1]", "[::127.0.0.1]"),
    *("[::ffff:127.0.0.1]", "[::ffff:a00:1]", "[64:ff9b::10.0.0.1]", "[64:ff9b:1::1]", "[2002:7f00:1::]", "[2001::1]"),
)


@pytest.fixture(autouse=True)
def names(monkeypatch):
    known = {}
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_: [(0, 0, 0, "", (ip, 0)) for ip in known[host]])
    return known


@pytest.mark.parametrize("host", PRIVATE)
def test_a_private_address_is_refused_however_it_is_spelt(host):
    with pytest.raises(BadInput, match="is a private address"):
        check_spelling(web_address(f"http://{host}:8080/x"), ())


@pytest.mark.parametrize("host", ["93.184.216.34", "[2606:2800:220:1::1]", "[64:ff9b::93.184.216.34]"])
async def test_a_public_address_passes(host):
    assert len(await checked_ips(web_address(host), ())) == 1


async def test_a_name_is_judged_by_every_address_that_it_has(names):
    names |= {"public.test": ["93.184.216.34"], "mixed.test": ["93.184.216.34", "10.0.0.1"]}
    assert [str(ip) for ip in await checked_ips(web_address("public.test"), ())] == ["93.184.216.34"]
    with pytest.raises(BadInput, match=r"web\.allowed_hosts"):
        await checked_ips(web_address("mixed.test"), ())


async def test_an_allowed_host_lets_in_itself_and_no_other(names):
    names |= {name: ["10.0.0.1"] for name in ("wiki.lan", "a.wiki.lan", "nas")}
    allowed = ("wiki.lan", "nas:80", "[::1]:8123")
    for address in ("http://WIKI.lan:81", "http://nas/", "http://[0::1]:8123"):
        assert await checked_ips(web_address(address), allowed)
    for address in ("http://a.wiki.lan", "https://nas", "http://10.0.0.1", "http://[::1]:22"):
        with pytest.raises(BadInput, match="private"):
            await checked_ips(web_address(address), allowed)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("file:///notes.txt", "Only http"),
        ("javascript:alert(1)", "Only http"),
        ("https://me:pw@example.test", "password"),
        ("https://example.test@other.test", "password"),
        ("", "not a web address"),
        ("two words", "not a web address"),
        ("https://example.test:99999", "not a web address"),
        ("https://[fe80::1%25eth0]/", "not a web address"),
        ("https://example.test/a\r\nCookie: x", "not a web address"),
        ("https://example.test/" + "a" * 2000, "limit of 2,000"),
    ],
)
def test_what_is_no_plain_web_address_is_refused(text, words):
    with pytest.raises(BadInput, match=words):
        web_address(text)


@pytest.mark.parametrize(
    ("given", "asked", "same"),
    [
        ("https://example.test/a/", "https://example.test/a#top", True),
        ("example.test/a", "http://example.test/a", True),
        ("example.test:8080", "https://example.test:8080/", True),
        ("https://Example.test/Käse", "example.test/K%C3%A4se", True),
        ("https://example.test/a", "http://example.test/a", False),
        ("https://example.test/a", "https://example.test/a?note=private", False),
        ("https://example.test/a", "https://example.test/A", False),
        ("https://example.test", "https://private.example.test", False),
        ("not an address", "https://example.test", False),
    ],
)
def test_verbatim_allows_only_for_what_carries_nothing_out(given, asked, same):
    assert was_given(web_address(asked), [given]) is same
