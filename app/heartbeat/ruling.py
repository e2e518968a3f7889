"""What the rules make of a scene, and carrying that out."""

from dataclasses import dataclass, field
from datetime import datetime

from app.base.database import Transaction
from app.base.text import counted
from app.base.zones import wall
from app.heartbeat import facts, nudge, rhythm, store
from app.heartbeat.facts import Fact
from app.heartbeat.nudge import Nudge
from app.heartbeat.scene import Scene
from app.heartbeat.wording import trouble_with

PAUSED = "Kith is paused"


@dataclass(slots=True)
class Ruling:
    said: list[Nudge] = field(default_factory=list)
    filed: list[Nudge] = field(default_factory=list)
    """Those over the daily limit, which go only to the inbox."""
    retired: list[Nudge] = field(default_factory=list)
    settled: list[Fact] = field(default_factory=list)
    unclear: list[Fact] = field(default_factory=list)
    """What is left for a model."""
    postponed: list[datetime] = field(default_factory=list)
    """The starts of the meetings whose alerts wait for the pause to end."""
    notes: list[str] = field(default_factory=list)
    """Why the rest was not said."""
    wake_at: datetime | None = None

    @property
    def eventful(self) -> bool:
        return bool(self.said or self.filed or self.settled)


def ruling_on(scene: Scene) -> Ruling:
    """Changes nothing."""
    ruling, now = Ruling(), scene.outside.now
    wanted = _sift(scene, ruling)
    meetings = [each for each in wanted if each.kind == "meeting"]
    ruling.said += [nudge.by_rule([each], now) for each in meetings]
    ruling.settled += meetings
    others, due = [each for each in wanted if each.kind != "meeting"], _due(scene, ruling)
    held = scene.quiet_until if others or due else None
    if held:
        # Nothing is queued. The morning looks afresh, so what has been read or done by then is never said.
        waiting = counted(len(others) + len(due), "thing")
        ruling.notes.append(f"Quiet hours hold {waiting} until {wall(held, scene.outside.zone):%H:%M}.")
    else:
        kinds = dict.fromkeys(each.kind for each in others)
        nudges = [*(nudge.by_rule([each for each in others if each.kind == kind], now) for kind in kinds), *due]
        ruling.said += nudges[: max(scene.room, 0)]
        ruling.filed += nudges[max(scene.room, 0) :]
        ruling.settled += others
    if ruling.filed:
        ruling.notes.append("The daily limit of nudges is reached, so this went only to the inbox.")
    ahead = {facts.meeting_key(each) for each in scene.outside.events if each.end > now or each.end == each.start}
    ruling.retired += [each for each in scene.showing if each.facts[0].key not in ahead]
    alerts = (each.start - scene.outside.lead for each in scene.outside.events if facts.is_meeting(each))
    resumed = scene.paused_until if ruling.postponed else None
    moments = (held, resumed, scene.next_deadline, *alerts, *ruling.postponed, *(each.at for each in scene.later))
    ruling.wake_at = min((at for at in moments if at and at > now), default=None)
    return ruling


def carry_out(tx: Transaction, ruling: Ruling, now: datetime) -> None:
    store.mark(tx, [each.key for each in ruling.settled], "settled", now)
    for each in ruling.retired:
        nudge.retire(tx, each, now)
    for each in ruling.said:
        nudge.say(tx, each, now, aloud=True)
    for each in ruling.filed:
        nudge.say(tx, each, now, aloud=False)
    rhythm.wake_at(tx, ruling.wake_at, now)


def blind_spots(scene: Scene) -> list[str]:
    """So that silence is never taken for "nothing there"."""
    return [
        f"{trouble_with(each.kind, each.name, each.status)}, so Kith may be missing something. {each.failure}".strip()
        for each in scene.outside.stale.values()
    ]


def _sift(scene: Scene, ruling: Ruling) -> list[Fact]:
    """The new facts that a rule wants said."""
    wanted: list[Fact] = []
    dropped = []
    starts = {facts.meeting_key(each): each.start for each in scene.outside.events if each.start > scene.outside.now}
    for fact in scene.new:
        if scene.paused and fact.key in starts:
            dropped.append(f"{PAUSED}, so a meeting is announced only if the pause ends before it starts.")
            ruling.postponed.append(starts[fact.key])
            continue
        if scene.paused:
            dropped.append(f"{PAUSED}, so what was new is skipped.")
        elif quieted := next((each for each in scene.quieted if each.covers(fact)), None):
            dropped.append(f"You asked for no more nudges about {quieted.text}.")
        elif fact.key in scene.self_ringing:
            dropped.append("A task is past its deadline, but rings by itself.")
        else:
            (wanted if fact.rule else ruling.unclear).append(fact)
            continue
        ruling.settled.append(fact)
    ruling.notes += list(dict.fromkeys(dropped))[: nudge.MOST_LINES]
    return wanted


def _due(scene: Scene, ruling: Ruling) -> list[Nudge]:
    """Of what the model put off until now, that which still holds."""
    outside, due = scene.outside, []
    unread = {f"mail:{each.id}": each.source_id in outside.stale for each in outside.mail}
    for each in (each for each in scene.later if each.at <= outside.now):
        doubts = [unread[fact.key] for fact in each.facts if fact.key in unread]
        if scene.paused or not doubts:
            ruling.retired.append(each)
            cause = PAUSED if scene.paused else "The mail has been read"
            ruling.notes.append(f"{cause}, so a nudge that was put off is dropped.")
        elif not all(doubts):
            due.append(each)
    return due
