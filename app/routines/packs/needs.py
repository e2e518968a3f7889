"""What an item lacks, so that it says so and does not run empty."""

from collections.abc import Mapping, Sequence

from app.routines.packs.catalogue import Item
from app.routines.packs.parts import Parts
from app.routines.packs.writers.named import WRITERS
from app.when.wording import listed

REMEDIES = {
    "calendar": "Add one in Settings, under Accounts.",
    "mailbox": "Add one in Settings, under Accounts.",
    "people": "Add someone on the People page.",
    "model": "Connect one in Settings, under Models.",
    "hosted_model": "Allow that in Settings, under Accounts.",
}
_WORDS = {
    "calendar": "a calendar",
    "mailbox": "a mailbox",
    "people": "people",
    "model": "a model",
    "hosted_model": "a mailbox that the hosted model may see",
}


async def at_hand(parts: Parts) -> dict[str, bool]:
    settings, gateway = parts.settings.now, parts.gateway
    return {
        "calendar": bool(settings.calendars),
        "mailbox": bool(settings.mailboxes),
        "people": await parts.people.anyone(),
        "model": gateway.connected,
        "hosted_model": not gateway.hosted or any(each.hosted_model for each in settings.mailboxes),
    }


def missing(item: Item, there: Mapping[str, bool]) -> tuple[str, ...]:
    needs = WRITERS[item.writer].needs
    lacking = tuple(need for need in needs if not there[need])
    return lacking or ("hosted_model",) * ("model" in needs and not there["hosted_model"])


def in_words(lacking: tuple[str, ...]) -> str:
    return listed(_WORDS[each] for each in lacking)


def summary(of_items: Sequence[tuple[str, ...]]) -> str:
    """Of a pack, from what each of its items lacks."""
    lacking = tuple(dict.fromkeys(need for each in of_items for need in each))
    by_all = tuple(need for need in lacking if all(need in each for each in of_items))
    by_some = tuple(need for need in lacking if need not in by_all)
    sentences = (("Needs", by_all), ("Part of it needs" if by_all or not all(of_items) else "Its items need", by_some))
    return " ".join(f"{start} {in_words(needs)}." for start, needs in sentences if needs)
