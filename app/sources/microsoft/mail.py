"""The inbox of a Microsoft account. Kith only ever sends GET, with a permission that can change nothing."""

from collections.abc import Container
from contextlib import aclosing
from datetime import UTC, datetime

from app.sources.attempt import Attempt
from app.sources.mail.headers import Header, header
from app.sources.mail.listing import KEPT, OLD_SECONDS, Listing
from app.sources.microsoft.graph import Graph, Json

PAGE = 50
_INBOX = "me/mailFolders/inbox"
_FIELDS = "id,from,subject,receivedDateTime,internetMessageId,internetMessageHeaders"
_NEWEST_FIRST = {"$orderby": "receivedDateTime desc"}


async def pull_graph_mail(attempt: Attempt, known: Container[str]) -> Listing:
    graph, cursor = Graph(attempt), attempt.cursor
    folder = await graph.get(_INBOX, {"$select": "id,unreadItemCount"})
    recent: dict[str, bool] = {}
    async with aclosing(
        graph.pages(f"{_INBOX}/messages", {"$select": "id,isRead", "$top": KEPT, **_NEWEST_FIRST})
    ) as pages:
        async for page in pages:
            recent |= {each["id"]: not each.get("isRead") for each in page[: KEPT - len(recent)]}
            if len(recent) >= KEPT:
                break
    fresh = await _headers(graph, list(recent), known)
    # Another folder is another account's, whose mail is all backlog.
    newest = cursor.get("newest") if cursor.get("folder") == folder.get("id") else None
    # What lies below all the known mail has only slid into view. Mail can be delivered a little out of order.
    above = set(list(recent)[: max((place for place, ref in enumerate(recent) if ref in known), default=0)])
    arrived = frozenset(
        each.ref
        for each in fresh
        if newest is not None and newest - each.at.timestamp() < (OLD_SECONDS if each.ref in above else 1)
    )
    after = {"folder": folder.get("id"), "newest": max([newest or 0, *(each.at.timestamp() for each in fresh)])}
    return Listing(after, int(folder.get("unreadItemCount") or 0), recent, fresh, arrived)


async def _headers(graph: Graph, recent: list[str], known: Container[str]) -> list[Header]:
    """New mail is at the top, and what a deletion lets slide into view is at the bottom. Each costs one page."""
    found: dict[str, Header] = {}
    asked_until = 0
    for place, ref in enumerate(recent):
        if ref not in known and ref not in found and place >= asked_until:
            query = {"$select": _FIELDS, "$top": PAGE, "$skip": place, **_NEWEST_FIRST}
            page = (await graph.get(f"{_INBOX}/messages", query)).get("value") or []
            found |= {each["id"]: _header(each) for each in page}
            asked_until = place + len(page)
    return [found[ref] for ref in recent if ref in found and ref not in known]


def _header(mail: Json) -> Header:
    fields = {each["name"].lower(): each.get("value") or "" for each in mail.get("internetMessageHeaders") or []}
    fields["message-id"] = mail.get("internetMessageId") or ""
    sender = (mail.get("from") or {}).get("emailAddress") or {}
    at = datetime.fromisoformat(mail.get("receivedDateTime") or "1970-01-01T00:00Z").astimezone(UTC)
    name, address = sender.get("name") or "", sender.get("address") or ""
    return header(mail["id"], fields, at, name=name, address=address, subject=mail.get("subject") or "")
