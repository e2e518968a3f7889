"""A reading with the channels that its sentence names, and with word of those that are not set up."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from app.when.grammar.channels import BRANDS, PHONE, channels_in
from app.when.reading import Assumption, Context, Option, Reading

KEY = "channels"
_OPTIONS = (Option("Send it there", "named"), Option("Desktop only", "none"))


def with_channels(text: str, context: Context, choices: Mapping[str, str], read: Callable[[str], Reading]) -> Reading:
    """With "Desktop only" the words stay in the message, as they may have been meant for it."""
    naming = channels_in(text, context.channels or ())
    if not naming or (reading := read(naming.rest)).kind == "none":
        return read(text)
    if choices.get(KEY) == "none":
        reading = as_typed if (as_typed := read(text)).next == reading.next and as_typed.kind != "none" else reading
        chosen = Assumption(KEY, "your choice: desktop only", _OPTIONS, "none", settled=True)
        return replace(reading, assumed=(*reading.assumed, chosen))
    told = Assumption(KEY, _in_words(naming.channels, context.channels), _OPTIONS, "named")
    return replace(reading, channels=naming.channels, assumed=(*reading.assumed, told))


def _in_words(channels: Sequence[str], set_up: frozenset[str] | None) -> str:
    missing = [each for each in channels if set_up is not None and not (set_up if each == PHONE else each in set_up)]
    ways = [f"by {_name(each)}" if each != PHONE else "to your phone" for each in channels if each not in missing]
    sent = f"also sent {' and '.join(ways)}"
    if not missing:
        return sent
    names = " and ".join("your phone" if each == PHONE else _name(each) for each in missing)
    lacking = f"{names} {'are' if len(missing) > 1 else 'is'} not set up yet (Settings, under Phone)"
    return f"{sent}, but {lacking}" if ways else f"{lacking}, so it rings only on the desktop"


def _name(channel: str) -> str:
    return BRANDS.get(channel, channel)
