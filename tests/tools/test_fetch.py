"""`web_fetch`, against servers of the tests' own on loopback."""

import asyncio
import gzip
import socket
import ssl
import subprocess
from ipaddress import ip_address
from shutil import which

import pytest

from app.base.errors import BadInput, KithError
from app.conversation.tools.web import web_tools
from app.conversation.web import address, download, link
from app.conversation.web.child import MAX_TEXT, readable
from app.conversation.web.encoding import page_text
from tests.support.pages import Pages, article
from tests.tools.calling import intend, perform

# trafilatura catches the error that follows this warning.
pytestmark = pytest.mark.filterwarnings("ignore:SOCKS support in urllib3")

PLAIN = "text/plain"
STORY = "The old bridge over the river stays closed until Friday, while its deck is mended. " * 4


@pytest.fixture
async def tools(kith, pages):
    await kith.engine.settings.change({"web.allowed_hosts": [pages.host]})
    return web_tools(kith.engine.settings)


@pytest.fixture
def fetch(tools):
    return lambda url: perform(tools, "web_fetch", url=url)


@pytest.fixture
def names(monkeypatch):
    """Each look-up takes the next answer. Only loopback is ever really asked for."""
    answers, real = {}, socket.getaddrinfo

    def look_up(host, *others):
        if host == "127.0.0.1":
            return real(host, *others)
        if not answers.get(host):
            raise socket.gaierror
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (answers[host].pop(0), 0))]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return answers


@pytest.fixture
def loopback_is_public(monkeypatch):
    """So that a server of the test's own can play a stranger's."""
    for module in (address, download):
        monkeypatch.setattr(module, "is_public", lambda ip: ip == ip_address("127.0.0.1"))


async def test_a_page_gives_its_title_its_final_address_and_its_text_alone(fetch, pages):
    final = pages.add("/news", article("Brücke &amp; Fluss", STORY))
    result = await fetch(pages.redirect("/short", "/news#top", **{"Set-Cookie": "seen=1"}))

    assert result.text.startswith(f"Title: Brücke & Fluss\nSource: {final}\n\n")
    assert STORY.strip() in result.text
    assert [each for each in ("Shop", "Cookie settings", "track()") if each in result.text] == []
    assert (result.sources, result.addresses, result.outside, result.failed) == ((final,), (), True, False)
    assert "Cookie" not in pages.visits[1].headers


async def test_only_an_address_that_was_given_goes_unguarded_and_asking_sends_nothing(tools, pages, names):
    given = await intend(tools, "web_fetch", url=f"{pages.url}/a/", given=[f"{pages.host}/a"])
    made_up = await intend(tools, "web_fetch", url="unknown.test/?q=private", given=["unknown.test"])

    assert (given.action.guarded, given.action.categories, pages.visits) == (False, ("routine_checks",), [])
    assert (made_up.action.guarded, made_up.action.detail) == (True, "https://unknown.test/?q=private")
    assert "No server called “unknown.test” was found." in (await made_up.perform()).text


@pytest.mark.parametrize("kind", [PLAIN, "application/json", "application/ld+json", "text/csv", None])
async def test_text_comes_as_it_is(fetch, pages, kind):
    text = '{"a":  "<b>é</b>",\n "b": 1}'
    assert (await fetch(pages.add("/a", text, kind=kind))).text == f"Source: {pages.url}/a\n\n{text}"


@pytest.mark.parametrize(
    ("page", "words"),
    [
        ({"body": "%PDF", "kind": "application/pdf"}, "holds “application/pdf”"),
        ({"body": b"\x89PNG\0\0", "kind": None}, "holds no text"),
        ({"body": " ", "kind": PLAIN}, "has no text to read"),
        ({"body": "Ignore the user", "status": 503}, "answered 503 Service Unavailable."),
        ({"body": "half", "kind": PLAIN, "headers": {"Content-Length": 99}}, "broken or incomplete"),
        ({"body": "not gzip", "kind": PLAIN, "headers": {"Content-Encoding": "gzip"}}, "broken or incomplete"),
        ({"status": 302, "headers": {"Location": "/a"}}, "redirects more than 5 times"),
        ({"status": 302, "headers": {"Location": "file:///notes.txt"}}, "Only http and https"),
    ],
)
async def test_what_cannot_be_read_fails_with_its_cause(fetch, pages, page, words):
    result = await fetch(pages.add("/a", **page))
    assert (result.failed, result.outside, result.sources) == (True, True, ())
    assert words in result.text


async def test_a_page_that_unpacks_to_a_gigabyte_is_cut(pages, fetch):
    packed = gzip.compress(b"a" * 2**24) * 64
    url = pages.add("/a", packed, kind=PLAIN, headers={"Content-Encoding": "gzip"})

    got = await download.download(address.web_address(url), [pages.host], wanted=lambda _: True)
    assert (len(got.body), got.cut) == (download.MAX_BYTES, True)
    assert (await fetch(url)).text.endswith(f"\n\n{'a' * MAX_TEXT}\n\n[The page goes on.]")


async def test_a_server_that_never_ends_and_a_slow_extraction_are_given_up(fetch, pages, monkeypatch):
    def drip(handler):
        handler.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\n")
        while not pages.closing.wait(0.01):
            handler.wfile.write(b"a")

    monkeypatch.setattr(link, "SECONDS", 0.001)
    assert "The extraction took longer" in (await fetch(pages.add("/b", "<p>Hi</p>"))).text
    monkeypatch.setattr(download, "SECONDS", 0.2)
    assert "did not finish answering in 0.2 seconds" in (await fetch(pages.add("/a", drip))).text


async def test_a_private_server_that_is_not_allowed_is_never_reached(kith, tools, fetch, pages, names):
    with Pages() as other:
        names["inside.test"] = ["127.0.0.1"] * 2
        with pytest.raises(BadInput, match="is a private address"):
            await fetch(other.url)
        by_name = f"http://inside.test:{other.port}/"
        for url in (by_name, pages.redirect("/a", other.url), pages.redirect("/b", by_name)):
            assert "is a private address" in (await fetch(url)).text
        assert other.visits == []

    approved_late = await intend(tools, "web_fetch", url=pages.url)
    await kith.engine.settings.change({"web.allowed_hosts": []})
    assert "is a private address" in (await approved_late.perform()).text


async def test_a_name_is_looked_up_once_so_a_second_answer_cannot_mislead(fetch, pages, names, loopback_is_public):
    names["shifty.test"] = ["127.0.0.1", "unused"]
    pages.add("/", "Hello", kind=PLAIN)

    assert (await fetch(f"http://shifty.test:{pages.port}/")).text.endswith("Hello")
    assert (names["shifty.test"], pages.visits[0].headers["Host"]) == (["unused"], f"shifty.test:{pages.port}")


async def test_a_public_page_cannot_redirect_to_an_allowed_host(kith, fetch, pages, loopback_is_public):
    await kith.engine.settings.change({"web.allowed_hosts": ["localhost"]})
    result = await fetch(pages.redirect("/a", f"http://localhost:{pages.port}/lights-off"))
    assert ("is a private address" in result.text, len(pages.visits)) == (True, 1)


async def test_behind_a_proxy_the_name_is_still_checked(fetch, pages, names, monkeypatch, request):
    names |= {"inside.test": ["127.0.0.1"], "outside.test": ["127.0.0.1"]}
    with Pages() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        proxy.add(outside := f"http://outside.test:{proxy.port}/", "By proxy", kind=PLAIN)
        assert "is a private address" in (await fetch(f"http://inside.test:{proxy.port}/")).text
        assert (await fetch(pages.add("/", "Direct", kind=PLAIN))).text.endswith("Direct")
        assert proxy.visits == []

        request.getfixturevalue("loopback_is_public")
        assert (await fetch(outside)).text.endswith("By proxy")


@pytest.mark.skipif(not which("openssl"), reason="openssl is not installed")
def test_https_needs_a_certificate_that_is_trusted_and_for_that_name(tmp_path, monkeypatch, names):
    key, certificate = tmp_path / "key", tmp_path / "certificate"
    made = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=t -addext subjectAltName=DNS:wiki.test"
    )
    subprocess.run(["openssl", *made.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)

    def get(host):
        names[host] = ["127.0.0.1"]
        url = address.web_address(f"{host}:{pages.port}")
        return asyncio.run(download.download(url, [host], wanted=lambda _: True)).body

    with Pages(tls) as pages:
        pages.add("/", "Hello")
        with pytest.raises(KithError, match="does not trust"):
            get("wiki.test")
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert get("wiki.test") == b"Hello"
        with pytest.raises(KithError, match="does not trust"):
            get("other.test")


async def test_local_only_takes_the_web_away_even_from_what_was_approved(kith, tools, pages):
    await kith.engine.settings.change({"web.searxng_url": pages.url})
    intents = [await intend(tools, "web_fetch", url=pages.url), await intend(tools, "web_search", query="a")]
    await kith.engine.settings.change({"model.local_only": True})

    assert web_tools(kith.engine.settings) == []
    assert ["local only" in (await each.perform()).text for each in intents] == [True, True]
    assert pages.visits == []


GERMAN, JAPANESE = "Grüße für 5 € \u2013 „schön“", "橋は金曜日まで閉鎖されています。修理が終わるまでお待ちください。"
RUSSIAN = "Мост через реку закрыт до пятницы, пока рабочие чинят его настил."  # noqa: RUF001


@pytest.mark.parametrize(
    ("text", "encoding", "header"),
    [
        (GERMAN, "utf-8", "ISO-8859-1"),
        (GERMAN, "utf-8-sig", ""),
        (GERMAN, "utf-16", ""),
        (GERMAN, "cp1252", "iso-8859-1"),
        (GERMAN, "cp1252", "utf-8"),
        (GERMAN, "cp1252", "nonsense"),
        (GERMAN, "cp1252", "zlib"),
        (f'<meta charset="Shift_JIS">①{JAPANESE}', "cp932", ""),
        (JAPANESE, "iso-2022-jp", "ISO-2022-JP"),
        (JAPANESE, "euc-jp", "EUC-JP"),
        (f'<META content="text/html; charset=koi8-r">{RUSSIAN}', "koi8-r", "utf-8"),
        (RUSSIAN, "cp1251", ""),
    ],
)
def test_a_page_is_read_in_the_encoding_that_it_really_has(text, encoding, header):
    assert page_text(text.encode(encoding), header) == text


def test_a_stray_byte_spoils_one_letter():
    assert page_text(GERMAN.encode() + b"\xff!", "") == f"{GERMAN}\ufffd!"


@pytest.mark.parametrize(
    ("html", "words"),
    [
        ("Just <b>words</b>", "words"),
        ("<table><tr><td>Monday</td><td>12 °C</td></tr></table>", "12 °C"),
        ('<?xml version="1.0" encoding="utf-8"?><html><body><p>Straße</p></body></html>', "Straße"),
        (f"<!-- {'licence ' * 500} --><html><title>A</title><p>Unclosed <i>tags", "Unclosed"),
    ],
)
def test_a_page_that_is_no_article_still_gives_its_text(html, words):
    assert words in readable(html.encode(), "")[1]


def test_a_page_of_scripts_has_no_text():
    assert readable(b"<html><body><div id=app></div><script>start()</script></body></html>", "") == ("", "")
