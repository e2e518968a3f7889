"""Whose mail matters most, and telling the tasks that wait for it."""

from collections.abc import Collection, Iterable
from datetime import datetime
from typing import NamedTuple

from app.base.database import Transaction
from app.base.sections.sources import Mailbox
from app.schedule import triggers
from app.sources.items import VIP_MAIL
from app.sources.mail.headers import Header, is_vip


class Verdict(NamedTuple):
    vip: bool
    named: bool
    """By that very address, and not only by its domain."""


def verdict(address: str, mailbox: Mailbox, marked: Collection[str]) -> Verdict:
    """`marked` are the addresses and domains that are VIPs in every mailbox."""
    if "@" in address and address in marked:
        return Verdict(vip=True, named=True)
    met = [each for each in (*mailbox.vips, *(each for each in marked if "@" not in each)) if is_vip(address, [each])]
    return Verdict(bool(met), any(each.strip().rpartition("@")[0] not in ("", "*") for each in met))


def announce(tx: Transaction, new: Iterable[Header], mailbox: Mailbox, marked: Collection[str], now: datetime) -> None:
    """A newsletter from a VIP's domain is no mail from a VIP."""
    for mail in sorted(new, key=lambda each: each.at):
        vip, named = verdict(mail.address, mailbox, marked)
        if named or (vip and not mail.bulk):
            # A task may hand its event to any model.
            payload = f"{mail.sender}: {mail.subject}" if mailbox.hosted_model else ""
            triggers.happened(tx, VIP_MAIL, now=now, payload=payload, outside=bool(payload), key=mail.id)
