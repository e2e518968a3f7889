"""Sorting what an app hands over. Only the owner's words are stored, each once, before the app is told so."""

import logging
import re
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from app.base.database import Transaction
from app.base.errors import BadInput, KithError
from app.base.text import one_line, printable
from app.conversation.arrival import STALE_AFTER
from app.conversation.bridges import handoff, pairing, store, words
from app.conversation.bridges.answers import label_meant
from app.conversation.bridges.handoff import Room
from app.conversation.bridges.link import Heard, Link, Post, Undeliverable
from app.conversation.bridges.pairing import Pairing
from app.conversation.bridges.parts import App, Parts
from app.conversation.bridges.posting import OWN_ROOM
from app.conversation.bridges.store import Arrived
from app.conversation.company import Line
from app.conversation.turns import accepted

log = logging.getLogger(__name__)

LINES_KEPT, LONGEST_LINE = 20, 4000
INVITATION_ATTEMPTS = 3
MOST_GUIDED = 20
"""Strangers who are told how to pair, in one run. Then they get silence too."""
_FOR_A_ROOM = re.compile(r"[/!](?:handoff|resume|help)\b|[/!]ask\s+(?=\S)", re.IGNORECASE)


class Intake:
    def __init__(self, parts: Parts, app: App) -> None:
        self._parts, self._database, self._app = parts, parts.database, app
        self._guided: set[str] = set()
        self._failures: Counter[str] = Counter()
        self._lines: dict[str, deque[Line]] = {}

    def lines(self, room: str) -> deque[Line]:
        """The latest talk in a shared room. It is never written down."""
        return self._lines.setdefault(room, deque(maxlen=LINES_KEPT))

    async def take(self, link: Link, heard: Heard) -> bool:
        """Whether anything was stored. A `KithError` means that it must be handed over again."""
        try:
            return await self._take(link, heard)
        except Undeliverable:
            return False
        except KithError:
            # Another server may fail for good over an invitation, and the owner's messages wait behind it.
            if heard.kind in ("invitation", "encrypted"):
                self._failures[heard.room] += 1
                if self._failures[heard.room] >= INVITATION_ATTEMPTS:
                    return False
            raise
        except Exception as error:
            # It would break the same way each time, and hold up all that follows.
            log.error("A message on %s could not be read: %s", self._app.title(), type(error).__name__)
            return False

    async def _take(self, link: Link, heard: Heard) -> bool:
        def read(tx: Transaction) -> tuple[Pairing, Room | None, bool]:
            app = self._app
            return store.pairing(tx, app), store.room(tx, app, heard.room), store.is_known(tx, app, heard.key)

        paired, room, known = await self._database.read(read)
        is_open, by_owner = paired.is_open(self._parts.clock.now()), heard.sender == paired.owner
        if known:
            return False
        if is_open and heard.kind == "text" and (code := pairing.code_in(heard.text)):
            return await self._guess(link, heard, code, paired)
        if heard.past:
            return False
        if heard.kind == "invitation":
            # Until there is an owner, anyone may be the one who is about to send the code.
            welcome = by_owner or (is_open and link.needs_invitation)
            await link.answer_invitation(heard.room, accept=welcome)
            return welcome and await self._greet(link, heard, paired)
        if heard.kind == "encrypted":
            return (by_owner or is_open) and await self._cannot_decrypt(link, heard, paired)
        if by_owner:
            return await self._from_owner(link, heard, room, paired)
        return await self._from_stranger(link, heard, room, guides=is_open or not paired.owner)

    async def _guess(self, link: Link, heard: Heard, code: str, paired: Pairing) -> bool:
        if (heard.past and not pairing.fits(paired, code)) or await link.privacy(heard.room, heard.sender) != "private":
            return False

        def guess(tx: Transaction) -> None:
            before = store.pairing(tx, self._app)
            if right := pairing.fits(before, code):
                name = one_line(heard.sender_name, width=80)
                after = replace(pairing.closed(before), owner=heard.sender, owner_name=name, room=heard.room)
                store.save_room(tx, Room(self._app, heard.room))
            store.save_pairing(tx, after if right else pairing.missed(before))
            said = f"{words.PAIRED}\n\n{words.help_for(self._app)}" if right else words.WRONG_CODE
            store.add(tx, [self._told(heard, said)], self._parts.clock.now())

        await self._database.write(guess)
        return True

    async def _greet(self, link: Link, heard: Heard, paired: Pairing) -> bool:
        privacy = await link.privacy(heard.room, heard.sender)
        if privacy == "encrypted":
            return await self._cannot_decrypt(link, heard, paired)
        if heard.sender != paired.owner:
            return privacy == "private" and await self._guide(heard)
        said = words.help_for(self._app) if privacy == "private" else words.JOINED
        return await self._keep([self._told(heard, said)], Room(self._app, heard.room, _name_of(heard)))

    async def _cannot_decrypt(self, link: Link, heard: Heard, paired: Pairing) -> bool:
        """Most clients encrypt a direct room unasked, so Kith offers one that works. It says so once a day."""
        notice = replace(self._told(heard, words.ENCRYPTED), key=f"{heard.room} {heard.sent_at:%F}")
        if await self._database.read(lambda tx: store.is_known(tx, self._app, notice.key)):
            return False
        if heard.sender == paired.owner:
            offer = replace(self._told(heard, words.PLAIN_ROOM), room="", shared=False)
            return await self._keep([notice, offer])
        if not self._may_guide(heard.sender):
            return False
        room = await link.room_with(heard.sender, OWN_ROOM)
        self._guided.add(heard.sender)
        offer = replace(self._told(heard, words.NEEDS_CODE.format(app=self._app)), room=room)
        return await self._keep([notice, offer])

    async def _from_stranger(self, link: Link, heard: Heard, room: Room | None, *, guides: bool) -> bool:
        if room and heard.kind in ("text", "unreadable"):
            if heard.kind == "text":
                self.lines(heard.room).append(Line("other", printable(heard.text[:LONGEST_LINE]), heard.sender_name))
            if room.resume == "silence_minutes":
                await self._keep([], handoff.on_others(room, heard.sent_at))
        elif guides and heard.kind == "text" and self._may_guide(heard.sender):
            return await link.privacy(heard.room, heard.sender) == "private" and await self._guide(heard)
        return False

    def _may_guide(self, sender: str) -> bool:
        return sender not in self._guided and len(self._guided) < MOST_GUIDED

    async def _guide(self, heard: Heard) -> bool:
        if not self._may_guide(heard.sender):
            return False
        self._guided.add(heard.sender)
        return await self._keep([self._told(heard, words.NEEDS_CODE.format(app=self._app))])

    async def _from_owner(self, link: Link, heard: Heard, room: Room | None, paired: Pairing) -> bool:
        arrived = Arrived(self._app, heard.key, heard.room, "waiting", heard.sent_at)
        message_id, labels = await self._database.read(
            lambda tx: store.buttons_of(tx, self._app, heard.room, heard.about)
        )
        room = room or Room(self._app, heard.room)
        if heard.kind == "press":
            await self._keep([replace(arrived, text=heard.text, message_id=heard.message_id or "?")])
        elif label := heard.kind != "unreadable" and label_meant(heard.text, labels):
            await self._keep([replace(arrived, text=label, message_id=message_id)])
        elif heard.kind == "reaction":
            return False
        elif await link.privacy(heard.room, heard.sender) == "private":
            await self._keep([_with_words(arrived, heard)], room, home=heard.room != paired.room)
        elif heard.kind == "text":
            await self._in_company(replace(arrived, shared=True), heard, replace(room, name=_name_of(heard, room)))
        with suppress(KithError):
            await link.seen(heard)
        return True

    async def _in_company(self, arrived: Arrived, heard: Heard, room: Room) -> None:
        name, text = re.escape(self._parts.registry.name), heard.text.strip()
        command = _FOR_A_ROOM.match(text)
        addressed = bool(heard.addressed or command or re.search(rf"(?<!\w){name}(?!\w)", text, re.IGNORECASE))
        text = re.sub(
            rf"\A(?:[/!]ask\s+|(?:hey |ok )?@?{name}[,:!]?\s+)|,? {name}[.!]?\Z", "", text, flags=re.IGNORECASE
        )
        verdict = handoff.on_owner(room, text, heard.sent_at, addressed=addressed)
        company, over = self._parts.conversation().company, self._parts.clock.now() - heard.sent_at > STALE_AFTER
        asked = _with_words(arrived, replace(heard, text=text))
        if verdict.says:
            kept = [arrived.answered([Post(verdict.says)])]
        elif verdict.answers and addressed and company.is_private(text):
            aside = replace(asked, key=f"{heard.key} aside", room="", shared=False)
            kept = [arrived.answered([Post(words.IN_PRIVATE)]), aside]
        elif verdict.answers and (addressed or (company.can_talk and not over)):
            kept = [asked]
        else:
            self.lines(heard.room).extend([Line("owner", asked.text[:LONGEST_LINE])] if asked.text else [])
            kept = [arrived.answered([])]
        await self._keep(kept, verdict.room)

    def _told(self, heard: Heard, text: str) -> Arrived:
        return Arrived(self._app, heard.key, heard.room, "answered", heard.sent_at, shared=True, replies=(Post(text),))

    async def _keep(self, arrived: Sequence[Arrived], room: Room | None = None, *, home: bool = False) -> bool:
        def keep(tx: Transaction) -> None:
            store.add(tx, arrived, self._parts.clock.now())
            if room:
                store.save_room(tx, room)
            if room and home:
                store.save_pairing(tx, replace(store.pairing(tx, self._app), room=room.room))

        await self._database.write(keep, quiet=True)
        return True


def _with_words(arrived: Arrived, heard: Heard) -> Arrived:
    if heard.kind == "unreadable":
        return arrived.answered([Post(words.UNREADABLE[heard.text])])
    try:
        return replace(arrived, text=accepted(heard.text))
    except BadInput as error:
        return arrived.answered([Post(str(error))])


def _name_of(heard: Heard, known: Room | None = None) -> str:
    return one_line(heard.room_name, width=80) or (known.name if known else "")
