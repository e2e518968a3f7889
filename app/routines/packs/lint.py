"""What a pack file can get wrong and still be read. The tests hold every shipped pack to this."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import datetime

from app.base.errors import BadInput
from app.base.settings import Settings
from app.delivery.holding import quiet_until
from app.routines.packs.catalogue import Item, Pack, all_ids
from app.routines.packs.compiling import own_task
from app.when.reading import Context
from resources import ICONS


def faults(packs: Sequence[Pack], context: Context) -> list[str]:
    items = [item for pack in packs for item in pack.items]
    ids = Counter(all_ids(packs))
    words = Counter((item.writer, item.text) for item in items)
    rings = Counter((item.when.clock(Settings().day), day) for item in items if item.task for day in _days(item))
    found = [f'"{name}" names two things.' for name, count in ids.items() if count > 1]
    found += [f'Two items say the same with the writer "{key[0]}".' for key, count in words.items() if count > 1]
    found += sorted({f"Two items ask for an answer at {key[0]:%H:%M}." for key, count in rings.items() if count > 1})
    found += [
        f'{pack.id}: there is no icon "{pack.icon}".' for pack in packs if not (ICONS / f"{pack.icon}.svg").exists()
    ]
    return found + [f"{item.id}: {fault}" for item in items for fault in _faults_of(item, context)]


def _faults_of(item: Item, context: Context) -> Iterator[str]:
    usual = Settings()
    at = datetime.combine(context.now.date(), item.when.clock(usual.day), context.zone)
    if quiet_until(usual.notify, at, context.zone):
        yield "it comes in the usual quiet hours."
    if item.task.get("gates") and not item.when.until:
        yield "a gate needs a window, or it would cost the whole day."
    if item.task:
        try:
            own_task(item, item.when, context)
        except BadInput as error:
            yield error.title


def _days(item: Item) -> Sequence[int]:
    return item.when.weekdays or range(7)
