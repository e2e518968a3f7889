"""Making the message of the items that are due, or of those that the user wants to see."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from app.base.database import Transaction
from app.base.errors import KithError
from app.delivery import inbox
from app.delivery.holding import quiet_until
from app.routines.packs import absence, needs, store
from app.routines.packs.catalogue import Item, shipped
from app.routines.packs.compiling import by_task, is_meant, lateness, task_id, when_of
from app.routines.packs.parts import Parts
from app.routines.packs.pen import Pen, Silence, sentence
from app.routines.packs.scene import Scene
from app.routines.packs.store import Choices, Ending
from app.routines.packs.writers.aloud import so_many
from app.routines.packs.writers.named import WRITERS
from app.schedule.days import WHOLE_DAY
from app.schedule.runs import Run
from app.schedule.task import Outcome, Postponed, Task
from app.when.schedule import Anchor
from app.when.wording import listed

log = logging.getLogger(__name__)

_OCCASIONS = {"work_start": "before you start", "work_end": "before you finish"}


@dataclass(frozen=True, slots=True)
class Passage:
    item: Item
    pen: Pen
    lines: Sequence[str]
    silence: str = ""
    ending: Ending = "said"


async def compose(parts: Parts, task: Task, run: Run) -> Outcome | Postponed:
    scene, choices = Scene(parts), await parts.database.read(store.chosen)
    items = its_items = by_task(shipped(), choices).get(task.id, [])
    meant = any(is_meant(each, when_of(each, choices)) for each in items)
    if not run.by_hand:
        if not meant and (end := quiet_until(scene.settings.notify, scene.now, scene.zone)):
            # An early riser's brief is made, and spoken, when they end. A late good night is not kept for the morning.
            if end - run.due_at <= lateness(items):
                return Postponed("It waits until quiet hours end.", until=end, quiet=True)
            return await _passed_over(parts, items, "it came in quiet hours")
        if scene.now - run.due_at > lateness(items) and run.attempts:
            return await _passed_over(parts, items, "its time was over")
        weekday = _day_of(task, run, scene).weekday()
        items = [each for each in items if weekday in (when_of(each, choices).weekdays or range(7))]
        if resting := await parts.database.write(lambda tx: absence.rest(tx, items, choices, scene)):
            if resting == items:
                return Outcome(reason=absence.AWAY)
            items = [each for each in items if each not in resting]
    passages = await written(scene, items, choices, due_at=run.due_at)

    def record(tx: Transaction) -> None:
        for each in passages:
            store.log(tx, each.item.id, each.ending, each.silence, scene.now)
            store.note(tx, each.item.id, () if each.ending == "failed" else each.pen.noted, run.due_at)
        if any(each.lines for each in passages) and all(WRITERS[each.writer].spoken for each in its_items):
            # Yesterday's greeting and brief are of no use beside today's.
            stale = [each for each in inbox.newest(tx, task_id=task.id, limit=1) if each.state == "open"]
            inbox.close(tx, stale, "expired", scene.now)

    await parts.database.write(record)
    if not (said := [each for each in passages if each.lines]):
        return Outcome(reason=passages[0].silence if len(passages) == 1 else "none of its items had anything to say")
    outside, confidential = any(each.pen.outside for each in said), any(each.pen.confidential for each in said)
    return Outcome(await _joined(scene, task, said), outside=outside, confidential=confidential, meant=meant)


async def written(scene: Scene, items: Sequence[Item], choices: Choices, *, due_at: datetime | None) -> list[Passage]:
    """With no `due_at`, it is a preview. One item's failure costs no other its words."""
    parts, passages = scene.parts, []
    there = await needs.at_hand(parts)
    known = await parts.database.read(lambda tx: {each.id: _known(tx, each, due_at) for each in items})
    for item in items:
        since = choices[item.id].since if item.id in choices and choices[item.id].enabled else scene.now
        pen = Pen(scene, item.text, task_id(item, when_of(item, choices)), since, known[item.id], due_at is None)
        passages.append(await _passage(item, pen, needs.missing(item, there)))
    return passages


async def _passage(item: Item, pen: Pen, lacking: tuple[str, ...]) -> Passage:
    if lacking:
        return Passage(item, pen, (), f"it needs {needs.in_words(lacking)}", "lacking")
    try:
        result = await WRITERS[item.writer].write(pen)
    except KithError as error:
        return Passage(item, pen, (), f"it could not be made. {error.title.rstrip('.')}", "failed")
    except Exception as error:
        log.exception("The item %s broke", item.id)
        return Passage(item, pen, (), f"Kith met an error of its own ({type(error).__name__})", "failed")
    return (
        Passage(item, pen, (), result.reason, "silent") if isinstance(result, Silence) else Passage(item, pen, result)
    )


async def _joined(scene: Scene, task: Task, said: Sequence[Passage]) -> str:
    """What is written for the ear comes first, as a voice reads only the start of a long message."""
    spoken = [line for each in said if WRITERS[each.item.writer].spoken for line in each.lines]
    shown = [each for each in said if not WRITERS[each.item.writer].spoken]
    blocks = ["\n".join(spoken), *("\n".join(each.lines) for each in shown)]
    if len(shown) > 1 and not spoken:
        occasion = _OCCASIONS.get(task.schedule.anchor if isinstance(task.schedule, Anchor) else "", "to know")
        blocks[0] = sentence(f"{so_many(len(shown), 'thing')} {occasion}")
    read = {need for each in shown for need in WRITERS[each.item.writer].needs}
    if stale := [kind for kind in ("calendar", "mailbox") if kind in read and await scene.is_stale(kind)]:
        blocks.append(f"Your {listed(stale)} could not be checked, so this may be out of date.")
    return "\n\n".join(filter(None, blocks))


def _known(tx: Transaction, item: Item, due_at: datetime | None) -> dict[str, datetime]:
    beside = (each for pack in shipped() for each in pack.items if each.writer in WRITERS[item.writer].beside)
    return {key: at for each in (*beside, item) for key, at in store.known(tx, each.id, apart_from=due_at).items()}


def _day_of(task: Task, run: Run, scene: Scene) -> date:
    """A bedtime after midnight belongs to the day before."""
    if not isinstance(task.schedule, Anchor):
        return scene.day_of(run.due_at)
    return scene.day_of(run.due_at) - timedelta((task.schedule.minute + task.schedule.offset_minutes) // WHOLE_DAY)


async def _passed_over(parts: Parts, items: Sequence[Item], reason: str) -> Outcome:
    def record(tx: Transaction) -> None:
        for each in items:
            store.log(tx, each.id, "silent", reason, parts.clock.now())

    await parts.database.write(record)
    return Outcome(reason=reason)
