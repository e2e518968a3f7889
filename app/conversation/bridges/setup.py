"""Setting a chat app up, pairing, testing and removing it. Nothing is saved that has not been seen to work."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import TYPE_CHECKING, cast

from app.base import keychain
from app.base.database import Transaction
from app.base.errors import BadInput, KithError, Unavailable
from app.base.health import Caution
from app.base.sections.bridges import TELEGRAM_SERVER, server_address
from app.conversation.bridges import pairing, store
from app.conversation.bridges.connection import new_link, stored_token
from app.conversation.bridges.link import Link, Post
from app.conversation.bridges.parts import APPS, App, Parts

if TYPE_CHECKING:
    from app.conversation.bridges.bridge import Bridge
    from app.conversation.bridges.matrix_link import MatrixLink

TEST = "This is a test from Kith. It works."


@dataclass(frozen=True, slots=True)
class Standing:
    app: App
    status: str
    """`off` if it is not set up, and otherwise the connection's."""
    server: str = ""
    account: str = ""
    owner: str = ""
    """Empty until someone is paired."""
    problem: str = ""
    remedy: str = ""
    code_until: datetime | None = None
    """Set while a code can be used."""


@dataclass(frozen=True, slots=True)
class Code:
    app: App
    account: str
    code: str
    expires_at: datetime
    link: str
    """Opens the chat, and on Telegram sends the code too."""


class Setup:
    def __init__(self, parts: Parts, follow: Callable[[], Awaitable[None]], bridges: "Mapping[App, Bridge]") -> None:
        self._parts, self._database = parts, parts.database
        self._follow, self._bridges = follow, bridges

    async def standing(self) -> list[Standing]:
        return [await self._standing(app) for app in APPS]

    async def add(self, app: App, *, server: str = "", token: str = "", user: str = "", password: str = "") -> Standing:
        """With neither a token nor a password it takes the token that there is. The same account stays paired."""
        server = _address(app, server or self._known_server(app, user), user)
        if token or password:
            if overriding := keychain.in_environment(app):
                raise BadInput(f"{overriding.source} is set, and Kith uses that first.", "Unset it, or give no token.")
            # Signing in leaves a device on the server, so it waits until there is somewhere to keep its token.
            await keychain.unlock(app)
        if password:
            server, token = await self._signed_in(server, user, password)
        given = keychain.as_pasted(token).removeprefix("bot" if app == "telegram" else "Bearer ") if token else ""
        if app == "matrix" and not password:
            async with self._link(app, server, "") as link:
                server = await cast("MatrixLink", link).locate()
        async with self._link(app, server, given or await stored_token(app)) as link:
            await link.identify()
        if given:
            await keychain.store(app, given)
        await self._database.write(lambda tx: store.adopt(tx, app, link.account))
        await self._parts.settings.change(
            {"telegram.enabled": True, "telegram.server": server} if app == "telegram" else {"matrix.server": server}
        )
        return await self.reconnect(app)

    async def token(self, *, user: str, password: str, server: str = "") -> str:
        """A Matrix access token, for a machine with no keyring. Nothing is saved."""
        return (await self._signed_in(_address("matrix", server, user), user, password))[1]

    async def reconnect(self, app: App) -> Standing:
        if bridge := self._bridges.get(app):
            await bridge.reconnect()
        await self._follow()
        return await self._standing(app)

    async def pair(self, app: App) -> Code:
        """Any earlier code is void."""
        async with (await self._bridge(app)).connection.using() as link:
            account, now = link.account, self._parts.clock.now()

        def open_(tx: Transaction) -> str:
            opened, code = pairing.opened(store.pairing(tx, app), now)
            store.save_pairing(tx, opened)
            return code

        code = await self._database.write(open_)
        opens = f"https://t.me/{account[1:]}?start={code}" if app == "telegram" else f"https://matrix.to/#/{account}"
        return Code(app, account, code, now + pairing.CODE_LASTS, opens)

    async def test(self, app: App) -> str:
        """Also wakes a bridge that has stopped for its token."""
        bridge = await self._bridge(app)
        account = await self._account(app)
        if bridge.connection.status in ("refused", "offline"):
            await bridge.reconnect()
        if not (owner := (await self._standing(app)).owner):
            return f"{account} answers. Nobody is paired yet, so no message was sent."
        await bridge.posting.to_owner(Post(TEST))
        return f"{account} has sent {owner} a message."

    async def remove(self, app: App) -> Standing:
        """Its token, its owner and its rooms are forgotten. The account itself is not touched."""
        await self._bridge(app)
        await self._parts.settings.change({"telegram.enabled": False} if app == "telegram" else {"matrix.server": ""})
        await self._follow()
        await self._database.write(lambda tx: store.forget(tx, app))
        self._parts.cursor_file(app).unlink(missing_ok=True)
        with suppress(Unavailable):
            await keychain.forget(app)
        return await self._standing(app)

    async def check(self) -> str:
        found = await asyncio.gather(*map(self._check, filter(self._parts.server, APPS)), return_exceptions=True)
        for each in found:
            if isinstance(each, BaseException):
                raise each
        return " ".join(map(str, found))

    async def _check(self, app: App) -> str:
        try:
            account = await self._account(app)
        except KithError as error:
            raise KithError(f"{app.title()}: {error.title}", error.remedy) from None
        standing = await self._standing(app)
        if standing.problem:
            remedy = f"`kith chat-apps test {app}` connects again." if standing.status == "refused" else standing.remedy
            raise KithError(f"{app.title()}: {standing.problem}", remedy)
        if not standing.owner or standing.account != account:
            raise Caution(f"{app.title()}: nobody is paired with {account}.", f"Run `kith chat-apps pair {app}`.")
        return f"{app.title()}: {account} is paired with {standing.owner}."

    def _known_server(self, app: App, user: str) -> str:
        """A password is never sent to the server of another account."""
        if app == "telegram":
            return self._parts.settings.now.telegram.server
        return "" if ":" in user else self._parts.server(app)

    async def _account(self, app: App) -> str:
        """By the token as it is stored now."""
        async with self._link(app, self._parts.server(app), await stored_token(app)) as link:
            await link.identify()
        return link.account

    async def _signed_in(self, server: str, user: str, password: str) -> tuple[str, str]:
        if not user.strip():
            raise BadInput("The user is missing.", "Give Kith's own account, such as @kith:example.org.")
        async with self._link("matrix", server, "") as link:
            matrix = cast("MatrixLink", link)
            return await matrix.locate(), await matrix.sign_in(user.strip(), password)

    async def _bridge(self, app: App) -> "Bridge":
        await self._follow()
        if app not in self._bridges:
            raise BadInput(f"{app.title()} is not set up.", f"Run `kith chat-apps add {app}`.")
        return self._bridges[app]

    async def _standing(self, app: App) -> Standing:
        if not (server := self._parts.server(app)):
            return Standing(app, "off")
        paired = await self._database.read(lambda tx: store.pairing(tx, app))
        owner = paired.owner if app == "matrix" else paired.owner_name or paired.owner
        until = paired.code_until if paired.is_open(self._parts.clock.now()) else None
        standing = Standing(app, "stopped", server, paired.account, owner, code_until=until)
        if not (bridge := self._bridges.get(app)):
            return standing
        problem = bridge.connection.problem or KithError("")
        return replace(standing, status=bridge.connection.status, problem=problem.title, remedy=problem.remedy)

    @asynccontextmanager
    async def _link(self, app: App, server: str, token: str) -> AsyncIterator[Link]:
        link = await new_link(app, server, token, self._parts.clock)
        try:
            yield link
        finally:
            await link.close()


def _address(app: App, server: str, user: str) -> str:
    """A Matrix user's name ends in that of the server."""
    try:
        address = server_address(server or (TELEGRAM_SERVER if app == "telegram" else user.partition(":")[2]))
    except ValueError as error:
        raise BadInput(str(error)) from None
    if not address:
        raise BadInput("The server is missing.", "Give it, or the whole name of the account, as in @kith:example.org.")
    return address
