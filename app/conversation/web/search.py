"""Searching the web, with the user's SearXNG or else with ddgs."""

import json
from contextlib import suppress
from dataclasses import dataclass
from http import HTTPStatus
from typing import Any

from app.base.errors import BadInput, KithError
from app.base.text import one_line
from app.conversation.web.address import web_address
from app.conversation.web.child import MAX_TITLE, RESULTS
from app.conversation.web.download import Refused, download
from app.conversation.web.link import in_child

MAX_SNIPPET = 400
_ENABLE_JSON = 'Check the address, and that "json" is among search.formats in its settings.yml.'


@dataclass(frozen=True, slots=True)
class Hit:
    title: str
    address: str
    snippet: str


async def search(query: str, searxng_url: str) -> list[Hit]:
    """Empty only if a search was really made and found nothing."""
    found = await _ask_searxng(query, searxng_url) if searxng_url else await in_child("search", query)
    hits: dict[str, Hit] = {}
    for each in found[: 10 * RESULTS]:
        with suppress(BadInput, KeyError, TypeError):
            address = str(web_address(str(each["url"])))
            title, snippet = str(each.get("title") or address), str(each.get("content") or "")
            hits.setdefault(
                address, Hit(one_line(title, width=MAX_TITLE), address, one_line(snippet, width=MAX_SNIPPET))
            )
    if found and not hits:
        raise KithError("The search failed: none of its results has a web address.")
    return list(hits.values())[:RESULTS]


async def _ask_searxng(query: str, server: str) -> list[Any]:
    base = web_address(server)
    url = base.with_path(base.path.rstrip("/").removesuffix("/search") + "/search").with_query(q=query, format="json")
    try:
        # The user chose this server, so it may be a private one.
        answer = json.loads((await download(url, [base.host_subcomponent or ""], wanted=lambda _: True)).body)
        results = answer["results"][:]
    except KithError as error:
        forbidden = isinstance(error, Refused) and error.status == HTTPStatus.FORBIDDEN
        raise KithError(f"The search failed: {error.title}", _ENABLE_JSON if forbidden else error.remedy) from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise KithError(f"The search failed: {base.raw_authority} sent no search results.", _ENABLE_JSON) from None
    if not results and answer.get("unresponsive_engines"):
        raise KithError("The search failed: SearXNG got no answer from its engines.", "Try again later.")
    return list(results)
