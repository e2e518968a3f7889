"""Layer two: asking the model about what no rule settles, and passing its answer through the gate."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from app.autonomy import queue
from app.autonomy.action import Action
from app.autonomy.approval import Approval, Sequel
from app.autonomy.gate import reason_to_ask
from app.base.database import Transaction, new_id
from app.base.errors import BadInput, KithError
from app.base.text import counted, one_line, quoted
from app.base.zones import wall
from app.delivery.quiet import quiet_at
from app.heartbeat import facts, nudge, question, rhythm, store, watching
from app.heartbeat.beat import Act, Bundle
from app.heartbeat.facts import Fact
from app.heartbeat.nudge import Nudge
from app.heartbeat.parts import Parts
from app.heartbeat.question import Verdict
from app.heartbeat.scene import Scene
from app.identity.schema import Identity
from app.identity.store import Assistant
from app.llm.errors import BadAnswer, ModelError, Outage, OverCeiling
from app.llm.request import Request, Said
from app.llm.wording import dollars
from app.schedule.records import schedule_of, schedule_record
from app.schedule.task import Task
from app.when.fires import checked
from app.when.schedule import Recurring, Schedule
from app.when.summary import summary

PURPOSE = ASKER = "heartbeat"
MOST_AT_ONCE = 20
BEATS_IN_A_DAY = 48
MAX_OUTPUT = 300
PATIENCE_SECONDS = 120
KEPT = "The mail is kept for a later beat."


@dataclass(frozen=True, slots=True)
class Judgement:
    reason: str
    answered: bool = False
    action: Act = "NO_ACTION"
    message: str | None = None
    cost: float = 0.0
    failed: bool = False


class Judge:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts

    async def judge(self, scene: Scene, unclear: Sequence[Fact], context: Bundle) -> Judgement:
        parts, assistant = self._parts, await self._parts.registry.get()
        shown = [each for each in unclear if not (each.confidential and parts.gateway.hosted)]

        def claim(tx: Transaction) -> tuple[list[Fact], list[str]]:
            taken = store.taken(tx, [each.key for each in shown], parts.clock.now())
            mails = [each for each in shown if each.key not in taken][:MOST_AT_ONCE]
            store.mark(tx, [each.key for each in mails], "judging", parts.clock.now())
            return mails, [each.text for each in watching.wishes(tx).values()]

        mails, watched = await parts.database.write(claim)
        if not mails:
            return Judgement("Another beat is judging the new mail.")
        try:
            return await self._ask(assistant, scene, mails, self._question(scene, context, watched, mails))
        except asyncio.CancelledError:
            await parts.database.record(lambda tx: self._release(tx, mails))
            raise

    async def decided(self, approval: Approval) -> Sequel:
        if approval.state != "approved":
            return Sequel()
        parts, asked = self._parts, json.loads(approval.payload)
        now, wanted = parts.clock.now(), nudge.as_json().validate_json(asked["nudge"])
        if "schedule" not in asked:
            await parts.database.write(lambda tx: _deliver(tx, wanted, now))
            return Sequel(told=True)
        task = Task(new_id(), asked["description"], schedule_of(asked["schedule"]), now, now, outside=True)
        try:
            await parts.tasks.create(replace(task, created_by=parts.registry.name))
        except BadInput as error:
            return Sequel(f"Nothing was saved. {error.title}")
        return Sequel(f"Saved {quoted(task.description)}.")

    def _question(self, scene: Scene, context: Bundle, watched: list[str], mails: list[Fact]) -> str:
        outside, hosted = scene.outside, self._parts.gateway.hosted
        coming = [each for each in outside.events if facts.is_meeting(each) and each.start >= outside.now]
        events = [
            f"{wall(each.start, outside.zone):%H:%M} {each.title}"
            for each in coming[:1]
            if each.hosted_model or not hosted
        ]
        mood, work = context["mood_indicator"], context["active_work"]
        own = {"active_work": work and work["title"], "mood_indicator": mood != "neutral" and mood}
        return question.question(wall(outside.now, outside.zone), own, watched, events, mails)

    async def _ask(self, assistant: Assistant, scene: Scene, mails: list[Fact], asked: str) -> Judgement:
        parts, da, identity = self._parts, scene.outside.settings.da, assistant.identity
        left = BEATS_IN_A_DAY * da.heartbeat_cost_ceiling - await self._spent_today()
        ceiling = max(min(da.heartbeat_cost_ceiling, identity.autonomy.cost_ceiling_per_action, left), 0)
        request = Request(
            PURPOSE,
            question.instructions(identity),
            (Said("user", asked),),
            tier="fast" if da.heartbeat_model == "haiku" else "smart",
            max_output=MAX_OUTPUT,
            assistant_id=assistant.id,
            ceiling=ceiling,
        )
        try:
            verdict, cost = await self._answer(request)
            if fault := question.fault_in(verdict, mails, asked):
                raise BadAnswer(f"The model's answer was refused, as {fault}.", cost=cost)
            schedule = self._schedule(verdict, cost) if verdict.action == "task" else None
        except BadAnswer as error:
            gave_up = await parts.database.write(lambda tx: self._release(tx, mails, blamed=True))
            ending = "After three such answers a mail is left alone." if gave_up else KEPT
            return Judgement(f"{error.title} {ending}", cost=error.cost, failed=True)
        except ModelError as error:
            await parts.database.write(lambda tx: self._release(tx, mails))
            cause = error.title
            if isinstance(error, OverCeiling):
                whose = "what is left of the day's ceiling" if ceiling == max(left, 0) else "the ceiling for one beat"
                cause = f"Asking could cost {dollars(error.worst_case)}, which is over {whose} ({dollars(ceiling)})."
            return Judgement(f"The model was skipped. {cause} {KEPT}", failed=True)
        # A model on this machine may have seen a title or a subject that a hosted one must not.
        seen = (not each.hosted_model for each in scene.outside.events)
        confidential = not parts.gateway.hosted and (any(each.confidential for each in mails) or any(seen))
        meant = [mails[number - 1] for number in dict.fromkeys(verdict.facts) if 1 <= number <= len(mails)] or mails
        reason = one_line(verdict.reason, width=question.MAX_MESSAGE) or "The model gave no reason."
        delay = timedelta(seconds=verdict.delay if verdict.action == "remind" else 0)
        text = "\n".join([verdict.words, *nudge.listing(meant)])
        wanted = Nudge(
            new_id(), parts.clock.now() + delay, text, tuple(meant), reason, True, confidential, "model", cost
        )

        def act(tx: Transaction) -> Judgement:
            store.mark(tx, [each.key for each in mails], "settled", now := parts.clock.now())
            if verdict.action == "NO_ACTION":
                return Judgement(f"The model saw no need to speak of {counted(len(mails), 'new mail')}. {reason}", True)
            if quiet_at(tx, now).paused or not parts.settings.now.da.enabled:
                return Judgement("The heartbeat was paused or switched off while the model thought.", True)
            return self._through_gate(tx, identity, verdict, wanted, schedule)

        return replace(await parts.database.write(act), cost=cost)

    async def _answer(self, request: Request) -> tuple[Verdict, float]:
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                verdict, answer = await self._parts.gateway.structured(request, Verdict)
        except TimeoutError:
            raise Outage(f"It gave no answer within {PATIENCE_SECONDS} seconds.") from None
        return verdict, answer.cost

    def _through_gate(
        self, tx: Transaction, identity: Identity, verdict: Verdict, wanted: Nudge, schedule: Schedule | None
    ) -> Judgement:
        now, zone = self._parts.clock.now(), self._parts.clock.zone()
        action = Action("send_notification", "Tell you about mail", wanted.text, ("send_notification",))
        payload: dict[str, object] = {"nudge": nudge.as_json().dump_json(wanted).decode()}
        if schedule:
            detail = f"{verdict.words}\n{summary(schedule, now=now, zone=zone)}"
            action = Action(
                "create_task", "Set a reminder", detail, ("create_reminder",), guarded=True, has_effect=True
            )
            payload |= {"description": verdict.words, "schedule": schedule_record(schedule)}
        if not (caution := reason_to_ask(action, identity.autonomy, outside=True)):
            _deliver(tx, wanted, now)
            return Judgement(wanted.reason, True, verdict.action, wanted.text)
        caution = "Mail can be written to make a model ask for this." if schedule else caution
        try:
            approval = queue.ask(tx, queue.Petition(action, caution, ASKER, json.dumps(payload)), now)
        except KithError as error:
            return Judgement(f"{wanted.reason} {error.title}", True)
        nudge.keep(tx, replace(wanted, id=approval.id, at=now), "said", counts=True)
        return Judgement(
            f"{wanted.reason} It waits for your approval ({approval.id}).", True, verdict.action, action.detail
        )

    def _schedule(self, verdict: Verdict, cost: float) -> Schedule:
        now, zone, words = self._parts.clock.now(), self._parts.clock.zone(), one_line(verdict.schedule, width=100)
        try:
            if "*" in words:
                return checked(Recurring(cron=(words,)), now=now, zone=zone)
            if schedule := self._parts.here.read_time(words).schedule:
                return schedule
        except BadInput:
            pass
        raise BadAnswer("The model's answer was refused, as its schedule cannot be read.", cost=cost)

    def _release(self, tx: Transaction, mails: list[Fact], *, blamed: bool = False) -> bool:
        store.mark(tx, keys := [each.key for each in mails], "open", self._parts.clock.now())
        return blamed and store.note_bad_answer(tx, keys)

    async def _spent_today(self) -> float:
        spent = await self._parts.gateway.costs.listed(days=1, by="purpose")
        return sum(each.cost for each in spent if each.purpose == PURPOSE)


def _deliver(tx: Transaction, wanted: Nudge, now: datetime) -> None:
    if wanted.at > now:
        nudge.keep(tx, wanted, "later")
        rhythm.wake_by(tx, wanted.at, now)
    else:
        nudge.say(tx, wanted, now, aloud=True)
