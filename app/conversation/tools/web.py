"""The tools that read the web."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import lru_cache
from importlib import import_module

from app.autonomy.action import Action
from app.base.errors import BadInput, KithError
from app.base.live_settings import LiveSettings
from app.base.text import one_line
from app.conversation.tools.tool import Intent, Result, Scene, Tool, tool

MAX_QUERY = 200
CATEGORIES = ("routine_checks",)
LOCAL_ONLY = "Kith is set to local only, so it does not use the web."


def web_tools(settings: LiveSettings) -> list[Tool]:
    return [] if settings.now.model.local_only else list(_tools(settings))


@lru_cache(maxsize=1)
def _tools(settings: LiveSettings) -> tuple[Tool, ...]:
    async def web_search(scene: Scene, *, query: str) -> Intent:
        """Search the web."""
        if len(query) > MAX_QUERY:
            raise BadInput(f"The query is longer than the limit of {MAX_QUERY} characters.", "Use a few keywords.")
        if not (words := one_line(query)):
            raise BadInput("The query is empty.")
        action = Action("web_search", "Search the web", words, CATEGORIES)
        return Intent(action, lambda: _online(settings, lambda: _search(words, settings.now.web.searxng_url)))

    async def web_fetch(scene: Scene, *, url: str) -> Intent:
        """Read a web page."""
        await asyncio.to_thread(import_module, "app.conversation.web.address")
        from app.conversation.web.address import check_spelling, was_given, web_address

        address = web_address(url)
        check_spelling(address, settings.now.web.allowed_hosts)
        guarded = not was_given(address, scene.addresses)
        action = Action("web_fetch", "Read a web page", str(address), CATEGORIES, guarded=guarded)
        return Intent(action, lambda: _online(settings, lambda: _fetch(url, settings.now.web.allowed_hosts)))

    return tool(web_search), tool(web_fetch)


async def _online(settings: LiveSettings, use: Callable[[], Awaitable[Result]]) -> Result:
    if settings.now.model.local_only:
        return Result(LOCAL_ONLY, failed=True)
    await asyncio.to_thread(import_module, "app.conversation.web.download")
    try:
        return await use()
    except KithError as error:
        # It may name what a server chose, such as the target of a redirect.
        return Result(str(error), failed=True, outside=True)


async def _fetch(url: str, allowed: tuple[str, ...]) -> Result:
    from app.conversation.web.address import web_address
    from app.conversation.web.page import read_page

    page = await read_page(web_address(url), allowed)
    heading = f"Title: {page.title}\n" if page.title else ""
    ending = "\n\n[The page goes on.]" if page.cut else ""
    return Result(f"{heading}Source: {page.address}\n\n{page.text}{ending}", outside=True, sources=(page.address,))


async def _search(query: str, searxng_url: str) -> Result:
    from app.conversation.web.search import search

    if not (hits := await search(query, searxng_url)):
        return Result("The search found nothing.")
    text = "\n\n".join(f"{hit.title}\n{hit.address}\n{hit.snippet}".rstrip() for hit in hits)
    return Result(text, outside=True, addresses=tuple(hit.address for hit in hits))
