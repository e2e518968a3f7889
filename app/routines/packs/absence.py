"""Resting the habits and the spoken items while the user is away."""

from collections.abc import Sequence

from app.base.database import Transaction, new_id
from app.delivery import inbox
from app.delivery.message import DESKTOP, Message
from app.routines.packs import store
from app.routines.packs.catalogue import Item
from app.routines.packs.scene import Scene, last_heard
from app.routines.packs.service import OWNER
from app.routines.packs.store import Choices
from app.routines.packs.writers.named import WRITERS
from app.routines.packs.writers.rhythm import HABIT, QUIET_AFTER, RESTING, habit_rings

AWAY = "you have answered nothing for three days"
WATCHER = "quiet"


def rest(tx: Transaction, due: Sequence[Item], choices: Choices, scene: Scene) -> list[Item]:
    """Those that rest now. The user is told of it once, by the watcher if that is on."""
    resting = [each for each in due if each.writer == HABIT or WRITERS[each.writer].spoken]
    if not resting:
        return []
    now = scene.now
    since = max(filter(None, (last_heard(tx, now), *(each.since for each in choices.values()))))
    # Time alone shows nothing: the machine may have been off, and someone who only listens gives no sign.
    ignored = {scene.day_of(ring.due_at) for _, rings in habit_rings(tx, since) for ring in rings}
    if now - since < QUIET_AFTER or len(ignored) < QUIET_AFTER.days:
        return []
    for each in resting:
        store.log(tx, each.id, "silent", AWAY, now)
    subject = f"{OWNER}:away:{since.timestamp():.0f}"
    if not (WATCHER in choices and choices[WATCHER].enabled) and not inbox.about(tx, subject):
        text = f"{AWAY.capitalize()}.\n{RESTING}"
        inbox.post(tx, [Message(new_id(), text, now, now, channels=(DESKTOP,), source="upkeep", subject=subject)])
    return resting
