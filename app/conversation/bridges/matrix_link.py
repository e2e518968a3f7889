"""Matrix, without encryption."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from html import escape
from typing import Any
from urllib.parse import urlsplit

from aiohttp import ClientError
from nio import AsyncClient, AsyncClientConfig, ErrorResponse, InviteMemberEvent, InviteNameEvent, RoomPreset

from app.base.clock import Clock
from app.base.errors import KithError
from app.base.network import ONLINE_REMEDY, tls_context
from app.base.sections.bridges import server_address
from app.conversation.bridges.answers import how_to_answer
from app.conversation.bridges.link import (
    POLL_SECONDS,
    REQUEST_SECONDS,
    Heard,
    Link,
    Post,
    Privacy,
    Refused,
    Undeliverable,
    silence,
    unreachable,
)
from app.conversation.bridges.markup import as_html
from app.conversation.bridges.matrix_events import WANTED, Event, heard_in, is_invitation, privacy_of
from app.delivery.channel import RetryLater

NEW_TOKEN = "Sign in again in Settings, under Phone, or with `kith chat-apps add matrix`."
# The library checks each event against a schema on the event loop, so they come in small portions.
PAGE, MOST_PAGES = 20, 250
USUAL_REST_SECONDS = 5
_NOTHING = {"not_types": ["*"]}
_FILTER = {
    "presence": _NOTHING,
    "account_data": _NOTHING,
    "room": {
        "timeline": {"types": WANTED, "limit": PAGE},
        **dict.fromkeys(("state", "ephemeral", "account_data"), _NOTHING),
    },
}
# Whoever is invited later cannot read what was said before.
_HISTORY = {"type": "m.room.history_visibility", "state_key": "", "content": {"history_visibility": "invited"}}

silence("nio")


class MatrixLink(Link):
    needs_invitation = True
    typing_seconds = 20

    def __init__(self, server: str, token: str, clock: Clock) -> None:
        if not (token.isascii() and token.isprintable()):
            raise Refused("That is not an access token.", NEW_TOKEN)
        self._host, self._clock = urlsplit(server).hostname or server, clock
        # Left to itself the library would try for ever, in silence.
        config = AsyncClientConfig(max_limit_exceeded=0, max_timeouts=0, encryption_enabled=False)
        self._client = AsyncClient(server, config=config, ssl=tls_context())
        self._client.access_token = token

    async def locate(self) -> str:
        """The address at which the server takes clients, which is often not its name."""
        with suppress(KithError, ValueError):
            named = server_address((await self._ask(self._client.discovery_info())).homeserver_url)
            if named.startswith("https://"):
                self._client.homeserver = named
        return str(self._client.homeserver)

    async def sign_in(self, user: str, password: str) -> str:
        """Gives the access token."""
        self._client.user = user
        try:
            return str((await self._ask(self._client.login(password, "Kith"))).access_token)
        except (Refused, Undeliverable):
            remedy = "Check both. An account that signs in through a web page needs an access token."
            raise Refused(f"{self._host} refused that user and password.", remedy) from None

    async def identify(self) -> None:
        self.account = self._client.user_id = (await self._ask(self._client.whoami())).user_id

    async def poll(self, cursor: str) -> tuple[list[Heard], str]:
        # The library would go on from the last answer that it saw, which Kith may not have stored.
        self._client.next_batch = ""
        try:
            wait = POLL_SECONDS * 1000 if cursor else 1
            answer = await self._ask(self._client.sync(wait, _FILTER, cursor or None), POLL_SECONDS)
        except Undeliverable:
            # The server no longer knows the cursor.
            if cursor:
                return [], ""
            raise
        heard = []
        for room, news in answer.rooms.join.items():
            events = [event.source for event in news.timeline.events]
            if cursor and news.timeline.limited:
                events = await self._with_gap(room, events, news.timeline.prev_batch, cursor)
            said = heard_in(room, events, self.account, self._clock.now())
            heard += [replace(each, past=not cursor) for each in said]
        for room, news in answer.rooms.invite.items():
            heard += self._invitation(room, news.invite_state, answer.next_batch)
        return heard, answer.next_batch

    async def privacy(self, room: str, owner: str) -> Privacy:
        try:
            return privacy_of((await self._ask(self._client.room_get_state(room))).events, self.account, owner)
        except Undeliverable:
            return "gone"

    async def post(self, room: str, post: Post, key: str = "") -> str:
        how = how_to_answer(post.labels) if post.labels else ""
        content: dict[str, object] = {
            "msgtype": "m.notice" if post.quiet else "m.text",
            "body": f"{post.text}\n\n{how}".rstrip(),
            # Saying that nobody is mentioned keeps "@room" in a text from ringing everyone.
            "m.mentions": {},
        }
        if post.markdown:
            shown = as_html(post.text, line_end="<br>") + (f"<br><br>{escape(how)}" if how else "")
            content |= {"format": "org.matrix.custom.html", "formatted_body": shown}
        once = sha256(f"{room} {key}".encode()).hexdigest() if key else None
        return str((await self._ask(self._client.room_send(room, "m.room.message", content, once))).event_id)

    async def room_with(self, person: str, topic: str) -> str:
        made = self._client.room_create(
            topic=topic,
            is_direct=True,
            preset=RoomPreset.trusted_private_chat,
            invite=[person],
            initial_state=[_HISTORY],
        )
        return str((await self._ask(made)).room_id)

    async def answer_invitation(self, room: str, *, accept: bool) -> None:
        await self._ask(self._client.join(room) if accept else self._client.room_leave(room))

    async def typing(self, room: str, *, on: bool) -> None:
        await self._ask(self._client.room_typing(room, on))

    async def seen(self, heard: Heard) -> None:
        if heard.kind in ("text", "unreadable"):
            await self._ask(self._client.room_read_markers(heard.room, heard.key, heard.key))

    async def close(self) -> None:
        await self._client.close()

    async def _with_gap(self, room: str, events: list[Event], start: str | None, cursor: str) -> list[Event]:
        """A sync gives only a room's latest events, and the rest must be asked for."""
        for _ in range(MOST_PAGES):
            if not start or any(is_invitation(event, self.account) for event in events):
                break
            try:
                asked = self._client.room_messages(room, start, cursor, limit=PAGE, message_filter={"types": WANTED})
                page = await self._ask(asked)
            except Undeliverable:
                break
            events, start = [*(event.source for event in reversed(page.chunk)), *events], page.chunk and page.end
        return events

    def _invitation(self, room: str, state: list[Any], batch: str) -> list[Heard]:
        name = next((each.name for each in state if isinstance(each, InviteNameEvent)), "")
        ours = [each for each in state if isinstance(each, InviteMemberEvent) and each.state_key == self.account]
        now = self._clock.now()
        return [Heard("invitation", f"{room} {batch}", room, each.sender, now, room_name=name) for each in ours[-1:]]

    async def _ask(self, request: Awaitable[Any], waits: float = 0) -> Any:
        try:
            async with asyncio.timeout(waits + REQUEST_SECONDS):
                answer = await request
        # The library trusts the shape of whatever answers.
        except (ClientError, OSError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise unreachable(error, self._host) from None
        if (status := answer.transport_response.status) < 300 and not isinstance(answer, ErrorResponse):
            return answer
        if status == 429:
            header = answer.transport_response.headers.get("Retry-After", "")
            asked = (getattr(answer, "retry_after_ms", 0) or 0) / 1000 or (header.isdecimal() and int(header))
            raise RetryLater(f"{self._host} has asked for a rest.", seconds=asked or USUAL_REST_SECONDS)
        code = str(getattr(answer, "status_code", ""))
        if code in ("M_UNKNOWN_TOKEN", "M_MISSING_TOKEN", "M_USER_DEACTIVATED"):
            raise Refused(f"{self._host} refused the access token.", NEW_TOKEN)
        # A proxy's error page is an outage, whatever its status.
        if 400 <= status < 500 and code.startswith("M_"):
            raise Undeliverable(f"{self._host} refused that (error {status}).")
        raise KithError(f"{self._host} does not answer as a Matrix server (status {status}).", ONLINE_REMEDY)
