"""Reading an assistant's opinions, and the user's say in them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from app.base.database import Transaction
from app.base.errors import BadInput
from app.base.text import one_line
from app.base.validation import Limit
from app.growth import arithmetic, mind, state
from app.growth.arithmetic import CONFIDENT, STATED, Held, strength
from app.growth.mind import SEED, Mind
from app.growth.parts import Parts
from app.growth.records import GrowthEvent, Opinion
from app.growth.state import NOT_AGAIN_FOR
from app.growth.tables import opinions
from app.identity.registry import named
from app.llm.tokens import tokens_in
from app.schedule import store

MAX_TOPIC, MAX_BELIEF = 80, 240
PROMPT_TOKENS = 130
"""By an estimate that errs high: about 100 real ones."""
NOT_CONFIRMED_FOR = timedelta(days=30)
HEADING = "Your opinions:"


def fit_to_show(tx: Transaction, held: Sequence[Held]) -> list[Held]:
    """To a model: without those about a task that has been made private."""
    about = [each.task_id for each in held if each.task_id]
    hidden = {task.id for task in store.having(tx, "id", about) if task.private}
    return [each for each in held if each.task_id not in hidden]


class Opinions:
    def __init__(self, parts: Parts) -> None:
        self._parts, self._database, self._clock = parts, parts.database, parts.clock

    async def held(self, *, da: str | None = None, archived: bool = False, limit: Limit = None) -> list[Opinion]:
        """The most confident first. With `archived`, those follow."""
        if da is None and self._parts.registry.primary is None:
            return []

        def read(tx: Transaction) -> list[Opinion]:
            states = opinions.c.state.in_(["held", "archived"] if archived else ["held"])
            found = mind.fetch(tx, opinions.c.assistant_id == named(tx, da).id, states)
            found.sort(key=lambda each: (each.state == "held", strength(each)), reverse=True)
            return [each.shown() for each in found[:limit]]

        if await self._database.read(lambda tx: mind.unseeded(tx, named(tx, da), self._clock.now())):
            await self._database.write(lambda tx: self._seeded(tx, da))
        return await self._database.read(read)

    async def add(self, topic: str, belief: str, *, da: str | None = None) -> Opinion:
        """It takes the place of another on that topic. Saying the same again confirms it."""
        topic, belief = _line(topic, "topic", MAX_TOPIC), _line(belief, "belief", MAX_BELIEF)

        def add(tx: Transaction) -> Held:
            its = self._seeded(tx, da)
            new = its.draft(state.key_of("topic", topic), topic, belief, "stated", "You said so.")
            for old in [each for each in its.held.values() if state.key_of("topic", each.topic) == new.key]:
                if mind.keys_of(old)[1] == mind.keys_of(new)[1]:
                    again = arithmetic.confirmed(old, on=its.today)
                    again = replace(again, confidence=max(again.confidence, STATED), source="stated")
                    return its.update(old, replace(again, evidence=new.evidence), "Confirmed", "user")
                its.prune(old, "You said something else on this topic.", "user")
                state.hold_back(tx, old.assistant_id, old.key, until=self._clock.now() + NOT_AGAIN_FOR)
            its.form(new)
            return new

        return (await self._database.write(add)).shown()

    async def confirm(self, opinion_id: str) -> Opinion:
        """One that was archived is held again."""

        def confirm(tx: Transaction, its: Mind, old: Held) -> Held:
            state.release(tx, old.assistant_id, *([] if old.key.startswith(SEED) else mind.keys_of(old)))
            new = replace(arithmetic.confirmed(old, on=its.today), state="held", evidence="You confirmed it.")
            return its.update(old, new, "Confirmed", "user")

        return await self._change(opinion_id, confirm)

    async def contradict(self, opinion_id: str) -> Opinion:
        """Growth then leaves it alone for a month."""

        def contradict(tx: Transaction, its: Mind, old: Held) -> Held:
            return its.contradict(replace(old, judged_on=its.today + NOT_CONFIRMED_FOR), "You disagreed.", "user")

        return await self._change(opinion_id, contradict)

    async def delete(self, opinion_id: str) -> GrowthEvent:
        """It is not formed again soon."""

        def delete(tx: Transaction) -> GrowthEvent:
            old, now = mind.get(tx, opinion_id), self._clock.now()
            keep_away(tx, old, until=now + NOT_AGAIN_FOR)
            return self._mind(tx, old.assistant_id).prune(old, "You deleted it.", "user", delete=True).shown()

        return await self._database.write(delete)

    async def for_prompt(self, assistant_id: str) -> str:
        """The first beliefs are in the prompt already, as part of the identity."""

        def read(tx: Transaction) -> list[Held]:
            return fit_to_show(tx, [each for each in mind.held_by(tx, assistant_id) if each.confidence >= CONFIDENT])

        lines, room = [], PROMPT_TOKENS - tokens_in(HEADING)
        for each in sorted(await self._database.read(read, urgent=True), key=strength, reverse=True):
            line = f"\n- {each.belief}" if each.source == "observation" else f"\n- {each.topic}: {each.belief}"
            if not each.key.startswith(SEED) and tokens_in(line) <= room:
                lines.append(line)
                room -= tokens_in(line)
        return "".join([HEADING, *lines]) if lines else ""

    async def _change(self, opinion_id: str, change: Callable[[Transaction, Mind, Held], Held]) -> Opinion:
        def apply(tx: Transaction) -> Held:
            old = mind.get(tx, opinion_id)
            return change(tx, self._mind(tx, old.assistant_id), old)

        return (await self._database.write(apply)).shown()

    def _mind(self, tx: Transaction, assistant_id: str) -> Mind:
        return Mind(tx, assistant_id, self._clock.now(), self._clock.zone())

    def _seeded(self, tx: Transaction, da: str | None) -> Mind:
        assistant = named(tx, da)
        (its := self._mind(tx, assistant.id)).seed(assistant)
        return its


def keep_away(tx: Transaction, opinion: Held, *, until: datetime) -> None:
    """A first belief's key is held for good already."""
    state.hold_back(tx, opinion.assistant_id, *mind.keys_of(opinion)[opinion.key.startswith(SEED) :], until=until)


def _line(text: str, name: str, limit: int) -> str:
    if not (line := one_line(text)):
        raise BadInput(f"The {name} is empty.", 'Try `kith opinions add Meetings "Mornings are best"`.')
    if len(line) > limit:
        raise BadInput(f"The {name} has {len(line):,} characters, and the limit is {limit}.", "Shorten it.")
    return line
