"""`web_search`, with a loopback server in the place of SearXNG, and of DuckDuckGo behind the real ddgs."""

import json
import socket
import sys
from pathlib import Path

import pytest

from app.base.errors import BadInput
from app.conversation.tools.web import web_tools
from app.conversation.web import link
from tests.tools.calling import intend, perform

BRIDGE = {"url": "https://news.test/bridge", "title": "The\nbridge", "content": "Closed until Friday."}
DUCK = """<html><body><div class="result"><div class="links_main result__body">
<h2><a href="https://news.test/bridge">The bridge</a></h2>
<a class="result__snippet" href="https://news.test/bridge">Closed until <b>Friday</b>.</a></div></div></body></html>"""
FOUND = "The bridge\nhttps://news.test/bridge\nClosed until Friday."


@pytest.fixture
async def search(kith, monkeypatch, pages):
    """No test reaches the usual engines of ddgs."""
    child = (sys.executable, "-P", str(Path(__file__).with_name("loopback_ddgs.py")))
    monkeypatch.setattr(link, "CHILD", (*child, f"{pages.url}/html"))
    return lambda query="bridge": perform(web_tools(kith.engine.settings), "web_search", query=query)


@pytest.fixture
async def searxng(kith, pages):
    await kith.engine.settings.change({"web.searxng_url": f"{pages.url}/searx/"})
    return lambda answer, **more: pages.add("/searx/search", json.dumps(answer), kind="application/json", **more)


async def test_searxng_is_asked_and_its_results_are_outside_text(search, searxng, pages):
    others = [{"url": f"https://news.test/{number}", "content": None} for number in range(20)]
    searxng({"results": [BRIDGE, BRIDGE, {"url": "javascript:x()"}, {"title": "No address"}, 7, *others]})
    result = await search("Brücke & format=csv")

    assert pages.visits[0].path == "/searx/search?q=Br%C3%BCcke+%26+format%3Dcsv&format=json"
    assert (result.text.startswith(FOUND), result.outside) == (True, True)
    assert result.addresses == (BRIDGE["url"], *(each["url"] for each in others[:7]))


@pytest.mark.parametrize(
    ("answer", "status", "words"),
    [
        ({"results": [], "unresponsive_engines": [["google", "CAPTCHA"]]}, 200, "no answer from its engines"),
        ("Forbidden", 403, '"json" is among search.formats'),
        ("Slow down", 429, "429 Too Many Requests"),
        ("<html>", 200, "sent no search results"),
        ({"results": None}, 200, "sent no search results"),
    ],
)
async def test_a_failure_is_never_taken_for_no_results(search, searxng, answer, status, words):
    searxng(answer, status=status)
    result = await search()
    assert (result.failed, result.text.startswith("The search failed"), words in result.text) == (True, True, True)


async def test_nothing_found_is_no_failure(search, searxng):
    searxng({"results": [], "unresponsive_engines": []})
    result = await search()
    assert (result.failed, result.text) == (False, "The search found nothing.")


async def test_ddgs_searches_and_tells_a_refusal_from_an_outage(search, pages, monkeypatch):
    pages.add("/html", DUCK)
    result = await search()
    assert (result.text, result.addresses, result.outside) == (FOUND, (BRIDGE["url"],), True)

    pages.add("/html", "Prove that you are human", status=202)
    refused = await search()
    assert (refused.failed, "may be refusing this machine" in refused.text) == (True, True)

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(link, "CHILD", (*link.CHILD[:-1], f"http://127.0.0.1:{deaf.getsockname()[1]}"))
        assert "could not be reached" in (await search()).text


async def test_a_query_is_shown_as_it_is_sent_and_cannot_be_long(kith):
    tools = web_tools(kith.engine.settings)
    action = (await intend(tools, "web_search", query=" old\nbridge ")).action
    assert (action.detail, action.categories, action.guarded) == ("old bridge", ("routine_checks",), False)
    for query, words in ((" ", "empty"), ("a" * 201, "limit of 200")):
        with pytest.raises(BadInput, match=words):
            await intend(tools, "web_search", query=query)
