"""Telegram's Bot API, by long polling."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from importlib import import_module
from urllib.parse import urlsplit

from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, Message, Update
from telegram import error as errors
from telegram.request import HTTPXRequest

from app.base.clock import Clock
from app.base.errors import KithError
from app.base.network import tls_context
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
from app.delivery.channel import RetryLater

NEW_TOKEN = "Copy it from @BotFather, and give it in Settings, under Phone, or to `kith chat-apps add telegram`."
_UPDATES = ("message", "edited_message", "callback_query", "my_chat_member")
_PRESENT = ("member", "administrator", "restricted")
# A preview would have Telegram fetch any address that a page talked the model into writing.
_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)

silence("telegram")
silence("httpx")
# httpx would load it at the first request, on the loop that the windows share.
import_module("anyio._backends._asyncio")


class TelegramLink(Link):
    keeps_place = True
    typing_seconds = 4

    def __init__(self, server: str, token: str, clock: Clock) -> None:
        if not re.fullmatch(r"\d+:[\w-]+", token, re.ASCII):
            raise Refused("That is not a bot's token, which is a number, a colon and some letters.", NEW_TOKEN)
        # Without this the library warns whenever it builds the error for a rate limit.
        os.environ.setdefault("PTB_TIMEDELTA", "1")
        self._host, self._clock, self._id = urlsplit(server).hostname or server, clock, 0
        self._http = HTTPXRequest(
            read_timeout=REQUEST_SECONDS, connect_timeout=REQUEST_SECONDS, httpx_kwargs={"verify": tls_context()}
        )
        self._bot = Bot(token, base_url=f"{server}/bot", request=self._http, get_updates_request=self._http)

    async def identify(self) -> None:
        with self._plainly():
            me = await self._bot.get_me()
        self._id, self.account = me.id, f"@{me.username}"

    async def poll(self, cursor: str) -> tuple[list[Heard], str]:
        """No offset outlives an empty answer, since after a quiet week Telegram numbers its updates anew."""
        with self._plainly():
            updates = await self._bot.get_updates(
                int(cursor) if cursor else None, timeout=timedelta(seconds=POLL_SECONDS), allowed_updates=_UPDATES
            )
        return list(filter(None, map(self._heard, updates))), str(updates[-1].update_id + 1) if updates else ""

    async def privacy(self, room: str, owner: str) -> Privacy:
        """A private chat has its user's number, and nobody else can ever enter it."""
        return "private" if room == owner else "shared"

    async def post(self, room: str, post: Post, key: str = "") -> str:
        buttons = [InlineKeyboardButton(label, callback_data=f"{post.message_id}:{label}") for label in post.labels]
        try:
            with self._plainly():
                sent = await self._bot.send_message(
                    room,
                    as_html(post.text) if post.markdown else post.text,
                    parse_mode="HTML" if post.markdown else None,
                    reply_markup=InlineKeyboardMarkup([buttons]) if buttons else None,
                    link_preview_options=_NO_PREVIEW,
                    disable_notification=post.quiet,
                )
        except Undeliverable:
            if not post.markdown:
                raise
            return await self.post(room, replace(post, markdown=False))
        return str(sent.message_id)

    async def room_with(self, person: str, topic: str) -> str:
        return person

    async def answer_invitation(self, room: str, *, accept: bool) -> None:
        """A bot is put into a group without being asked."""
        if not accept:
            with self._plainly():
                await self._bot.leave_chat(room)

    async def typing(self, room: str, *, on: bool) -> None:
        if on:
            with self._plainly():
                await self._bot.send_chat_action(room, "typing")

    async def seen(self, heard: Heard) -> None:
        """A button spins until it is answered."""
        if heard.kind == "press":
            with self._plainly():
                await self._bot.answer_callback_query(heard.key)

    async def remove_buttons(self, room: str, ref: str) -> None:
        with suppress(Undeliverable), self._plainly():
            await self._bot.edit_message_reply_markup(room, int(ref))

    async def close(self) -> None:
        await self._http.shutdown()

    def _heard(self, update: Update) -> Heard | None:
        if (press := update.callback_query) and press.message:
            message_id, _, label = (press.data or "").partition(":")
            room, sender = str(press.message.chat.id), str(press.from_user.id)
            return Heard("press", press.id, room, sender, self._clock.now(), label, message_id=message_id)
        if (change := update.my_chat_member) and change.chat.type != "private":
            if change.old_chat_member.status in _PRESENT or change.new_chat_member.status not in _PRESENT:
                return None
            room, sender = str(change.chat.id), str(change.from_user.id)
            key = f"{room}:added:{change.date.timestamp():.0f}"
            return Heard("invitation", key, room, sender, change.date, room_name=change.chat.title or "")
        return self._said(message) if (message := update.message or update.edited_message) else None

    def _said(self, message: Message) -> Heard | None:
        text, user, earlier = message.text or "", message.from_user, message.reply_to_message
        if not user or not (text or message.effective_attachment):
            return None
        handle = re.compile(rf"{re.escape(self.account)}\b[,:]?", re.IGNORECASE)
        if re.match(r"/\w+@", text) and not handle.search(text):
            return None
        edited = f":{message.edit_date.timestamp():.0f}" if message.edit_date else ""
        heard = Heard(
            "text",
            f"{message.chat.id}:{message.message_id}{edited}",
            str(message.chat.id),
            str(user.id),
            message.date,
            handle.sub("", text).strip() or text,
            user.full_name,
            message.chat.title or "",
            str(earlier.message_id) if earlier else "",
            addressed=bool(handle.search(text) or (earlier and earlier.from_user and earlier.from_user.id == self._id)),
        )
        borrowed = message.forward_origin or message.via_bot
        why = "edited" if edited else "forwarded" if borrowed else "" if text else "attachment"
        return replace(heard, kind="unreadable", text=why) if why else heard

    @contextmanager
    def _plainly(self) -> Iterator[None]:
        try:
            yield
        except errors.InvalidToken:
            raise Refused("Telegram refused the bot's token.", NEW_TOKEN) from None
        except errors.RetryAfter as error:
            seconds = wait.total_seconds() if isinstance(wait := error.retry_after, timedelta) else wait
            raise RetryLater("Telegram has asked for a rest.", seconds=seconds) from None
        except errors.Conflict:
            remedy = "Stop that program, or give each Kith a bot of its own."
            raise KithError("Another program, or a webhook, is taking this bot's messages.", remedy) from None
        except errors.Forbidden:
            raise Undeliverable("The bot may not write there.", "Unblock it in Telegram, or add it again.") from None
        except (errors.BadRequest, errors.ChatMigrated):
            raise Undeliverable("Telegram refused the message.", "That chat may no longer exist.") from None
        # The library trusts the shape of whatever answers.
        except (errors.TelegramError, LookupError, TypeError, AttributeError) as error:
            raise unreachable(error, self._host) from None
