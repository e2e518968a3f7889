"""Answering from memory with no model: what was found is quoted, with its date."""

import re
from collections.abc import Sequence
from datetime import date, datetime
from functools import partial

from app.base.database import Database, Transaction
from app.base.text import one_line
from app.base.zones import wall
from app.conversation import replies
from app.conversation.memory_phrases import is_question, phrase_in, topic_of
from app.conversation.requests import Plan
from app.memory import self_memory, shelf
from app.memory.memory import CATEGORIES, Memory, Promise
from app.memory.recall.hit import Hit
from app.memory.recall.service import Recall
from app.memory.words import telling
from app.when.read import read_days
from app.when.reading import Context, Reading
from app.when.wording import day_in_words

MOST_QUOTED, MOST_LISTED, MOST_PROMISES_READ = 3, 10, 500
QUOTE_WIDTH = 400
_OF_ANY_QUESTION = telling("tell remind remember recall know say said told put keep leave find again time call name")
_OF_THE_DIARY = telling(
    "reminder alarm timer task calendar schedule agenda diary appointment meeting event plan todo due overdue upcoming"
    " next coming happening going got need list week weekend month tomorrow tonight morning afternoon evening"
)
_A_PERIOD = re.compile(
    r"\b(?:(?:earlier )?today|yesterday|this (?:morning|afternoon|evening|week|month)|last \w+|(?:on )?\w+day)\b",
    re.IGNORECASE,
)


def quote(text: str) -> str:
    return f"“{one_line(text, width=QUOTE_WIDTH)}”"


def day_of(at: datetime, context: Context) -> str:
    return day_in_words(wall(at, context.zone).date(), wall(context.now, context.zone).date())


def saying(text: str, ids: Sequence[str] = (), *, outside: bool = False) -> Plan:
    return Plan(Reading("none"), text, memory_ids=tuple(ids), outside=outside)


def _about(tx: Transaction, question: str, *, limit: int) -> list[Memory]:
    """Those that hold every word that matters or, of a longer question, most of them."""
    words = telling(question) - _OF_ANY_QUESTION or telling(question)
    visible = shelf.visible_to(None)
    if named := [category for category in CATEGORIES if telling(category) == words]:
        return shelf.fetch(tx, shelf.CURRENT, visible, shelf.of_category(named[0]), limit=MOST_LISTED)
    whole = shelf.sharing(tx, words, visible, least=len(words), limit=limit)
    return whole or shelf.sharing(tx, words, visible, least=max(2, len(words) * 2 // 3), limit=limit)


def _near(tx: Transaction, question: str) -> list[Memory]:
    """Those about a thing or a name that it holds. The wifi's password is no answer about the bank's."""
    words, names = telling(question), telling(" ".join(re.findall(r"(?<=\w )[A-Z]\w+", question)))
    some = shelf.sharing(tx, words - _OF_ANY_QUESTION, shelf.visible_to(None), least=1, limit=5 * MOST_LISTED)
    return [each for each in some if names & telling(each.text) or frozenset() < topic_of(each.text) <= words]


class Recollecting:
    def __init__(self, database: Database, recall: Recall) -> None:
        self._database, self._recall = database, recall

    async def answer(self, question: str, context: Context, *, most: int = MOST_QUOTED) -> Plan | None:
        if found := await self._database.read(partial(_about, question=question, limit=most)):
            return _quoting(found, context)
        hits = await self._recall.search(question, limit=4 * most, hurried=True)
        if hits := [hit for hit in hits if hit.sure and _tells(hit, context)][:most]:
            lines = [f"{quote(hit.text)} ({_who_and_when(hit, context)})" for hit in hits]
            return saying(_listed("I found", lines), [hit.id for hit in hits], outside=any(hit.outside for hit in hits))
        near = await self._database.read(partial(_near, question=question))
        return _quoting(near[:most], context, "The closest that I remember") if near else None

    async def named_in(self, question: str, context: Context) -> Plan | None:
        """Only if it names more than the diary and a day, and a memory holds all of it."""
        words = telling(question) - _OF_ANY_QUESTION
        if not telling(_A_PERIOD.sub("", question)) - _OF_ANY_QUESTION - _OF_THE_DIARY:
            return None
        found = await self._database.read(
            lambda tx: shelf.sharing(tx, words, shelf.visible_to(None), least=len(words), limit=MOST_QUOTED)
        )
        return _quoting(found, context) if found else None

    async def listing(self, subject: str, context: Context) -> Plan:
        if telling(subject):
            found = await self.answer(subject, context, most=MOST_LISTED)
            return found or saying("I remember nothing about that.")
        known = await self._database.read(
            lambda tx: shelf.fetch(
                tx, shelf.CURRENT, shelf.visible_to(None), first=shelf.WEIGHTIEST, limit=MOST_LISTED + 1
            )
        )
        if not known:
            return saying("Nothing yet. Try “remember that my passport is in the blue folder”.")
        plan = _quoting(known[:MOST_LISTED], context)
        more = "\nThe Memory page and `kith memory list` have the rest." * (len(known) > MOST_LISTED)
        return saying(plan.text + more, plan.memory_ids)

    async def promises(self, rest: str, context: Context) -> Plan:
        made = await self._database.read(lambda tx: self_memory.promised(tx, context.now, limit=MOST_PROMISES_READ))
        period = found[0].lower() if (found := _A_PERIOD.search(rest)) else ""
        if days := _days_past(period, context):
            made = [each for each in made if days[0] <= wall(each.at, context.zone).date() <= days[1]]
        if subject := telling(rest.lower().replace(period, "").partition("about ")[2]):
            made = [each for each in made if subject & telling(each.text)]
        if not (made := sorted(made, key=lambda each: each.state != "open")[:MOST_LISTED]):
            return saying(f"I have no record of a promise{f' made {period}' if days else ''}.")
        lines = [f"to {each.text} ({_standing(each, context)})" for each in made]
        return saying(_listed("I promised", lines, alone=" "), [each.id for each in made])


def _quoting(found: Sequence[Memory], context: Context, opening: str = "I remember") -> Plan:
    lines = [f"{quote(_with_reason(each))} ({day_of(each.at, context)})" for each in found]
    return saying(_listed(opening, lines), [each.id for each in found])


def _listed(opening: str, lines: Sequence[str], *, alone: str = ": ") -> str:
    return f"{opening}{alone}{lines[0]}." if len(lines) == 1 else "\n".join([f"{opening}:", *(f"• {x}" for x in lines)])


def _with_reason(memory: Memory) -> str:
    return memory.text if memory.rationale in memory.text else f"{memory.text} Why: {memory.rationale}"


def _tells(hit: Hit, context: Context) -> bool:
    """Not an earlier asking of the same question, a reply of Kith's, or a command whose memory has changed since."""
    if hit.kind == "memory":
        return True
    plain = hit.speaker == "user" and (is_question(hit.text) or re.match(r"(?i)\W*remind ", hit.text))
    return hit.speaker != "assistant" and not plain and phrase_in(hit.text, context) is None


def _who_and_when(hit: Hit, context: Context) -> str:
    who = {None: "", "user": "you, "}.get(hit.speaker, f"{hit.speaker}, ")
    return f"{who}{day_of(hit.at, context)}"


def _days_past(period: str, context: Context) -> tuple[date, date] | None:
    """The grammar looks ahead, and a promise was made before now."""
    today = wall(context.now, context.zone).date()
    back = {"yesterday": (1, 1), "last night": (1, 0), "this week": (today.weekday(), 0)}
    back |= {"last week": (today.weekday() + 7, today.weekday() + 1), "this month": (today.day - 1, 0)}
    if period == "last month":
        end = date.fromordinal(today.toordinal() - today.day)
        return end.replace(day=1), end
    if period in back or "today" in period or period.startswith("this "):
        first, last = back.get(period, (0, 0))
        return date.fromordinal(today.toordinal() - first), date.fromordinal(today.toordinal() - last)
    if period.endswith("day") and (ahead := read_days(period.split()[-1], context)):
        days_ago = (today.weekday() - ahead[0].weekday()) % 7 or 7 * period.startswith("last")
        return (day := date.fromordinal(today.toordinal() - days_ago)), day
    return None


def _standing(promise: Promise, context: Context) -> str:
    due = f", due {replies.moment(promise.deadline, context)}" if promise.deadline and promise.state == "open" else ""
    return f"made {day_of(promise.at, context)}; {'still open' if promise.state == 'open' else promise.state}{due}"
