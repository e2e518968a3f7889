"""The weekly run. It weighs each diary entry once, so running it again changes nothing."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import TYPE_CHECKING

from sqlalchemy import update

from app.base.database import Transaction
from app.base.zones import wall
from app.growth import diary_store, event_store, habits, milestones, mind, patterns, state
from app.growth.arithmetic import strength
from app.growth.diary import A_DAY, Diary
from app.growth.diary_store import NOT_COUNTED, Page
from app.growth.event_store import Logged
from app.growth.evolving import Evolving
from app.growth.habits import Move
from app.growth.mind import Mind
from app.growth.offers import Offers, owner_of
from app.growth.opinions import fit_to_show
from app.growth.parts import Parts
from app.growth.patterns import THEME, Stretch
from app.growth.plain import user_of
from app.growth.proposal import Addition, Finding, Proposal
from app.growth.records import Author, GrowthEvent, Source
from app.growth.state import NOT_AGAIN_FOR, State
from app.growth.tables import diary, events
from app.identity.store import Assistant
from app.schedule import store as tasks

if TYPE_CHECKING:
    from app.growth.proposing import Briefing

WEEK, MONTH = timedelta(days=7), timedelta(days=28)
JUDGED_EVERY_DAYS = 6
"""However often growth runs, the same days speak for an opinion or against it only once."""
MOST_REJECTED = 10


class Weekly:
    def __init__(self, parts: Parts, diary: Diary, offers: Offers) -> None:
        self._parts, self._database, self._clock = parts, parts.database, parts.clock
        self._diary, self._offers = diary, offers

    async def run(self, *, da: str | None = None) -> list[GrowthEvent]:
        """What changed, in order. Today counts only if its entry has been written."""
        return [each.shown() for each in await self._grow(await self._parts.registry.get(da))]

    async def on_time(self) -> None:
        for assistant in await self._parts.registry.everyone():
            if assistant.enabled:
                await self._grow(assistant)

    async def _grow(self, assistant: Assistant) -> list[Logged]:
        logged: list[Logged] = []
        proposal, erasures, gateway = None, 0, self._parts.gateway

        def grow(tx: Transaction, now: datetime) -> Assistant:
            current = owner_of(tx, assistant.id)
            if (standing := state.of(tx, current)).frozen:
                return current
            return self._weigh(tx, current, standing, proposal if standing.erasures == erasures else None, logged)

        async with self._parts.lock:
            await self._diary.bring_up(assistant, self._parts.today - A_DAY)
            if gateway.connected:
                from app.growth.proposing import proposal_for

                briefing, erasures = await self._database.read(lambda tx: self._briefing(tx, assistant))
                proposal = await proposal_for(gateway, briefing) if briefing else None
            await self._parts.registry.write(grow)
        return logged

    def _briefing(self, tx: Transaction, assistant: Assistant) -> tuple["Briefing | None", int]:
        from app.growth.proposing import Briefing

        standing = state.of(tx, assistant)
        fresh = _recent([page for page in diary_store.uncounted(tx, assistant.id) if page.counted is None])
        if standing.frozen or not any(page.tally.hours for page in fresh):
            return None, 0
        held = sorted(fit_to_show(tx, mind.held_by(tx, assistant.id)), key=strength, reverse=True)
        since = self._clock.now() - NOT_AGAIN_FOR
        deleted = (events.c.type == "opinion_pruned") & (events.c.author == "user") & (events.c.at >= since)
        undone = (events.c.author == "model") & (events.c.undone_at >= since)
        unwanted = (events.c.assistant_id == assistant.id, undone | (deleted & events.c.undone_at.is_(None)))
        rejected = [each.details for each in event_store.fetch(tx, *unwanted, limit=MOST_REJECTED)]
        return Briefing(assistant, fresh, held, rejected), standing.erasures

    def _weigh(
        self, tx: Transaction, assistant: Assistant, standing: State, proposal: Proposal | None, logged: list[Logged]
    ) -> Assistant:
        now, zone = self._clock.now(), self._clock.zone()
        its, held = Mind(tx, assistant.id, now, zone), state.held_back(tx, assistant.id, now)
        its.seed(assistant)
        _drop_bygones(tx, its)
        uncounted, evolving = diary_store.uncounted(tx, assistant.id), Evolving(tx, assistant, standing, held, now)
        if fresh := [page for page in uncounted if page.counted is None]:
            week, month = _stretches(tx, fresh)
            user = user_of(assistant.identity)
            found: list[Finding | Move] = list(patterns.findings(week, month, user, set(its.held)))
            found += habits.noticed(tx, user, set(its.held), now, zone) if assistant.role == "primary" else ()
            by_rules = [each for each in found if isinstance(each, Finding)]
            lessons = tuple(_judge(its, by_rules, held, "rules", week.pages[0].date))
            evolving.consider(Proposal("rules", () if proposal else tuple(patterns.steps(week)), lessons))
            for move in (each for each in found if isinstance(each, Move)):
                if not any(key.startswith(f"moves:{move.task.id}:") for key in held):
                    self._offers.add_move(tx, assistant.id, move)
        if fresh and proposal:
            list(_judge(its, proposal.findings, held, "model", proposal.drawn_since))
            evolving.consider(proposal)
            if proposal.wish:
                self._offers.add_wish(tx, assistant, proposal.wish)
        its.age(held)
        interactions = sum(max(page.tally.interactions - (page.counted or 0), 0) for page in uncounted)
        assistant, changes = evolving.save(interactions=interactions, zone=zone)
        done = standing.reminders_done + sum(page.tally.done for page in fresh)
        if uncounted:
            state.save(tx, replace(standing, interactions=standing.interactions + interactions, reminders_done=done))
            counted = update(diary).filter_by(assistant_id=assistant.id).values(counted=diary.c.interaction_count)
            tx.execute(counted.where(NOT_COUNTED))
        logged += [*its.logged, *changes, *(self._mark(tx, assistant, fresh, done, held) if fresh else ())]
        self._offers.arm(tx, after=now)
        return assistant

    def _mark(
        self, tx: Transaction, assistant: Assistant, fresh: Sequence[Page], done: int, held: Collection[str]
    ) -> list[Logged]:
        now, growth = self._clock.now(), assistant.identity.growth
        born = growth.created_at or wall(assistant.created_at, self._clock.zone()).date()
        reached = milestones.reached(fresh, interactions=growth.interaction_count, done=done, born=born)
        new = [each for each in reached if each.key not in held]
        state.hold_back(tx, assistant.id, *(each.key for each in new), until=None)
        marked = [
            Logged(
                assistant.id, now, "milestone", each.subject, each.details, None, each.number, each.evidence, "rules"
            )
            for each in new
        ]
        event_store.add(tx, *marked)
        return marked


def _recent(fresh: Sequence[Page]) -> list[Page]:
    return [page for page in fresh if page.date > fresh[-1].date - MONTH]


def _stretches(tx: Transaction, fresh: Sequence[Page]) -> tuple[Stretch, Stretch]:
    """The week and the four weeks that end with the latest new entry."""
    last = fresh[-1].date
    month = diary_store.between(tx, fresh[0].assistant_id, last - MONTH + A_DAY, last)
    return Stretch([page for page in month if page.date > last - WEEK]), Stretch(month)


def _drop_bygones(tx: Transaction, its: Mind) -> None:
    about = [each for each in its.held.values() if each.task_id]
    live = {task.id for task in tasks.having(tx, "id", [each.task_id or "" for each in about]) if not task.ended}
    for opinion in about:
        if opinion.task_id not in live:
            its.prune(opinion, "That reminder has ended.", "rules")


def _judge(
    its: Mind, findings: Iterable[Finding], held: Collection[str], by: Author, since: date | None
) -> Iterator[Addition]:
    """Forms, confirms and contradicts. Gives what the opinions that became confident have to teach."""
    for finding in findings:
        drawn = since if by == "model" or finding.key.startswith(THEME) else None
        if not (old := its.held.get(finding.key)):
            source: Source = "inference" if by == "model" else "observation"
            new = its.draft(finding.key, finding.topic, finding.belief, source, finding.evidence)
            said = {mind.keys_of(each)[1] for each in its.held.values()} if finding.holds else ()
            if finding.holds and not any(key in held or key in said for key in mind.keys_of(new)):
                its.form(replace(new, task_id=finding.task_id), since=drawn)
        elif (its.today - old.judged_on).days >= JUDGED_EVERY_DAYS:
            if finding.holds and f"confirm:{old.id}" not in held:
                belief = old.belief if by == "model" else finding.belief
                yield from patterns.lessons(
                    old, its.confirm(replace(old, belief=belief), finding.evidence, by, since=drawn)
                )
            elif not finding.holds and old.confidence and f"contradict:{old.id}" not in held:
                its.contradict(old, finding.evidence, by, since=drawn)
