"""Asking Graph, page by page, at the pace that it allows."""

import asyncio
import json
from collections.abc import AsyncGenerator
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from app.base.children.apart import in_thread
from app.base.errors import KithError
from app.sources.attempt import Attempt
from app.sources.errors import Busy, Refused
from app.sources.microsoft.signing import SIGN_IN_REMEDY
from app.sources.web import Response, exchange, unexpected

MAX_PAGES = 200
MAX_TRIES = 4
Json = dict[str, Any]
_PREFER = 'IdType="ImmutableId", outlook.timezone="UTC"'


class Graph:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._root = attempt.source.entry.graph.rstrip("/")
        self._deadline = attempt.deadline()

    async def get(self, path: str, query: Json) -> Json:
        return await self._get(f"{self._root}/{path}?{urlencode(query, safe='$,', quote_via=quote)}")

    async def pages(self, path: str, query: Json) -> AsyncGenerator[list[Json], None]:
        page = await self.get(path, query)
        for _ in range(MAX_PAGES):
            if not isinstance(page.get("value"), list):
                raise _garbled()
            yield page["value"]
            if not (following := page.get("@odata.nextLink")):
                return
            if urlsplit(following)[:2] != urlsplit(self._root)[:2]:
                raise KithError("Graph pointed at another server, which Kith does not trust with the sign-in.")
            page = await self._get(following)
        raise KithError(f"Graph gave more than the limit of {MAX_PAGES} pages.")

    async def _get(self, url: str) -> Json:
        response = await self._paced(url, anew=False)
        if response.status == 401:
            response = await self._paced(url, anew=True)
        if response.status in (401, 403):
            raise Refused(f"Microsoft does not let Kith read this {self._attempt.source.kind}.", SIGN_IN_REMEDY)
        if response.status == 404:
            raise KithError(f"That Microsoft account has no {self._attempt.source.kind}.")
        if response.status != 200:
            raise KithError(f"Graph answered with the error {response.status}.", "Kith will try again.")
        try:
            answer = await in_thread(json.loads, response.body)
        except (ValueError, RecursionError):
            raise _garbled() from None
        if not isinstance(answer, dict):
            raise _garbled()
        return answer

    async def _paced(self, url: str, *, anew: bool) -> Response:
        headers = {
            "Authorization": f"Bearer {await self._attempt.token(self._attempt.source, anew)}",
            "Prefer": _PREFER,
        }
        for tries in range(1, MAX_TRIES + 1):
            response = await in_thread(exchange, "GET", url, headers, None, self._deadline)
            if response.status not in (429, 503):
                break
            busy = unexpected(response)
            assert isinstance(busy, Busy)
            if tries == MAX_TRIES or busy.seconds >= self._deadline.left() / 2:
                raise busy
            await asyncio.sleep(busy.seconds)
        return response


def _garbled() -> KithError:
    return KithError("Graph's answer is garbled.", "Kith will try again.")
