"""One assistant's opinions inside one transaction. Every change to them is logged here."""

from dataclasses import fields, replace
from datetime import date, datetime, tzinfo

from sqlalchemy import ColumnElement, bindparam, insert, select, update

from app.base.database import Transaction, new_id
from app.base.errors import NotFound
from app.base.text import counted
from app.base.zones import wall
from app.growth import arithmetic, event_store, state
from app.growth.arithmetic import MAX_OPINIONS, OBSERVED, STATED, Held, strength
from app.growth.event_store import Logged
from app.growth.records import Author, EventType, Source
from app.growth.tables import opinions
from app.identity.schema import Belief
from app.identity.store import Assistant

SEED = "seed"
_FIELDS = tuple(each.name for each in fields(Held))
_SELECT = select(*(opinions.c[name] for name in _FIELDS)).order_by(opinions.c.seq)
_HELD = _SELECT.where(opinions.c.assistant_id == bindparam("owner"), opinions.c.state == "held")
_ADD, _SAVE = insert(opinions), update(opinions).where(opinions.c.id == bindparam("which"))
_AUTHORS: dict[Source, Author] = {"observation": "rules", "inference": "model", "stated": "user"}


def fetch(tx: Transaction, *where: ColumnElement[bool]) -> list[Held]:
    return [Held(*row) for row in tx.execute(_SELECT.where(*where))]


def held_by(tx: Transaction, assistant_id: str) -> list[Held]:
    return [Held(*row) for row in tx.execute(_HELD, {"owner": assistant_id})]


def get(tx: Transaction, opinion_id: str) -> Held:
    if not (found := fetch(tx, opinions.c.id == opinion_id.strip(), opinions.c.state != "deleted")):
        raise NotFound(f"There is no opinion {opinion_id[:40]!r}.", "`kith opinions` shows the ids.")
    return found[0]


def keys_of(opinion: Held) -> tuple[str, str]:
    """By which it is kept from coming back, under its own topic or another."""
    return opinion.key, state.key_of("belief", opinion.belief)


def unseeded(tx: Transaction, assistant: Assistant, now: datetime) -> dict[str, Belief]:
    """The first beliefs that have never been made opinions."""
    beliefs = assistant.identity.growth.initial_beliefs
    known = state.held_back(tx, assistant.id, now) if beliefs else set()
    keyed = {state.key_of(SEED, f"{each.topic}: {each.position}"): each for each in beliefs}
    return {key: belief for key, belief in keyed.items() if key not in known}


class Mind:
    def __init__(self, tx: Transaction, assistant_id: str, now: datetime, zone: tzinfo) -> None:
        self._tx, self._assistant_id, self._now = tx, assistant_id, now
        self.today = wall(now, zone).date()
        self.held = {each.key: each for each in held_by(tx, assistant_id)}
        self.logged: list[Logged] = []

    def seed(self, assistant: Assistant) -> None:
        born = min(assistant.identity.growth.created_at or self.today, self.today)
        for key, belief in unseeded(self._tx, assistant, self._now).items():
            state.hold_back(self._tx, assistant.id, key, until=None)
            new = self.draft(key, belief.topic, belief.position or belief.topic, "stated", "One of its first beliefs.")
            self.form(replace(new, confidence=belief.confidence, first_observed=born))

    def draft(self, key: str, topic: str, belief: str, source: Source, evidence: str) -> Held:
        confidence, today = STATED if source == "stated" else OBSERVED, self.today
        return Held(new_id(), self._assistant_id, key, topic, belief, confidence, source, evidence, today, today, today)

    def form(self, new: Held, *, since: date | None = None) -> Held | None:
        """None if there is no room, as it would be the weakest. There is always room for what the user says."""
        if new.source != "stated" and self._full and strength(new) < strength(self._weakest):
            return None
        self._make_room()
        self._tx.execute(_ADD, {name: getattr(new, name) for name in _FIELDS})
        self.held[new.key] = new
        self._log("opinion_formed", None, new, f"Formed: {new.belief}", _AUTHORS[new.source], since)
        return new

    def confirm(self, old: Held, evidence: str, by: Author, *, since: date | None = None) -> Held:
        new = arithmetic.confirmed(old, on=self.today)
        return self.update(old, self._judged(new, evidence, by), "Confirmed", by, since=since)

    def contradict(self, old: Held, evidence: str, by: Author, *, since: date | None = None) -> Held:
        return self.update(
            old, self._judged(arithmetic.contradicted(old), evidence, by), "Contradicted", by, since=since
        )

    def update(self, old: Held, new: Held, verb: str, by: Author, *, since: date | None = None) -> Held:
        self._log("opinion_updated", old, self.put(new), f"{verb}: {new.belief}", by, since)
        return new

    def prune(self, old: Held, evidence: str, by: Author, *, delete: bool = False) -> Logged:
        new = self.put(replace(old, state="deleted" if delete else "archived", evidence=evidence))
        return self._log("opinion_pruned", old, new, f"{'Deleted' if delete else 'Archived'}: {old.belief}", by, None)

    def age(self, spared: set[str]) -> None:
        """Those with these keys were brought back by the user, and are not archived again so soon."""
        for old in list(self.held.values()):
            new, days = arithmetic.decayed(old, on=self.today), (self.today - old.last_confirmed).days
            evidence = f"Nothing has confirmed it for {counted(days, 'day')}."
            if new.confidence != old.confidence:
                new = self.update(old, replace(new, evidence=evidence), "Faded", "rules")
            if arithmetic.faded(new, on=self.today) and f"archive:{old.id}" not in spared:
                self.prune(new, f"It is below {arithmetic.WEAK:.0%}. {evidence}", "rules")

    def put(self, opinion: Held) -> Held:
        """Saves it as it is, with no event of its own."""
        rival = self.held.get(opinion.key)
        if opinion.state != "held":
            self.held = {key: each for key, each in self.held.items() if each.id != opinion.id}
        else:
            if rival and rival.id != opinion.id:
                self.prune(rival, "An earlier opinion on the same topic was brought back.", "user")
            elif not rival:
                self._make_room()
            self.held[opinion.key] = opinion
        self._tx.execute(_SAVE, {"which": opinion.id} | {name: getattr(opinion, name) for name in _FIELDS[3:]})
        return opinion

    @property
    def _full(self) -> bool:
        return len(self.held) >= MAX_OPINIONS

    @property
    def _weakest(self) -> Held:
        return min(self.held.values(), key=strength)

    def _make_room(self) -> None:
        if self._full:
            self.prune(self._weakest, f"It was the weakest of {MAX_OPINIONS}, and another needed its place.", "rules")

    def _judged(self, opinion: Held, evidence: str, by: Author) -> Held:
        return replace(opinion, evidence=evidence, judged_on=opinion.judged_on if by == "user" else self.today)

    def _log(
        self, kind: EventType, old: Held | None, new: Held, details: str, by: Author, since: date | None
    ) -> Logged:
        restore = old and {
            "state": old.state,
            "source": old.source,
            "confirmed": new.evidence_count > old.evidence_count,
            "last_confirmed": str(old.last_confirmed),
            "months_decayed": old.months_decayed,
        }
        before, after = old.confidence if old else None, None if kind == "opinion_pruned" else new.confidence
        event = Logged(self._assistant_id, self._now, kind, new.topic, details, before, after, new.evidence, by)
        event = replace(event, target=new.id, restore=restore or {}, drawn_since=since)
        event_store.add(self._tx, event)
        self.logged.append(event)
        return event
