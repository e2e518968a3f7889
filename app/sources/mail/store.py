"""The stored headers."""

from collections.abc import Collection, Mapping
from datetime import datetime

from sqlalchemy import bindparam, delete, insert, select, update

from app.base.database import Transaction
from app.base.sections.sources import Mailbox
from app.sources.items import Mail
from app.sources.mail.headers import Header
from app.sources.mail.listing import Listing
from app.sources.mail.vips import Verdict, verdict
from app.sources.source import Source
from app.sources.tables import mail_headers as headers

_ONE = (headers.c.source_id == bindparam("source")) & (headers.c.ref == bindparam("which"))


def known(tx: Transaction, source_id: str) -> dict[str, bool]:
    """Whether each is unread."""
    query = select(headers.c.ref, headers.c.unread).filter_by(source_id=source_id)
    return {row[0]: row[1] for row in tx.execute(query)}


def news(tx: Transaction, source_id: str, listing: Listing) -> list[Header]:
    """Of a listing that is not saved yet: what is no backlog, and not known under another number."""
    earlier = set(tx.execute(select(headers.c.id).filter_by(source_id=source_id)).scalars())
    return [each for each in listing.fresh if each.ref in listing.arrived and each.id not in earlier]


def save(tx: Transaction, source_id: str, listing: Listing, before: Mapping[str, bool], now: datetime) -> bool:
    """Whether anything changed. A mail that is known under another number stays as new or as old as it was."""
    query = select(headers.c.id, headers.c.seen_at, headers.c.backlog).filter_by(source_id=source_id)
    earlier = {row.id: row._asdict() for row in tx.execute(query)} if listing.fresh else {}
    added = [
        {"source_id": source_id, "unread": listing.recent[each.ref], **each._asdict()}
        | earlier.get(each.id, {"seen_at": now, "backlog": each.ref not in listing.arrived})
        for each in listing.fresh
        if each.ref in listing.recent
    ]
    gone = [{"source": source_id, "which": ref} for ref in before.keys() - listing.recent.keys()]
    flagged = [
        {"source": source_id, "which": ref, "unread": unread}
        for ref, unread in listing.recent.items()
        if before.get(ref, unread) != unread
    ]
    tx.execute_many(delete(headers).where(_ONE), gone)
    tx.execute_many(update(headers).where(_ONE), flagged)
    tx.execute_many(insert(headers).prefix_with("OR REPLACE"), added)
    return bool(added or gone or flagged)


def find(
    tx: Transaction,
    sources: Mapping[str, Source],
    marked: Collection[str],
    *,
    unread: bool | None,
    vip: bool | None,
    backlog: bool | None,
    seen_since: datetime | None,
    limit: int | None,
) -> list[Mail]:
    query = select(headers).where(headers.c.source_id.in_(sources)).order_by(headers.c.at.desc(), headers.c.ref.desc())
    for column, wanted in ((headers.c.unread, unread), (headers.c.backlog, backlog)):
        query = query if wanted is None else query.where(column == wanted)
    query = query.where(headers.c.seen_at >= seen_since) if seen_since else query
    found: dict[str, Mail] = {}
    verdicts: dict[tuple[str, str], Verdict] = {}
    for row in tx.execute(query).all():
        entry = sources[row.source_id].entry
        assert isinstance(entry, Mailbox)
        if (sender := (row.source_id, row.address)) not in verdicts:
            verdicts[sender] = verdict(row.address, entry, marked)
        is_vip, named = verdicts[sender]
        # Of one mail in two mailboxes, the copy from a VIP counts.
        if vip in (None, is_vip) and (not (other := found.get(row.id)) or (is_vip, named) > (other.vip, other.named)):
            where = row.id, row.source_id, entry.name, entry.hosted_model
            what = row.sender, row.address, row.subject, row.at, row.seen_at
            found[row.id] = Mail(*where, *what, row.unread, is_vip, row.bulk, row.backlog, named)
    return list(found.values())[:limit]
