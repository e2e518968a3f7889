"""Bringing one mailbox up to date."""

from collections.abc import Container

from app.base.children.apart import in_thread
from app.base.errors import KithError
from app.base.sections.sources import Mailbox
from app.sources.attempt import Attempt
from app.sources.mail.listing import Listing


async def pull_mailbox(attempt: Attempt, known: Container[str]) -> Listing:
    if attempt.source.way == "microsoft":
        from app.sources.microsoft.mail import pull_graph_mail

        return await pull_graph_mail(attempt, known)
    from app.sources.mail.imap import Account, check_security, list_folder

    entry = attempt.source.entry
    assert isinstance(entry, Mailbox)
    check_security(entry.host, entry.security)
    if not entry.user:
        raise KithError("It has no user.", "Give the name that you sign in with.")
    password = await attempt.needed(attempt.source.secret)
    account = Account(entry.host, entry.port, entry.security, entry.user, password, entry.folder)
    return await in_thread(list_folder, account, attempt.cursor, known, attempt.deadline())
