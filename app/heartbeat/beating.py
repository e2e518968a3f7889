"""A beat from start to end: the look, the rules, the model if it is needed, and the record."""

import asyncio
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from importlib import import_module
from typing import TYPE_CHECKING

from app.base.database import Transaction, new_id
from app.base.text import counted
from app.heartbeat import facts, nudge, rhythm, store
from app.heartbeat.beat import Beat, Bundle, Cause
from app.heartbeat.context import bundle_of
from app.heartbeat.parts import Parts
from app.heartbeat.ruling import Ruling, blind_spots, carry_out, ruling_on
from app.heartbeat.scene import Outside, Scene, look_outside, scene_of
from app.schedule import upkeep

if TYPE_CHECKING:
    from app.heartbeat.judging import Judge

TRUSTED_FOR = timedelta(hours=1)
"""Less than a look reaches ahead, so that no meeting comes unseen."""
OFF = "The heartbeat is switched off. Switch it on under Settings, Heartbeat."


class Beating:
    def __init__(self, parts: Parts) -> None:
        self._parts = parts
        self._ruling = asyncio.Lock()
        self._trusted: tuple[datetime, datetime] | None = None
        self.trouble = ""
        """Why the model's latest judgement failed."""
        self.awaits_resume = False
        """Whether a meeting's alert waits for the pause to end."""

    @property
    def outdated(self) -> bool:
        """Whether it is worth looking again although no source has changed."""
        return not (self._trusted and self._trusted[0] <= self._parts.clock.now() < self._trusted[1])

    async def judge(self) -> "Judge":
        await asyncio.to_thread(import_module, "app.heartbeat.judging")
        return self._judge

    async def beat(self, cause: Cause) -> Beat | None:
        """None for `news` that comes to nothing, which is not recorded."""
        parts = self._parts
        if not parts.settings.now.da.enabled:
            context = await bundle_of(parts, outside := await look_outside(parts))
            return Beat(new_id(), outside.now, cause, "NO_ACTION", None, "rule", OFF, 0.0, (), context)
        if cause == "asked" or (cause == "schedule" and await self._has_slept()):
            await parts.sources.refresh()
        # The model's turn is outside the lock, since a meeting cannot wait for it.
        async with self._ruling:
            ruled = await self._by_rule(cause)
        if ruled is None:
            return None
        beat, scene, ruling = ruled
        if cause in ("asked", "schedule") and ruling.unclear and not self._obstacle(scene, ruling):
            beat = await self._by_model(beat, scene, ruling)
        return beat

    @cached_property
    def _judge(self) -> "Judge":
        from app.heartbeat.judging import Judge

        return Judge(self._parts)

    def _obstacle(self, scene: Scene, ruling: Ruling) -> str:
        """Why the model cannot be asked, or "" if it can."""
        gateway = self._parts.gateway
        obstacles = {
            "no model is connected": not gateway.connected,
            "the model judges only once you have met your assistant": self._parts.registry.primary is None,
            "a hosted model may not see that mailbox": gateway.hosted
            and all(each.confidential for each in ruling.unclear),
            "the model is not asked in quiet hours": scene.quiet_until,
            "the daily limit of nudges is reached": scene.room <= sum(each.kind != "meeting" for each in ruling.said),
        }
        return next((text for text, holds in obstacles.items() if holds), "")

    async def _has_slept(self) -> bool:
        return any(each.stale and not each.failure for each in await self._parts.sources.standing())

    async def _by_rule(self, cause: Cause) -> tuple[Beat, Scene, Ruling] | None:
        parts, self._trusted = self._parts, None
        outside, draft, moved = await self._look(checking=cause != "asked")
        self.awaits_resume = bool(draft.postponed)
        recorded = cause != "news" or draft.eventful or bool(moved)
        context = await bundle_of(parts, outside) if recorded else {}

        def rule(tx: Transaction) -> tuple[Beat, Scene, Ruling] | None:
            # Afresh, under the one write lock: another process may have said it meanwhile.
            scene = scene_of(tx, outside)
            carry_out(tx, ruling := ruling_on(scene), outside.now)
            if not recorded:
                return None
            ruling.notes += moved
            store.save_beat(tx, beat := _beat(cause, scene, ruling, context, self._obstacle(scene, ruling)))
            store.prune_facts(tx, [each.key for each in scene.true], outside.now)
            return beat, scene, ruling

        armed = await parts.database.read(lambda tx: upkeep.next_run(tx, rhythm.MOMENT))
        needed = recorded or draft.retired or draft.wake_at != armed
        ruled = await parts.database.write(rule) if needed and parts.settings.now.da.enabled else None
        # Mail that is in doubt is looked at again after the next refresh.
        if not (outside.mail and outside.stale):
            self._trusted = outside.now, outside.now + TRUSTED_FOR
        return ruled

    async def _look(self, *, checking: bool) -> tuple[Outside, Ruling, list[str]]:
        """A meeting's calendar is asked once more before it is announced."""

        async def look() -> tuple[Outside, Ruling, set[str]]:
            outside = await look_outside(self._parts)
            ruling = await self._parts.database.read(lambda tx: ruling_on(scene_of(tx, outside)))
            return outside, ruling, {each.facts[0].key for each in ruling.said if each.kind == "meeting"}

        outside, ruling, due = await look()
        if not (checking and due):
            return outside, ruling, []
        one_of_each = {each.source_id: each.id for each in outside.events if facts.meeting_key(each) in due}
        await asyncio.gather(*(self._parts.sources.event(each, fresh=True) for each in one_of_each.values()))
        outside, ruling, still = await look()
        return outside, ruling, ["A meeting turned out to be moved or cancelled."] * bool(due - still)

    async def _by_model(self, beat: Beat, scene: Scene, ruling: Ruling) -> Beat:
        judgement = await (await self.judge()).judge(scene, ruling.unclear, beat.context)
        if judgement.failed or judgement.answered:
            self.trouble = judgement.reason if judgement.failed else ""
        leads = judgement.answered and (judgement.action != "NO_ACTION" or beat.action == "NO_ACTION")
        beat = replace(
            beat,
            action=judgement.action if leads else beat.action,
            message="\n".join(filter(None, (beat.message, judgement.message))) or None,
            decided_by="model" if leads else beat.decided_by,
            reason=_reason(scene, ruling, beat.context, judgement.reason),
            cost=judgement.cost,
        )
        await self._parts.database.record(lambda tx: store.save_beat(tx, beat))
        return beat


def _beat(cause: Cause, scene: Scene, ruling: Ruling, context: Bundle, obstacle: str) -> Beat:
    told = [*ruling.said, *ruling.filed]
    fate = f"and {obstacle}" if obstacle else "which is left for the model"
    waiting = f"No rule speaks of {counted(len(ruling.unclear), 'new mail')}, {fate}." if ruling.unclear else ""
    new = sorted(scene.new, key=lambda each: not each.rule)
    return Beat(
        new_id(),
        scene.outside.now,
        cause,
        "notify" if told else "NO_ACTION",
        "\n".join(each.text for each in told[: nudge.MOST_LINES]) or None,
        "model" if told and all(each.decided_by == "model" for each in told) else "rule",
        _reason(scene, ruling, context, waiting),
        0.0,
        tuple(each.line for each in new[: nudge.MOST_LINES]),
        context,
    )


def _reason(scene: Scene, ruling: Ruling, context: Bundle, about_the_rest: str) -> str:
    reasons = [*(each.reason for each in (*ruling.said, *ruling.filed)), *ruling.notes, about_the_rest]
    if not any(reasons):
        reasons = [_calm(scene, context)]
    return " ".join(dict.fromkeys(filter(None, (*reasons, *blind_spots(scene)))))


def _calm(scene: Scene, context: Bundle) -> str:
    outside = scene.outside
    if not outside.standing and not context["active_work"]:
        return "No calendar or mailbox is set up, and no deadline is newly missed."
    calm = "Nothing is new in what Kith could read." if outside.stale else "Nothing is new."
    known = any(each.rule for each in scene.true)
    vips = len(context["vip_unread"]) + context["left_out"].get("vip_unread", 0)
    if vips:
        calm += f" Still unread, from VIPs: {counted(vips, 'mail')}."
    return f"{calm} What was dealt with before is not said again." if known else calm
