"""Where the words of something forgotten still stand, and taking them out."""

import json
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from sqlalchemy import delete, false, func, or_, select

from app.autonomy import erasing as approvals
from app.base.database import Transaction
from app.delivery import erasing as inbox
from app.memory import derived, self_memory, turn_store
from app.memory.memory import Erased
from app.memory.trace import GONE, Trace
from app.memory.turn import Call, Spoke, Turn
from app.memory.turn_store import conversations, turns

EXCHANGES_IN_VIEW = 5
"""For how long after it was told a model may still be repeating it."""
MOST_ANCHORS = 300
Exchange = tuple[str, int]
"""A conversation's id, and a number in it."""


@dataclass(frozen=True, slots=True)
class Erasing:
    """For a reply that is under way: its words are not stored yet, so no search finds them."""

    trace: Trace


@dataclass(slots=True)
class Erasure:
    trace: Trace
    ids: Collection[str]
    """Of all that a turn may name as its source."""
    told: set[Exchange] = field(default_factory=set)
    used: set[Exchange] = field(default_factory=set)
    in_passing: set[Exchange] = field(default_factory=set)
    touched: set[Exchange] = field(default_factory=set)
    approval_ids: set[str] = field(default_factory=set)
    reports: Sequence[str] = ()
    summaries: Collection[str] = ()

    @property
    def following(self) -> set[Exchange]:
        return {(where, number + step) for where, number in self.told for step in range(1, EXCHANGES_IN_VIEW + 1)}

    @property
    def suspects(self) -> list[Exchange]:
        return sorted(self.told | self.used | self.following | self.in_passing)


def last_turn(tx: Transaction) -> int:
    return tx.execute(select(func.max(turns.c.seq))).scalar() or 0


def search_turns(tx: Transaction, erasure: Erasure, first: int, last: int, *, everywhere: bool) -> None:
    """Among the turns with those numbers. Unless `everywhere`, only those that name their source are found."""
    among = turns.c.seq.between(first, last)
    citing = select(turns.c.conversation_id, turns.c.exchange, turns.c.memory_ids, turns.c.call)
    for where, number, cited, call in tx.execute(citing.where(among, turns.c.memory_ids != "")):
        if any(each in erasure.ids for each in cited.split()):
            (erasure.told if call and json.loads(call)["name"] == "remember" else erasure.used).add((where, number))
    if everywhere:
        said = turns.c.text + turns.c.reasoning + func.coalesce(turns.c.call, "")
        anchors = erasure.trace.anchors
        likely = [or_(false(), *map(said.contains, anchors))] if len(anchors) <= MOST_ANCHORS else []
        for turn in map(turn_store.turn_of, tx.execute(select(turns).where(among, *likely))):
            if erasure.trace.says(_all_of([turn])):
                erasure.in_passing.add((turn.conversation_id, turn.exchange))


def search_the_rest(tx: Transaction, erasure: Erasure) -> None:
    erasure.reports = inbox.reports_holding(tx, erasure.trace.says)
    made = conversations.c.summary + "\n" + conversations.c.digest
    rows = tx.execute(select(conversations.c.id, made).where(made != "\n"))
    erasure.summaries = [conversation_id for conversation_id, text in rows if erasure.trace.says(text)]


def cut_exchanges(tx: Transaction, erasure: Erasure, exchanges: Iterable[Exchange]) -> None:
    following = erasure.following
    for exchange in exchanges:
        inside = (turns.c.conversation_id == exchange[0], turns.c.exchange == exchange[1])
        before = [turn_store.turn_of(row) for row in tx.execute(select(turns).where(*inside))]
        told, by_model = exchange in erasure.told, any(turn.by_model for turn in before)
        if before and not by_model and (told or exchange in erasure.used):
            tx.execute(delete(turns).where(*inside))
            erasure.touched.add(exchange)
            continue
        # A memory about Anna is in view whenever the user speaks of her, and that alone must cost no sentence.
        asked = "" if exchange in following else _all_of(turn for turn in before if turn.role == "user")
        in_view = by_model and (exchange in erasure.used or exchange in following)
        closely = told or (in_view and erasure.trace.echoes(_all_of(before), asked=asked))
        for turn in before:
            if (after := _cut(turn, erasure.trace, told=told, closely=closely)) != turn:
                turn_store.save_turn(tx, after)
                erasure.touched.add(exchange)
                if turn.call and turn.call != after.call and turn.call.approval_id:
                    erasure.approval_ids.add(turn.call.approval_id)


def cut_the_rest(tx: Transaction, erasure: Erasure) -> None:
    trace, about_it = erasure.trace, erasure.touched | erasure.told
    touched = sorted({where for where, _ in about_it} | set(erasure.summaries))
    for thread in turn_store.threads(tx, conversations.c.id.in_(touched)):
        # A digest may hold it in other words, and the turns from which a new one is made no longer do.
        digested = any(where == thread.id and number <= thread.digest_through for where, number in about_it)
        turn_store.change_thread(
            tx,
            thread.id,
            summary=" ".join(trace.cut(thread.summary, closely=True).replace(GONE, "").split()),
            topics=[topic for topic in thread.topics if not trace.touches(topic)],
            **{"digest": "", "digest_through": 0} if digested or trace.says(thread.digest) else {},
        )
        tx.emit(Spoke(thread.id))
    self_memory.erase(
        tx, lambda text, exchange: trace.says(text) or (exchange in about_it and trace.touches(text)), ids=erasure.ids
    )
    approvals.erase_where(tx, lambda each: each.id in erasure.approval_ids or trace.says(each.detail))
    inbox.reword(tx, erasure.reports, lambda text: trace.cut(text, closely=False))
    derived.erase(tx, derived.Gone(trace, about_it))
    tx.emit(Erasing(trace))
    tx.emit(Erased(tuple(touched)))


def without(turn: Turn, trace: Trace) -> Turn:
    """For a turn that a model wrote while it was being forgotten."""
    return _cut(turn, trace, told=False, closely=trace.echoes(_all_of([turn]), asked=""))


def _cut(turn: Turn, trace: Trace, *, told: bool, closely: bool) -> Turn:
    holds = trace.touches if closely else trace.says
    call = turn.call
    if call and holds(_words_of(call)):
        call = replace(call, arguments="{}", detail=GONE, addresses=(), sources=())
    return replace(
        turn,
        # A model may have put it in other words, so what the user said goes whole.
        text=GONE if told and turn.role == "user" else trace.cut(turn.text, closely=closely),
        reasoning="" if closely or holds(turn.reasoning) else turn.reasoning,
        note=trace.cut(turn.note, closely=False),
        call=call,
    )


def _all_of(said: Iterable[Turn]) -> str:
    return "\n".join(f"{turn.text}\n{turn.reasoning}\n{_words_of(turn.call) if turn.call else ''}" for turn in said)


def _words_of(call: Call) -> str:
    arguments = call.arguments
    with suppress(ValueError, RecursionError):
        arguments = json.dumps(json.loads(arguments), ensure_ascii=False).replace("\\n", " ")
    return "\n".join([arguments, call.detail, *call.addresses, *call.sources])
