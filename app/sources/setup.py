"""Adding, changing and removing sources. A connection is tested before it is saved, and no secret enters the file."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from app.base import keychain
from app.base.clock import Clock
from app.base.errors import BadInput, KithError, NotFound, Unavailable
from app.base.live_settings import LiveSettings
from app.base.sections.sources import IN_KEYRING, Calendar, Mailbox
from app.base.settings import MAX_ENTRIES
from app.base.text import counted, quoted
from app.sources.address import address_in, may_hold_token
from app.sources.attempt import Attempt
from app.sources.calendar.pull import pull_calendar, span_to_keep
from app.sources.errors import Refused
from app.sources.mail.pull import pull_mailbox
from app.sources.microsoft import tokens, vault
from app.sources.microsoft.signing import Code, Granted
from app.sources.refresher import Refresher
from app.sources.source import Source, source_of

Entry = Calendar | Mailbox
_NEED_NO_TEST = {"name", "secret", "hosted_model", "vips", "addresses", "timeout_seconds"}


@dataclass(frozen=True, slots=True)
class Draft:
    """One account, which may have both a calendar and a mailbox."""

    entries: Sequence[Entry]
    password: str = field(default="", repr=False)
    """Empty to keep the one that it has."""
    replaces: str | None = None
    """The id of the source that is being edited."""


class Setup:
    def __init__(
        self, settings: LiveSettings, clock: Clock, refresher: Refresher, retry: Callable[[str], object]
    ) -> None:
        """`retry` has those read again that use a secret, since a new password changes no setting."""
        self._retry = retry
        self._settings = settings
        self._clock = clock
        self._refresher = refresher

    def source(self, source_id: str) -> Source:
        if not (found := self._refresher.sources.get(source_id)):
            raise NotFound("That source is no longer in the settings.")
        return found

    async def save(self, draft: Draft, show_code: Callable[[Code], object], saving: Callable[[], object]) -> str:
        """Says what it found. `show_code` is for Microsoft's sign-in. It may be cancelled until it calls `saving`."""
        old = self.source(draft.replaces) if draft.replaces else None
        draft = _without_password_in_address(draft)
        sources = await self._with_secrets_named(draft, old)
        self._check_room(sources, old)
        password = keychain.as_pasted(draft.password) if draft.password.strip() else ""
        if old and not password and await self._connects_alike(old, sources[0]):
            saving()
            await self._write(old, [sources[0].entry])
            return ""
        granted = await self._sign_in(sources, old, show_code) if sources[0].way == "microsoft" else None
        found = [await self._test(each, password, granted) for each in sources]
        saving()
        entries = [
            await self._with_address_hidden(each, title, old) for each, (_, title) in zip(sources, found, strict=True)
        ]
        if granted:
            await vault.save(sources[0].secret, granted.cache)
        elif password:
            await keychain.store(sources[0].secret, password)
        await self._write(old, entries)
        if old:
            self._retry(sources[0].secret)
        return f"Found {' and '.join(words for words, _ in found)}."

    async def change(self, source_id: str, **fields: Any) -> None:
        """For what needs no test, such as the switch for hosted models."""
        old = self.source(source_id)
        await self._write(old, [old.entry.model_copy(update=fields)])

    async def remove(self, source_id: str) -> None:
        """With the secrets that no other source uses. What was stored of it goes when the settings change."""
        await self._write(self.source(source_id), [])

    def _source(self, entry: Entry) -> Source:
        return source_of(entry, self._settings.path.parent)

    async def _with_secrets_named(self, draft: Draft, old: Source | None) -> list[Source]:
        """A renamed source keeps its secret, and a new one takes nobody else's."""
        sources = [self._source(entry) for entry in draft.entries]
        kept = old.secret if old and old.has_password else None
        if not any(each.has_password for each in sources):
            return sources
        name = kept or await self._free_name(sources[0].secret)
        return [
            self._source(each.entry.model_copy(update={"secret": name * (name != each.entry.name.lower())}))
            if each.has_password
            else each
            for each in sources
        ]

    async def _free_name(self, wanted: str) -> str:
        stem = re.sub(r"[^a-z0-9]+", "-", wanted.lower()).strip("-")[:40] or "account"
        taken = {
            *keychain.USUAL_VARIABLES,
            *(name for each in self._refresher.sources.values() for name in each.secrets),
        }
        with suppress(Unavailable):
            taken.update(await keychain.keyring_names())
        names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        return next(name for name in names if name not in taken and not keychain.in_environment(name))

    def _check_room(self, sources: Sequence[Source], old: Source | None) -> None:
        others = {name: each for name, each in self._refresher.sources.items() if each != old}
        for source in sources:
            if source.id in others:
                raise BadInput(f"That {source.kind} is set up already, as {quoted(others[source.id].name())}.")
            if sum(each.kind == source.kind for each in others.values()) >= MAX_ENTRIES:
                raise BadInput(f"There is room for only {MAX_ENTRIES} of that kind.", "Remove one first.")

    async def _connects_alike(self, old: Source, new: Source) -> bool:
        same = old.entry.model_dump(exclude=_NEED_NO_TEST) == new.entry.model_dump(exclude=_NEED_NO_TEST)
        return same and not (old.way == "microsoft" and (await self._refresher.states())[old.id].refused)

    async def _sign_in(self, sources: list[Source], old: Source | None, show_code: Callable[[Code], object]) -> Granted:
        """Also for the other half of the account, which would otherwise lose its permission."""
        sharing = [each for each in self._refresher.sources.values() if old and old.secret in each.secrets]
        show_code(code := await tokens.ask_for_code([*sources, *sharing]))
        return await tokens.wait_for_user([*sources, *sharing], code)

    async def _test(self, source: Source, password: str, granted: Granted | None) -> tuple[str, str]:
        """What it holds, in words, and what it calls itself."""

        async def secret(name: str) -> str | None:
            return password if password and name == source.secret else await self._refresher.passwords.get(name)

        async def token(*_: object) -> str:
            return granted.token if granted else ""

        async def no_copy() -> None:
            return None

        attempt, bounded = Attempt(source, secret, token, self._refresher.readers), self._refresher.bounded
        try:
            if source.kind == "mailbox":
                return counted((await bounded(source, pull_mailbox(attempt, _Everything()))).unread, "unread mail"), ""
            view = self._refresher.view(source, span_to_keep({}, self._clock.now()))
            _, read = await bounded(source, pull_calendar(attempt, view, no_copy))
        except Refused as error:
            raise KithError(error.title, "" if granted else "Many providers want an app password here.") from None
        assert read
        return counted(read.entries, "event"), read.title

    async def _with_address_hidden(self, source: Source, title: str, old: Source | None) -> Entry:
        """A private link can look like a public one, so every feed goes to the keyring if there is one."""
        entry = source.entry
        if not (isinstance(entry, Calendar) and (address := address_in(entry.source))):
            return entry
        if entry.user and "?" not in address.url:
            return entry
        name = (old and old.address_secret) or await self._free_name(f"{entry.name or title or address.host} address")
        try:
            await keychain.store(name, address.url)
        except Unavailable:
            if may_hold_token(address):
                raise
            return entry
        pinned = {"secret": source.secret} if source.has_password else {}
        return entry.model_copy(update={"source": IN_KEYRING + name, **pinned})

    async def _write(self, old: Source | None, new: Sequence[Entry]) -> None:
        self._settings.refresh()
        now = self._settings.now
        entries: list[Entry] = [*now.calendars, *now.mailboxes]
        places = [place for place, each in enumerate(entries) if old and self._source(each).id == old.id]
        entries = [each for place, each in enumerate(entries) if place not in places]
        entries[(at := places[0] if places else len(entries)) : at] = new
        lists = {"calendars": Calendar, "mailboxes": Mailbox}
        wanted = {name: [each for each in entries if isinstance(each, kind)] for name, kind in lists.items()}
        changed = {name: each for name, each in wanted.items() if each != list(getattr(now, name))}
        for entry in new:
            self._refresher.doubt(self._source(entry))
        await self._settings.change({name: [each.model_dump() for each in listed] for name, listed in changed.items()})
        if old:
            await self._forget_unused(old)

    async def _forget_unused(self, old: Source) -> None:
        used = {
            *keychain.USUAL_VARIABLES,
            *(name for each in self._refresher.sources.values() for name in each.secrets),
        }
        for name in old.secrets - used:
            # With no keyring there is nothing to forget.
            with suppress(Unavailable):
                await (vault.forget if old.way == "microsoft" else keychain.forget)(name)


class _Everything:
    """A test needs no headers, so it claims to know them all."""

    def __contains__(self, ref: object) -> bool:
        return True


def _without_password_in_address(draft: Draft) -> Draft:
    match draft.entries:
        case [Calendar() as entry] if (address := address_in(entry.source)) and address.user:
            bare = entry.model_copy(update={"source": address.url, "user": entry.user or address.user})
            return replace(draft, entries=[bare], password=draft.password or address.password)
    return draft
