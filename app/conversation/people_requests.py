"""Sentences about people, which need no model. Working one out changes nothing."""

import re
from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING

from app.conversation import replies
from app.conversation.finding import meant
from app.conversation.people_phrases import Said, names_in, said_in
from app.conversation.planning import Reversible
from app.conversation.requests import Plan
from app.people.service import People
from app.schedule.board import Line
from app.when.read import read
from app.when.reading import Context, Reading
from app.when.wording import listed

if TYPE_CHECKING:
    from app.people.items import Person

MOST_NAMED = 5
_BESIDE_THE_TIME = re.compile(
    r"(?:^| )(?:back|again|on the phone|for (?:lunch|dinner|coffee|drinks|a drink))\b"
    r"|(?:^| )about(?: \S+){1,3}?(?= today$| yesterday$| (?:on|last) \w+day$|$)"
)
_VAGUELY = ("regularly", "more", "more often", "now and then", "every now and then", "from time to time")
_NOTHING = Reading("none")
_Step = Callable[[], Awaitable[object]]
_Act = Callable[[], Awaitable[Sequence[_Step]]]
"""Gives the steps that take it back."""


class PeopleRequests:
    def __init__(self, people: People) -> None:
        self._people = people

    async def hear(self, text: str, context: Context) -> Plan | None:
        for said in said_in(text):
            if said.verb == "keep":
                plan = await self._keep(said, text, context)
            elif said.verb == "due":
                plan = await self._due(context)
            elif said.verb in ("vip", "no vip"):
                plan = await self._mark(said)
            else:
                plan = await self._about_known(said, text, context)
            if plan:
                return plan
        return None

    async def _keep(self, said: Said, text: str, context: Context) -> Plan | None:
        from app.people import cadence, wording

        ways = [(who, length) for who, rest in said.ways if (length := cadence.cadence_in(rest))]
        # With a time that is no cadence, as in "every Friday at 5", it is a reminder.
        vague = next((who for who, rest in said.ways if rest.lower() in _VAGUELY), None)
        if not (ways or vague) and (said.ways[-1][1] or read(text, context).spans):
            return None
        who, length = ways[0] if ways else (vague or said.ways[-1][0], cadence.MONTHLY)
        if not (found := await self._find(who)):
            return None
        if question := _which(found):
            return question
        known = [each for fitting in found.values() for each in fitting]
        if not ways and len(known) == len(found) and all(each.every for each in known):
            return _answer(" ".join(wording.standing(each, context) for each in known), known)
        every, names = (
            cadence.in_words(length),
            [fitting[0].name if fitting else name for name, fitting in found.items()],
        )
        new = [name for name, fitting in found.items() if not fitting]
        lasts = [fitting[0].last_contact if fitting else None for fitting in found.values()]
        due = wording.next_due(min(cadence.due_after(each or context.now, length, context) for each in lasts), context)

        async def keep() -> list[_Step]:
            made = [
                await self._people.book.keep(fitting[0].id if fitting else name, every)
                for name, fitting in found.items()
            ]
            return [partial(self._restore, now, before) for now, before in zip(made, found.values(), strict=True)]

        what = f"in touch with {listed(names)} {every}"
        preview = f"Keep {what}" + (f", and add {listed(new)} to your people" if new else "")
        hint = "" if ways else f" To change that, say “keep in touch with {names[0]} every two weeks”."
        return _change(preview, keep, f"Keeping {what}. {due}{hint}", known)

    async def _mark(self, said: Said) -> Plan | None:
        found, vip = await self._find(said.ways[0][0]), said.verb == "vip"
        if len(found) != 1 or (question := _which(found)):
            return question if len(found) == 1 else None
        [(name, known)] = found.items()
        if not (known or (vip and name in said.ways[0][0])):
            return None
        name, book = known[0].name if known else name, self._people.book

        async def mark() -> list[_Step]:
            marked = await (book.edit(known[0].id, vip=vip) if known else book.add(name, vip=True))
            return [partial(self._restore, marked, known)]

        if not vip:
            return _change(f"Take the VIP mark off {name}", mark, f"{name} is no longer a VIP.", known)
        counts = "Give their address on the People page, so that their mail counts."
        if known and known[0].addresses:
            counts = f"That goes for mail from {listed(known[0].addresses)}."
        return _change(f"Mark {name} as a VIP", mark, f"{name} is a VIP. {counts}", known, remark=f". {counts}")

    async def _due(self, context: Context) -> Plan:
        from app.people import wording

        if not (kept_up := await self._people.book.all(kept_up=True)):
            return Plan(_NOTHING, "You keep in touch with nobody yet. Try “keep in touch with Pat every two weeks”.")
        lines = [wording.standing(each, context) for each in kept_up[:MOST_NAMED]]
        more = [f"The People page has {len(kept_up) - MOST_NAMED:,} more."] * (len(kept_up) > MOST_NAMED)
        return _answer(
            "\n".join(["Nobody is overdue."] * (not kept_up[0].overdue) + lines + more), kept_up[:MOST_NAMED]
        )

    async def _about_known(self, said: Said, text: str, context: Context) -> Plan | None:
        """Only someone whom Kith knows is meant: "I called the dentist" makes no person."""
        if said.verb != "stop" and not await self._people.anyone():
            return None
        from app.people import wording
        from app.people.past import past_moment

        for who, rest in reversed(said.ways):
            when = _BESIDE_THE_TIME.sub("", rest.lower()).strip()
            at = past_moment(when, context) if said.verb == "contact" or not rest else None
            if at and (found := await self._find(who)) and all(found.values()):
                break
        else:
            if said.verb == "stop" and names_in(who := said.ways[-1][0]) and not await self._reminders(text, context):
                return Plan(_NOTHING, f"Kith knows nobody as “{who}”, so nothing was changed.")
            return None
        known, lines = [each for fitting in found.values() for each in fitting], await self._reminders(text, context)
        if said.verb == "contact" and (reaching := await self._reaching(lines, known)):
            if len(reaching) > 1 or len(lines) == 1:
                return None
            task = reaching[0].task
            return Plan(_NOTHING, f"Mark {replies.named(task)} done", lambda: self._people.answers.did(task.id))
        answerable = all(each.every if said.verb == "stop" else each.last_contact for each in known)
        if lines and said.verb != "contact" and not answerable:
            return None
        if question := _which(found):
            return question
        if said.verb == "last":
            return _answer(" ".join(wording.last_contact(each, context) for each in known), known)
        return self._stop(known) if said.verb == "stop" else self._contact(known, when, at, context)

    def _contact(self, known: Sequence["Person"], when: str, at: datetime, context: Context) -> Plan:
        from app.people import wording

        async def note() -> list[_Step]:
            book = self._people.book
            return [partial(book.strike, (await book.note(each.id, when))[1]) for each in known]

        what = f"that you were in touch with {listed(each.name for each in known)} {wording.on_day(at, context)}"
        due = wording.due_after_contact(known, at, context)
        return _change(f"Note {what}", note, f"Noted {what}. {due}".strip(), known)

    def _stop(self, known: Sequence["Person"]) -> Plan:
        async def stop() -> list[_Step]:
            return [partial(self._restore, await self._people.book.edit(each.id, every=""), [each]) for each in known]

        names = listed(each.name for each in known)
        if not any(each.every for each in known):
            return _answer(f"You have not asked to keep in touch with {names}, so nothing was changed.", known)
        return _change(f"Stop keeping in touch with {names}", stop, f"No more follow-ups for {names}.", known)

    async def _restore(self, after: "Person", before: Sequence["Person"]) -> None:
        """Someone whom the sentence added goes again, unless more has been noted of them since."""
        book = self._people.book
        if not before and (await book.show(after.id)).person == after:
            await book.remove(after.id)
            return
        every, vip = (before[0].every, before[0].vip) if before else (None, False)
        await book.edit(
            after.id, every=None if every == after.every else every or "", vip=None if vip == after.vip else vip
        )

    async def _find(self, who: str) -> dict[str, list["Person"]]:
        """All whom each name may mean. "Marks and Spencer" is one name, if Kith knows it as one."""
        names = names_in(who)
        whole, *each = await self._people.book.meant([who, *names])
        return {who: whole} if whole else dict(zip(names, each, strict=True))

    async def _reminders(self, text: str, context: Context) -> list[Line]:
        """Those that the sentence would be about, if it were about no person."""
        request = read(text, context).request
        return await meant(request, self._people.board, context) if request and request.subject else []

    async def _reaching(self, lines: Sequence[Line], known: Sequence["Person"]) -> list[Line]:
        """The user's own whose Done counts as the contact. "Buy a gift for Pat" is not done by calling Pat."""
        own = [line for line in lines if line.task.id not in {each.follow_up_id for each in known}]
        reached = await self._people.book.reached_by([line.task.description for line in own]) if own else []
        return [line for line, ids in zip(own, reached, strict=True) if any(each.id in ids for each in known)]


def _which(found: dict[str, list["Person"]]) -> Plan | None:
    for name, fitting in found.items():
        if len(fitting) > 1:
            some = fitting[:MOST_NAMED]
            same = len({each.name for each in some}) == 1
            remedy = "Merge or rename them on the People page." if same else "Say it again with the full name."
            return _answer(
                f"“{name}” fits {listed(each.name for each in some)}, so nothing was changed. {remedy}", some
            )
    return None


def _answer(text: str, about: Sequence["Person"]) -> Plan:
    return Plan(_NOTHING, text, outside=any(each.outside for each in about))


def _change(what: str, act: _Act, outcome: str, about: Sequence["Person"], *, remark: str = "") -> Plan:
    steps: list[_Step] = []

    async def do() -> None:
        steps[:] = await act()

    async def undo() -> None:
        for step in steps:
            await step()

    outside = any(each.outside for each in about)
    undoing = Plan(_NOTHING, f"Undo “{what}”", undo, outcome=f"Undid “{what}”.", outside=outside)
    return Reversible(_NOTHING, what + remark, do, outcome=outcome, outside=outside, undoing=undoing)
